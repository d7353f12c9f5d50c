"""What the gate must know of a hand whose scene gives no stiffness. It comes from the empty hand.

Let a unit of flexion stretch the actuators' springs by the energy k / 2, and move a contact by r.
On an object of stiffness c, each of the n fingers that they drive then gains the force
1 / (n r / k + 1 / (c r)). The worst r along the finger, with the stiffest c, bounds any object's.
"""

from dataclasses import replace
from typing import NamedTuple

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats, Integers
from grasp_cert.core.drives import SPEEDS, Drives
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.hand import Hand
from grasp_cert.files.scene import Scene
from grasp_cert.model.empty_hand import EmptyHand

SHORTEST_LEVER = 0.3  # share of the fingertip's; nothing is held nearer to the knuckle
SERVO_FRAMES = {"ideal": 0.0, "sg90": 0.02}  # s that a servo waits for its next pulse
IMPACT_SHARE = 0.6  # of the crush limit, that a finger driven by effort may strike or stall with
LEAST_LAG = 1e-4  # s
LONGEST_STROKE = 8.0  # s
EFFORT_STEP = 0.7  # each effort that is tried is this share of the last


class DryRun(NamedTuple):
    hand: Hand  # with every stiffness filled in
    drives: Drives


def dry_run(scene: Scene) -> DryRun:
    hand = scene.hand()
    empty = EmptyHand(scene)
    _refuse_integrators(empty, hand)
    settings = scene.gate_settings()
    contact = settings.stiffest_contact
    stroke = empty.stroke()
    by_effort = empty.springs == 0
    energies = np.where(
        by_effort,
        np.abs(empty.gains * hand.travel * stroke.lengths),
        empty.springs * stroke.lengths**2,
    )

    count = len(hand.actuators)
    stiffness, strongest, impact = np.ones((3, count))
    stalling = empty.parts.stall_forces() / np.abs(
        empty.gains * np.where(hand.travel, hand.travel, np.nan)
    )
    directions = np.zeros((count, 3))
    tips = np.zeros(count, int)  # the geom that moves furthest
    actuators = list(hand.actuators)
    for fingers, members in _groups(hand).items():
        geoms = empty.geoms_of(fingers)
        longest = stroke.rates[geoms].max(initial=0.0)
        drive = energies[members].sum()
        if not (longest > 1e-5 and drive):
            name = hand.actuator_names[members[0]]
            raise GraspCertError(
                f"actuator {name!r} moves no geom of its fingers from open to closed"
            )
        levers = np.linspace(max(stroke.rates[geoms].min(), SHORTEST_LEVER * longest), longest)
        moving = sum(stroke.rates[empty.geoms_of((each,))].max(initial=0.0) > 0 for each in fingers)
        gains = drive / (moving * levers)
        strongest[members] = gains[-1] * stalling[members].min()
        if not by_effort[members].any():
            gains = 1 / (1 / gains + 1 / (contact * levers))
            spring = moving * gains[-1] * longest
        else:
            spring = moving * gains.max() ** 2 / scene.certificate_settings().contact_stiffness
        stiffness[members] = gains[-1]
        tips[members] = geoms[stroke.rates[geoms].argmax()]
        impact[members] = np.sqrt(contact * empty.inertia(stroke, fingers) / moving)
        directions[members] = _direction(stroke.shifts[geoms])
        for index in members:
            travel = abs(hand.travel[index])
            given = actuators[index]
            actuators[index] = replace(
                given,
                stiffness=given.stiffness or gains.max() / (len(members) * travel),
                spring=given.spring or spring / (len(members) * travel**2),
            )
    for index in np.flatnonzero(hand.travel == 0):
        actuators[index] = replace(actuators[index], stiffness=0.0, spring=0.0)

    neutral = hand.flexion(np.zeros(count)) * by_effort
    allowed = IMPACT_SHARE * scene.certificate_settings().crush_force
    efforts = np.minimum(allowed / stiffness, 1 - neutral) * by_effort
    fastest = min(settings.close_speed * 2, allowed / impact.max())
    efforts, stroke_time = _gentle_efforts(empty, neutral, efforts, fastest)
    trailing = np.column_stack([empty.trailing(stroke, speed)[tips] for speed in SPEEDS])
    trailing *= (hand.travel != 0)[:, None]
    trailing[by_effort] = np.outer(empty.filter_times[by_effort], SPEEDS)
    drives = Drives(
        stiffness=stiffness,
        strongest=strongest,
        impact=impact,
        trailing=np.maximum.accumulate(np.maximum(trailing, LEAST_LAG * SPEEDS), axis=1),
        dead_time=SERVO_FRAMES[scene.servo] + empty.delay,
        directions=directions,
        by_effort=by_effort & (hand.travel != 0),
        neutral=neutral,
        approach=neutral + efforts,
        stroke_time=stroke_time,
    )
    return DryRun(Hand(hand.fingers, tuple(actuators)), drives)


def _groups(hand: Hand) -> dict[tuple[int, ...], Integers]:
    """The actuators that move, by the fingers that they share."""
    groups: dict[tuple[int, ...], list[int]] = {}
    for index, actuator in enumerate(hand.actuators):
        if actuator.open != actuator.closed:
            groups.setdefault(actuator.fingers, []).append(index)
    return {fingers: np.array(members) for fingers, members in groups.items()}


def _direction(shifts: Floats) -> Floats:
    """The geoms' mean shift, scaled so that it has unit length if they all go the same way."""
    return shifts.sum(axis=0) / (np.linalg.norm(shifts, axis=1).sum() or 1.0)


def _gentle_efforts(
    empty: EmptyHand, neutral: Floats, efforts: Floats, fastest: float
) -> tuple[Floats, float]:
    """The largest share of `efforts` at which no finger closes too fast, and the stroke's time."""
    if not efforts.any():
        return efforts, 0.0
    speed, duration = empty.coast(neutral + efforts, LONGEST_STROKE)
    while speed > fastest:
        slower, longer = empty.coast(neutral + EFFORT_STEP * efforts, LONGEST_STROKE)
        if longer >= LONGEST_STROKE:  # friction would stop it
            break
        efforts = EFFORT_STEP * efforts
        speed = slower
        duration = longer
    return efforts, duration


def _refuse_integrators(empty: EmptyHand, hand: Hand) -> None:
    model = empty.parts.model
    for name, actuator in zip(hand.actuator_names, empty.parts.actuators, strict=True):
        if model.actuator_dyntype[actuator] == mujoco.mjtDyn.mjDYN_INTEGRATOR:
            raise GraspCertError(
                f"actuator {name!r} integrates its command, so nothing bounds its force; "
                "make it a position, velocity or motor actuator"
            )
