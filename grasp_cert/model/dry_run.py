"""What the gate must know of a hand whose scene gives no stiffness. It comes from the empty hand.

Let a unit of flexion stretch the actuators' springs by the energy k / 2, and move a contact by r.
On an object of stiffness c, each of the n fingers that they drive then gains the force
1 / (n r / k + 1 / (c r)). The worst r along the finger, with the stiffest c, bounds any object's.
"""

from dataclasses import replace
from typing import NamedTuple

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.drives import EFFORT_SHARE, SPEEDS, Drives
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.hand import Actuator, Hand
from grasp_cert.files.scene import Scene
from grasp_cert.model.empty_hand import EmptyHand, Stroke

LEAST_REACH = 0.1  # a smaller share of a travel is a mistake in its units
SERVO_FRAMES = {"ideal": 0.0, "sg90": 0.02}  # s that a servo waits for its next pulse
SPARE_STIFFNESS = 1.2  # a pad that touches at several points is stiffer than one contact
LEAST_LAG = 1e-4  # s
LONGEST_STROKE = 20.0  # s
EFFORT_STEP = 0.004  # share of the most effort, to which the search narrows
STRIKE_SHARE = 0.8  # of the crush limit, for that effort and the finger's inertia together
FASTEST_COAST = 2.0  # times close_speed


class DryRun(NamedTuple):
    hand: Hand  # with every stiffness filled in
    drives: Drives


class _Group(NamedTuple):
    """The actuators that move the same fingers, for a unit of their common flexion."""

    size: int = 1
    stiffness: float = 1.0  # N, at the fingertip
    bound: float = 0.0  # N, anywhere on the finger
    spring: float = 0.0  # J: twice the energy stored
    strongest: float = 0.0  # N
    impact: float = 1.0  # N s
    denting: float = 1.0  # N
    tip: int = 0  # the geom that moves furthest
    direction: Floats = np.zeros(3)


def dry_run(scene: Scene) -> DryRun:
    hand = scene.hand()
    empty = EmptyHand(scene)
    _refuse_short_strokes(empty, hand)
    _refuse_integrators(empty, hand)
    stroke = empty.stroke()
    moves = hand.travel != 0
    moved = {each.fingers for each in hand.actuators if each.open != each.closed}
    by_fingers = {fingers: _group(scene, empty, stroke, fingers) for fingers in moved}
    groups = [
        by_fingers[each.fingers] if each.open != each.closed else _Group()
        for each in hand.actuators
    ]
    partners, stiffness, _, _, strongest, impact, denting, tips, directions = map(
        np.array, zip(*groups, strict=True)
    )

    limits = scene.certificate_settings()
    by_effort = (empty.springs == 0) & moves
    neutral = hand.flexion(np.zeros(len(moves))) * by_effort
    efforts = np.minimum(EFFORT_SHARE * limits.crush_force / stiffness, 1 - neutral) * by_effort
    stroke_time = 0.0
    if by_effort.any():
        efforts, stroke_time = _gentle_efforts(scene, empty, neutral, efforts, stiffness, impact)

    trailing = np.column_stack([empty.trailing(stroke, speed)[tips] * moves for speed in SPEEDS])
    # Under a steady effort, force builds as fast as the finger's damping lets it dent the object.
    damping = stiffness * efforts * stroke_time / np.maximum(stroke.rates[tips], 1e-9)
    rise_times = empty.filter_times + damping / limits.contact_stiffness
    trailing[by_effort] = np.outer(rise_times[by_effort], SPEEDS)
    drives = Drives(
        moves=moves,
        partners=partners,
        stiffness=stiffness,
        strongest=strongest,
        impact=impact,
        denting=denting,
        filtering=empty.filter_times,
        trailing=np.maximum.accumulate(np.maximum(trailing, LEAST_LAG * SPEEDS), axis=1),
        dead_time=SERVO_FRAMES[scene.servo] + empty.delay,
        directions=directions,
        by_effort=by_effort,
        neutral=neutral,
        approach=neutral + efforts,
        stroke_time=stroke_time,
    )
    return DryRun(Hand(hand.fingers, tuple(map(_bounded, hand.actuators, groups))), drives)


