"""The grasp file, described in docs/reference/grasp-file.md."""

from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, field_validator, model_validator

from grasp_cert.core.contacts import MAX_CONTACTS
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.schema import Number, Section, validate
from grasp_cert.files.spreadsheet import UNITS, read_contacts
from grasp_cert.files.text import read_mapping

MAX_EDGES_IN_ALL = 4096
MAX_EDGES_WITH_OBJECT = 256
Coordinate = Annotated[Number, Field(ge=-1e6, le=1e6)]
Positive = Annotated[Number, Field(ge=1e-9, le=1e12)]
Angle = Annotated[Number, Field(ge=-360, le=360)]
Vector = Annotated[list[Coordinate], Field(min_length=2, max_length=3)]
SIZE_KEYS = {
    "box": {"size"},
    "sphere": {"radius"},
    "cylinder": {"radius", "length"},
    "ellipse": {"semi_axes"},
    "ellipsoid": {"semi_axes"},
    "mesh": {"file"},
}


def _not_zero(vector: list[float]) -> list[float]:
    if not np.linalg.norm(vector) > 1e-12:
        raise ValueError("it is zero, so it has no direction")
    return vector


class ContactEntry(Section):
    position: Vector
    normal: Vector
    mu: Number = Field(ge=0, le=10)
    mu_torsion: Number = Field(0.0, ge=0, le=1e3)

    _has_direction = field_validator("normal")(_not_zero)


class ObjectEntry(Section):
    shape: Literal["box", "cylinder", "sphere", "ellipse", "ellipsoid", "mesh"]
    size: list[Positive] | None = None  # full edge lengths
    radius: Positive | None = None
    length: Positive | None = None
    semi_axes: list[Positive] | None = None
    file: Path | None = None
    centre: Vector | None = None

    @model_validator(mode="after")
    def _sized(self) -> "ObjectEntry":
        given = {
            key for keys in SIZE_KEYS.values() for key in keys if getattr(self, key) is not None
        }
        if given != SIZE_KEYS[self.shape]:
            raise ValueError(f"a {self.shape} takes {' and '.join(sorted(SIZE_KEYS[self.shape]))}")
        return self

    def half_sizes(self, dimension: int) -> list[float]:
        if self.radius:
            return (
                [self.radius, self.radius, self.length / 2]
                if self.length
                else [self.radius] * dimension
            )
        return self.semi_axes or [edge / 2 for edge in self.size or ()] or [1.0] * 3


class RollEntry(Section):
    """About one axis over a `range`, or about every axis `within` an angle. Angles are in degrees."""

    range: tuple[Angle, Angle] | None = None
    axis: Annotated[list[Coordinate], Field(min_length=3, max_length=3)] | None = None
    fingertip_radius: Positive | None = None
    within: Annotated[Number, Field(gt=0, le=180)] | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> "RollEntry":
        if (self.range is None) == (self.within is None):
            raise ValueError("give either `range` or `within`")
        if self.within and self.axis:
            raise ValueError("`within` is about every axis, so it takes none")
        if self.within and self.fingertip_radius:
            raise ValueError(
                "`within` takes no fingertip_radius: where a rolling tip ends up depends on the way there"
            )
        return self


class MaterialEntry(Section):
    relaxed_stiffness: Positive
    maxwell_stiffness: Positive
    relaxation_time: Positive
    hold_time: Number = Field(ge=0)
    uncertainty: Number = Field(0.1, ge=0, le=0.9)


class WindowEntry(Section):
    quality: Positive
    crush_force: Positive
    energy_budget: Positive
    pad_radius: Positive
    pad_modulus: Positive
    material: MaterialEntry | None = None


class LoadEntry(Section):
    """On the object, in N. The force acts `at` a point, such as the centre of mass."""

    force: Vector
    at: Vector | None = None  # the file's origin if absent
    torque: Annotated[list[Coordinate], Field(min_length=3, max_length=3)] | Coordinate | None = (
        None
    )


class TaskEntry(Section):
    load: LoadEntry | None = None
    roll: RollEntry | None = None
    window: WindowEntry | None = None


class GraspFile(Section):
    """Version 1. Every length in it is in `units`."""

    version: Literal[1] = 1
    units: Literal["m", "mm"] = "m"
    origin: Vector | None = None
    torque_length: Annotated[Number, Field(ge=1e-6, le=1e6)] | None = None
    cone_edges: int = Field(8, ge=3, le=64)
    contacts: list[ContactEntry] = Field(min_length=1, max_length=MAX_CONTACTS)
    object: ObjectEntry | None = None
    task: TaskEntry = TaskEntry()

    @property
    def dimension(self) -> int:
        return len(self.contacts[0].position)

    @property
    def metres(self) -> float:
        """In one unit of the file."""
        return UNITS[self.units]

    @model_validator(mode="after")
    def _one_dimension(self) -> "GraspFile":
        vectors = {
            f"contacts[{k}].{key}": getattr(contact, key)
            for k, contact in enumerate(self.contacts)
            for key in ("position", "normal")
        }
        vectors["origin"] = self.origin
        if load := self.task.load:
            vectors |= {"task.load.force": load.force, "task.load.at": load.at}
            if load.torque is not None and isinstance(load.torque, list) != (self.dimension == 3):
                raise ValueError("task.load.torque is three numbers, or one for a planar grasp")
        if self.object:
            vectors |= {
                f"the {self.object.shape}": self.object.half_sizes(self.dimension),
                "object.centre": self.object.centre,
            }
        for place, vector in vectors.items():
            if vector and len(vector) != self.dimension:
                raise ValueError(
                    f"mixed dimensions: {place} has {len(vector)}, and contacts[0].position has {self.dimension}"
                )
        return self

    @model_validator(mode="after")
    def _possible(self) -> "GraspFile":
        edges = len(self.contacts) * (self.cone_edges if self.dimension == 3 else 2)
        if edges > (
            most := MAX_EDGES_WITH_OBJECT if self.object or self.task.window else MAX_EDGES_IN_ALL
        ):
            raise ValueError(f"contacts times cone_edges is {edges}, more than the limit of {most}")
        if roll := self.task.roll:
            if not self.object:
                raise ValueError("task.roll needs an object")
            if roll.within and self.dimension == 2:
                raise ValueError(
                    "task.roll.within needs a spatial grasp; give a planar one a range"
                )
            if roll.range and roll.range[0] >= roll.range[1]:
                raise ValueError("task.roll.range must go from the smaller angle to the larger")
            if roll.range and (self.dimension == 3) != bool(
                roll.axis and np.linalg.norm(roll.axis) > 1e-12
            ):
                raise ValueError(
                    "task.roll.axis: a spatial roll needs one that is not zero, and a planar roll has none"
                )
        return self


def load_grasp_file(
    path: Path, units: str = "", torque_length: float | None = None
) -> tuple[GraspFile, list[str]]:
    """The file and any warnings. `units` is for a file that names none; `torque_length` is in metres."""
    data: dict[str, Any]
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        data, warnings = read_contacts(path, units)
    else:
        data = read_mapping(path)
        warnings = []
        if units and str(data.setdefault("units", units)).lower() != units:
            raise GraspCertError(f"{path} says that its units are {data['units']}, not {units}")
    if torque_length is not None:
        data["torque_length"] = torque_length / UNITS.get(
            str(data.get("units")).strip().lower(), 1.0
        )
    return validate(GraspFile, data, path), warnings
