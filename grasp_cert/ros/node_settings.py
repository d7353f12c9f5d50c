"""The parameters that belong to a node, as opposed to the certificate or the gate."""

from dataclasses import dataclass

from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.gate_settings import GateSettings
from grasp_cert.core.settings import Settings, number, option

DEFAULT_SCENE = "cylinder"
_SCENE = "Name of a shipped scene, or path of a scene file"
_CONFIG = "Path of a hand file, whose scene and settings then replace `scene`"
_OBJECT = "The emulated object: none, scene, egg, cup, can, random-SEED or small-SEED"


@dataclass(frozen=True, kw_only=True)
class SceneChoice(Settings):
    scene: str = option(DEFAULT_SCENE, _SCENE)


@dataclass(frozen=True, kw_only=True)
class GripperNodeSettings(SceneChoice):
    config: str = option("", _CONFIG)


@dataclass(frozen=True, kw_only=True)
class SimNodeSettings(SceneChoice):
    rate: float = number(500.0, "Hz", 10, 2000, "Clouds published each second")
    twin: bool = option(False, "Mirror the bridge's `tendon_state` instead of taking commands")


@dataclass(frozen=True, kw_only=True)
class CertificateNodeSettings(Settings):
    scene: str = option("", f"{_SCENE}, for the finger names and limits; empty for none")
    config: str = option("", _CONFIG)
    joints: bool = option(
        True, "With a scene: use `joint_states` for the hand's statics and travel"
    )
    timeout: float = number(
        0.1, "s", 0.005, 60, "Without a cloud for this long the verdict is unknown"
    )


@dataclass(frozen=True, kw_only=True)
class HandChoice(Settings):
    config: str = option("", "Path of the hand file; empty for the one that calibration wrote")


@dataclass(frozen=True, kw_only=True)
class BridgeNodeSettings(HandChoice):
    port: str = option("", "Serial port, in place of the hand file's")


@dataclass(frozen=True, kw_only=True)
class EmulatedObject(Settings):
    object: str = option("scene", _OBJECT)


@dataclass(frozen=True, kw_only=True)
class TeleopNodeSettings(SceneChoice):
    source: str = option("0", "A camera's number, or the path of a video")
    model: str = option(
        "", "hand_landmarker.task, or a folder that holds it; empty for its maker's"
    )


@dataclass(frozen=True, kw_only=True)
class PositionBridgeSettings(SceneChoice):
    controller: str = option(
        "gripper_controller", "The position controller, whose `commands` it publishes"
    )
    joints: str = option("", "All of that controller's joints in its order, if it has others too")


@dataclass(frozen=True, kw_only=True)
class ConsoleNodeSettings(SceneChoice):
    script: bool = option(False, "Play the demo: grasp, pull, release, and again")
    config: str = option("", _CONFIG)
    duration: float = number(0.0, "s", 0, 1e7, "Time to run once the nodes are up; 0 for no end")


@dataclass(frozen=True, kw_only=True)
class ViewNodeSettings(SceneChoice):
    port: int = number(8080, "", 1, 65535, "Port on 127.0.0.1; the next free one if it is taken")
    gate: bool = option(True, "How the page's gate switch starts, until the gate has answered")
    script: bool = option(False, "Whether the page offers the demo's script")
    object: str = option("scene", _OBJECT)
    hand: str = option(
        "unstated", "What the page calls the hand", ("simulated", "emulated", "real", "unstated")
    )


@dataclass(frozen=True, kw_only=True)
class RecorderNodeSettings(SceneChoice):
    folder: str = option("", "A new folder for the bag")
    config: str = option("", "Path of the hand file, if there is one, to keep in the bag")


@dataclass(frozen=True, kw_only=True)
class ProcessSettings(Settings):
    priority: int = number(0, "", 0, 99, "SCHED_FIFO priority, where permitted; 0 for none")
    cpu: int = number(-1, "", -1, 4095, "The core to run on; -1 for any")


COMPOSED = ("certificate_node", "gripper_node")  # the nodes in composed_node
SETTINGS_OF: dict[str, tuple[type[Settings], ...]] = {
    "certificate_node": (CertificateNodeSettings, CertificateSettings),
    "gripper_node": (GripperNodeSettings, GateSettings),
    "sim_node": (SimNodeSettings,),
    "servo_bridge_node": (BridgeNodeSettings,),
    "emulator_node": (BridgeNodeSettings, EmulatedObject),
    "teleop_node": (TeleopNodeSettings,),
    "position_bridge_node": (PositionBridgeSettings,),
    "action_bridge_node": (SceneChoice,),
    "fingertip_node": (HandChoice,),
    "console_node": (ConsoleNodeSettings,),
    "view_node": (ViewNodeSettings,),
    "recorder_node": (RecorderNodeSettings,),
}
