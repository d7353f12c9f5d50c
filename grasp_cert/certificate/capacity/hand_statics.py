"""The load factor with the hand's statics: what the fingers can do without pulling harder.

Normal forces are free here, but every joint must stay balanced. The program keeps part of the
present contact forces, adds forces from the cones, and lets tendons slacken:

    maximise    λ - 1
    such that   Σ added - dropped · w = (λ - 1) w                  (six rows)
                |Jᵀ (added - dropped · present) + Rᵀ slackening| ≤ tolerance, unless at a stop
                dropped ≤ 1,  slackening ≤ present tension,  Σ added normal force ≤ a cap

Doing nothing is feasible, so the factor never exceeds 1. It reaches 1 when the fingers can only
take more by being pried open.
"""

import math
from dataclasses import dataclass, field

from grasp_cert.certificate.survey import Survey, contact_wrench
from grasp_cert.certificate.tick import Tick
from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats, Integers
from grasp_cert.jit.compile import helper
from grasp_cert.jit.records import zeros
from grasp_cert.jit.vectors import (
    Vector,
    Wrench,
    cross,
    dot6,
    into_frame,
    plus3,
    plus6,
    scaled3,
    scaled6,
    store6,
    turned_back,
    vector_at,
    wrench_at,
)
from grasp_cert.model.hand_state import (
    ANCHOR,
    HINGE,
    JOINT_AXIS,
    MAX_ACTUATORS,
    MAX_JOINTS,
    STOP,
    Linkage,
)
from grasp_cert.wrench.capacity import MISMATCH_COST, NUDGE
from grasp_cert.wrench.cones import furthest_wrench
from grasp_cert.wrench.simplex import (
    Tableau,
    new_tableau,
    objective,
    pivot,
    start_row,
    unit_column,
)

MAX_PIVOTS = 400
WORTHWHILE = 2e-3  # gain in λ for each newton, relative to the load; smaller gains end the search
# Rows of the program, after the six of the wrench. Each joint has two, and the tendons' follow.
DROPPED = 6
CAP = 7
FIRST_JOINT = 8
MAX_ROWS = FIRST_JOINT + 2 * MAX_JOINTS + MAX_ACTUATORS


@dataclass
class Statics:
    """Only joints that carry a contact take part."""

    joint_of: Integers = zeros(MAX_JOINTS, dtype=int)  # index into the linkage
    screws: Floats = zeros(MAX_JOINTS, 6)  # dotted with a wrench, the load on the joint
    loads: Floats = zeros(MAX_JOINTS)  # the present ones
    arms: Floats = zeros(MAX_ACTUATORS, MAX_JOINTS)  # in the same units
    tableau: Tableau = field(default_factory=lambda: new_tableau(MAX_ROWS))


@helper
def follow_load(load: Floats, net: Floats, origin: Floats, length: float, blend: float) -> Wrench:
    """The low-passed net wrench about `origin`, after a new sample with the weight `blend`.

    `load` keeps it about the frame's own origin, because the contacts' centroid moves.
    """
    arm = vector_at(origin, 0)
    before = _moved(wrench_at(load), arm, -1 / length)
    smooth = plus6(scaled6(before, 1 - blend), blend, wrench_at(net))
    store6(load, _moved(smooth, arm, 1 / length))
    return smooth


@helper
def _moved(wrench: Wrench, arm: Vector, factor: float) -> Wrench:
    return plus6(wrench, factor, (0.0, 0.0, 0.0) + cross(arm, wrench[:3]))


@helper
def static_load_factor(
    statics: Statics, tick: Tick, table: Floats, linkage: Linkage, net: Wrench, friction: float
) -> float:
    """An upper bound on the load factor of `net`, with every μ scaled by `friction`."""
    survey = tick.survey
    size = math.sqrt(dot6(net, net))
    if size < 1e-9:
        return 0.0
    joints = _gather_joints(statics, survey, table, linkage, tick.settings.torque_length)
    rows = _start(statics, tick, linkage, joints)
    for _ in range(MAX_PIVOTS):
        cost = _choose_column(statics, survey, table, linkage, net, joints, friction)
        if math.isnan(cost) or not pivot(statics.tableau, rows, cost):
            break
    return size / (size + max(objective(statics.tableau, rows), 0.0))


@helper
def _gather_joints(
    statics: Statics, survey: Survey, table: Floats, linkage: Linkage, length: float
) -> int:
    """Fill in the screw, load and moment arms of each joint that carries a contact. Returns how many."""
    count = 0
    origin = vector_at(survey.origin, 0)
    for index in range(len(linkage.joints)):
        joint = linkage.joints[index]
        axis = turned_back(linkage.cloud_pose, vector_at(joint, JOINT_AXIS))
        arm = scaled3(
            plus3(into_frame(linkage.cloud_pose, vector_at(joint, ANCHOR)), -1.0, origin),
            1 / length,
        )
        screw = cross(arm, axis) + axis if joint[HINGE] else axis + (0.0, 0.0, 0.0)
        load = 0.0
        carries = False
        for contact in range(survey.totals.contacts):
            row = table[survey.rows[contact]]
            if linkage.moved_by[int(row[column.LINK]), index]:
                load += dot6(screw, contact_wrench(row, origin, length))
                carries = True
        if carries:
            statics.joint_of[count] = index
            statics.loads[count] = load
            store6(statics.screws[count], screw)
            for actuator in range(len(linkage.moment_arms)):
                statics.arms[actuator, count] = linkage.moment_arms[actuator, index] / (
                    length if joint[HINGE] else 1.0
                )
            count += 1
    return count


