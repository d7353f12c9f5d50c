"""Many points of one pad gathered into a patch of at most four, with the same net wrench.

A pad is the points with the same `finger` and `link` whose normals are alike, or that are
neighbours in a skin. It is gathered when
its points cannot stand for themselves: there are many, or one pulls, or the light ones matter.

The patch lies where the pad's force has no torque across its mean normal. Its corners are one mean
absolute deviation of the pressure from there, in two directions. So it resists tilt as the pad does,
and twist a little less.
"""

import math
from typing import NamedTuple

import numpy as np

from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats, Integers
from grasp_cert.core.contacts import ENVIRONMENT, FIELDS, MAX_CONTACTS, MAX_POINTS
from grasp_cert.core.errors import GraspCertError
from grasp_cert.jit.compile import helper, kernel
from grasp_cert.jit.vectors import Vector, cross, dot3, norm3, plus3, scaled3, store3, vector_at
from grasp_cert.sensing import tuning
from grasp_cert.sensing.rows import copy_row, distance, normal_force
from grasp_cert.wrench.cones import usual_reference

UNASSIGNED = -1
ALONE = -2  # stays a contact of its own
TOO_MANY = -1
NO_ROW = -1
SUMMED = (column.ENERGY, column.FORCE_ERROR, column.TENDON_ENERGY)
AVERAGED = (column.MU, column.MU_TORSION, column.DEPTH, column.SLIP)  # weighted by pressure
SMALLEST_SPREAD = 1e-6  # m


class Points(NamedTuple):
    table: Floats  # completed
    noise: Floats  # N: each row's standard deviation
    pads: Integers  # each row's pad, named by its most loaded row; or ALONE


class Gatherer:
    """Gathers into the same memory each time, so a table lasts until the next."""

    def __init__(self, min_force: float) -> None:
        self._min_force = min_force
        self._gathered = np.zeros((MAX_CONTACTS + 4, len(FIELDS)))
        self._pads = np.zeros(MAX_POINTS, np.int64)

    def gather(self, table: Floats, noise: Floats, blur: float = 0.0, taxels: int = 0) -> Floats:
        """The contacts, given each row's `noise` in N.

        A skin spreads a point contact over taxels that are `blur` metres apart. With a `blur`, every
        pad is gathered, and that spread is not taken for the width of a patch. The skins have so
        many `taxels` in all.
        """
        count, pulling = _gather(
            self._gathered, table, noise, self._pads, self._min_force, blur, taxels
        )
        if count == TOO_MANY:
            raise GraspCertError(
                f"these points make more contacts than the limit of {MAX_CONTACTS}; "
                "give those of one pad the same `finger` and `link`"
            )
        if pulling != NO_ROW:
            raise GraspCertError(
                f"contact {pulling}: its force pulls on the object; "
                "normals must point into it and forces act on it"
            )
        return self._gathered[:count]


@kernel
def _gather(
    gathered: Floats,
    table: Floats,
    noise: Floats,
    pads: Integers,
    min_force: float,
    blur: float,
    taxels: int,
) -> tuple[int, int]:
    """Returns how many contacts were written, and a row of the first pad that pulls."""
    points = Points(table, noise, pads)
    _find_pads(points, min_force, blur)
    spread = blur * _unpressed_share(points, taxels) if blur else 0.0
    count = 0
    for index in range(len(table)):
        first = count
        if points.pads[index] == ALONE:
            copy_row(gathered[count], table[index])
            count += 1
        elif points.pads[index] == index:
            count += _write_patch(gathered[count:], points, index, min_force, spread)
        at_most = 0.0
        for contact in range(first, count):
            at_most += normal_force(gathered[contact]) + gathered[contact, column.FORCE_ERROR]
        if at_most < -tuning.PULL_TOLERANCE and not (blur and _skin_presses(table, index)):
            return count, index
        if count > MAX_CONTACTS:
            return TOO_MANY, NO_ROW
    return count, NO_ROW


@helper
def _unpressed_share(points: Points, taxels: int) -> float:
    """1 - (Σ w)² / (taxels · Σ w²), which is 0 for skins that are pressed evenly all over.

    A blur fades toward its edge, so what reaches the edge of a skin is a patch, however small that is.
    """
    total = squares = 0.0
    for index in range(len(points.table)):
        total += _weight(points, index)
        squares += _weight(points, index) ** 2
    return max(1 - total**2 / (taxels * squares), 0.0) if squares else 1.0


