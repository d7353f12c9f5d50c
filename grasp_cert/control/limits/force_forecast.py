"""Upper bounds on the force and energy that commands will add before a certificate shows them."""

import math

import numpy as np

from grasp_cert.control import tuning
from grasp_cert.control.limits.load_share import LoadShare
from grasp_cert.control.motions import Move, Situation
from grasp_cert.core.arrays import Floats, largest
from grasp_cert.core.certificate import LIMIT_NAMES, Certificate, Limit
from grasp_cert.core.filters import Trend
from grasp_cert.core.gate_state import Action
from grasp_cert.core.hand import Hand


class ForceForecast:
    """Arrays hold a flexion for each actuator.

    Any actuator may load any finger, so a step x adds at most Σ force_gain · x newtons. The square
    root of elastic energy is a norm, so it grows by at most √(Σ energy_gain · x²).
    """

    def __init__(self, hand: Hand) -> None:
        self.force_gain = hand.force_gain  # a policy raises it for an object that proves stiffer
        self._energy_gain = hand.energy_gain
        self._peak_force = self._force_at_failure = 0.0
        self._grip = Trend(tuning.RISE_FAST, tuning.RISE_SLOW)
        self._load_share = LoadShare(len(hand.fingers))

    def observe(self, certificate: Certificate, elapsed: float, repositioning: bool) -> None:
        """Note the fingers' forces, `elapsed` seconds after the last certificate."""
        # Any force past the limit blocks closing alike, and a wilder one would only do so for longer.
        force = min(certificate.grip_force, certificate.crush_force)
        faded = self._peak_force * math.exp(-elapsed / tuning.PEAK_MEMORY)
        self._grip.update(force, elapsed)
        self._peak_force = max(
            force, faded, self._grip.level + tuning.NOISE_ROOM * self._grip.noise
        )
        self._force_at_failure = self._load_share.update(certificate, elapsed, repositioning)

    def within_limits(self, move: Move, now: Situation) -> Move:
        """Shorten the closing part of a move so that it passes neither limit."""
        certificate = now.certificate
        closing = np.maximum(move.step, 0.0)
        clear = 0.0 if certificate.grip_force else now.settings.clear_flexion
        if self.force_gain @ closing < 1e-12 or largest(now.flexion + closing) <= clear:
            return move
        in_flight = np.maximum(now.flexion - np.maximum(now.sent.loosest(), clear), 0.0)
        force = max(self._peak_force, self._force_at_failure)
        gain = self.force_gain * (tuning.SUDDEN if move.action is Action.HOLDING else 1.0)
        force_room = tuning.USABLE * certificate.crush_force - force - gain @ in_flight
        by_force = force_room / (gain @ closing)
        root_room = math.sqrt(tuning.USABLE * certificate.energy_budget) - math.sqrt(
            certificate.stored_energy
        )
        by_energy = (root_room - self._root_energy(in_flight)) / self._root_energy(closing)
        share = min(max(min(float(by_force), by_energy), 0.0), 1.0)
        step = move.step - (1 - share) * closing
        if share < 1 and certificate.contacts:
            return limited(step, Limit.CRUSH if by_force <= by_energy else Limit.ENERGY)
        return Move(step, move.action, move.reason)

    def _root_energy(self, flexion: Floats) -> float:
        return math.sqrt(self._energy_gain @ flexion**2)


def limited(step: Floats, limit: Limit) -> Move:
    return Move(step, Action.LIMITED, f"closing further could pass the {LIMIT_NAMES[limit]}")
