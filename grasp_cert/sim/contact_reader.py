"""The contacts on the object, read from MuJoCo's solver. It must use elliptic cones."""

import math

import mujoco
import numpy as np

from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats, Integers
from grasp_cert.core.contacts import FIELDS, OPTIONAL, Contacts
from grasp_cert.core.hand import Hand
from grasp_cert.model.scene_model import OBJECT, SceneModel
from grasp_cert.wrench.jit import helper, kernel
from grasp_cert.wrench.vectors import (
    Vector,
    into_frame,
    plus3,
    scaled3,
    turned_back,
    vector_at,
)

_GIVEN = frozenset(OPTIONAL)
# Columns of the copy of MuJoCo's contact structs, which numba cannot read in place.
POS, FRAME, FRICTION, SOLIMP, GEOM, DIST, DIM, ADDRESS = 0, 3, 12, 17, 22, 24, 25, 26
QUADRATURE_STEPS = 16


class ContactReader:
    """Reads contacts with their forces, friction, stored energy and sliding speed."""

    def __init__(self, scene_model: SceneModel, hand: Hand) -> None:
        # Energy for each squared unit of an actuator's force, shared among the fingers that it moves.
        self._stretch = np.zeros((len(hand.fingers), len(scene_model.model.actuator_trnid)))
        for index, give, actuator in zip(
            scene_model.actuators, scene_model.actuator_give(), hand.actuators, strict=True
        ):
            self._stretch[actuator.fingers, index] = give / len(actuator.fingers)
        bodies = scene_model.model.geom_bodyid
        self._geom_roles = np.column_stack([scene_model.body_roles[bodies], bodies])

    def read(self, data: mujoco.MjData, pose: Floats, frame: str) -> Contacts:
        """The contacts in the frame that has this pose in the world."""
        found = data.contact
        parts = (found.pos, found.frame, found.friction, found.solimp, found.geom)
        raw = np.concatenate(
            (*parts, found.dist[:, None], found.dim[:, None], found.efc_address[:, None]), axis=1
        )
        table = np.zeros((len(raw), len(FIELDS)))
        count = _fill(
            table,
            raw,
            data.efc_force,
            data.efc_vel,
            self._geom_roles,
            pose,
        )
        _share_among_contacts(table, count, self._stretch @ data.actuator_force**2)
        return Contacts(table[:count], _GIVEN, frame)


@kernel
def _fill(
    table: Floats,
    raw: Floats,
    forces: Floats,
    speeds: Floats,
    roles: Integers,
    pose: Floats,
) -> int:
    count = 0
    for index in range(len(raw)):
        contact = raw[index]
        address, dim = int(contact[ADDRESS]), int(contact[DIM])
        first, second = _role(roles, contact[GEOM]), _role(roles, contact[GEOM + 1])
        if address < 0 or (first == OBJECT) == (second == OBJECT) or forces[address] <= 0.0:
            continue
        # MuJoCo's normal points from the first geom to the second, and its force acts on the second.
        sign = 1.0 if second == OBJECT else -1.0
        force = (0.0, 0.0, 0.0)
        for k in range(min(dim, 3)):
            force = plus3(force, sign * forces[address + k], vector_at(contact, FRAME + 3 * k))
        row = table[count]
        _store(row, column.POSITION, into_frame(pose, vector_at(contact, POS)))
        _store(row, column.NORMAL, turned_back(pose, scaled3(vector_at(contact, FRAME), sign)))
        _store(row, column.FORCE, turned_back(pose, force))
        if dim >= 3:
            row[column.MU] = min(contact[FRICTION], contact[FRICTION + 1])
            row[column.SLIP] = math.hypot(speeds[address + 1], speeds[address + 2])
        if dim >= 4:
            row[column.MU_TORSION], row[column.TORSION] = contact[FRICTION + 2], forces[address + 3]
        row[column.DEPTH] = max(-contact[DIST], 0.0)
        row[column.ENERGY] = forces[address] * _energy_per_newton(contact, row[column.DEPTH])
        row[column.BASIS] = column.SIMULATED
        row[column.FINGER] = first if second == OBJECT else second
        row[column.LINK] = roles[max(int(contact[GEOM + (first == OBJECT)]), 0), 1]
        count += 1
    return count


@kernel
def _share_among_contacts(table: Floats, count: int, by_finger: Floats) -> None:
    for index in range(count):
        finger, sharing = int(table[index, column.FINGER]), 0
        for other in range(count):
            sharing += table[other, column.FINGER] == finger
        table[index, column.TENDON_ENERGY] = by_finger[finger] / sharing if finger >= 0 else 0.0


@helper
def _role(roles: Integers, geom: float) -> int:
    return roles[int(geom), 0] if geom >= 0 else column.ENVIRONMENT  # a flex has no geom


@helper
def _store(row: Floats, start: int, vector: Vector) -> None:
    row[start], row[start + 1], row[start + 2] = vector


@helper
def _energy_per_newton(contact: Floats, depth: float) -> float:
    """∫g / g(depth), where g is the shape of MuJoCo's static force law.

    The law stiffens with depth, so ½·F·depth reads up to several times too high.
    """
    if depth <= 0.0:
        return 0.0
    step, area = depth / QUADRATURE_STEPS, 0.0
    for k in range(QUADRATURE_STEPS):
        area += step * _force_shape(contact, (k + 0.5) * step)
    return area / _force_shape(contact, depth)


@helper
def _force_shape(contact: Floats, depth: float) -> float:
    least, most, width = vector_at(contact, SOLIMP)
    middle, power = contact[SOLIMP + 3], contact[SOLIMP + 4]
    x = min(depth / width, 1.0)
    if x <= middle:
        rise = middle * (x / middle) ** power
    else:
        rise = 1 - (1 - middle) * ((1 - x) / (1 - middle)) ** power
    impedance = min(max(least + rise * (most - least), 1e-4), 0.9999)
    return depth * impedance**2 / (1 - impedance)
