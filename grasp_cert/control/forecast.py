"""What commands will do before a certificate can show it."""

import math
from collections import deque

import numpy as np

from grasp_cert.control.load_share import LoadShare
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Certificate
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.hand import Hand

FRAME = 0.02  # s between a hobby servo's pulses
PEAK_MEMORY = 1.0  # s
USABLE = 0.96  # share of each limit that commands may use; the rest is for deadband and noise


class Forecast:
    """Remembers the commands in flight and bounds the force and energy that they will add.

    Any actuator may load any finger, so forces from all of them add up. The square root of
    elastic energy is a norm, so the triangle inequality bounds the energy.
    """

    def __init__(self, hand: Hand) -> None:
        for actuator in hand.actuators:
            if actuator.stiffness is None:
                raise GraspCertError(f"actuator {actuator.name!r} needs a stiffness")
        travel = np.abs(hand.travel)
        self.force_gain: Floats = travel * [actuator.stiffness for actuator in hand.actuators]
        self._energy_gain: Floats = (
            0.5 * travel**2 * [actuator.spring for actuator in hand.actuators]
        )
        self.clear = 0.0  # flexion that adds no force
        self._sent: deque[tuple[float, Floats]] = deque()
        self._peak_force = self._at_failure = 0.0
        self._load_share = LoadShare(len(hand.fingers))

    def restart(self, flexion: Floats) -> None:
        """Take the hand to have been at rest here."""
        self._sent = deque([(-math.inf, flexion)])

    def observe(self, certificate: Certificate, elapsed: float, repositioning: bool) -> None:
        """Note the grip force. Sliding contacts rattle, so a peak counts until it has faded."""
        faded = self._peak_force * math.exp(-elapsed / PEAK_MEMORY)
        self._peak_force = max(certificate.grip_force, faded)
        self._at_failure = self._load_share.update(certificate, elapsed, repositioning)

    def record(self, flexion: Floats, now: float) -> None:
        self._sent.append((now, flexion))

    def felt(self, since: float) -> Floats:
        """The last command sent before `since`. Older ones are forgotten."""
        while len(self._sent) > 1 and self._sent[1][0] <= since:
            self._sent.popleft()
        return self._sent[0][1]

    def safe_share(
        self, certificate: Certificate, flexion: Floats, step: Floats
    ) -> tuple[float, str]:
        """How much of a closing step keeps within both limits, and which limit is the nearer."""
        if (flexion + step <= self.clear).all():
            return 1.0, ""
        unfelt = np.maximum(
            flexion - np.maximum(np.min([sent for _, sent in self._sent], axis=0), self.clear), 0.0
        )
        force_room = (
            USABLE * certificate.crush_force
            - max(self._peak_force, self._at_failure)
            - self.force_gain @ unfelt
        )
        by_force = force_room / (self.force_gain @ step)
        root_room = math.sqrt(USABLE * certificate.energy_budget) - math.sqrt(
            certificate.stored_energy
        )
        by_energy = (root_room - self._root_energy(unfelt)) / self._root_energy(step)
        limit = "crush limit" if by_force <= by_energy else "energy budget"
        return min(max(min(by_force, by_energy), 0.0), 1.0), limit

    @staticmethod
    def is_past_a_limit(certificate: Certificate) -> bool:
        """Whether the object has settled, or been pushed, into the margin that commands leave."""
        used = max(
            certificate.grip_force / certificate.crush_force,
            certificate.stored_energy / certificate.energy_budget,
        )
        return used > (1 + USABLE) / 2

    def gentle_speed(self, recoil_budget: float) -> float:
        """The flexion speed at which one frame's step of every actuator frees just that energy."""
        return math.sqrt(recoil_budget / self._energy_gain.sum()) / FRAME

    def _root_energy(self, flexion: Floats) -> float:
        return math.sqrt(self._energy_gain @ flexion**2)
