"""A rigid object between sliding fingers, in the palm's frame.

Each pad is a ring of bristles: tangential springs that slide at Coulomb's limit, and hold for ever
below it. Friction falls with the normal force as N^-e, and by a share once a bristle has slid. The
object's turn is taken to be small, because a pick has failed long before it is not.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from grasp_cert.core.arrays import Floats
from grasp_cert.jit.compile import helper, kernel
from grasp_cert.jit.records import zeros
from grasp_cert.jit.vectors import Vector, cross, dot3, norm3, plus3, scaled3, store3, vector_at

STEP = 1e-4  # s
MOST_FINGERS = 3
BRISTLES = 6  # on each pad
PAD_RADIUS = 0.008  # m, of their ring
OPEN_RADIUS = 0.03  # m from the palm's centre to an open pad
FINGER_MASS, SERVO_STIFFNESS, SERVO_DAMPING = 0.1, 20000.0, 200.0  # as in picks_finger.xml
GYRATION = 0.02  # m: the object's radius of gyration
SHEAR_SHARE = 0.7  # a pad's tangential stiffness over its normal one
DAMPING = 0.1  # of the critical damping, about rubber's
REFERENCE_FORCE = 2.0  # N at which `mu` holds
WEAKENING = 1e-4  # m of sliding over which friction falls from static to kinetic
HEALING = 0.1  # s over which it returns
TABLE_STIFFNESS = 2e4  # N/m, under each corner
TABLE_MU = 0.3
FOOT = 0.04  # m from the centre of mass to each corner, along x and y
UP = (0.0, 0.0, 1.0)
NONE = (0.0, 0.0, 0.0)


@dataclass
class World:
    """The first seven fields describe the pick, and the caller drives the next three."""

    fingers: int
    mass: float  # kg
    mu: float  # static, at REFERENCE_FORCE
    mu_exponent: float  # e
    kinetic_drop: float  # share of the static friction that a slide loses
    stiffness: float  # N/m, of a pad and the object in series
    half_width: float  # m from the object's middle to each face
    table_height: float = 0.0  # m, relative to where it began
    gravity: Floats = zeros(3)  # less the palm's acceleration, m/s²
    commands: Floats = zeros(MOST_FINGERS)  # m
    centre: Floats = zeros(3)  # of mass, from the object's middle, m
    shift: Floats = zeros(3)  # m by which that has moved
    velocity: Floats = zeros(3)
    turn: Floats = zeros(3)  # rad, as a rotation vector
    spin: Floats = zeros(3)
    joints: Floats = zeros(MOST_FINGERS)  # m closed
    joint_speeds: Floats = zeros(MOST_FINGERS)
    forces: Floats = zeros(MOST_FINGERS, 4)  # of each pad on the object (N), and its torsion (N m)
    slid: Floats = zeros(MOST_FINGERS)  # m: each pad's path, as a mean over its bristles
    table_force: float = 0.0  # N
    pad_bristles: Floats = zeros(
        MOST_FINGERS, BRISTLES, 4
    )  # stretch (m), and weakening from 0 to 1
    feet: Floats = zeros(4, 4)  # likewise


@helper
def normal_of(finger: int, fingers: int) -> Vector:
    """The direction in which a finger closes."""
    angle = 2 * math.pi * finger / fingers
    return -math.cos(angle), -math.sin(angle), 0.0


@kernel
def advance(memory: Sequence[World], steps: int) -> None:
    """Take this many steps of semi-implicit Euler."""
    world = memory[0]
    for _ in range(steps):
        force, torque = _stand(world)
        for finger in range(world.fingers):
            torque = plus3(torque, 1.0, _press(world, finger))
            force = plus3(force, 1.0, vector_at(world.forces[finger], 0))
        acceleration = plus3(vector_at(world.gravity, 0), 1 / world.mass, force)
        for k in range(3):
            world.velocity[k] += STEP * acceleration[k]
            world.shift[k] += STEP * world.velocity[k]
            world.spin[k] += STEP * torque[k] / (world.mass * GYRATION**2)
            world.turn[k] += STEP * world.spin[k]


@helper
def _press(world: World, finger: int) -> Vector:
    """Move one finger, and fill in its force. Returns its torque about the centre of mass."""
    normal = normal_of(finger, world.fingers)
    arm = plus3(scaled3(normal, -world.half_width), -1.0, vector_at(world.centre, 0))
    moved, velocity = _motion_at(world, arm)
    depth = world.joints[finger] - (OPEN_RADIUS - world.half_width) - dot3(moved, normal)
    closing = world.joint_speeds[finger] - dot3(velocity, normal)
    delay = 2 * DAMPING * math.sqrt(world.mass / (world.fingers * world.stiffness))
    pressing = max(world.stiffness * (depth + delay * closing), 0.0) if depth > 0 else 0.0
    mu = world.mu * max(pressing / REFERENCE_FORCE, 1.0) ** -world.mu_exponent
    force = scaled3(normal, pressing)
    couple = NONE
    for index in range(BRISTLES):
        angle = 2 * math.pi * (index + 0.5) / BRISTLES
        radial = plus3(scaled3(UP, math.cos(angle)), math.sin(angle), cross(normal, UP))
        rubbing = plus3(velocity, PAD_RADIUS, cross(vector_at(world.spin, 0), radial))
        drag, slid = _rub(
            world.pad_bristles[finger, index],
            plus3(rubbing, -dot3(rubbing, normal), normal),
            SHEAR_SHARE * world.stiffness / BRISTLES,
            delay,
            mu * pressing / BRISTLES,
            world.kinetic_drop,
        )
        force = plus3(force, 1.0, drag)
        couple = plus3(couple, PAD_RADIUS, cross(radial, drag))
        world.slid[finger] += slid / BRISTLES
    store3(world.forces[finger], 0, force)
    world.forces[finger, 3] = dot3(couple, normal)
    servo = SERVO_STIFFNESS * (world.commands[finger] - world.joints[finger])
    servo -= SERVO_DAMPING * world.joint_speeds[finger]
    world.joint_speeds[finger] += STEP * (servo - pressing) / FINGER_MASS
    world.joints[finger] += STEP * world.joint_speeds[finger]
    return plus3(couple, 1.0, cross(arm, force))


@helper
def _stand(world: World) -> tuple[Vector, Vector]:
    """The table's force, and its torque about the centre of mass."""
    force = NONE
    torque = NONE
    delay = math.sqrt(world.mass / (4 * TABLE_STIFFNESS)) / 2
    for corner in range(4):
        arm = (FOOT * (2 * (corner % 2) - 1), FOOT * (2 * (corner // 2) - 1), 0.0)
        moved, velocity = _motion_at(world, arm)
        depth = world.table_height - moved[2]
        pressing = max(TABLE_STIFFNESS * (depth - delay * velocity[2]), 0.0) if depth > 0 else 0.0
        along = (velocity[0], velocity[1], 0.0)
        drag, _ = _rub(world.feet[corner], along, TABLE_STIFFNESS, 0.0, TABLE_MU * pressing, 0.0)
        push = plus3(drag, pressing, UP)
        force = plus3(force, 1.0, push)
        torque = plus3(torque, 1.0, cross(arm, push))
    world.table_force = force[2]
    return force, torque


@helper
def _motion_at(world: World, arm: Vector) -> tuple[Vector, Vector]:
    """The displacement and the velocity of the object's point at `arm` from its centre of mass."""
    return (
        plus3(vector_at(world.shift, 0), 1.0, cross(vector_at(world.turn, 0), arm)),
        plus3(vector_at(world.velocity, 0), 1.0, cross(vector_at(world.spin, 0), arm)),
    )


@helper
def _rub(
    bristle: Floats, velocity: Vector, stiffness: float, delay: float, limit: float, drop: float
) -> tuple[Vector, float]:
    """A bristle's drag on the object, which passes it at `velocity`, and how far it slid (m).

    `limit` is its static friction in N, and `delay` its damping over its stiffness, in s.
    """
    limit *= 1 - drop * bristle[3]
    stretch = plus3(vector_at(bristle, 0), STEP, velocity)
    slid = max(norm3(stretch) - limit / stiffness, 0.0)
    if slid:
        stretch = scaled3(stretch, 1 - slid / norm3(stretch))
        bristle[3] = min(bristle[3] + slid / WEAKENING, 1.0)
    else:
        bristle[3] *= 1 - STEP / HEALING
    store3(bristle, 0, stretch)
    drag = scaled3(plus3(stretch, delay, velocity), -stiffness)
    if norm3(drag) > limit:
        drag = scaled3(drag, limit / norm3(drag))
    return drag, slid if limit else 0.0
