"""One pass over a table of contacts: refuse what is malformed, sum the forces, build the cones."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats, Integers
from grasp_cert.core.contacts import ENVIRONMENT, MAX_CONTACTS, MAX_FINGERS, PALM, UNLABELLED
from grasp_cert.wrench.cones import store_cone, usual_reference, wrench_of
from grasp_cert.wrench.jit import helper, kernel
from grasp_cert.wrench.vectors import (
    ZERO,
    Vector,
    Wrench,
    dot3,
    norm3,
    plus3,
    plus6,
    scaled3,
    store6,
    vector_at,
)

LARGEST_VALUE = 1e9
PULL_TOLERANCE = 0.5  # N; a contact that pulls harder than this has its signs wrong
FLAT_PALM = 0.99  # cosine
SAME_PAD = 0.7  # cosine between the normals of unlabelled contacts that count as one finger

SOUND, NOT_FINITE, ZERO_NORMAL, NEGATIVE, BAD_LABEL, PULLING = range(6)
FAULTS = {
    NOT_FINITE: "{field} is {value:g}, not a usable number",
    ZERO_NORMAL: "its normal has zero length",
    NEGATIVE: "{field} is negative ({value:g})",
    BAD_LABEL: "{field} {value:g} is not a valid index",
    PULLING: "its force pulls on the object; normals must point into it and forces act on it",
}


class Totals(NamedTuple):
    contacts: int  # that the hand loads
    basis: int
    friction_limit: float  # Σ μ f_n
    friction_used: float  # Σ |f_t|
    twist_used: float  # Σ μ |torsion| / μ_torsion
    error: float  # Σ force_error
    unobserved: int  # contacts whose shear is not sensed
    grip: float  # Σ f_n over the fingers
    peak: float  # upper bound on any finger's f_n


TOTALS = np.dtype(list(Totals.__annotations__.items()))


class Survey(NamedTuple):
    """Preallocated results. Cones, caps and rows are for the contacts that the hand loads."""

    totals: NDArray[Any]  # one TOTALS
    cones: Floats  # (n, 4, 6)
    caps: Floats  # normal force that each can be relied on for
    rows: Integers  # where each is in the table
    origin: Floats  # of torques
    net: Floats  # wrench of the hand on the object
    finger_forces: Floats
    finger_bounds: Floats  # the same plus the error bounds


def new_survey() -> Survey:
    """Memory for the largest cloud allowed."""
    return Survey(
        totals=np.zeros(1, TOTALS),
        cones=np.zeros((MAX_CONTACTS, 4, 6)),
        caps=np.zeros(MAX_CONTACTS),
        rows=np.zeros(MAX_CONTACTS, np.int64),
        origin=np.zeros(3),
        net=np.zeros(6),
        finger_forces=np.zeros(MAX_FINGERS),
        finger_bounds=np.zeros(MAX_FINGERS),
    )


@kernel
def complete(table: Floats, given: Floats, defaults: Floats, links: int) -> tuple[int, int, int]:
    """Copy `given` into `table` with unit normals, and `defaults` wherever they are not NaN.

    Returns the first fault with its row and column.
    """
    for index in range(len(given)):
        row = table[index]
        for k in range(len(row)):
            row[k] = given[index, k] if math.isnan(defaults[k]) else defaults[k]
            if not abs(row[k]) < LARGEST_VALUE:
                return NOT_FINITE, index, k
        for k in (
            column.MU,
            column.MU_TORSION,
            column.ENERGY,
            column.FORCE_ERROR,
            column.SLIP,
            column.TENDON_ENERGY,
        ):
            if row[k] < 0 and math.isnan(defaults[k]):
                return NEGATIVE, index, k
        if not _is_index(row[column.BASIS], 0, column.SIMULATED + 1):
            return BAD_LABEL, index, column.BASIS
        if math.isnan(defaults[column.FINGER]) and not _is_index(
            row[column.FINGER], ENVIRONMENT, MAX_FINGERS
        ):
            return BAD_LABEL, index, column.FINGER
        if row[column.FINGER] != ENVIRONMENT and not _is_index(row[column.LINK], 0, links):
            return BAD_LABEL, index, column.LINK
        length = norm3(vector_at(row, column.NORMAL))
        if length < 1e-9:
            return ZERO_NORMAL, index, column.NORMAL
        for k in range(column.NORMAL, column.NORMAL + 3):
            row[k] /= length
        if normal_force(row) < -PULL_TOLERANCE - row[column.FORCE_ERROR]:
            return PULLING, index, column.FORCE
    return SOUND, 0, 0


@helper
def _is_index(value: float, first: int, end: int) -> bool:
    return first <= value < end and value == math.floor(value)


@helper
def normal_force(row: Floats) -> float:
    return dot3(vector_at(row, column.FORCE), vector_at(row, column.NORMAL))


@helper
def contact_wrench(row: Floats, origin: Vector, length: float) -> Wrench:
    arm = scaled3(plus3(vector_at(row, column.POSITION), -1.0, origin), 1.0 / length)
    twist = (0.0, 0.0, 0.0) + vector_at(row, column.NORMAL)
    return plus6(wrench_of(arm, vector_at(row, column.FORCE)), row[column.TORSION] / length, twist)


@kernel
def take_survey(survey: Survey, table: Floats, length: float, min_force: float) -> None:
    """Fill `survey` from a completed table. `length` is the torque length.

    Torques are about the contacts' centroid, so no result depends on the frame's origin.
    """
    totals = survey.totals[0]
    totals.contacts = totals.basis = totals.unobserved = 0
    totals.twist_used = totals.error = 0.0
    totals.friction_limit = totals.friction_used = totals.grip = 0.0
    origin = _centroid(table, min_force)
    survey.origin[0], survey.origin[1], survey.origin[2] = origin
    net = ZERO
    for index in range(len(table)):
        row = table[index]
        totals.basis = max(totals.basis, int(row[column.BASIS]))
        if row[column.FINGER] == ENVIRONMENT:
            continue
        normal, force = vector_at(row, column.NORMAL), vector_at(row, column.FORCE)
        pressing = dot3(force, normal)
        arm = scaled3(plus3(vector_at(row, column.POSITION), -1.0, origin), 1.0 / length)
        net = plus6(net, 1.0, contact_wrench(row, origin, length))
        totals.friction_limit += row[column.MU] * pressing
        totals.friction_used += norm3(plus3(force, -pressing, normal))
        totals.unobserved += row[column.BASIS] == column.ASSUMED_LOAD
        totals.error += row[column.FORCE_ERROR]
        if row[column.MU_TORSION]:
            totals.twist_used += row[column.MU] * abs(row[column.TORSION]) / row[column.MU_TORSION]
        if _supports(row, min_force):
            twist = row[column.MU_TORSION] / length
            store_cone(
                survey.cones[totals.contacts],
                arm,
                normal,
                usual_reference(normal),
                row[column.MU],
                twist,
            )
            survey.caps[totals.contacts] = pressing - row[column.FORCE_ERROR]
            survey.rows[totals.contacts] = index
            totals.grip += pressing * (row[column.FINGER] != PALM)
            totals.contacts += 1
    store6(survey.net, net)
    _let_a_flat_palm_answer(survey, table)
    totals.peak = max(_sum_by_finger(survey, table), _unlabelled_peak(table))


@helper
def _let_a_flat_palm_answer(survey: Survey, table: Floats) -> None:
    """A rigid palm answers whatever is pressed toward it. A hollow one could squeeze against itself."""
    totals, first = survey.totals[0], -1
    for index in range(totals.contacts):
        row = survey.rows[index]
        if table[row, column.FINGER] == PALM:
            first = row if first < 0 else first
            if (
                dot3(vector_at(table[first], column.NORMAL), vector_at(table[row], column.NORMAL))
                < FLAT_PALM
            ):
                return
    for index in range(totals.contacts):
        survey.caps[index] += totals.grip * (table[survey.rows[index], column.FINGER] == PALM)


@helper
def _supports(row: Floats, min_force: float) -> bool:
    surely = normal_force(row) - row[column.FORCE_ERROR]
    return row[column.FINGER] != ENVIRONMENT and surely > min_force


@helper
def _centroid(table: Floats, min_force: float) -> Vector:
    total, count = (0.0, 0.0, 0.0), 0
    for index in range(len(table)):
        if _supports(table[index], min_force):
            total, count = plus3(total, 1.0, vector_at(table[index], column.POSITION)), count + 1
    return scaled3(total, 1.0 / max(count, 1))


@helper
def _sum_by_finger(survey: Survey, table: Floats) -> float:
    for finger in range(MAX_FINGERS):
        survey.finger_forces[finger] = survey.finger_bounds[finger] = 0.0
    peak = 0.0
    for index in range(len(table)):
        finger, pressing = int(table[index, column.FINGER]), max(normal_force(table[index]), 0.0)
        if finger >= 0:
            survey.finger_forces[finger] += pressing
            survey.finger_bounds[finger] += pressing + table[index, column.FORCE_ERROR]
            peak = max(peak, survey.finger_bounds[finger])
    return peak


@helper
def _unlabelled_peak(table: Floats) -> float:
    """Without finger labels, contacts that press the same way are taken for one finger."""
    peak = 0.0
    for index in range(len(table)):
        if table[index, column.FINGER] == UNLABELLED:
            normal, together = vector_at(table[index], column.NORMAL), 0.0
            for other in range(len(table)):
                if dot3(normal, vector_at(table[other], column.NORMAL)) > SAME_PAD:
                    together += (
                        max(normal_force(table[other]), 0.0) + table[other, column.FORCE_ERROR]
                    )
            peak = max(peak, together)
    return peak
