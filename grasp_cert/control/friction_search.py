"""With `friction: proved`, finding the friction while the object still stands on its support."""

import math

from grasp_cert.control import tuning
from grasp_cert.control.motions import Situation
from grasp_cert.core.certificate import Verdict


class FrictionSearch:
    """A load that still rises under a fixed grip is no slide, and all of it proves friction.

    So the grip stays light through the first rise of a hold. When the load stands still, either the
    object has lifted or the pads are sliding up it, and tightening is right in both cases. How long
    it must stand follows the pace of the rise, so a slower lift slides no further.
    """

    def __init__(self) -> None:
        self._is_over = False
        self._first = self._mark = math.nan  # N
        self._marked_at, self._certified_at, self._patience = -math.inf, -math.inf, 0.0  # s

    def goes_on(self, now: Situation) -> bool:
        load = now.certificate.load
        if self._is_over or now.certificate.friction != "proved":
            return False
        if math.isnan(self._first):
            self._first = self._mark = load
        step = tuning.RISE_STEP * max(self._mark, now.certificate.grip_force)
        has_risen = self._mark > self._first + 3 * step
        if load > self._mark + step:
            pace = tuning.RISE_PATIENCE * (now.time - self._marked_at)
            self._patience = min(max(pace, tuning.LEAST_STAND), tuning.LONGEST_STAND)
            self._mark, self._marked_at = load, now.time
        if now.certificate.verdict is Verdict.CERTIFIED:
            self._certified_at = now.time
        is_rising = now.time - self._marked_at < self._patience
        self._is_over = has_risen and not is_rising
        # A warning may be the first sign of a rise that does not yet stand out from the noise.
        return is_rising or (not has_risen and now.time - self._certified_at < tuning.LONGEST_STAND)
