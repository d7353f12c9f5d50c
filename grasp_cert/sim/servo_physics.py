"""An SG90 as a motor behind gears: what it pulls with, and what current that takes.

Forces are given at the tendon. The amplifier drives in proportion to the position error, up to
the width of its band, and does so in one burst after each pulse:

    force = strength · (duty · supply / 5 V - speed / free speed)
    friction = drag + tension · ((1 + load share) · exp(guide μ · bend) - 1)

The ranges in `draw_servos` are resellers' figures and guesses. None was measured on a servo.
"""

import math
from typing import NamedTuple

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.jit.compile import helper, kernel

RATED_SUPPLY = 5.0  # V
FRAME = 0.02  # s between pulses
FREE_SPEED = math.radians(60) / 0.1  # rad/s
DEADBAND = math.radians(0.25)  # to either side
SPIN_UP = 0.015  # s; the rotor's mechanical time constant
GEAR_LOSS = 1.25  # the motor's torque over what the horn gives at stall
IDLE_CURRENT = 0.006  # A
FULL_BEND = math.radians(270)  # of a closed finger's tendon
SUBSTEP = 0.00025  # s


class ServoTraits(NamedTuple):
    """What differs from one servo to the next. Each is an array with an entry for each servo."""

    radius: Floats  # m, of the horn
    strength: Floats  # N that the motor gives at stall and 5 V, before any friction
    stall_current: Floats  # A at 5 V
    band: Floats  # rad of error at which the drive is full
    drag: Floats  # N of gear friction with no load
    load_share: Floats  # more gear friction for each newton of load
    guide_friction: Floats  # μ of the tendon in its guides


class ServoState(NamedTuple):
    wound: Floats  # m of tendon from just taut; negative is slack
    speed: Floats  # m/s
    effort: Floats  # mean current as a share of the stall current
    current: Floats  # A during the last step, bursts included


def draw_servos(
    rng: np.random.Generator, radius: Floats, torque: Floats, current: Floats, friction: float
) -> ServoTraits:
    """Servos of this rated stall torque (N m) and current (A). `friction` scales all friction."""
    count = len(radius)
    rated = torque / radius
    return ServoTraits(
        radius=radius,
        strength=GEAR_LOSS * rated,
        stall_current=current * rng.uniform(0.93, 1.14, count),
        band=np.radians(rng.uniform(4, 30) * rng.uniform(0.9, 1.1, count)),
        drag=friction * rated * rng.uniform(0.06, 0.15, count),
        load_share=friction * rng.uniform(0.08, 0.2, count),
        guide_friction=friction * rng.uniform(0.04, 0.1, count),
    )


@kernel
def turn_servos(
    traits: ServoTraits,
    state: ServoState,
    targets: Floats,
    since_pulse: Floats,
    stops: Floats,
    tensions: Floats,
    flexions: Floats,
    supply: Floats,
    dt: float,
) -> None:
    """Advance `state` by `dt`. A target (m wound) of NaN leaves its servo limp.

    `stops` has each horn's least and greatest `wound`, and `supply` each servo's volts.
    """
    steps = max(round(dt / SUBSTEP), 1)
    for servo in range(len(targets)):
        guides = math.exp(traits.guide_friction[servo] * FULL_BEND * flexions[servo])
        loss = (1 + traits.load_share[servo]) * guides - 1
        friction = traits.drag[servo] + loss * tensions[servo]
        volts = supply[servo] / RATED_SUPPLY
        strength = traits.strength[servo]
        free_speed = FREE_SPEED * traits.radius[servo]
        mass = SPIN_UP * strength / free_speed
        effort = 0.0
        for _ in range(steps):
            duty = _duty(
                (targets[servo] - state.wound[servo]) / traits.radius[servo], traits, servo
            )
            drive = duty * volts - state.speed[servo] / free_speed
            effort += abs(drive) * (drive * duty > 0) / steps
            speed = state.speed[servo] + dt / steps * (strength * drive - tensions[servo]) / mass
            speed = math.copysign(max(abs(speed) - dt / steps * friction / mass, 0.0), speed)
            wound = state.wound[servo] + dt / steps * speed
            state.wound[servo] = min(max(wound, stops[servo, 0]), stops[servo, 1])
            state.speed[servo] = speed if state.wound[servo] == wound else 0.0
        state.effort[servo] = effort
        peak = max(volts, effort, 1e-9)
        burst = FRAME * effort / peak
        share_on = min(max((burst - since_pulse[servo] % FRAME) / dt, 0.0), 1.0)
        state.current[servo] = IDLE_CURRENT * volts + share_on * peak * traits.stall_current[servo]


@helper
def _duty(error: float, traits: ServoTraits, servo: int) -> float:
    """The share of the time for which the motor is driven, with the sign of the error (rad)."""
    if math.isnan(error) or abs(error) < DEADBAND:
        return 0.0
    return math.copysign(min((abs(error) - DEADBAND) / traits.band[servo], 1.0), error)
