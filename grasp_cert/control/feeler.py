"""A grasp that feels its way, for a hand whose stiffness nobody has stated.

It approaches and then squeezes, never faster than lets a finger stop within the crush limit.
"""

import numpy as np

from grasp_cert.control import tuning
from grasp_cert.control.approach import Approach
from grasp_cert.control.moves import Move, Situation
from grasp_cert.control.squeeze import Squeeze
from grasp_cert.core.arrays import Floats
from grasp_cert.core.drives import Drives
from grasp_cert.core.gate_state import Action


class Feeler:
    """One grasp, from this flexion on."""

    def __init__(self, drives: Drives, flexion: Floats) -> None:
        self._drives = drives
        self._reached = flexion.copy()  # where each free finger is, behind its command
        self._approach = Approach(drives)
        self._squeeze: Squeeze | None = None

    @property
    def is_done(self) -> bool:
        return self._squeeze.is_done if self._squeeze else self._approach.is_over

    @property
    def is_squeezing(self) -> bool:
        return self._squeeze is not None

    @property
    def stiffening(self) -> float:
        """The stiffness that it found, over that expected on the stiffest object."""
        return self._squeeze.stiffening if self._squeeze else 1.0

    def move(self, now: Situation, round_trip: float) -> Move:
        """`round_trip` is the time from a command to news of it (s), if less than the settings allow."""
        drives = self._drives
        allowed = max(now.settings.latency - float(drives.lag.max()), tuning.LEAST_TRANSPORT)
        transport = min(allowed, round_trip + drives.dead_time)
        self._reached += drives.followed(now.flexion - self._reached, now.dt)
        aim = np.minimum(self._aim(now, transport), self._furthest(now))
        # Taking back a command that the finger has not yet followed sets no energy free.
        loosest = drives.unloaded(
            np.minimum(self._reached, now.flexion - now.gentle_speed * now.dt)
        )
        tightest = now.flexion + self._speeds(now, transport + now.age) * now.dt
        wanted = np.clip(aim, loosest, np.where(drives.by_effort, 1.0, tightest))
        reason = f"to a grip of {now.settings.grip_force:g} N"
        return Move((wanted - now.flexion) * drives.moves, Action.CLOSING, reason)

    def _aim(self, now: Situation, transport: float) -> Floats:
        approach = self._approach
        if not self._squeeze:
            aim = approach.aim(now, self._reached, transport)
            if not (approach.is_over and approach.has_touched.any()):
                return aim
            self._squeeze = Squeeze(self._drives, approach.has_touched, now, self._reached)
        return self._squeeze.aim(now, self._reached, self._furthest(now), transport)

    def _furthest(self, now: Situation) -> Floats:
        """An effort may rise past the approach's only once the fingers squeeze."""
        drives = self._drives
        crush = now.certificate.crush_force
        by_effort = drives.free_effort(crush)
        if self._squeeze:
            by_effort = drives.neutral + tuning.STRIKE * crush / drives.stiffness
        return np.where(drives.by_effort, np.minimum(by_effort, 1.0), now.reach)

    def _speeds(self, now: Situation, transport: float) -> Floats:
        """The flexion per second from which each finger can stop on the stiffest object."""
        drives = self._drives
        driven = drives.stiffness * (transport + tuning.LAG_LEFT * drives.lag)
        allowed = tuning.STRIKE * now.certificate.crush_force
        share = tuning.BRUSHING if self._approach.is_brushing else 1.0
        return np.minimum(allowed / (driven + drives.impact), share * now.settings.close_speed)
