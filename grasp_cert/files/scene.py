"""The scene file: which model, which object, and which bodies and actuators make each finger."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints, model_validator

from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import MAX_FINGERS, MAX_POINTS
from grasp_cert.core.errors import GraspCertError, require, unknown_name
from grasp_cert.core.gate_settings import GateSettings
from grasp_cert.core.hand import Actuator, Hand
from grasp_cert.core.resources import expanded, share
from grasp_cert.files.doubts import IN_METRES, Likely, likely_settings, remark_on
from grasp_cert.files.schema import (
    Number,
    OneOrMore,
    Section,
    SettingValues,
    tidy_settings,
    validate,
)
from grasp_cert.files.skin_entry import TOPIC, SkinEntry
from grasp_cert.files.text import read_mapping, with_lower_keys

FingerName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]  # names a topic
Topic = Annotated[str, StringConstraints(pattern=TOPIC)]
Vector = tuple[Number, Number, Number]
CAREFUL_SQUEEZE = 2.0  # N/s
LIGHT_GRIP = 1.0  # N


class JointEntry(Section):
    """The joint of a real gripper that an actuator stands for, and its own two positions."""

    name: str
    open: Number
    closed: Number


class ActuatorEntry(Section):
    open: Number
    closed: Number
    stiffness: Number | None = Field(None, gt=0)
    spring: Number | None = Field(None, gt=0)
    joint: JointEntry | None = None


class FingerEntry(Section):
    bodies: Annotated[list[str], OneOrMore] = Field(default_factory=list)
    actuators: dict[str, ActuatorEntry] = Field(min_length=1)
    tip: str | None = None  # a site whose z axis points out of the fingertip's sensor
    gazebo_contacts: Annotated[list[Topic], OneOrMore] = Field(default_factory=list)


class StandEntry(Section):
    body: str
    withdraw: Vector
    delay: Number = Field(0.5, ge=0)


class CarryStep(Section):
    duration: Number = Field(gt=0)
    to: dict[str, Number] = Field(default_factory=dict)  # commands for the arm's actuators


class Opening(Section):
    """What the gripper action calls the position of the open hand, and of the closed one."""

    open: Number
    closed: Number = 0.0

    @model_validator(mode="after")
    def _differ(self) -> "Opening":
        if self.open == self.closed:
            raise ValueError("open and closed must differ")
        return self


class GripperAction(Section):
    """A gripper that takes only GripperCommand goals, and stops by itself at their force."""

    name: Topic
    least_force: Number = Field(gt=0)  # N on each finger
    most_force: Number
    stroke_time: Number = Field(2.0, gt=0, le=30)  # s from a goal to the end of a whole stroke


class Scene(Section):
    """Version 1 of the scene file, described in docs/reference/scene-file.md."""

    version: Literal[1] = 1
    model: Path | None = None
    object: str | None = None  # that the sim pulls and shows; whatever the fingers touch is judged
    fingers: dict[FingerName, FingerEntry] = Field(min_length=1, max_length=MAX_FINGERS)
    palm: str | None = None  # by default, the body from which all the fingers branch
    opening: Opening | None = None
    gripper_action: GripperAction | None = None
    carry: list[CarryStep] = Field(default_factory=list)
    keyframe: str | None = None  # to start from
    servo: Literal["sg90", "ideal"] = "ideal"
    stand: StandEntry | None = None
    pull: Vector = (0.0, 0.0, -5.0)
    skins: dict[FingerName, SkinEntry] = Field(default_factory=dict)
    empty_readings: Path | None = None  # that `grasp-cert learn-empty` wrote
    certificate: SettingValues = Field(default_factory=dict)
    gate: SettingValues = Field(default_factory=dict)

    @model_validator(mode="after")
    def _consistent(self) -> "Scene":
        self.certificate_settings()
        self.gate_settings()
        self._require_a_model_or_stiffness()
        if self.gripper_action:
            self._require_a_gentle_gripper(self.gripper_action)
        if not self.hand().travel.any():
            raise ValueError("open and closed must differ for at least one actuator")
        if (taxels := sum(skin.count for skin in self.skins.values())) > MAX_POINTS:
            raise ValueError(f"the skins' {taxels} taxels are more than the limit of {MAX_POINTS}")
        return self

    def _require_a_model_or_stiffness(self) -> None:
        bare = [name for name, finger in self.fingers.items() if not finger.bodies]
        if self.model:
            if bare:
                raise ValueError(f"fingers.{bare[0]}.bodies must name at least one of the model's")
        elif len(bare) < len(self.fingers) or self.skins:
            raise ValueError("`model` is required where fingers have `bodies`, and for skins")
        elif not self.gripper_action:
            for name, entry in actuator_entries(self).items():
                if not entry.stiffness:
                    raise ValueError(f"with no `model`, actuator {name!r} needs a `stiffness`")

    def _require_a_gentle_gripper(self, gripper: GripperAction) -> None:
        if len(self.hand().actuators) > 1:
            raise ValueError("a `gripper_action` drives only one actuator")
        if gripper.most_force < gripper.least_force:
            raise ValueError("gripper_action: most_force must be at least least_force")
        if (limit := self.certificate_settings().crush_force) <= gripper.least_force:
            raise ValueError(
                f"this gripper presses with at least {gripper.least_force:g} N, "
                f"so it cannot keep a crush_force of {limit:g} N"
            )

    def certificate_settings(self) -> CertificateSettings:
        """What counts as no force shrinks with a grip of under 1 N, unless it is given."""
        usual = CertificateSettings()
        scale = min(self.gate_settings().grip_force / LIGHT_GRIP, 1.0)
        scaled = {"min_force": scale * usual.min_force, "max_drift": scale * usual.max_drift}
        return usual.updated(scaled | self.certificate)

    def gate_settings(self) -> GateSettings:
        return GateSettings().updated(self.gate_values)

    @property
    def gate_values(self) -> dict[str, Any]:
        """An object that may give is squeezed slowly enough to see it begin to."""
        careful = {"squeeze_rate": CAREFUL_SQUEEZE} if self.certificate.get("deformable") else {}
        return careful | self.gate

    def with_settings(
        self, certificate: Mapping[str, Any] | None = None, gate: Mapping[str, Any] | None = None
    ) -> "Scene":
        """A copy with some of the certificate's and the gate's settings changed."""
        changes = {
            "certificate": {**self.certificate, **(certificate or {})},
            "gate": {**self.gate, **(gate or {})},
        }
        return validate(Scene, self.model_dump() | changes, "the scene")

    def hand(self) -> Hand:
        """The fingers and their actuators. Several fingers may share one actuator."""
        entries: dict[str, ActuatorEntry] = {}
        moved: dict[str, list[int]] = {}
        for index, finger in enumerate(self.fingers.values()):
            for name, entry in finger.actuators.items():
                if entries.setdefault(name, entry) != entry:
                    raise GraspCertError(f"actuator {name!r} has different values in two fingers")
                moved.setdefault(name, []).append(index)
        actuators = (
            Actuator(
                name, e.open, e.closed, tuple(moved[name]), e.stiffness, e.spring or e.stiffness
            )
            for name, e in entries.items()
        )
        return Hand(tuple(self.fingers), tuple(actuators))


def actuator_entries(scene: Scene) -> dict[str, ActuatorEntry]:
    """Each actuator once, in the hand's order."""
    fingers = scene.fingers.values()
    return {name: entry for finger in fingers for name, entry in finger.actuators.items()}


