"""One pass over a completed table of contacts, which sums their forces and builds their cones."""

from dataclasses import dataclass

from grasp_cert.certificate.tuning import Tuning
from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats, Integers
from grasp_cert.core.contacts import ENVIRONMENT, MAX_CONTACTS, MAX_FINGERS, PALM, UNLABELLED
from grasp_cert.jit.compile import helper
from grasp_cert.jit.records import part, zeros
from grasp_cert.jit.vectors import (
    ZERO,
    Vector,
    Wrench,
    dot3,
    norm3,
    plus3,
    plus6,
    scaled3,
    store3,
    store6,
    vector_at,
)
from grasp_cert.sensing.rows import normal_force
from grasp_cert.wrench.cones import store_cone, usual_reference, wrench_of


@dataclass
class Totals:
    """Sums over the hand's contacts. Forces are in N."""

    contacts: int = 0  # that the hand loads
    basis: int = 0  # the highest index into BASES
    friction_limit: float = 0.0  # Σ μ f_n
    friction_used: float = 0.0  # Σ |f_t|
    twist_used: float = 0.0  # Σ μ |torsion| / μ_torsion
    error: float = 0.0  # Σ force_error
    tendon_energy: float = 0.0  # J, as the cloud reports it
    unobserved: int = 0  # contacts whose shear is not sensed
    pressing: float = 0.0  # Σ f_n
    grip: float = 0.0  # the same over the fingers that give support
    peak: float = 0.0  # upper bound on any finger's f_n


@dataclass
class Survey:
    """Cones, caps and rows are for the contacts that the hand loads."""

    totals: Totals = part(Totals)
    origin: Floats = zeros(3)  # of torques: the contacts' centroid
    net: Floats = zeros(6)  # wrench of the hand on the object
    finger_forces: Floats = zeros(MAX_FINGERS)
    finger_bounds: Floats = zeros(MAX_FINGERS)  # the same plus the error bounds
    caps: Floats = zeros(MAX_CONTACTS)  # normal force that each can be relied on for
    rows: Integers = zeros(MAX_CONTACTS, dtype=int)  # where each is in the table
    cones: Floats = zeros(MAX_CONTACTS, 4, 6)


@helper
def contact_wrench(row: Floats, origin: Vector, length: float) -> Wrench:
    """[f; ((p - origin) × f + torsion · n) / length]."""
    arm = scaled3(plus3(vector_at(row, column.POSITION), -1.0, origin), 1.0 / length)
    twist = (0.0, 0.0, 0.0) + vector_at(row, column.NORMAL)
    return plus6(wrench_of(arm, vector_at(row, column.FORCE)), row[column.TORSION] / length, twist)


@helper
def take_survey(
    survey: Survey, table: Floats, length: float, min_force: float, tuning: Tuning
) -> None:
    """Fill `survey` from a completed table. `length` is the torque length.

    Torques are about the contacts' centroid, so no result depends on the frame's origin.
    """
    totals = survey.totals
    totals.contacts = totals.basis = totals.unobserved = 0
    totals.friction_limit = totals.friction_used = totals.twist_used = 0.0
    totals.error = totals.pressing = totals.grip = totals.tendon_energy = 0.0
    origin = _centroid(table, min_force)
    store3(survey.origin, 0, origin)
    net = ZERO
    for index in range(len(table)):
        row = table[index]
        totals.basis = max(totals.basis, int(row[column.BASIS]))
        totals.tendon_energy += row[column.TENDON_ENERGY]
        if row[column.FINGER] == ENVIRONMENT:
            continue
        normal = vector_at(row, column.NORMAL)
        force = vector_at(row, column.FORCE)
        pressing = dot3(force, normal)
        arm = scaled3(plus3(vector_at(row, column.POSITION), -1.0, origin), 1.0 / length)
        net = plus6(net, 1.0, contact_wrench(row, origin, length))
        totals.pressing += pressing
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
    _raise_a_flat_palms_caps(survey, table, tuning)
    totals.peak = max(_sum_by_finger(survey, table), _unlabelled_peak(table, tuning))


@helper
def _raise_a_flat_palms_caps(survey: Survey, table: Floats, tuning: Tuning) -> None:
    """A flat palm is rigid, so each of its contacts can take the fingers' whole grip as well.

    A hollow palm keeps its caps, or its sides would count as squeezing against each other.
    """
    totals = survey.totals
    first_normal = (0.0, 0.0, 0.0)
    for index in range(totals.contacts):
        row = table[survey.rows[index]]
        if row[column.FINGER] == PALM:
            normal = vector_at(row, column.NORMAL)
            if norm3(first_normal) == 0:
                first_normal = normal
            if dot3(first_normal, normal) < tuning.flat_palm:
                return
    for index in range(totals.contacts):
        if table[survey.rows[index], column.FINGER] == PALM:
            survey.caps[index] += totals.grip


@helper
def _supports(row: Floats, min_force: float) -> bool:
    surely = normal_force(row) - row[column.FORCE_ERROR]
    return row[column.FINGER] != ENVIRONMENT and surely > min_force


@helper
def _centroid(table: Floats, min_force: float) -> Vector:
    total = (0.0, 0.0, 0.0)
    count = 0
    for index in range(len(table)):
        if _supports(table[index], min_force):
            total = plus3(total, 1.0, vector_at(table[index], column.POSITION))
            count = count + 1
    return scaled3(total, 1.0 / max(count, 1))


@helper
def _sum_by_finger(survey: Survey, table: Floats) -> float:
    """Fill in each finger's normal force and its upper bound. Returns the largest bound."""
    survey.finger_forces[:] = survey.finger_bounds[:] = 0.0
    peak = 0.0
    for index in range(len(table)):
        finger = int(table[index, column.FINGER])
        pressing = max(normal_force(table[index]), 0.0)
        if finger >= 0:
            survey.finger_forces[finger] += pressing
            survey.finger_bounds[finger] += pressing + table[index, column.FORCE_ERROR]
            peak = max(peak, survey.finger_bounds[finger])
    return peak


@helper
def _unlabelled_peak(table: Floats, tuning: Tuning) -> float:
    """Without finger labels, contacts that press the same way are taken for one finger."""
    peak = 0.0
    for index in range(len(table)):
        if table[index, column.FINGER] == UNLABELLED:
            normal = vector_at(table[index], column.NORMAL)
            together = 0.0
            for other in range(len(table)):
                if dot3(normal, vector_at(table[other], column.NORMAL)) > tuning.aligned:
                    together += (
                        max(normal_force(table[other]), 0.0) + table[other, column.FORCE_ERROR]
                    )
            peak = max(peak, together)
    return peak
