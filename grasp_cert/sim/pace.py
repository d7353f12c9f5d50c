"""Keeping a simulation to the wall clock."""

import math

LONGEST_CATCH_UP = 0.03  # s; the gate's forecast cannot allow for a later hand than that


class Pace:
    """Numbers the ticks of a fixed period. Those that are too late to be of use are skipped."""

    def __init__(self, period: float) -> None:
        self.period = period
        self.taken = 0
        self.skipped = 0
        self.started = math.nan  # the time of tick 0

    def due(self, now: float) -> range:
        """The ticks to take now."""
        if math.isnan(self.started):
            self.started = now - self.period / 2
        first = self.taken + self.skipped
        end = max(int((now - self.started) / self.period) + 1, first)
        if (end - first) * self.period > max(LONGEST_CATCH_UP, self.period):
            self.skipped += end - 1 - first
            first = end - 1
        self.taken += end - first
        return range(first, end)
