"""Closing a hand whose stiffness nobody has stated: a guarded move, and then a squeeze in steps.

No finger moves faster than lets it stop within the crush limit on the stiffest object.
"""

import numpy as np

from grasp_cert.control import tuning
from grasp_cert.control.closing.guarded_move import Approach, Squeeze
from grasp_cert.control.closing.policy import ClosingPolicy
from grasp_cert.control.limits.blind_fingers import unless_unopposed
from grasp_cert.control.motions import Move, Situation
from grasp_cert.core.arrays import Floats
from grasp_cert.core.drives import Drives
from grasp_cert.core.hand import Hand


class UnknownStiffnessPolicy(ClosingPolicy):
    """Knows only how the empty hand moves, and learns the rest in each grasp."""

    def __init__(self, hand: Hand, drives: Drives, measures_delay: bool) -> None:
        """With `measures_delay`, a loop that proves quicker than `latency` gets a quicker approach."""
        super().__init__(hand)
        self.lag = drives.dead_time + float(drives.lag.max())
        self.coasting_time = tuning.STROKE_SPARE * drives.stroke_time
        self._drives = drives
        self.neutral = drives.unloaded(np.ones(len(drives.moves)))
        self._measures_delay = measures_delay
        self.begin(drives.neutral)

    def begin(self, flexion: Floats) -> None:
        self.gain = self._drives.stiffness
        self._reached = flexion.copy()  # where each free finger is, behind its command
        self._approach = Approach(self._drives)
        self._squeeze: Squeeze | None = None

    def close(self, now: Situation) -> Move:
        drives = self._drives
        transport = max(now.latency - float(drives.lag.max()), tuning.LEAST_TRANSPORT)
        if self._measures_delay and now.sent.sees_whole_loop and now.sent.delay:
            transport = now.sent.delay + drives.dead_time + max(now.dt - tuning.LONGEST_STEP, 0.0)
        self._reached += drives.followed(now.flexion - self._reached, now.dt)
        aim = np.minimum(self._aim(now, transport), self._furthest(now))
        # Taking back a command that the finger has not yet followed sets no energy free.
        eased = np.minimum(self._reached, now.flexion - now.gentle_speed * now.dt)
        tightest = now.flexion + self._speed(now, transport) * now.dt
        wanted = np.clip(aim, drives.unloaded(eased), np.where(drives.by_effort, 1.0, tightest))
        move = now.closing((wanted - now.flexion) * drives.moves)
        if now.certificate.grip_force >= now.touch:  # before that, its speed is its own limit
            move = self.within_limits(move, now)
        return move if self._squeeze else unless_unopposed(move, now, self.hand)

    def is_closed(self, has_settled: bool) -> bool:
        return self._squeeze.is_done if self._squeeze else self._approach.is_over

    def within_limits(self, move: Move, now: Situation) -> Move:
        """An effort's force may come long after its command, and is known beforehand."""
        room = self._drives.effort_for(tuning.STRIKE * now.certificate.crush_force) - now.flexion
        step = np.where(self._drives.by_effort, np.fmin(move.step, room), move.step)
        return super().within_limits(move._replace(step=step), now)

    def blocked_above(self, now: Situation) -> Floats | float:
        """A finger that stands still under any effort has met something."""
        return np.where(self._drives.by_effort, 2 * now.touch, super().blocked_above(now))

    def free_goal(self, goal: Floats, flexion: Floats, crush_force: float) -> Floats:
        """A free finger would gather speed under any more effort. One that has more already keeps it."""
        most = np.fmax(self._drives.free_effort(crush_force), flexion)
        return np.where(self._drives.by_effort, np.minimum(goal, most), goal)

    def _speed(self, now: Situation, transport: float) -> Floats:
        """The fastest that each command may close, in flexion per second."""
        drives, settings = self._drives, now.settings
        force, delay = tuning.STRIKE * now.certificate.crush_force, transport + now.age
        usual = np.minimum(drives.stopping_speed(force, delay), settings.close_speed)
        hurried = np.minimum(drives.recalling_speed(force, delay), settings.max_speed)
        return np.maximum(usual, hurried * now.may_hurry)

    def _aim(self, now: Situation, transport: float) -> Floats:
        if not self._squeeze:
            aim = self._approach.aim(now, self._reached, transport)
            if not (self._approach.is_over and self._approach.has_touched.any()):
                return aim
            self._squeeze = Squeeze(self._drives, self._approach.has_touched, now, self._reached)
        aim = self._squeeze.aim(now, self._reached, self._furthest(now), transport)
        self.gain = self._squeeze.stiffening * self._drives.stiffness
        self.forecast.force_gain = max(self._squeeze.stiffening, 1.0) * self.hand.force_gain
        return aim

    def _furthest(self, now: Situation) -> Floats:
        """An effort may rise past the approach's only once the fingers squeeze."""
        drives, crush = self._drives, now.certificate.crush_force
        most = (
            drives.effort_for(tuning.STRIKE * crush) if self._squeeze else drives.free_effort(crush)
        )
        return np.where(drives.by_effort, np.minimum(most, 1.0), now.reach)