def _group(scene: Scene, empty: EmptyHand, stroke: Stroke, fingers: tuple[int, ...]) -> _Group:
    hand = scene.hand()
    members = np.array([each.fingers == fingers for each in hand.actuators]) & (hand.travel != 0)
    springs = empty.springs[members]
    pulls = np.abs(empty.gains * hand.travel)[members]  # that a whole travel of command asks for
    lengths = np.abs(stroke.lengths[members])
    drive = np.where(springs > 0, springs * lengths**2, pulls * lengths).sum()
    geoms = empty.geoms_of(fingers)
    rates = stroke.rates[geoms]
    shortest, longest, moving = empty.levers(stroke, fingers)
    if not (moving and drive):
        name = hand.actuator_names[members.argmax()]
        raise GraspCertError(f"actuator {name!r} moves no geom of its fingers from open to closed")

    contact = scene.gate_settings().stiffest_contact
    levers = np.linspace(shortest, longest)
    rigid = drive / (moving * levers)
    if springs.all():
        gains = 1 / (1 / rigid + 1 / (contact * levers))
        spring = moving * gains[-1] * levers[-1]
    else:
        gains = rigid
        spring = moving * gains.max() ** 2 / scene.certificate_settings().contact_stiffness
    shifts = stroke.shifts[geoms]
    return _Group(
        size=int(members.sum()),
        stiffness=gains[-1],
        bound=np.minimum(rigid, SPARE_STIFFNESS * gains).max(),
        spring=spring,
        strongest=rigid[-1] * (empty.parts.stall_forces()[members] / pulls).min(),
        impact=np.sqrt(contact * empty.inertia(stroke, fingers) / moving),
        denting=contact * longest,
        tip=geoms[rates.argmax()],
        direction=shifts.sum(axis=0) / rates.sum(),
    )


def _bounded(actuator: Actuator, group: _Group) -> Actuator:
    """With its share of the group's bounds, in units of its own command. Given values stay."""
    travel = abs(actuator.closed - actuator.open) or 1.0
    return replace(
        actuator,
        stiffness=actuator.stiffness or group.bound / (group.size * travel),
        spring=actuator.spring or group.spring / (group.size * travel**2),
    )


def _gentle_efforts(
    scene: Scene, empty: EmptyHand, neutral: Floats, most: Floats, stiffness: Floats, impact: Floats
) -> tuple[Floats, float]:
    """The largest share of `most` under which no finger strikes too hard, and the stroke's time."""
    allowed = STRIKE_SHARE * scene.certificate_settings().crush_force
    fastest = FASTEST_COAST * scene.gate_settings().close_speed
    gentle = 0.0
    too_hard = 2.0
    stroke_time = LONGEST_STROKE
    while gentle < 1 and too_hard - gentle > EFFORT_STEP:
        share = (gentle + too_hard) / 2
        speed, duration = empty.coast(neutral + share * most, LONGEST_STROKE)
        if speed <= fastest and (stiffness * share * most + impact * speed).max() <= allowed:
            gentle = share
            stroke_time = duration
        else:
            too_hard = share
    if stroke_time >= LONGEST_STROKE:
        name = scene.hand().actuator_names[most.argmax()]
        raise GraspCertError(
            f"no steady command on actuator {name!r} closes the hand within {LONGEST_STROKE:g} s "
            "and is sure to keep the crush limit; raise crush_force, or command it by position"
        )
    return gentle * most, stroke_time


def _refuse_short_strokes(empty: EmptyHand, hand: Hand) -> None:
    if (share := empty.followed.min()) < LEAST_REACH:
        name = hand.actuator_names[empty.followed.argmin()]
        raise GraspCertError(
            f"actuator {name!r} follows only {share:.2%} of the way from `open` to `closed`; "
            "check those against its ctrlrange and its joint's range"
        )


def _refuse_integrators(empty: EmptyHand, hand: Hand) -> None:
    model = empty.parts.model
    for name, actuator in zip(hand.actuator_names, empty.parts.actuators, strict=True):
        if model.actuator_dyntype[actuator] == mujoco.mjtDyn.mjDYN_INTEGRATOR:
            raise GraspCertError(
                f"actuator {name!r} integrates its command, so nothing bounds its force; "
                "make it a position, velocity or motor actuator"
            )
