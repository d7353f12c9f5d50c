"""The scene file: which model, which object, and which bodies and actuators make each finger."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints, model_validator

from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import MAX_FINGERS
from grasp_cert.core.errors import GraspCertError, unknown_name
from grasp_cert.core.gate_settings import GateSettings
from grasp_cert.core.hand import Actuator, Hand
from grasp_cert.core.resources import expanded, share
from grasp_cert.files.reading import Number, Section, read_mapping, validate

FingerName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]  # names a topic
Vector = tuple[Number, Number, Number]


class ActuatorEntry(Section):
    open: Number
    closed: Number
    stiffness: Number | None = Field(None, gt=0)
    spring: Number | None = Field(None, gt=0)

    @model_validator(mode="after")
    def _moves(self) -> "ActuatorEntry":
        if self.open == self.closed:
            raise ValueError("open and closed must differ")
        return self


class FingerEntry(Section):
    bodies: list[str] = Field(min_length=1)
    actuators: dict[str, ActuatorEntry] = Field(min_length=1)
    tip: str | None = None  # a site whose z axis points out of the fingertip's sensor


class StandEntry(Section):
    body: str
    withdraw: Vector
    delay: Number = Field(0.5, ge=0)


class Scene(Section):
    """Version 1 of the scene file, described in docs/scenes.md."""

    version: Literal[1] = 1
    model: Path
    object: str
    fingers: dict[FingerName, FingerEntry] = Field(min_length=1, max_length=MAX_FINGERS)
    keyframe: str | None = None  # to start from
    servo: Literal["sg90", "ideal"] = "ideal"
    stand: StandEntry | None = None
    pull: Vector = (0.0, 0.0, -5.0)
    certificate: dict[str, Any] = Field(default_factory=dict)
    gate: dict[str, Any] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _consistent(self) -> "Scene":
        self.certificate_settings()
        self.gate_settings()
        self.hand()
        return self

    def certificate_settings(self) -> CertificateSettings:
        return CertificateSettings().updated(self.certificate)

    def gate_settings(self) -> GateSettings:
        return GateSettings().updated(self.gate)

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


def scene_names() -> list[str]:
    """The scenes that ship with the package."""
    return sorted(path.stem for path in (share() / "config" / "scenes").glob("[!_]*.yaml"))


def load_scene(name_or_path: str | Path) -> Scene:
    """A shipped scene by name, or a scene file."""
    path = _locate(str(name_or_path), Path())
    return validate(Scene, _read_layers(path, ()), path)


def _locate(name: str, folder: Path) -> Path:
    if name in scene_names():
        return share() / "config" / "scenes" / f"{name}.yaml"
    path = folder / expanded(name)
    if not path.suffix and not path.is_file():
        raise unknown_name("scene", name, [*scene_names(), "or the path of a scene file"])
    return path


def _read_layers(path: Path, above: tuple[Path, ...]) -> dict[str, Any]:
    """A file's keys over those of the scene that it extends."""
    if path.resolve() in above:
        raise GraspCertError(f"{path} extends itself")
    data = read_mapping(path)
    if isinstance(data.get("model"), str):
        data["model"] = path.absolute().parent / expanded(data["model"].replace("\\", "/"))
    if "extends" not in data:
        return data
    base = _read_layers(_locate(str(data.pop("extends")), path.parent), (*above, path.resolve()))
    for section in ("certificate", "gate"):
        if isinstance(data.get(section), dict) and isinstance(base.get(section), dict):
            data[section] = base[section] | data[section]
    return base | data
