"""Package metadata. It stays here because colcon cannot read a pyproject [project] table."""

from pathlib import Path

from setuptools import find_packages, setup

NODES = [
    "sim_node",
    "certificate_node",
    "gripper_node",
    "composed_node",
    "servo_bridge_node",
    "position_bridge_node",
    "action_bridge_node",
    "fingertip_node",
    "emulator_node",
    "teleop_node",
    "console_node",
    "view_node",
    "recorder_node",
]
SHARED = ["config", "firmware", "launch", "urdf_mjcf"]
MESSAGES = [
    "diagnostic-msgs",
    "geometry-msgs",
    "sensor-msgs",
    "std-msgs",
    "std-srvs",
    "visualization-msgs",
]
HAS_ROS_WHEELS = (
    "sys_platform == 'linux' and platform_machine == 'x86_64' and python_version < '3.14'"
)


def shared_files() -> list[tuple[str, list[str]]]:
    files = (path for folder in SHARED for path in sorted(Path(folder).rglob("*")))
    return [
        (f"share/grasp_cert/{path.parent}", [str(path)])
        for path in files
        if path.is_file() and "__pycache__" not in path.parts
    ]


setup(
    name="grasp_cert",
    version="0.2.0",
    description="A ROS 2 grasp controller gated by a friction, energy and force-closure certificate",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=["grasp_cert*"]),
    package_data={"grasp_cert": ["py.typed", "view/page/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/grasp_cert"]),
        ("share/grasp_cert", ["package.xml"]),
        *shared_files(),
    ],
    install_requires=[
        "numpy>=1.26",
        "scipy>=1.11.1",
        "numba>=0.59",
        "mujoco>=3.6",
        "pydantic>=2.6",
        "ruamel.yaml>=0.18",
        "charset-normalizer>=3.3",
        "typer>=0.16",
        "rich>=13",
        "matplotlib>=3.7",
        "trimesh>=4",
        "rosbags>=0.11.9,<0.12",  # bags/writer.py reaches into its MCAP writer
        "mcap>=1.2.1",
        "pyserial>=3.5",
        "cobs>=1.2",
        "smbus2>=0.4",
    ],
    extras_require={
        "ros": [f"ros-{name}; {HAS_ROS_WHEELS}" for name in ["rclpy[fastrtps]", *MESSAGES]],
        "view": ["viser>=1.1", "mjviser", "websockets>=13"],
        "bus": ["dynamixel-sdk>=3.8", "ftservo-python-sdk>=2"],
        "teleop": ["mediapipe>=0.10.21"],
        # MkDocs 2 has no plugins, which the theme and the Python reference need.
        "docs": ["mkdocs>=1.6,<2", "mkdocs-material>=9.5", "mkdocstrings-python>=2"],
        "test": [
            "pytest",
            "pytest-xdist",
            "hypothesis",
            "ruff",
            "mypy",
            "import-linter",
            "playwright",
            "gymnasium",
        ],
    },
    entry_points={
        "console_scripts": [
            "grasp-cert = grasp_cert.cli.main:main",
            *(f"{node} = grasp_cert.ros.executables:main" for node in NODES),
        ]
    },
)
