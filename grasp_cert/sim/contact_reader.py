"""The contacts on whatever the hand touches, read from MuJoCo's solver."""

import math

import mujoco
import numpy as np

from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats, Integers
from grasp_cert.core.contacts import FIELDS, OPTIONAL, WORLD_FRAME, Contacts
from grasp_cert.core.hand import Hand
from grasp_cert.jit.compile import helper, kernel
from grasp_cert.jit.vectors import (
    Vector,
    cross,
    dot3,
    into_frame,
    plus3,
    scaled3,
    store3,
    turned_back,
    vector_at,
)
from grasp_cert.model.bodies import flex_carriers
from grasp_cert.model.hand_state import SAME_FRAME
from grasp_cert.model.scene_model import OBJECT, SceneModel
from grasp_cert.sensing.rows import normal_force

_PYRAMIDAL = int(mujoco.mjtCone.mjCONE_PYRAMIDAL)
_GIVEN = frozenset(OPTIONAL)
# Columns of the copy of MuJoCo's contact structs, which numba cannot read in place.
POS = 0
FRAME = 3
FRICTION = 12
SOLIMP = 17
GEOM = 22
FLEX = 24
DEPTH = 26
DIM = 27
ADDRESS = 28
# Columns of the table of geoms, which the flexes follow.
ROLE = 0
LINK = 1
THING = 2
QUADRATURE_STEPS = 16


class ContactReader:
    """Reads contacts with their forces, friction, stored energy and sliding speed.

    A pyramidal cone is reported as the round cone inside it, whose μ is less by √(condim - 1).
    A rolling torque is reported by moving the point, as a real pad's centre of pressure moves.
    """

    def __init__(self, scene_model: SceneModel, hand: Hand, links: Integers | None = None) -> None:
        """`links` gives each body's `link` label, if that is not its own id."""
        self._options = scene_model.model.opt
        # Energy for each squared unit of an actuator's force, shared among the fingers that it moves.
        self._stretch = np.zeros((len(hand.fingers), len(scene_model.model.actuator_trnid)))
        for index, give, actuator in zip(
            scene_model.actuators, scene_model.actuator_give(), hand.actuators, strict=True
        ):
            self._stretch[actuator.fingers, index] = give / len(actuator.fingers)
        self._stall = np.full(self._stretch.shape[1], np.inf)
        self._stall[scene_model.actuators] = scene_model.stall_forces()
        self._geoms = scene_model.model.ngeom
        bodies = np.r_[scene_model.model.geom_bodyid, flex_carriers(scene_model.model)]
        labels = bodies if links is None else links[bodies]
        things = scene_model.things[bodies]
        flexes = np.arange(self._geoms, len(bodies))
        # A flex that no body carries is a thing of its own, known by one of its points.
        points = scene_model.model.flex_vertbodyid[scene_model.model.flex_vertadr]
        things[flexes] = np.where(bodies[flexes] > 0, things[flexes], scene_model.things[points])
        roles = scene_model.body_roles[bodies]
        roles[roles == OBJECT] = column.ENVIRONMENT
        self._geom_roles = np.column_stack([roles, labels, things])
        self._pressed = np.zeros(scene_model.model.nbody)  # N of the fingers on each thing
        self._usual = scene_model.object_body

    def read(self, data: mujoco.MjData, pose: Floats, frame: str) -> Contacts:
        """The contacts in the frame that has this pose in the world.

        They are on the thing that the fingers press hardest, or else on the scene's object. The
        object's frame says nothing of another thing, so contacts on that come in the world's.
        """
        found = data.contact
        parts = (found.pos, found.frame, found.friction, found.solimp, found.geom, found.flex)
        singles = (found.includemargin - found.dist, found.dim, found.efc_address)
        raw = np.concatenate((*parts, *(each[:, None] for each in singles)), axis=1)
        table = np.zeros((len(raw), len(FIELDS)))
        is_pyramidal = self._options.cone == _PYRAMIDAL
        thing = _most_pressed(
            self._pressed,
            raw,
            data.efc_force,
            self._geom_roles,
            self._geoms,
            is_pyramidal,
            self._usual,
        )
        if thing != self._usual:
            pose, frame = SAME_FRAME, WORLD_FRAME
        count = _fill(
            table,
            raw,
            data.efc_force,
            data.efc_vel,
            self._geom_roles,
            self._geoms,
            pose,
            is_pyramidal,
            thing,
        )
        _share_tendon_energy(table, count, data.actuator_force, self._stall, self._stretch)
        return Contacts(table[:count], _GIVEN, frame)