@helper
def _start(statics: Statics, tick: Tick, linkage: Linkage, joints: int) -> int:
    """Set the program's right-hand sides, with nothing changed yet. Returns its number of rows."""
    tableau = statics.tableau
    first_tendon = FIRST_JOINT + 2 * joints
    rows = first_tendon + len(linkage.moment_arms)
    pressing = tick.survey.caps[: tick.survey.totals.contacts].sum()
    for row in range(DROPPED):
        start_row(tableau, rows, row, NUDGE * (2 + row), -MISMATCH_COST)
    start_row(tableau, rows, DROPPED, 1.0, 0.0)
    start_row(tableau, rows, CAP, tick.tuning.normal_cap * pressing, 0.0)
    for joint in range(joints):
        row = linkage.joints[statics.joint_of[joint]]
        stop = row[STOP]
        give = tick.tuning.joint_give / tick.settings.torque_length
        give += tick.tuning.lever_change * row[HINGE] * abs(statics.loads[joint])
        for side in range(2):
            held_by_stop = stop == 2 * side - 1
            start_row(
                tableau,
                rows,
                FIRST_JOINT + 2 * joint + side,
                1e3 * pressing if held_by_stop else give,
                0.0,
            )
    for actuator in range(len(linkage.moment_arms)):
        along = norm = 1e-12
        for joint in range(joints):
            along += statics.arms[actuator, joint] * statics.loads[joint]
            norm += statics.arms[actuator, joint] ** 2
        start_row(tableau, rows, first_tendon + actuator, max(along / norm, NUDGE), 0.0)
    return rows


@helper
def _joint_price(tableau: Tableau, joint: int) -> float:
    """What the program loses for each unit of load added to the joint."""
    return tableau.dual[FIRST_JOINT + 2 * joint] - tableau.dual[FIRST_JOINT + 2 * joint + 1]


@helper
def _load_joint(tableau: Tableau, joint: int, load: float) -> None:
    tableau.column[FIRST_JOINT + 2 * joint] = load
    tableau.column[FIRST_JOINT + 2 * joint + 1] = -load


@helper
def _choose_column(
    statics: Statics,
    survey: Survey,
    table: Floats,
    linkage: Linkage,
    net: Wrench,
    joints: int,
    friction: float,
) -> float:
    """Write a column that pays and return its cost, or NaN if none does."""
    tableau = statics.tableau
    rows = FIRST_JOINT + 2 * joints + len(linkage.moment_arms)
    heading = scaled6(net, 1 / math.sqrt(dot6(net, net)))
    unit_column(tableau, rows, 0, 0.0)
    if 1 + dot6(tableau.dual, heading) > 1e-7:
        store6(tableau.column, scaled6(heading, -1.0))
        return 1.0
    for row in range(DROPPED, rows):
        if tableau.dual[row] < -WORTHWHILE:
            tableau.column[row] = 1.0
            return 0.0
    if _drop_or_slacken(statics, net, joints, len(linkage.moment_arms)):
        return 0.0
    return 0.0 if _add_force(statics, survey, table, linkage, joints, friction) else math.nan


@helper
def _drop_or_slacken(statics: Statics, net: Wrench, joints: int, actuators: int) -> bool:
    """Write the column that drops present force, or slackens a tendon, if one pays."""
    tableau = statics.tableau
    gain = dot6(tableau.dual, net) - tableau.dual[DROPPED]
    for joint in range(joints):
        gain += _joint_price(tableau, joint) * statics.loads[joint]
    if gain > WORTHWHILE:
        store6(tableau.column, scaled6(net, -1.0))
        tableau.column[DROPPED] = 1.0
        for joint in range(joints):
            _load_joint(tableau, joint, -statics.loads[joint])
        return True
    for actuator in range(actuators):
        row = FIRST_JOINT + 2 * joints + actuator
        gain = -tableau.dual[row]
        for joint in range(joints):
            gain -= _joint_price(tableau, joint) * statics.arms[actuator, joint]
        if gain > WORTHWHILE:
            tableau.column[row] = 1.0
            for joint in range(joints):
                _load_joint(tableau, joint, statics.arms[actuator, joint])
            return True
    return False


@helper
def _add_force(
    statics: Statics, survey: Survey, table: Floats, linkage: Linkage, joints: int, friction: float
) -> bool:
    """Write the column of the contact force that pays most, if one does."""
    tableau = statics.tableau
    best = wrench_at(survey.net)
    best_link = -1
    most = WORTHWHILE
    for contact in range(survey.totals.contacts):
        link = int(table[survey.rows[contact], column.LINK])
        direction = scaled6(wrench_at(tableau.dual), -1.0)
        for joint in range(joints):
            if linkage.moved_by[link, statics.joint_of[joint]]:
                direction = plus6(
                    direction, -_joint_price(tableau, joint), wrench_at(statics.screws[joint])
                )
        wrench = furthest_wrench(survey.cones[contact], direction, friction)
        gain = dot6(wrench, direction) - tableau.dual[CAP]
        if gain > most:
            best = wrench
            best_link = link
            most = gain
    if best_link < 0:
        return False
    store6(tableau.column, best)
    tableau.column[CAP] = 1.0
    for joint in range(joints):
        if linkage.moved_by[best_link, statics.joint_of[joint]]:
            _load_joint(tableau, joint, dot6(statics.screws[joint], best))
    return True
