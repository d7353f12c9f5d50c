"""A time that only runs forward, made from stamps that may not."""

import math

from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.filters import LONGEST_GAP

FIRST_PERIOD = 0.01  # s that is assumed until two stamps have shown the loop's own


class SteadyClock:
    """A stamp that repeats, goes back or leaps ahead counts as one usual period."""

    def __init__(self) -> None:
        self.period = FIRST_PERIOD  # s
        self._offset = 0.0  # s added to the stamps
        self._stamp = self._last_step = math.nan

    def advance(self, stamp: float) -> float:
        """The steady time (s) of the reading that has this stamp."""
        if not math.isfinite(stamp):
            raise GraspCertError(f"an observation's time must be a number of seconds, not {stamp}")
        step = stamp - self._stamp
        # Two long steps in a row are a slow loop, not a leap.
        if step > 0 and (step <= LONGEST_GAP or step <= 2 * self._last_step):
            self.period = step
        elif not math.isnan(step):
            self._offset += self.period - step
        self._stamp, self._last_step = stamp, step
        return stamp + self._offset
