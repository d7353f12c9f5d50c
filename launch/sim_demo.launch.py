"""The simulated hand closes, holds against a rising pull, and releases."""

from launch.launch_description import LaunchDescription

from grasp_cert.ros.graph import sim_graph
from grasp_cert.ros.launching import describe
from grasp_cert.ros.node_settings import DEFAULT_SCENE


def generate_launch_description() -> LaunchDescription:
    return describe(
        sim_graph,
        {
            "scene": (
                DEFAULT_SCENE,
                "cylinder, box, sphere, pinch, fingertip, arm or the path of a scene file",
            ),
            "gate": (True, "Without the gate the grip is fixed"),
        },
    )
