"""The hand file: which board, which servos and sensors, and their calibration."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, model_validator

from grasp_cert.core.board import CHANNELS
from grasp_cert.core.errors import GraspCertError, doubt, require, unknown_name
from grasp_cert.core.resources import expanded, share
from grasp_cert.files.doubts import IN_METRES, Likely, likely_settings, remark_on
from grasp_cert.files.rewriting import changed, replace_file
from grasp_cert.files.scene import Scene, load_scene, scene_names
from grasp_cert.files.schema import Number, Section, SettingValues, validate
from grasp_cert.files.sensor_entry import ForceSensor
from grasp_cert.files.servo_entry import Servo
from grasp_cert.files.text import read_mapping, read_text, with_lower_keys

AUTO_PORT = "auto"  # stands for the only USB serial port
CHANNEL_COUNTS = {"arduino": CHANNELS, "pca9685": 16}
BASIS_OF = {"twin": "simulated", "fsr": "assumed_load"}  # an empty cloud has no point to say so
UNKNOWN_OBJECTS_MU = 0.5  # the scene's own friction is about the scene's own object
FEELING_SPEED = 0.5  # flexion per second, at which the current's lag adds little tension


class Board(Section):
    type: Literal["arduino", "pca9685", "dynamixel", "feetech"] = "arduino"
    port: str = AUTO_PORT
    hold_time: Number = Field(3.0, ge=0.1, le=60)  # s that the firmware holds without the host
    bus: int = Field(1, ge=0)
    address: int = Field(0x40, ge=0x40, le=0x7F)
    oscillator: Number = Field(25e6, ge=20e6, le=30e6)  # Hz
    shunt: Number = Field(0.5, ge=0.05, le=5)  # Ω
    reference: Number | None = Field(None, ge=3, le=6.5)  # V, as the board read it at calibration
    shared_ground: Number = Field(0.0, ge=0, le=1)  # Ω that every servo's current passes through
    baud: int | None = Field(None, ge=9600, le=4_000_000)  # of a bus; its maker's by default

    @property
    def is_bus(self) -> bool:
        return self.type not in CHANNEL_COUNTS


class Limits(Section):
    slew: Number = Field(600.0, ge=1, le=3000)  # °/s
    stagger: Number = Field(0.15, ge=0, le=5)  # s between one servo's start and the next
    stall_time: Number = Field(5.0, ge=0.1, le=600)  # s
    stall_force: Number = Field(4.0, gt=0)  # N of finger force at which a servo stalls
    stall_stretch: Number = Field(0.013, gt=0, le=0.1)  # m that a blocked tendon stretches by then
    sustained_effort: Number = Field(0.6, ge=0.05, le=0.95)  # share of stall that it can keep up


class HandConfig(Section):
    """Version 1 of the hand file, described in docs/reference/hand-file.md."""

    version: Literal[1] = 1
    scene: str = "cylinder"
    contacts: Literal["twin", "current", "fsr", "external", "wrenches"] = "twin"
    latency: Number = Field(0.08, ge=0.001, le=1)  # s, the gate's setting for this hand
    board: Board = Board()
    limits: Limits = Limits()
    servos: dict[str, Servo] = Field(min_length=1)
    sensors: dict[str, ForceSensor] = Field(default_factory=dict)
    certificate: SettingValues = Field(default_factory=dict)  # over the scene's
    gate: SettingValues = Field(default_factory=dict)

    @model_validator(mode="after")
    def _wiring_is_possible(self) -> "HandConfig":
        channels = [servo.channel for servo in self.servos.values()]
        if len(set(channels)) < len(channels):
            raise ValueError("two servos share a channel")
        pins = [sensor.pin for sensor in self.sensors.values()] + list(self.shunt_pins.values())
        if len(set(pins)) < len(pins):
            raise ValueError("two sensors share a pin")
        if not self.board.is_bus and max(channels) >= (count := CHANNEL_COUNTS[self.board.type]):
            raise ValueError(f"the {self.board.type} has channels 0 to {count - 1}")
        if self.contacts == "current" and self.board.type == "pca9685":
            raise ValueError("contacts: current needs the Arduino or bus servos")
        if self.contacts == "fsr" and self.board.type != "arduino":
            raise ValueError("contacts: fsr needs the Arduino's analogue inputs")
        if self.contacts == "fsr" and not self.sensors:
            raise ValueError("contacts: fsr needs sensors; run `grasp-cert calibrate --sensors`")
        return self

    @property
    def shunt_pins(self) -> dict[str, int]:
        """By servo, for those that have a shunt."""
        pins = {name: servo.shunt_pin for name, servo in self.servos.items()}
        return {name: pin for name, pin in pins.items() if pin is not None}

    @property
    def senses_effort(self) -> bool:
        return self.board.is_bus or len(self.shunt_pins) == len(self.servos)

    @property
    def unscaled(self) -> list[str]:
        """The servos that have not lifted a known weight."""
        return [name for name, servo in self.servos.items() if not servo.tension_scale]

    def with_servo(self, name: str, **changes: Any) -> "HandConfig":
        servo = Servo.model_validate(self.servos[name].model_dump() | changes)
        return self.model_copy(update={"servos": self.servos | {name: servo}})

    def with_board(self, **changes: Any) -> "HandConfig":
        board = Board.model_validate(self.board.model_dump() | changes)
        return self.model_copy(update={"board": board})

    def load_scene(self) -> Scene:
        """The hand's scene with this file's settings, checked against the servos and sensors."""
        scene = self._with_own_settings(load_scene(self.scene))
        hand = scene.hand()
        for kind, names, valid in (
            ("servo", self.servos, hand.actuator_names),
            ("sensor", self.sensors, hand.fingers),
        ):
            for name in names:
                if name not in valid:
                    raise unknown_name(kind, name, valid)
        if missing := [name for name in hand.actuator_names if name not in self.servos]:
            raise GraspCertError(f"the hand file has no servo for {', '.join(missing)}")
        if self.contacts == "fsr" and (
            blind := [name for name in hand.fingers if name not in self.sensors]
        ):
            raise GraspCertError(
                f"the hand file has no sensor for {', '.join(blind)}, so its force could pass the crush limit unseen"
            )
        return scene

    def _with_own_settings(self, scene: Scene) -> Scene:
        certificate: dict[str, Any] = {}
        gate = {"latency": max(self.latency, scene.gate.get("latency", 0.0))}
        if self.contacts in BASIS_OF:
            certificate["basis"] = BASIS_OF[self.contacts]
        if self.contacts == "current":
            scene = scene.model_copy(update={"pull": (0.0, 0.0, 0.0)})  # the weight is the load
            certificate["mu"] = min(scene.certificate_settings().mu, UNKNOWN_OBJECTS_MU)
            gate["close_speed"] = min(scene.gate_settings().close_speed, FEELING_SPEED)
            gate["seating"] = 0.0
        return scene.with_settings(certificate | self.certificate, gate | self.gate)


def users_file() -> Path:
    """Where `grasp-cert calibrate` writes unless told otherwise."""
    return (
        Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        / "grasp_cert"
        / "hand.yaml"
    )


def shipped_file() -> Path:
    """A five-servo hand before calibration."""
    return share() / "config" / "servo_hand.yaml"


def locate(config: str, emulate: bool = False) -> Path:
    """The named hand file; else the emulator's, the user's, or the uncalibrated one."""
    if config:
        return expanded(config).absolute()
    if emulate:
        return share() / "config" / "feeling_hand.yaml"
    return users_file() if users_file().exists() else shipped_file()


def load_config(path: Path) -> HandConfig:
    config = _read(path)
    remark_on(path, _likely_values(config))
    if config.scene in scene_names() and "crush_force" not in config.certificate:
        doubt(
            f"{path} sets no crush_force under `certificate`, so that of the scene "
            f"{config.scene!r} holds; if you set one, the file may have been cut short"
        )
    return config


def _read(path: Path) -> HandConfig:
    config = validate(HandConfig, read_mapping(path), path)
    if config.scene not in scene_names() and Path(config.scene).suffix:
        return config.model_copy(
            update={"scene": str(path.absolute().parent / expanded(config.scene))}
        )
    return config


def load_hand(source: str | Path | Mapping[str, Any]) -> HandConfig:
    """Load a hand file, which describes a servo hand: its board, servos, sensors and calibration.

    It opens no port.

    Args:
        source: The path of a hand file, the name of a shipped one such as "so101_hand", or a mapping
            with a hand file's keys. A shipped file must be calibrated before it drives a real hand.

    Returns:
        The hand, which `Controller` and `Certifier` take in place of a scene. With
            `contacts: current` they then feel by the servos' currents, which each `Observation`
            gives as its `efforts`.

    Raises:
        GraspCertError: If the file cannot be read, a key or a value is wrong, or the servos do not
            match the actuators of the hand's scene.

    Warns:
        UserWarning: If a value looks as if it is in the wrong unit, or the file takes its crush
            limit from a shipped scene.

    Examples:
        >>> from grasp_cert import load_hand
        >>> hand = load_hand("so101_hand")
        >>> hand.contacts, list(hand.servos)
        ('current', ['gripper'])
    """
    require("a hand", source, str | os.PathLike | Mapping, "a name, a path or a mapping")
    if isinstance(source, Mapping):
        config = validate(HandConfig, with_lower_keys(source, "the hand"), "the hand")
        remark_on("the hand", _likely_values(config))
    else:
        shipped = {path.stem: path for path in shipped_file().parent.glob("*_hand.yaml")}
        config = load_config(shipped.get(str(source)) or locate(os.fspath(source)))
    config.load_scene()
    return config


def load_description(scene: str, config: str = "") -> Scene | HandConfig:
    """The hand file `config` if one is named, or else the `scene`, which may itself be a hand file."""
    path = expanded(scene)
    is_hand = scene not in scene_names() and path.is_file() and "servos" in read_mapping(path)
    return load_hand(config or path) if config or is_hand else load_scene(scene)


def scene_of(description: Scene | HandConfig) -> Scene:
    require("scene", description, Scene | HandConfig, "what load_scene or load_hand returns")
    return description.load_scene() if isinstance(description, HandConfig) else description


def sensing_of(description: Scene | HandConfig | None) -> str:
    """A hand file's `contacts`. A scene's come from outside."""
    return description.contacts if isinstance(description, HandConfig) else "external"


def current_sensing(description: Scene | HandConfig | None) -> HandConfig | None:
    """The hand file, if it is one whose hand feels by its servos' currents."""
    if isinstance(description, HandConfig) and description.contacts == "current":
        return description
    return None


def _likely_values(config: HandConfig) -> Iterator[Likely]:
    yield from likely_settings("certificate", config.certificate)
    yield from likely_settings("gate", config.gate)
    for name, servo in config.servos.items():
        if servo.linkage == "tendon":
            yield Likely(f"servos.{name}.horn_radius", servo.horn_radius, 0.05, IN_METRES)
        yield Likely(f"servos.{name}.torque", servo.torque, 1.5, "it is in N m; 1.8 kg cm is 0.18")
    for name, sensor in config.sensors.items():
        for _, force in sensor.curve[-1:]:
            yield Likely(f"sensors.{name}.curve", force, 100.0, "forces are in newtons, not grams")


def save_config(config: HandConfig, path: Path) -> Path | None:
    """Write the hand file, keeping its comments. Returns where the previous one was kept."""
    new = config.model_dump(mode="json", exclude_none=True)
    # With the servos last, a file that is cut short is refused before it loses a limit.
    new["servos"] = new.pop("servos")
    try:
        text, old = read_text(path), _read(path).model_dump(mode="json", exclude_none=True)
    except GraspCertError:  # there is no hand file there yet
        text, old = "", {}
    return replace_file(path, changed(text, old, new))
