"""The scene file: which model, which object, and which bodies and actuators make each finger."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints, TypeAdapter, ValidationError, model_validator

from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import MAX_FINGERS, MAX_POINTS
from grasp_cert.core.errors import GraspCertError, require, unknown_name
from grasp_cert.core.gate_settings import GateSettings
from grasp_cert.core.hand import Actuator, Hand
from grasp_cert.core.resources import expanded, share
from grasp_cert.files.doubts import IN_METRES, Likely, likely_settings, remark_on
from grasp_cert.files.extending import Keys, combined
from grasp_cert.files.schema import Number, OneOrMore, Section, SettingValues, validate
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
    """A hand, its limits and its settings, as `load_scene` reads them from a scene file.

    The attributes are the keys of version 1 of that file, in SI units. A scene cannot be changed,
    so use `with_settings` to get a copy with other settings.

    Examples:
        >>> from grasp_cert import load_scene
        >>> scene = load_scene("pinch")
        >>> list(scene.fingers)
        ['thumb', 'index']
        >>> scene.with_settings(certificate={"crush_force": 6}).certificate_settings().crush_force
        6.0
    """

    version: Literal[1] = 1
    """The version of the scene file's format."""
    model: Path | None = None
    """The path of the MJCF that holds the hand, or None for a scene that names only its actuators.
    """
    object: str | None = None
    """The body that the simulator pulls and shows, by default the first loose one. The certificate
    judges whatever the fingers touch.
    """
    fingers: dict[FingerName, FingerEntry] = Field(min_length=1, max_length=MAX_FINGERS)
    """Up to 32 fingers by name. Each has its `bodies` in the model, and its `actuators` by name
    with their `open` and `closed` commands.
    """
    palm: str | None = None
    """The body that carries the fingers, by default the one from which they all branch. Joints
    above it belong to the arm.
    """
    opening: Opening | None = None
    """The positions that the ROS gripper action calls `open` and `closed`, in m or rad."""
    gripper_action: GripperAction | None = None
    """For a gripper that takes only GripperCommand goals: the action's `name`, and the
    `least_force` and `most_force` of each finger in N.
    """
    carry: list[CarryStep] = Field(default_factory=list)
    """The moves of the simulated arm once the hand grips. Each has a `duration` in s, and in `to`
    the commands by actuator name.
    """
    keyframe: str | None = None
    """The name of the model's keyframe to start from."""
    servo: Literal["sg90", "ideal"] = "ideal"
    """With `sg90`, the simulator puts a model of that servo before each tendon actuator."""
    stand: StandEntry | None = None
    """A mocap `body` that supports the object. The simulator moves it by `withdraw`, in m, once two
    fingers have touched for `delay`, in s.
    """
    pull: Vector = (0.0, 0.0, -5.0)
    """The force with which the demo pulls on the object, as x, y and z in N."""
    skins: dict[FingerName, SkinEntry] = Field(default_factory=dict)
    """The tactile skins on the hand's bodies, by name."""
    empty_readings: Path | None = None
    """The file that `grasp-cert learn-empty` wrote, which holds what the skins read in an empty
    hand.
    """
    certificate: SettingValues = Field(default_factory=dict)
    """The certificate's settings that the scene states. `certificate_settings` adds the defaults.
    """
    gate: SettingValues = Field(default_factory=dict)
    """The gate's settings that the scene states. `gate_settings` adds the defaults."""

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
        """Work out all of the certificate's settings for this scene.

        Under a `grip_force` of 1 N, the defaults of `min_force` and `max_drift` shrink in
        proportion to it, so that a light grip is not mistaken for no force.

        Returns:
            The scene's own values, and the defaults for the rest.
        """
        usual = CertificateSettings()
        scale = min(self.gate_settings().grip_force / LIGHT_GRIP, 1.0)
        scaled = {"min_force": scale * usual.min_force, "max_drift": scale * usual.max_drift}
        return usual.updated(scaled | self.certificate)

    def gate_settings(self) -> GateSettings:
        """Work out all of the gate's settings for this scene.

        Returns:
            `gate_values`, and the defaults for the rest. The attributes are named like the gate's
                parameters on `gripper_node`, such as `grip_force`.
        """
        return GateSettings().updated(self.gate_values)

    @property
    def gate_values(self) -> dict[str, Any]:
        """The gate's settings that the scene states or implies, by name.

        A `deformable` object implies a `squeeze_rate` that is slow enough to see it begin to yield.
        """
        careful = {"squeeze_rate": CAREFUL_SQUEEZE} if self.certificate.get("deformable") else {}
        return careful | self.gate

    def with_settings(
        self, certificate: Mapping[str, Any] | None = None, gate: Mapping[str, Any] | None = None
    ) -> "Scene":
        """Make a copy with some of the certificate's and the gate's settings changed.

        Args:
            certificate: New values for the certificate's settings, by name.
            gate: New values for the gate's settings, by name.

        Returns:
            The copy. The original stays as it was.

        Raises:
            GraspCertError: If a name is unknown, or a value is not allowed.
        """
        changes = {
            "certificate": {**self.certificate, **(certificate or {})},
            "gate": {**self.gate, **(gate or {})},
        }
        return validate(Scene, self.model_dump() | changes, "the scene")

    def hand(self) -> Hand:
        """List the fingers and their actuators. Several fingers may share one actuator.

        Returns:
            A record whose `fingers` are the fingers' names, and whose `actuators` each have a
                `name`, and `open` and `closed` commands. A certificate's values by finger and by
                actuator are in these orders.
        """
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
    """Load a scene, which describes a hand, its limits and its settings.

    To change a few values, extend another scene with the key `extends`. The settings under
    `certificate` and `gate` are then changed one by one. So are the values under `fingers`, unless
    every finger there is described in full, in which case they replace all of the base's fingers.

    Args:
        source: The name of a shipped scene such as "pinch", the path of a scene file, or a mapping
            with a scene file's keys. Paths in a file are relative to that file, and those in a
            mapping are relative to the working folder.

    Returns:
        The scene, for a `Controller`, a `Certifier` or a `MujocoHand`.

    Raises:
        GraspCertError: If the file cannot be read, or a key or a value is wrong. Names are checked
            against the model only when the scene is used.

    Warns:
        UserWarning: If a value looks as if it is in the wrong unit.

    Examples:
        >>> from grasp_cert import load_scene
        >>> scene = load_scene({"extends": "pinch", "gate": {"grip_force": 3}})
        >>> scene.gate_settings().grip_force
        3.0
    """
    require("a scene", source, str | os.PathLike | Mapping, "a name, a path or a mapping")
    place: Path | str = "the scene"
    if isinstance(source, Mapping):
        layers = _with_its_bases(with_lower_keys(source, place), Path(), ())
    else:
        place = _locate(os.fspath(source), Path())
        layers = _read_layers(place, ())
    scene = validate(Scene, combined(layers, _is_complete), place)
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