@kernel
def _most_pressed(
    pressed: Floats,
    raw: Floats,
    forces: Floats,
    roles: Integers,
    geoms: int,
    pyramidal: bool,
    usual: int,
) -> int:
    """The thing on which the fingers' normal forces add up to most; `usual` if they press none."""
    for thing in range(len(pressed)):
        pressed[thing] = 0.0
    best = usual
    for index in range(len(raw)):
        contact = raw[index]
        for side in range(2):
            thing = roles[_party(contact, side, geoms), THING]
            is_finger = roles[_party(contact, 1 - side, geoms), ROLE] >= 0
            if thing >= 0 and is_finger and contact[ADDRESS] >= 0:
                pressed[thing] += _force_along(contact, forces, 0, pyramidal and contact[DIM] > 1)
                if pressed[thing] > pressed[best]:
                    best = thing
    return best


@kernel
def _fill(
    table: Floats,
    raw: Floats,
    forces: Floats,
    speeds: Floats,
    roles: Integers,
    geoms: int,
    pose: Floats,
    pyramidal: bool,
    thing: int,
) -> int:
    """Write a row for each contact that presses on this thing. Returns how many.

    A finger's force on any other thing gets a row too, so that the limits see it. That row says
    "from nothing up to the whole force", because it may or may not bear on this thing.
    """
    count = 0
    for index in range(len(raw)):
        contact = raw[index]
        first = roles[_party(contact, 0, geoms)]
        second = roles[_party(contact, 1, geoms)]
        is_on_second = _acts_on(first, second, thing)
        if contact[ADDRESS] < 0 or not (is_on_second or _acts_on(second, first, thing)):
            continue
        dim = int(contact[DIM])
        has_edges = pyramidal and dim > 1
        pressing = _force_along(contact, forces, 0, has_edges)
        if pressing <= 0.0:
            continue
        # MuJoCo's normal points from the first geom to the second, and its force acts on the second.
        sign = 1.0 if is_on_second else -1.0
        force = (0.0, 0.0, 0.0)
        for axis in range(min(dim, 3)):
            along = sign * _force_along(contact, forces, axis, has_edges)
            force = plus3(force, along, vector_at(contact, FRAME + 3 * axis))
        row = table[count]
        store3(row, column.POSITION, into_frame(pose, vector_at(contact, POS)))
        store3(row, column.NORMAL, turned_back(pose, scaled3(vector_at(contact, FRAME), sign)))
        store3(row, column.FORCE, turned_back(pose, force))
        inscribed = 1 / math.sqrt(dim - 1) if has_edges else 1.0
        if dim >= 3:
            row[column.MU] = inscribed * min(contact[FRICTION], contact[FRICTION + 1])
            row[column.SLIP] = math.hypot(
                _speed_along(contact, speeds, 1, has_edges),
                _speed_along(contact, speeds, 2, has_edges),
            )
        if dim >= 4:
            row[column.MU_TORSION] = inscribed * contact[FRICTION + 2]
            row[column.TORSION] = _force_along(contact, forces, 3, has_edges)
        if dim == 6:
            rolling = (0.0, 0.0, 0.0)
            used = 0.0
            for axis in (4, 5):
                torque = sign * _force_along(contact, forces, axis, has_edges)
                rolling = plus3(rolling, torque, vector_at(contact, FRAME + 3 * (axis - 3)))
                used += (torque / (contact[FRICTION + axis - 1] * pressing)) ** 2
            _add_rolling(row, turned_back(pose, rolling), used)
        row[column.DEPTH] = max(contact[DEPTH], 0.0)
        row[column.ENERGY] = pressing * _energy_per_newton(contact, row[column.DEPTH])
        row[column.BASIS] = column.SIMULATED
        row[column.FINGER] = first[ROLE] if is_on_second else second[ROLE]
        row[column.LINK] = first[LINK] if is_on_second else second[LINK]
        if thing != first[THING] and thing != second[THING]:
            store3(row, column.FORCE, scaled3(vector_at(row, column.NORMAL), pressing / 2))
            row[column.FORCE_ERROR] = pressing / 2
            row[column.MU] = row[column.MU_TORSION] = row[column.TORSION] = 0.0
        count += 1
    return count