@helper
def _skin_presses(table: Floats, member: int) -> bool:
    """Whether this taxel's link presses as a whole. Drag pulls on the far side of a curved skin."""
    total = 0.0
    for index in range(len(table)):
        if table[index, column.LINK] == table[member, column.LINK]:
            total += normal_force(table[index])
    return total > 0


@helper
def _find_pads(points: Points, min_force: float, blur: float) -> None:
    """Grow each pad from the most loaded row that has none yet."""
    table = points.table
    pads = points.pads
    for index in range(len(table)):
        pads[index] = ALONE if table[index, column.FINGER] == ENVIRONMENT else UNASSIGNED
    while True:
        seed = _most_loaded(points)
        if seed == NO_ROW:
            return
        for index in range(len(table)):
            if pads[index] == UNASSIGNED and _is_same_pad(table[index], table[seed], blur):
                pads[index] = seed
        if not (blur or _needs_gathering(points, seed, min_force)):
            for index in range(len(table)):
                if pads[index] == seed:
                    pads[index] = ALONE


@helper
def _most_loaded(points: Points) -> int:
    found = NO_ROW
    most = -math.inf
    for index in range(len(points.table)):
        if points.pads[index] == UNASSIGNED and normal_force(points.table[index]) > most:
            found = index
            most = normal_force(points.table[index])
    return found


@helper
def _is_same_pad(row: Floats, seed: Floats, blur: float) -> bool:
    cosine = dot3(vector_at(row, column.NORMAL), vector_at(seed, column.NORMAL))
    is_beside = cosine > tuning.OTHER_SIDE and distance(row, seed) < tuning.ONE_TOUCH * blur
    is_same_link = row[column.LINK] == seed[column.LINK]
    is_same_finger = row[column.FINGER] == seed[column.FINGER]
    return (cosine > tuning.SAME_PATCH or is_beside) and is_same_link and is_same_finger


@helper
def _needs_gathering(points: Points, pad: int, min_force: float) -> bool:
    count = 0
    total = 0.0
    light_count = 0
    light_total = 0.0
    pulls = False
    for index in range(len(points.table)):
        if points.pads[index] == pad:
            pressing = normal_force(points.table[index])
            count += 1
            total += pressing
            pulls = pulls or pressing < 0
            if pressing <= min_force:
                light_count += 1
                light_total += pressing
    light_ones_matter = light_count > 2 and light_total > tuning.LIGHT_SHARE * total
    return count > tuning.FEW_POINTS or (count > 1 and pulls) or light_ones_matter


@helper
def _write_patch(out: Floats, points: Points, pad: int, min_force: float, blur: float) -> int:
    """Write the pad's corners, which share its force evenly. Returns how many."""
    whole = out[0]
    _sum_pad(whole, points, pad)
    normal = vector_at(whole, column.NORMAL)
    pressing = normal_force(whole)
    if pressing <= min_force:
        return 1
    # The middle goes where the torque has no part across the normal.
    centre = vector_at(whole, column.POSITION)
    centre = plus3(centre, 1 / pressing, cross(normal, _torque_about(points, pad, centre)))
    store3(whole, column.POSITION, centre)
    whole[column.TORSION] = dot3(normal, _torque_about(points, pad, centre))
    # Each corner must press harder than min_force, beyond its error, to give any support.
    if pressing - whole[column.FORCE_ERROR] <= 4 * min_force:
        return 1
    first, second = _half_sides(points, pad, centre, normal, blur)
    return _split_into_corners(out, first, second)


@helper
def _sum_pad(whole: Floats, points: Points, pad: int) -> None:
    """Fill one row with the pad's sums, and its means weighted by pressure."""
    for k in range(len(whole)):
        whole[k] = 0.0
    weights = 0.0
    for index in range(len(points.table)):
        if points.pads[index] == pad:
            row = points.table[index]
            weight = _weight(points, index)
            weights += weight
            for k in range(3):
                whole[column.POSITION + k] += weight * row[column.POSITION + k]
                whole[column.NORMAL + k] += weight * row[column.NORMAL + k]
                whole[column.FORCE + k] += row[column.FORCE + k]
            for k in AVERAGED:
                whole[k] += weight * row[k]
            for k in SUMMED:
                whole[k] += row[k]
            whole[column.BASIS] = max(whole[column.BASIS], row[column.BASIS])
    normal = vector_at(whole, column.NORMAL)
    store3(whole, column.NORMAL, scaled3(normal, 1 / norm3(normal)))
    store3(whole, column.POSITION, scaled3(vector_at(whole, column.POSITION), 1 / weights))
    for k in AVERAGED:
        whole[k] /= weights
    whole[column.FINGER] = points.table[pad, column.FINGER]
    whole[column.LINK] = points.table[pad, column.LINK]