def _read_layers(path: Path, extended_by: tuple[Path, ...]) -> list[Keys]:
    if path.resolve() in extended_by:
        raise GraspCertError(f"{path} extends itself")
    return _with_its_bases(read_mapping(path), path.parent, (*extended_by, path.resolve()))


def _with_its_bases(keys: Keys, folder: Path, files: tuple[Path, ...]) -> list[Keys]:
    """A scene's own keys, after those of each scene that it extends."""
    for key in ("model", "empty_readings"):
        if isinstance(keys.get(key), str | Path):
            keys[key] = folder.absolute() / expanded(str(keys[key]).replace("\\", "/"))
    if "extends" not in keys:
        return [keys]
    return [*_read_layers(_locate(str(keys.pop("extends")), folder), files), keys]


def _is_complete(section: str, value: Any, scene: Keys) -> bool:
    """Whether a section would do as it stands, in a scene with these keys."""
    kind: Any = Scene.model_fields[section].annotation
    try:
        entries = TypeAdapter(kind).validate_python(value)
    except ValidationError:
        return False
    if section != "fingers":
        return True
    if scene.get("model") is not None:
        return all(finger.bodies for finger in entries.values())
    actuators = (each for finger in entries.values() for each in finger.actuators.values())
    return scene.get("gripper_action") is not None or all(each.stiffness for each in actuators)
