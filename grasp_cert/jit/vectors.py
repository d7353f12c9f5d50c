"""Small vectors as tuples, which kernels keep in registers."""

import math
from typing import Any

from grasp_cert.core.arrays import Floats
from grasp_cert.jit.compile import helper

Vector = tuple[float, float, float]
Wrench = tuple[float, float, float, float, float, float]
ZERO: Wrench = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


@helper
def vector_at(row: Floats, start: int) -> Vector:
    return row[start], row[start + 1], row[start + 2]


@helper
def wrench_at(row: Floats) -> Wrench:
    return row[0], row[1], row[2], row[3], row[4], row[5]


@helper
def dot3(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@helper
def norm3(a: Vector) -> float:
    return math.sqrt(dot3(a, a))


@helper
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@helper
def scaled3(a: Vector, factor: float) -> Vector:
    return a[0] * factor, a[1] * factor, a[2] * factor


@helper
def plus3(a: Vector, factor: float, b: Vector) -> Vector:
    """a + factor b."""
    return a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]


@helper
def dot6(a: Any, b: Any) -> float:
    """Dot product of two wrenches, each a tuple or an array row."""
    return (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) + (a[3] * b[3] + a[4] * b[4] + a[5] * b[5])


@helper
def scaled6(a: Wrench, factor: float) -> Wrench:
    return a[0] * factor, a[1] * factor, a[2] * factor, a[3] * factor, a[4] * factor, a[5] * factor


@helper
def plus6(a: Wrench, factor: float, b: Wrench) -> Wrench:
    """a + factor b."""
    return (
        a[0] + factor * b[0],
        a[1] + factor * b[1],
        a[2] + factor * b[2],
        a[3] + factor * b[3],
        a[4] + factor * b[4],
        a[5] + factor * b[5],
    )


@helper
def store3(row: Floats, start: int, vector: Vector) -> None:
    row[start], row[start + 1], row[start + 2] = vector


@helper
def store6(row: Floats, a: Wrench) -> None:
    row[0], row[1], row[2], row[3], row[4], row[5] = a


@helper
def turned_back(pose: Floats, direction: Vector) -> Vector:
    """An outer direction in a pose's own axes. A pose is a position, then a matrix by rows."""
    first = scaled3(vector_at(pose, 3), direction[0])
    return plus3(plus3(first, direction[1], vector_at(pose, 6)), direction[2], vector_at(pose, 9))


@helper
def into_frame(pose: Floats, point: Vector) -> Vector:
    return turned_back(pose, plus3(point, -1.0, vector_at(pose, 0)))


@helper
def turned(pose: Floats, direction: Vector) -> Vector:
    """A direction in a pose's own axes, in the outer ones."""
    return (
        dot3(vector_at(pose, 3), direction),
        dot3(vector_at(pose, 6), direction),
        dot3(vector_at(pose, 9), direction),
    )


@helper
def out_of_frame(pose: Floats, point: Vector) -> Vector:
    return plus3(vector_at(pose, 0), 1.0, turned(pose, point))