def stated_opening(scene: Scene) -> Opening | None:
    """The gripper action's two ends: the scene's `opening`, or else those of its only real joint."""
    joints = [each.joint for each in actuator_entries(scene).values() if each.open != each.closed]
    joint = joints[0] if len(joints) == 1 else None
    if scene.opening or not joint or joint.open == joint.closed:
        return scene.opening
    return Opening(open=joint.open, closed=joint.closed)


def require_scene(scene: object) -> None:
    require("scene", scene, Scene, "what load_scene returns")


def scene_names() -> list[str]:
    """The scenes that ship with the package."""
    return sorted(path.stem for path in (share() / "config" / "scenes").glob("[!_]*.yaml"))


def load_scene(source: str | Path | Mapping[str, Any]) -> Scene:
    """A shipped scene by name, a scene file, or a mapping with a scene file's keys.

    Paths in a file are relative to that file, and those in a mapping to the working folder.
    """
    require("a scene", source, str | os.PathLike | Mapping, "a name, a path or a mapping")
    place: Path | str = "the scene"
    if isinstance(source, Mapping):
        keys = _over_its_base(with_lower_keys(source, place), Path(), ())
    else:
        place = _locate(os.fspath(source), Path())
        keys = _read_keys(place, ())
    scene = validate(Scene, keys, place)
    remark_on(place, _likely_values(scene))
    return scene


def _likely_values(scene: Scene) -> Iterator[Likely]:
    yield from likely_settings("certificate", scene.certificate)
    yield from likely_settings("gate", scene.gate)
    if scene.stand:
        yield Likely("stand.withdraw", max(scene.stand.withdraw, key=abs), 2.0, IN_METRES)
    if scene.opening:
        yield Likely("opening.open", scene.opening.open, 7.0, "it is in metres or radians")
    for actuator in scene.hand().actuators if scene.servo == "sg90" else ():
        yield Likely(f"{actuator.name}.open", actuator.open, 2.0, IN_METRES)


def _locate(name: str, folder: Path) -> Path:
    if name in scene_names():
        return share() / "config" / "scenes" / f"{name}.yaml"
    path = folder / expanded(name)
    if not path.suffix and not path.is_file():
        raise unknown_name("scene", name, [*scene_names(), "or the path of a scene file"])
    return path


def _read_keys(path: Path, extended_by: tuple[Path, ...]) -> dict[str, Any]:
    if path.resolve() in extended_by:
        raise GraspCertError(f"{path} extends itself")
    return _over_its_base(read_mapping(path), path.parent, (*extended_by, path.resolve()))


def _over_its_base(keys: dict[str, Any], folder: Path, files: tuple[Path, ...]) -> dict[str, Any]:
    """A scene's own keys, over those of the scene that it extends."""
    for key in ("model", "empty_readings"):
        if isinstance(keys.get(key), str | Path):
            keys[key] = folder.absolute() / expanded(str(keys[key]).replace("\\", "/"))
    if "extends" not in keys:
        return keys
    base = _read_keys(_locate(str(keys.pop("extends")), folder), files)
    for section in ("certificate", "gate"):
        if isinstance(keys.get(section), dict) and isinstance(base.get(section), dict):
            keys[section] = tidy_settings(base[section]) | tidy_settings(keys[section])
    empty = {key for key in ("certificate", "gate", "skins", "carry") if keys.get(key) is None}
    return base | {key: value for key, value in keys.items() if key not in empty}
