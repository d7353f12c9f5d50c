"""The one description of each graph, for `ros2 launch` and for `grasp-cert` alike."""

import re
import sys
from collections.abc import Mapping
from importlib.util import find_spec
from typing import NamedTuple

from grasp_cert.core.errors import GraspCertError
from grasp_cert.ros.node_settings import COMPOSED

BAD_INPUT = 2  # a node that exits with this code ends the whole graph
NO_ROS = 'ROS 2 was not found. Source a ROS 2 install, or add the wheels: pip install ".[ros]"'


class NodeSpec(NamedTuple):
    """One process of a graph."""

    executable: str
    parameters: Mapping[str, str | bool | float]
    leads: bool = False  # the graph ends when it does, and it has the keyboard
    moved: Mapping[str, str] = {}  # remapped names

    def command(self) -> list[str]:
        """How to start it from this Python, wherever the installer put the scripts."""
        return [sys.executable, "-m", "grasp_cert.ros.executables", self.executable]


def sim_graph(
    scene: str, gate: bool, duration: float, view: bool = False, record: str = ""
) -> list[NodeSpec]:
    """The sim demo. What is left at its default is not set, so a file may choose it."""
    from grasp_cert.files.scene import load_scene

    basis = load_scene(scene).certificate.get("basis", "simulated")
    return [
        NodeSpec("sim_node", {"scene": scene}),
        NodeSpec("certificate_node", {"scene": scene, "basis": basis}),
        NodeSpec("gripper_node", {"scene": scene, **({} if gate else {"gate": False})}),
        *_onlookers(scene, "simulated", duration, view, record),
    ]


def hand_graph(
    config: str,
    emulate: bool,
    duration: float,
    view: bool = False,
    record: str = "",
    object: str = "",
) -> list[NodeSpec]:
    """A servo hand. Its hand file decides where the contacts come from.

    The emulator and the view are told the emulated `object`. The controller is not.
    """
    from grasp_cert.files.hand_file import load_config, locate
    from grasp_cert.hardware.drivers.ports import emulated_port

    if object and not emulate:
        raise GraspCertError("an object can be chosen only for the emulator")
    path = locate(config, emulate)
    hand = load_config(path)
    hand.load_scene()
    nodes = []
    port = {}
    thing = {}
    if emulate:
        from grasp_cert.sim.emulated_bench import file_to_emulate
        from grasp_cert.sim.things import default_thing, thing_named

        thing = {"object": object or default_thing(hand.contacts)}
        thing_named(thing["object"])
        path = file_to_emulate(path)
        port = {"port": emulated_port()}
        nodes.append(NodeSpec("emulator_node", {"config": str(path), **port, **thing}))
    file = {"config": str(path)}
    nodes.append(NodeSpec("servo_bridge_node", file | port))
    if hand.contacts == "twin":
        # The emulated hand already publishes the poses and takes the loads.
        hidden = (
            "joint_states",
            "object_pose",
            "object_joints",
            "stand_pose",
            "disturbance",
            "disturbance_state",
            "reset",
        ) * emulate
        moved = {name: f"twin/{name}" for name in hidden}
        nodes.append(NodeSpec("sim_node", {"scene": hand.scene, "twin": True}, moved=moved))
    elif hand.contacts in ("fsr", "wrenches"):
        nodes.append(NodeSpec("fingertip_node", file))
    has_joints = hand.contacts == "external" or (hand.contacts == "twin" and not emulate)
    kind = "emulated" if emulate else "real"
    own = {"console_node": file, "recorder_node": file, "view_node": thing}
    return [
        *nodes,
        NodeSpec("certificate_node", {**file, "joints": has_joints}),
        NodeSpec("gripper_node", file),
        *(
            spec._replace(parameters={**spec.parameters, **own.get(spec.executable, {})})
            for spec in _onlookers(hand.scene, kind, duration, view, record)
        ),
    ]


def composed(graph: list[NodeSpec]) -> list[NodeSpec]:
    """The graph with its certificate and gripper nodes in one process.

    The two have a `timeout` each, so every parameter is named NODE.NAME. ROS's own NODE:NAME
    cannot name a node inside a namespace.
    """
    parts = [spec for spec in graph if spec.executable in COMPOSED]
    parameters = {
        f"{spec.executable}.{name}": value
        for spec in parts
        for name, value in spec.parameters.items()
    }
    return [NodeSpec("composed_node", parameters), *(spec for spec in graph if spec not in parts)]


def _onlookers(scene: str, hand: str, duration: float, view: bool, record: str) -> list[NodeSpec]:
    script = hand != "real"
    ending = {"duration": duration} if duration else {}
    nodes = [NodeSpec("console_node", {"scene": scene, "script": script, **ending}, leads=True)]
    if record:
        nodes.append(NodeSpec("recorder_node", {"scene": scene, "folder": record}))
    if view and find_spec("viser") and find_spec("mjviser"):
        nodes.append(NodeSpec("view_node", {"scene": scene, "script": script, "hand": hand}))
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
