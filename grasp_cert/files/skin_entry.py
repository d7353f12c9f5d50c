"""A tactile skin in a scene file: where its taxels are, and what its numbers mean."""

import re
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import MAX_POINTS
from grasp_cert.core.errors import unknown_name
from grasp_cert.files.field_path import FieldPath
from grasp_cert.files.schema import Number, OneOrMore, Section

Vector = tuple[Number, Number, Number]
Axis = Literal["x", "y", "z", "-x", "-y", "-z", "tx", "ty", "tz", "-tx", "-ty", "-tz"]
AXIS_NAMES = ["x", "y", "z", "tx", "ty", "tz"]  # a force's, and then a torque's
TOPIC = r"^/?[A-Za-z_][A-Za-z0-9_]*(/[A-Za-z_][A-Za-z0-9_]*)*$"
MESSAGE_TYPES = {
    name.lower(): name for name in ("Float32", "Float64", "Int16", "UInt16", "Int32", "UInt32")
}
LARGEST_SKIN = 1.0  # m from its link's origin; more is probably millimetres


def _message_type(value: Any) -> str:
    if (name := str(value).strip().lower()) not in MESSAGE_TYPES:
        raise unknown_name("message type", value, MESSAGE_TYPES.values())
    return MESSAGE_TYPES[name]


def _full_type(value: str) -> str:
    if not (
        match := re.fullmatch(r"([a-z][a-z0-9_]*)/(?:msg/)?([A-Z][A-Za-z0-9]*)", value.strip())
    ):
        raise ValueError(f"{value!r} is no message type, such as geometry_msgs/msg/WrenchStamped")
    return f"{match[1]}/msg/{match[2]}"


def _axis_names(value: Any) -> Any:
    words = value.replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(words, list | tuple):
        return words
    return [str(word).lower().removeprefix("+") for word in words]


Numbers = Annotated[list[Number], OneOrMore]


class Grid(Section):
    """A flat array, read row by row. Its x runs along a row, and its y from row to row."""

    rows: int = Field(ge=1, le=MAX_POINTS)
    columns: int = Field(ge=1, le=MAX_POINTS)
    pitch: Number = Field(gt=0)  # m
    centre: Vector = (0.0, 0.0, 0.0)
    normal: Vector


class Taxel(Section):
    position: Vector
    normal: Vector
    x_axis: Vector | None = None  # in place of the skin's


class SkinEntry(Section):
    """Positions and directions are in the frame of `link`. A taxel's z is its outward normal."""

    link: str
    grid: Grid | None = None
    taxels: list[Taxel] | None = Field(None, min_length=1)
    x_axis: Vector = (1.0, 0.0, 0.0)  # each taxel's x is the part of this that lies across its z
    axes: Annotated[list[Axis], BeforeValidator(_axis_names)] = Field(["x", "y", "z"])
    scale: Numbers = Field([1.0])  # N on the object for each unit: one value, or one for each axis
    zero: Numbers | Literal["tare"] = Field(
        [0.0]
    )  # one value, one for each axis, or one for each number
    range: tuple[Number, Number] | None = None  # a reading at either end is saturated
    message: Annotated[str, BeforeValidator(_message_type)] = "Float32"
    topic: str | None = Field(None, pattern=TOPIC)
    type: Annotated[str, AfterValidator(_full_type)] | None = None
    field: str | None = None
    matrix: list[list[Number]] | None = None  # mixes one taxel's numbers, or the whole skin's
    frame: Literal["taxel", "link"] = "taxel"  # along whose axes the numbers lie
    torque_about: Vector | None = None  # by default, each taxel's own position

    @model_validator(mode="after")
    def _is_possible(self) -> "SkinEntry":
        if (self.grid is None) == (self.taxels is None):
            raise ValueError("give either `grid` or `taxels`")
        if self.count > MAX_POINTS:
            raise ValueError(f"{self.count} taxels are more than the limit of {MAX_POINTS}")
        if sorted(self.axis_indices) not in ([2], [0, 1, 2], [0, 1, 2, 3, 4, 5]):
            raise ValueError(
                "axes must be z alone, or x, y and z in the order of the message, "
                "with or without tx, ty and tz"
            )
        if self.frame == "link" and len(self.axes) == 1:
            raise ValueError("with `frame: link`, each taxel must give x, y and z")
        if len(self.axes) == 6 and self.zero == "tare":
            raise ValueError("`zero: tare` cannot zero torques; give numbers, or zero the driver")
        if self.field:
            FieldPath(self.field)
        elif self.type and not self.type.endswith("MultiArray"):
            raise ValueError(f"give the `field` of {self.type} that holds the numbers")
        if len(self.scale) not in (1, len(self.axes)) or min(self.scale) <= 0:
            raise ValueError("scale must be one positive number, or one for each axis")
        numbers = self.count * len(self.axes)
        if self.zero != "tare" and len(self.zero) not in (1, len(self.axes), numbers):
            raise ValueError(
                f"zero must be `tare`, or hold 1, {len(self.axes)} or {numbers} numbers"
            )
        if self.matrix is not None and not (
            len(self.matrix) in (len(self.axes), numbers)
            and all(len(row) == len(self.matrix) for row in self.matrix)
        ):
            raise ValueError(f"matrix must be square, with {len(self.axes)} or {numbers} rows")
        if self.range and self.range[0] >= self.range[1]:
            raise ValueError("range must go from the lowest reading to the highest")
        if np.abs(self.layout()[0]).max() > LARGEST_SKIN:
            raise ValueError("its taxels lie over 1 m from the link; lengths must be in metres")
        return self

    @property
    def count(self) -> int:
        return self.grid.rows * self.grid.columns if self.grid else len(self.taxels or ())

    @property
    def axis_indices(self) -> list[int]:
        """Where each of a taxel's numbers belongs in a wrench."""
        return [AXIS_NAMES.index(axis.lstrip("-")) for axis in self.axes]

    def layout(self) -> tuple[Floats, Floats]:
        """Each taxel's position (n, 3), and its x, y and z axes as rows (n, 3, 3)."""
        if not self.grid:
            taxels = self.taxels or []
            normals = np.array([taxel.normal for taxel in taxels])
            axes = _axes_at(normals, np.array([taxel.x_axis or self.x_axis for taxel in taxels]))
            return np.array([taxel.position for taxel in taxels]), axes
        grid = self.grid
        axes = _axes_at(np.tile(grid.normal, (self.count, 1)), np.array([self.x_axis]))
        rows, columns = np.divmod(np.arange(self.count), grid.columns)
        steps = np.c_[columns - (grid.columns - 1) / 2, rows - (grid.rows - 1) / 2]
        return grid.centre + grid.pitch * steps @ axes[0, :2], axes


def _axes_at(normals: Floats, x_axes: Floats) -> Floats:
    y = np.cross(normals, x_axes)
    most = np.linalg.norm(normals, axis=1) * np.linalg.norm(x_axes, axis=1)
    if len(unusable := normals[np.linalg.norm(y, axis=1) <= 1e-3 * most]):
        raise ValueError(f"the normal {unusable[0].tolist()} is zero or lies along x_axis")
    axes = np.stack([np.cross(y, normals), y, normals], axis=1)
    return axes / np.linalg.norm(axes, axis=2, keepdims=True)
