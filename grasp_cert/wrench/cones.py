"""Friction cones as wrenches [f; torque / L] for unit normal force.

A contact's cone is held as four wrenches: its normal, then μ times each tangent, then μ_torsion
about the normal. The contact can supply `normal + a·first + b·second + c·twist` for any (a, b, c)
in the unit ball. Q uses points on that ball, so its cones are inscribed.
"""

import math

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.jit.compile import helper, inlined, kernel
from grasp_cert.jit.vectors import (
    ZERO,
    Vector,
    Wrench,
    cross,
    dot6,
    norm3,
    plus6,
    scaled3,
    scaled6,
    store6,
    vector_at,
    wrench_at,
)

AXIS, FIRST, SECOND, TWIST = range(4)
ALONG_X = 0.9  # the first edge lies along n × x, or along n × y once |n_x| reaches this


@helper
def wrench_of(arm: Vector, force: Vector) -> Wrench:
    """The wrench of a force; `arm` is in units of the torque length."""
    return force + cross(arm, force)


@helper
def usual_reference(normal: Vector) -> Vector:
    """The axis whose cross product with the normal gives a cone's first edge."""
    return (1.0, 0.0, 0.0) if abs(normal[0]) < ALONG_X else (0.0, 1.0, 0.0)


def usual_references(normals: Floats) -> Floats:
    return np.eye(3)[(np.abs(normals[..., 0]) >= ALONG_X).astype(int)]


def wrenches_of(cones: Floats, edges: int) -> Floats:
    """The edges of one grasp's (k, 4, 6) cones."""
    wrenches = np.empty((1, len(cones) * (edges + 2), 6))
    return wrenches[0, : _store_stack(wrenches, cones, len(cones), edges)]


def stacked_cones(
    arms: Floats, normals: Floats, references: Floats, mu: Floats, twists: Floats
) -> Floats:
    """The cones of m grasps of k contacts, as (m, k, 4, 6). Vectors are (m, k, 3), frictions (m, k)."""
    cones = np.empty((mu.size, 4, 6))
    rows = (np.array(each, order="C").reshape(-1, 3) for each in (arms, normals, references))
    store_cones(cones, *rows, mu.flatten(), twists.flatten())  # type: ignore[call-arg]
    return cones.reshape(*mu.shape, 4, 6)


def stacked_wrenches(cones: Floats, edges: int) -> Floats:
    """The edges of such cones, as (m, n, 6)."""
    grasps, contacts = cones.shape[:2]
    wrenches = np.empty((grasps, contacts * (edges + 2 * bool(cones[:, :, TWIST].any())), 6))
    _store_stack(wrenches, cones.reshape(-1, 4, 6), contacts, edges)
    return wrenches


@kernel
def _store_stack(stack: Floats, cones: Floats, contacts: int, edges: int) -> int:
    """Returns the last grasp's count. One with few wrenches is padded with a point inside its hull."""
    written = 0
    for grasp in range(len(stack)):
        wrenches = stack[grasp]
        written = store_generators(wrenches, cones[grasp * contacts :], contacts, edges)
        mean = ZERO
        for index in range(written):
            mean = plus6(mean, 1.0 / written, wrench_at(wrenches[index]))
        for index in range(written, len(wrenches)):
            store6(wrenches[index], mean)
    return written


@kernel
def store_cones(
    cones: Floats, arms: Floats, normals: Floats, references: Floats, mu: Floats, twists: Floats
) -> None:
    """`store_cone` for each row: `cones` is (n, 4, 6), the vectors (n, 3), and the frictions (n,)."""
    for k in range(len(cones)):
        store_cone(
            cones[k],
            vector_at(arms[k], 0),
            vector_at(normals[k], 0),
            vector_at(references[k], 0),
            mu[k],
            twists[k],
        )


@helper
def store_cone(
    cone: Floats, arm: Vector, normal: Vector, reference: Vector, mu: float, twist: float
) -> None:
    """Fill a (4, 6) cone. `arm` and `twist` (μ_torsion) are in units of the torque length."""
    first = cross(normal, reference)
    first = scaled3(first, mu / norm3(first))
    store6(cone[AXIS], wrench_of(arm, normal))
    store6(cone[FIRST], wrench_of(arm, first))
    store6(cone[SECOND], wrench_of(arm, cross(normal, first)))
    store6(cone[TWIST], (0.0, 0.0, 0.0) + scaled3(normal, twist))


@helper
def store_generators(wrenches: Floats, cones: Floats, count: int, edges: int) -> int:
    """Write the edges of `count` cones, and (n, ±μ_torsion) for soft ones. Returns how many."""
    cosine = math.cos(2 * math.pi / edges)
    sine = math.sin(2 * math.pi / edges)
    written = 0
    for index in range(count):
        axis = wrench_at(cones[index, AXIS])
        twist = wrench_at(cones[index, TWIST])
        first = wrench_at(cones[index, FIRST])
        second = wrench_at(cones[index, SECOND])
        along = 1.0
        across = 0.0
        for _ in range(edges if dot6(first, first) > 0 else 1):
            store6(wrenches[written], plus6(plus6(axis, along, first), across, second))
            turned = along * cosine - across * sine
            across = along * sine + across * cosine
            along = turned
            written += 1
        if dot6(twist, twist) > 0:
            store6(wrenches[written], plus6(axis, 1.0, twist))
            store6(wrenches[written + 1], plus6(axis, -1.0, twist))
            written += 2
    return written


@helper
def move_torque_origin(wrenches: Floats, count: int, arm: Vector) -> None:
    """Take torques about a new origin, from which the old one lies at `arm` torque lengths."""
    for index in range(count):
        wrench = wrench_at(wrenches[index])
        store6(wrenches[index], plus6(wrench, 1.0, (0.0, 0.0, 0.0) + cross(arm, wrench[:3])))


@inlined
def furthest_wrench(cone: Floats, direction: Wrench, friction: float) -> Wrench:
    """The wrench of the round cone that reaches furthest along a direction, with μ scaled."""
    first = wrench_at(cone[FIRST])
    second = wrench_at(cone[SECOND])
    twist = wrench_at(cone[TWIST])
    a = dot6(first, direction)
    b = dot6(second, direction)
    c = dot6(twist, direction)
    tangent = plus6(plus6(scaled6(first, a), b, second), c, twist)
    length = math.sqrt(a * a + b * b + c * c)
    return plus6(wrench_at(cone[AXIS]), friction / length if length > 0 else 0.0, tangent)
