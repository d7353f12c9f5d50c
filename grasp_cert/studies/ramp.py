"""A load that rises until the object moves. The truth is the object's pose, never a certificate."""

import math
from collections.abc import Iterator

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.sim.sensors import TICK
from grasp_cert.sim.simulator import Simulator
from grasp_cert.studies.lockstep import Lockstep

FAILURE_DISTANCE = 0.002  # m, relative to the palm
FAILURE_ANGLE = math.radians(5)
SWING = 0.2  # a vibration's amplitude, as a share of the load


def displacement(start: tuple[Floats, Floats], pose: tuple[Floats, Floats]) -> tuple[float, float]:
    """Distance and angle between two poses."""
    return math.dist(start[0], pose[0]), 2 * math.acos(min(abs(float(start[1] @ pose[1])), 1.0))


class Frozen:
    """The physics alone, with the servos left where they are. It ticks like a `Lockstep`."""

    def __init__(self, sim: Simulator) -> None:
        self.sim = sim

    def tick(self) -> None:
        self.contacts = self.sim.step(TICK)

    def run(self, duration: float) -> None:
        for _ in range(round(duration / TICK)):
            self.tick()


def has_failed(sim: Simulator, start: tuple[Floats, Floats]) -> bool:
    distance, angle = displacement(start, sim.object_pose())
    return distance > FAILURE_DISTANCE or angle > FAILURE_ANGLE


def ramp(
    loop: Lockstep | Frozen,
    peak: Floats,
    duration: float,
    longest: float = 1.0,
    vibration: float = 0.0,
) -> Iterator[float]:
    """Raise the load by `peak` (a wrench) each `duration`, yielding its share of `peak` each tick.

    It ends when the grasp fails, or at a share of `longest`. The load swings about its mean at
    the frequency `vibration`, in Hz.
    """
    start = loop.sim.object_pose()
    for tick in range(1, round(longest * duration / TICK) + 1):
        share = tick * TICK / duration
        loop.sim.disturbance = (
            share * peak * (1 + SWING * math.sin(math.tau * vibration * tick * TICK))
        )
        loop.tick()
        if has_failed(loop.sim, start):
            return
        yield share


def turn_gravity(loop: Lockstep | Frozen, direction: Floats, duration: float) -> None:
    """Swing gravity round to a new direction, as slowly turning the hand over would."""
    gravity = loop.sim.model.opt.gravity
    size = float(np.linalg.norm(gravity))
    first = gravity / size
    last = direction / np.linalg.norm(direction)
    sideways = last - (first @ last) * first
    if np.linalg.norm(sideways) < 1e-9:
        sideways = np.cross(first, np.eye(3)[np.argmin(np.abs(first))])
    sideways /= np.linalg.norm(sideways)
    for angle in np.linspace(0, math.acos(np.clip(first @ last, -1, 1)), round(duration / TICK)):
        gravity[:] = size * (math.cos(angle) * first + math.sin(angle) * sideways)
        loop.tick()