@helper
def _weight(points: Points, index: int) -> float:
    """A row's pressure beyond its noise. It is never quite zero, so that means exist."""
    return max(normal_force(points.table[index]) - points.noise[index], 1e-12)


@helper
def _torque_about(points: Points, pad: int, centre: Vector) -> Vector:
    torque = (0.0, 0.0, 0.0)
    for index in range(len(points.table)):
        if points.pads[index] == pad:
            row = points.table[index]
            arm = plus3(vector_at(row, column.POSITION), -1.0, centre)
            torque = plus3(torque, 1.0, cross(arm, vector_at(row, column.FORCE)))
            torque = plus3(torque, row[column.TORSION], vector_at(row, column.NORMAL))
    return torque


@helper
def _half_sides(
    points: Points, pad: int, centre: Vector, normal: Vector, blur: float
) -> tuple[Vector, Vector]:
    """Half of each side of the patch: along the pressure's longer principal axis, and across it."""
    x_axis = cross(normal, usual_reference(normal))
    x_axis = scaled3(x_axis, 1 / norm3(x_axis))
    y_axis = cross(normal, x_axis)
    # Σ w (x + iy)², whose angle is twice that of the principal axis.
    real = 0.0
    imaginary = 0.0
    for index in range(len(points.table)):
        if points.pads[index] == pad:
            arm = plus3(vector_at(points.table[index], column.POSITION), -1.0, centre)
            x = dot3(arm, x_axis)
            y = dot3(arm, y_axis)
            real += _weight(points, index) * (x * x - y * y)
            imaginary += _weight(points, index) * 2 * x * y
    is_round = math.hypot(real, imaginary) < SMALLEST_SPREAD**2
    angle = 0.0 if is_round else math.atan2(imaginary, real) / 2
    along = plus3(scaled3(x_axis, math.cos(angle)), math.sin(angle), y_axis)
    across = cross(normal, along)
    return (
        scaled3(along, _mean_deviation(points, pad, along, blur)),
        scaled3(across, _mean_deviation(points, pad, across, blur)),
    )


@helper
def _mean_deviation(points: Points, pad: int, axis: Vector, blur: float) -> float:
    """Of the pressure along an axis, less the most that blur alone gives a point contact."""
    weights = 0.0
    middle = 0.0
    for index in range(len(points.table)):
        if points.pads[index] == pad:
            weights += _weight(points, index)
            middle += _weight(points, index) * dot3(
                vector_at(points.table[index], column.POSITION), axis
            )
    middle /= weights
    deviation = 0.0
    for index in range(len(points.table)):
        if points.pads[index] == pad:
            offset = dot3(vector_at(points.table[index], column.POSITION), axis) - middle
            deviation += _weight(points, index) * abs(offset) / weights
    return math.sqrt(max(deviation**2 - blur**2 / 2, 0.0))


@helper
def _split_into_corners(out: Floats, first: Vector, second: Vector) -> int:
    """Divide out[0] among its corners. Their drags take as much of its twist as they give capacity."""
    whole = out[0]
    radius = math.hypot(norm3(first), norm3(second))
    if radius < SMALLEST_SPREAD:
        return 1
    count = 4 if min(norm3(first), norm3(second)) > SMALLEST_SPREAD else 2
    centre = vector_at(whole, column.POSITION)
    normal = vector_at(whole, column.NORMAL)
    by_drag = whole[column.MU] * radius
    couple = whole[column.TORSION] * by_drag / max(by_drag + whole[column.MU_TORSION], 1e-12)
    whole[column.TORSION] = (whole[column.TORSION] - couple) / count
    for k in SUMMED:
        whole[k] /= count
    share = scaled3(vector_at(whole, column.FORCE), 1 / count)
    for corner in range(count - 1, -1, -1):
        sign = 1.0 if corner % 2 else -1.0
        arm = scaled3(plus3(first, 1.0 if corner < 2 else -1.0, second), sign)
        copy_row(out[corner], whole)
        store3(out[corner], column.POSITION, plus3(centre, 1.0, arm))
        drag = couple / (count * radius**2)
        store3(out[corner], column.FORCE, plus3(share, drag, cross(normal, arm)))
    return count
