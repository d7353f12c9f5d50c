"""Sliding, as sensors show it whose points never move: from the forces alone, once it has begun.

Let u be shear over normal force. While a contact sticks, the load sets its shear. While it slides,
friction does, so u stays put as the normal force changes. And as it breaks away, u rises to static
friction and then drops at once to kinetic friction. Either way, u must first have climbed.
"""

import math

from grasp_cert.certificate import tuning
from grasp_cert.core.filters import Trend


class SlipSigns:
    def __init__(self) -> None:
        self._pressing = Trend(tuning.LOCK_FAST, tuning.LOCK_SLOW)
        self._ratio = Trend(tuning.LOCK_FAST, tuning.LOCK_SLOW)
        self._climb = Trend(tuning.CLIMB_FAST, tuning.CLIMB_SLOW)  # the ratio's, more slowly
        self._fastest_rise = 0.0  # 1/s, of late
        self._peak = -math.inf  # log of the ratio when it last rose
        self._peak_pressing = 0.0
        self._peak_noise = 0.0
        self._since_peak = math.inf  # s
        self._since_climb = math.inf  # s
        self._since_sign = math.inf  # s

    def update(self, ratio: float, pressing: float, dt: float, gate_is_adjusting: bool) -> bool:
        """Whether the grasp slides, given u and the sum of the normal forces (N).

        A gate that follows a load also keeps u steady, so that sign is ignored while it does.
        """
        if not (ratio > tuning.LOWEST_FRICTION / 2 and pressing > 0 and dt > 0):
            self._pressing.restart()
            self._ratio.restart()
            self._climb.restart()
            self._since_peak = math.inf
            return False
        if gate_is_adjusting:
            self._pressing.restart()
        self._pressing.update(math.log(pressing), dt)
        self._ratio.update(math.log(ratio), dt)
        self._since_climb += dt
        self._since_sign += dt
        if self._has_dropped(math.log(ratio), math.log(pressing), dt) or self._is_locked():
            self._since_sign = 0.0
        return self._since_sign < tuning.BREAKAWAY_TIME  # long enough to be learnt from

    def _is_locked(self) -> bool:
        if min(self._since_climb, self._since_sign) > tuning.RISE_MEMORY:
            return False
        changing = abs(self._pressing.slope) - tuning.SURE * self._pressing.doubt
        straying = abs(self._ratio.slope) + self._ratio.doubt
        return changing > tuning.LOCK_RATE and straying < tuning.LOCKED * changing

    def _has_dropped(self, ratio: float, pressing: float, dt: float) -> bool:
        """Both arguments are logarithms.

        A vibration also falls after each rise, but no faster than it rose.
        """
        self._climb.update(ratio, dt)
        self._since_peak += dt
        faded = self._fastest_rise * math.exp(-dt / tuning.RISE_MEMORY)
        self._fastest_rise = max(self._ratio.sure_rise(tuning.SURE), faded)
        drop = self._peak - ratio
        is_recent = self._since_peak <= tuning.BREAKAWAY_TIME + dt
        if is_recent and drop < tuning.MOST_DROP:
            by_grip = max(pressing - self._peak_pressing, 0.0)
            by_noise = tuning.SURE * self._peak_noise
            by_swing = tuning.ABRUPT * self._fastest_rise * self._since_peak
            if drop - by_grip > max(tuning.LEAST_DROP + by_noise, by_swing):
                self._since_peak = math.inf
                return True
        is_climbing = self._climb.sure_rise(tuning.SURE) > tuning.LOCK_RATE
        if is_climbing:
            self._since_climb = 0.0
        if is_climbing and (drop < 0 or not is_recent):
            self._peak = ratio
            self._peak_pressing = pressing
            self._peak_noise = self._ratio.noise
            self._since_peak = 0.0
        return False
