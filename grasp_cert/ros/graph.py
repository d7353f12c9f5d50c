"""The one description of each graph, for `ros2 launch` and for `grasp-cert` alike."""

import re
import sys
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.resources import expanded, share

BAD_INPUT = 2  # a node that exits with this code ends the whole graph
NO_ROS = 'ROS 2 was not found. Source a ROS 2 install, or add the wheels: pip install ".[ros]"'


# An empty cloud has no point to carry its basis.
BASIS_OF = {"twin": "simulated", "fsr": "assumed_load"}


class NodeSpec(NamedTuple):
    """One process of a graph."""

    executable: str
    parameters: Mapping[str, str | bool | float]
    leads: bool = False  # the graph ends when it does, and it has the keyboard
    moved: Mapping[str, str] = {}  # remapped names

    def command(self) -> list[str]:
        """How to start it from this Python, wherever the installer put the scripts."""
        return [sys.executable, "-m", "grasp_cert.ros.executables", self.executable]


def parameter_file(path: str = "") -> Path:
    """The ROS parameter file that every node reads: the user's, or the shipped one."""
    chosen = expanded(path).absolute() if path else share() / "config" / "nodes.yaml"
    if not chosen.is_file():
        raise GraspCertError(f"there is no parameter file {chosen}")
    return chosen


def sim_graph(
    scene: str, gate: bool, duration: float, view: bool = False, record: str = ""
) -> list[NodeSpec]:
    """The sim demo."""
    return [
        NodeSpec("sim_node", {"scene": scene}),
        NodeSpec("certificate_node", {"scene": scene, "basis": "simulated"}),
        NodeSpec("gripper_node", {"scene": scene, "gate": gate}),
        *_onlookers(scene, True, gate, duration, view, record),
    ]


def hand_graph(
    config: str, emulate: bool, duration: float, view: bool = False, record: str = ""
) -> list[NodeSpec]:
    """A servo hand. Its hand file decides where the contacts come from."""
    from grasp_cert.files.hand_file import load_config, locate
    from grasp_cert.hardware.drivers.ports import emulated_port

    path = locate(config, emulate)
    hand = load_config(path)
    hand.load_scene()
    file = {"config": str(path)}
    scene = {"scene": hand.scene}
    wiring: dict[str, str | bool | float] = dict(file)
    if emulate:
        if hand.board.type != "arduino":
            raise GraspCertError("only the Arduino can be emulated")
        wiring["port"] = emulated_port()
    nodes = [NodeSpec("emulator_node", wiring)] if emulate else []
    nodes.append(NodeSpec("servo_bridge_node", wiring))
    if hand.contacts == "twin":
        # The emulated hand already publishes the poses and takes the loads.
        hidden = (
            ("joint_states", "object_pose", "stand_pose", "disturbance", "reset") if emulate else ()
        )
        nodes.append(
            NodeSpec(
                "sim_node", {**scene, "twin": True}, moved={name: f"twin/{name}" for name in hidden}
            )
        )
    elif hand.contacts != "external":
        nodes.append(NodeSpec("fingertip_node", file))
    return [
        *nodes,
        NodeSpec(
            "certificate_node",
            {
                **scene,
                "basis": BASIS_OF.get(hand.contacts, "measured"),
                "joints": hand.contacts == "external" or (hand.contacts == "twin" and not emulate),
            },
        ),
        NodeSpec("gripper_node", {**scene, "latency": hand.latency}),
        *_onlookers(hand.scene, emulate, True, duration, view, record),
    ]


def _onlookers(
    scene: str, script: bool, gate: bool, duration: float, view: bool, record: str
) -> list[NodeSpec]:
    nodes = [
        NodeSpec(
            "console_node", {"scene": scene, "script": script, "duration": duration}, leads=True
        )
    ]
    if record:
        nodes.append(NodeSpec("recorder_node", {"scene": scene, "folder": record}))
    if view and find_spec("viser") and find_spec("mjviser"):
        nodes.append(NodeSpec("view_node", {"scene": scene, "script": script, "gate": gate}))
    elif view:
        print('There is no live view without its packages: pip install ".[view]"')
    return nodes


def absolute_namespace(name: str) -> str:
    """A namespace as ROS wants it, with its leading slash."""
    name = name.strip("/")
    if name and not re.fullmatch(r"[A-Za-z_]\w*(/[A-Za-z_]\w*)*", name, re.ASCII):
        raise GraspCertError(
            f"namespace {name!r} must be letters, digits and underscores, with no leading digit"
        )
    return f"/{name}"
