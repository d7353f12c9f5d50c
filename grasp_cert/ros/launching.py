"""A graph as launch_ros actions."""

import os
from collections.abc import Callable
from typing import Any

from ament_index_python.packages import PackageNotFoundError, get_package_prefix
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.launch_description import LaunchDescription
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.resources import share
from grasp_cert.ros.discovery import discovery_environment
from grasp_cert.ros.graph import BAD_INPUT, NodeSpec, absolute_namespace, composed
from grasp_cert.ros.params_file import with_parameters

Arguments = dict[str, tuple[str | bool | float, str]]  # name: default, description

COMMON: Arguments = {
    "duration": (0.0, "Seconds to run once the nodes are up; 0 for no end"),
    "view": (True, "Serve the live view on 127.0.0.1"),
    "rviz": (False, "Start rviz2 and robot_state_publisher"),
    "record": ("", "A new folder to record a rosbag2 into"),
    "namespace": ("", "Namespace of every node and topic"),
    "params": ("", "A ROS parameter file, such as config/nodes.yaml"),
    "network": (False, "Let other machines discover the nodes"),
    "composed": (False, "Run the certificate and gripper nodes in one process"),
}


def describe(graph: Callable[..., list[NodeSpec]], arguments: Arguments) -> LaunchDescription:
    """A launch description that calls `graph` with its own arguments and `duration`, `view` and `record`."""
    arguments = arguments | COMMON

    def start(context: Any) -> list[Node]:
        values = {
            name: _parse(name, context.launch_configurations[name], default)
            for name, (default, _) in arguments.items()
        }
        namespace = absolute_namespace(values.pop("namespace"))
        shared = {
            "namespace": namespace,
            "additional_env": discovery_environment(values.pop("network"))
            | {"PYTHONUNBUFFERED": "1"},
        }
        file, is_composed = values.pop("params"), values.pop("composed")
        tools = _rviz(shared) if values.pop("rviz") else []
        specs = with_parameters(graph(**values), file, namespace)
        if is_composed:
            specs = composed(specs)
        return [*(_node(spec, shared) for spec in specs), *tools]

    declared = [_declare(name, default, text) for name, (default, text) in arguments.items()]
    return LaunchDescription([*declared, OpaqueFunction(function=start)])


def _declare(name: str, default: str | bool | float, description: str) -> DeclareLaunchArgument:
    if isinstance(default, bool):
        choices = ["true", "false", "True", "False"]
        return DeclareLaunchArgument(
            name, default_value=str(default).lower(), description=description, choices=choices
        )
    return DeclareLaunchArgument(name, default_value=str(default), description=description)


def _parse(name: str, text: str, default: str | bool | float) -> Any:
    if isinstance(default, bool):
        return text.lower() == "true"
    try:
        return type(default)(text)
    except ValueError:
        raise GraspCertError(f"{name} must be a number, not {text!r}") from None


def _node(spec: NodeSpec, shared: dict[str, Any]) -> Node:
    def on_exit(event: Any, context: Any) -> Shutdown | None:
        ends_graph = (spec.leads or event.returncode == BAD_INPUT) and not context.is_shutdown
        return Shutdown(reason=f"{spec.executable} ended") if ends_graph else None

    values = {
        name: ParameterValue(value, value_type=type(value))
        for name, value in spec.parameters.items()
    }
    return Node(
        **_program(spec),
        **shared,
        parameters=[values],
        remappings=list(spec.moved.items()),
        output="screen",
        on_exit=on_exit,
    )


def _rviz(shared: dict[str, Any]) -> list[Node]:
    urdf = ParameterValue((share() / "urdf_mjcf" / "hand.urdf").read_text(), value_type=str)
    own_frames = [("/tf", "tf"), ("/tf_static", "tf_static")]  # two hands have the same link names
    return [
        Node(
            package="robot_state_publisher",
            executable="robot_state_publisher",
            parameters=[{"robot_description": urdf}],
            remappings=own_frames,
            **shared,
        ),
        Node(
            package="rviz2",
            executable="rviz2",
            arguments=["-d", str(share() / "config" / "hand.rviz")],
            remappings=own_frames,
            **shared,
        ),
    ]


def _program(spec: NodeSpec) -> dict[str, Any]:
    """colcon's script where there is one. pip puts scripts where launch_ros does not look."""
    try:
        if os.path.exists(
            os.path.join(get_package_prefix("grasp_cert"), "lib", "grasp_cert", spec.executable)
        ):
            return {"package": "grasp_cert", "executable": spec.executable}
    except (PackageNotFoundError, OSError):
        pass
    python, *arguments = spec.command()
    return {"executable": python, "arguments": arguments, "exec_name": spec.executable}