@helper
def _acts_on(actor: Integers, other: Integers, thing: int) -> bool:
    """Whether a contact between these two is reported as a force on the second."""
    if other[THING] == thing:
        return actor[THING] != thing
    return other[THING] >= 0 and actor[ROLE] >= 0


@helper
def _force_along(contact: Floats, forces: Floats, axis: int, has_edges: bool) -> float:
    """One component in the contact's frame. A pyramid holds a pair of edges n ± μ t for each axis."""
    address = int(contact[ADDRESS])
    if not has_edges:
        return forces[address + axis]
    if axis:
        edge = address + 2 * (axis - 1)
        return (forces[edge] - forces[edge + 1]) * contact[FRICTION + axis - 1]
    total = 0.0
    for edge in range(address, address + 2 * (int(contact[DIM]) - 1)):
        total += forces[edge]
    return total


@helper
def _speed_along(contact: Floats, speeds: Floats, axis: int, has_edges: bool) -> float:
    address = int(contact[ADDRESS])
    if not has_edges:
        return speeds[address + axis]
    edge = address + 2 * (axis - 1)
    return (speeds[edge] - speeds[edge + 1]) / (2 * contact[FRICTION + axis - 1])


@kernel
def _share_tendon_energy(
    table: Floats, count: int, forces: Floats, stall: Floats, stretch: Floats
) -> None:
    """Each finger's contacts get equal parts of the energy in its actuators."""
    for index in range(count):
        finger = int(table[index, column.FINGER])
        if finger < 0:
            continue
        energy = 0.0
        for actuator in range(len(forces)):
            energy += stretch[finger, actuator] * min(abs(forces[actuator]), stall[actuator]) ** 2
        sharing = 0
        for other in range(count):
            sharing += table[other, column.FINGER] == finger
        table[index, column.TENDON_ENERGY] = energy / sharing


@helper
def _party(contact: Floats, side: int, geoms: int) -> int:
    """The geom on one side of a contact, or the flex, counted on from the last geom."""
    geom = int(contact[GEOM + side])
    return geom if geom >= 0 else geoms + int(contact[FLEX + side])


@helper
def _add_rolling(row: Floats, torque: Vector, used: float) -> None:
    """Move the point by n × τ / f_n, which keeps the wrench exact.

    Rolling takes the share √`used` of an elliptic cone, so the rest is left for drag and twist.
    """
    normal = vector_at(row, column.NORMAL)
    shift = scaled3(cross(normal, torque), 1 / normal_force(row))
    store3(row, column.POSITION, plus3(vector_at(row, column.POSITION), 1.0, shift))
    row[column.TORSION] -= dot3(cross(shift, vector_at(row, column.FORCE)), normal)
    left = math.sqrt(max(1 - used, 0.0))
    row[column.MU] *= left
    row[column.MU_TORSION] *= left


@helper
def _energy_per_newton(contact: Floats, depth: float) -> float:
    """∫g / g(depth), where g is the shape of MuJoCo's static force law.

    The law stiffens with depth, so ½·F·depth reads up to several times too high.
    """
    if depth <= 0.0:
        return 0.0
    step = depth / QUADRATURE_STEPS
    area = 0.0
    for k in range(QUADRATURE_STEPS):
        area += step * _force_shape(contact, (k + 0.5) * step)
    return area / _force_shape(contact, depth)


@helper
def _force_shape(contact: Floats, depth: float) -> float:
    least, most, width = vector_at(contact, SOLIMP)
    middle = contact[SOLIMP + 3]
    power = contact[SOLIMP + 4]
    x = min(depth / width, 1.0)
    if x <= middle:
        rise = middle * (x / middle) ** power
    else:
        rise = 1 - (1 - middle) * ((1 - x) / (1 - middle)) ** power
    impedance = min(max(least + rise * (most - least), 1e-4), 0.9999)
    return depth * impedance**2 / (1 - impedance)
