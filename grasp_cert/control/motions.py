"""The motions that every hand shares. Each gives the step that it wants; the limits then shorten it."""

from typing import NamedTuple

import numpy as np

from grasp_cert.control import tuning
from grasp_cert.control.link.latency import CommandLog
from grasp_cert.core.arrays import Floats, capped, clipped, size
from grasp_cert.core.certificate import Certificate
from grasp_cert.core.gate_settings import GateSettings
from grasp_cert.core.gate_state import Action


class Situation(NamedTuple):
    """What a move is worked out from. Arrays have one entry for each actuator."""

    settings: GateSettings
    certificate: Certificate
    time: float  # s
    dt: float  # s that the step may take
    age: float  # s since the certificate came
    latency: float  # s from a command to its effect in a certificate, as stated or as measured
    sent: CommandLog
    flexion: Floats  # last commanded
    felt: Floats  # the flexion whose effect the certificate shows
    goal: Floats  # flexion
    reach: float  # the flexion up to which a grasp may close
    hurry_to: float  # the flexion up to which it is not expected to touch anything
    forces: Floats  # N on the actuator's most loaded finger
    gain: Floats  # N expected for each unit of flexion; limits are checked with the worst case
    gentle_speed: float  # 1/s at which a pressing finger may loosen
    touch: float  # N; a finger that presses less is free

    @property
    def has_timed_out(self) -> bool:
        """Whether the certificate is too old to act on."""
        return self.age > self.settings.timeout

    @property
    def may_hurry(self) -> np.ndarray:
        """For each actuator, whether it is short of the width that was given, and nothing is felt."""
        return (self.flexion < self.hurry_to) & (self.certificate.grip_force <= self.touch)

    def closing(self, step: Floats) -> "Move":
        return Move(step, Action.CLOSING, f"to a grip of {self.settings.grip_force:g} N")

    def is_creep(self, step: Floats) -> bool:
        """Whether a step changes the force too slowly to be progress. Near a limit they never end."""
        creep = tuning.CREEP * self.settings.grip_force / tuning.SETTLE_TIME
        return float(self.gain @ abs(step)) < creep * self.dt


class Move(NamedTuple):
    step: Floats  # change in flexion
    action: Action
    reason: str


def follow_unchecked(now: Situation) -> Move:
    step = capped(now.goal - now.flexion, now.settings.max_speed * now.dt)
    return Move(step, Action.UNGATED, "the gate is off; goals pass unchecked")


def follow_freely(now: Situation) -> Move:
    """Toward the goal, with nothing in the hand."""
    fastest = now.settings.max_speed * now.dt
    step = clipped(now.goal - now.flexion, -fastest, tuning.FREE_CLOSING * fastest)
    if size(now.goal - now.flexion) > tuning.STILL:
        return Move(step, Action.MOVING, "to the goal")
    return Move(step, Action.IDLE, "nothing is held")


def seat(now: Situation, squeezing: bool) -> Move:
    """Past the goal by `seating`, or back to it.

    Tendon fingers shift the first time that they pull hard, and friction then keeps them there.
    """
    fastest = now.settings.close_speed * now.dt
    if squeezing:
        depth = np.minimum(now.goal + now.settings.seating, 1.0)
        step = clipped(depth - now.flexion, 0.0, fastest) * (now.forces > now.touch)
    else:
        step = clipped(now.goal - now.flexion, -fastest, 0.0)
    return Move(step, Action.CLOSING, "seating the object")


def release(now: Situation, is_blind: bool) -> Move:
    """Toward the goal, which is open: gently while any finger may still press."""
    is_loaded = is_blind or now.certificate.grip_force > now.touch
    speed = now.gentle_speed if is_loaded else now.settings.close_speed
    step = -clipped(now.flexion - now.goal, 0.0, speed * now.dt)
    return Move(step, Action.RELEASING, "unloading gently" if is_loaded else "opening")
