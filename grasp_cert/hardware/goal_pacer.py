"""The gate's stream of widths and forces, as the single goals of a GripperCommand action."""

import math
from typing import NamedTuple


class Goal(NamedTuple):
    position: float
    force: float  # N


class GoalPacer:
    """A driver works on one goal at a time, so the newest waits until the last has ended."""

    def __init__(self, patience: float) -> None:
        """A goal that has not ended after `patience` (s) has stalled on an object."""
        self.wanted: Goal | None = None
        self.sent: Goal | None = None
        self.is_moving = False  # the goal that is under way is more than a change of force
        self._patience = patience
        self._busy_until = -math.inf

    def due(self, now: float) -> Goal | None:
        """The goal to send now, if there is one."""
        self.is_moving &= now < self._busy_until
        if not self.wanted or self.wanted == self.sent or now < self._busy_until:
            return None
        self.is_moving = not self.sent or self.wanted.position != self.sent.position
        self.sent, self._busy_until = self.wanted, now + self._patience
        return self.sent

    def ended(self, goal: Goal) -> None:
        if goal is self.sent:
            self.is_moving, self._busy_until = False, -math.inf
