"""A servo as a motor behind gears: what it pulls with, and what duty that takes.

Forces are given at the tendon. The amplifier drives in proportion to the position error, up to
the width of its band or its duty limit:

    force = strength · (duty · supply / rated supply - speed / free speed)
    friction = drag + viscosity · speed + load share · load, and the tendon's own in its guides

docs/explanation/emulation.md says which figures are from a fit, a log, a data sheet or a guess.
"""

import math
from typing import NamedTuple

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.jit.compile import helper, kernel

ENCODER_STEP = math.tau / 4096  # rad
GEAR_FRICTION = (0.08, 0.56)  # share of the load; the upper half is from Rhoban/bam's fits
GUIDE_FRICTION = (0.04, 0.1)  # μ of a tendon in its guides
FULL_BEND = math.radians(270)  # of a closed finger's tendon
SUBSTEP = 0.00025  # s


class Mechanism(NamedTuple):
    """One kind of servo at its rated supply. Each is a number, or an array by servo."""

    torque: Floats  # N m that the motor gives at stall, before any friction
    free_speed: Floats  # rad/s
    inertia: Floats  # kg m², of the rotor as the horn feels it
    band: Floats  # rad of error at which the drive is full
    deadband: Floats  # rad to either side
    least_duty: Floats  # just outside the deadband
    resolution: Floats  # rad, of the position that it steers by
    drag: Floats  # N m of gear friction with no load
    breakaway: Floats  # N m, the same at rest
    viscosity: Floats  # N m s
    load_share: Floats  # more gear friction for each unit of load


class Rigging(NamedTuple):
    radius: Floats  # m, of the horn
    guide_friction: Floats  # μ
    stops: Floats  # the least and the greatest `wound`


class Drive(NamedTuple):
    """What the electronics give each servo."""

    targets: Floats  # m wound; NaN leaves it limp
    duty_limits: Floats
    supply: Floats  # share of the rated voltage


class Loads(NamedTuple):
    tensions: Floats  # N, at the finger
    flexions: Floats
    weights: Floats  # N, hung on the horn


class ServoState(NamedTuple):
    wound: Floats  # m of tendon from just taut; negative is slack
    speed: Floats  # m/s
    effort: Floats  # the motor's mean current, as a share of that at stall
    duty: Floats  # positive winds in


def mechanism(count: int, **values: Floats | float) -> Mechanism:
    return Mechanism(**{name: np.full(count, value, float) for name, value in values.items()})


def sg90s(rng: np.random.Generator, rated: Floats, friction: float) -> Mechanism:
    """Of this rated torque (N m), by resellers' figures and guesses. `friction` scales theirs."""
    count, torque, free_speed = len(rated), 1.25 * rated, math.radians(60) / 0.1
    band = np.radians(rng.uniform(4, 30) * rng.uniform(0.9, 1.1, count))
    drag = friction * rated * rng.uniform(0.06, 0.15, count)
    return mechanism(
        count,
        torque=torque,
        free_speed=free_speed,
        inertia=0.015 * torque / free_speed,  # its mechanical time constant is 15 ms
        band=band,
        deadband=math.radians(0.25),
        least_duty=0.0,
        resolution=1e-9,
        drag=drag,
        breakaway=drag,
        viscosity=0.0,
        load_share=friction * rng.uniform(*GEAR_FRICTION, count),
    )


def xl330s(rng: np.random.Generator, count: int, friction: float) -> Mechanism:
    """Rhoban/bam's fit of an XL330-M288 at 5 V, with some spread, and the factory's gain of 400."""
    constant, resistance = 0.380, 3.38  # N m/A, and Ω
    drag = friction * 0.0089 * rng.uniform(0.7, 1.4, count)
    return mechanism(
        count,
        torque=constant * 5 / resistance * rng.uniform(0.9, 1.1, count),
        free_speed=5 / constant,
        inertia=0.00192,
        band=256 * 885 / 400 * ENCODER_STEP,
        deadband=0.0,
        least_duty=0.0,
        resolution=ENCODER_STEP,
        drag=drag,
        breakaway=drag,
        viscosity=friction * 0.0044,
        load_share=friction * 0.122 * rng.uniform(0.7, 1.4, count),
    )


def sts3215s(rng: np.random.Generator, count: int, friction: float) -> Mechanism:
    """The 7.4 V kind: Rhoban/bam's motor, with the gain and the friction of Robonine's logs.

    That fit gives 3.3 N m and the data sheet 1.9, so each servo lies between them.
    """
    torque = rng.uniform(1.91, 1.21 * 7.4 / 2.68, count)
    return mechanism(
        count,
        torque=torque,
        free_speed=7.4 / 1.21,
        inertia=0.0284,
        band=125 * ENCODER_STEP,
        deadband=1.5 * ENCODER_STEP,
        least_duty=0.02,
        resolution=ENCODER_STEP,
        drag=friction * torque * rng.uniform(0.03, 0.04, count),
        breakaway=friction * torque * rng.uniform(0.05, 0.09, count),
        viscosity=friction * 0.059,
        load_share=friction * rng.uniform(0.1, 0.3, count),
    )


@kernel
def turn_servos(
    kind: Mechanism, rigging: Rigging, drive: Drive, loads: Loads, state: ServoState, dt: float
) -> None:
    """Advance `state` by `dt`."""
    steps = max(round(dt / SUBSTEP), 1)
    for servo in range(len(drive.targets)):
        radius, tension = rigging.radius[servo], loads.tensions[servo]
        guides = math.exp(rigging.guide_friction[servo] * FULL_BEND * loads.flexions[servo])
        load = (tension + loads.weights[servo]) * radius
        in_guides = abs(tension) * (guides - 1) * radius
        by_load = in_guides + kind.load_share[servo] * (abs(load) + in_guides)
        per_torque = dt / steps / kind.inertia[servo]
        effort = duty = 0.0
        for _ in range(steps):
            speed = state.speed[servo] / radius
            duty = _duty((drive.targets[servo] - state.wound[servo]) / radius, kind, servo)
            duty = min(max(duty, -drive.duty_limits[servo]), drive.duty_limits[servo])
            current = duty * drive.supply[servo] - speed / kind.free_speed[servo]
            effort += abs(current) * (current * duty > 0) / steps
            friction = by_load + (kind.drag[servo] if speed else kind.breakaway[servo])
            speed += per_torque * (
                kind.torque[servo] * current - load - kind.viscosity[servo] * speed
            )
            speed = math.copysign(max(abs(speed) - per_torque * friction, 0.0), speed)
            wound = state.wound[servo] + dt / steps * speed * radius
            state.wound[servo] = min(max(wound, rigging.stops[servo, 0]), rigging.stops[servo, 1])
            state.speed[servo] = speed * radius if state.wound[servo] == wound else 0.0
        state.effort[servo] = effort
        state.duty[servo] = duty


@helper
def _duty(error: float, kind: Mechanism, servo: int) -> float:
    """The share of the time for which the motor is driven, with the sign of the error (rad)."""
    if math.isnan(error):
        return 0.0
    seen = np.rint(abs(error) / kind.resolution[servo]) * kind.resolution[servo]
    if seen <= kind.deadband[servo]:
        return 0.0
    duty = kind.least_duty[servo] + (seen - kind.deadband[servo]) / kind.band[servo]
    return math.copysign(min(duty, 1.0), error)
