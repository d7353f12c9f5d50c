"""Smoothing a noisy signal, and its rate of change."""

import math

FAST, SLOW = 0.008, 0.03  # s, time constants
LONGEST_GAP = 0.25  # s; samples further apart are unrelated


def sample_weight(dt: float, time_constant: float) -> float:
    """A new sample's share in a low-pass filter. All of it, if `dt` makes no sense."""
    return -math.expm1(-dt / time_constant) if dt > 0 else 1.0


class Trend:
    """Two low-pass filters lag a ramp by their time constants, so their gap gives its slope."""

    def __init__(self) -> None:
        self._fast = self._slow = 0.0
        self._samples = 1

    def update(self, value: float, dt: float) -> float:
        """The slope, given a sample `dt` after the last. A `dt` that makes no sense restarts it."""
        if 0 < dt <= LONGEST_GAP:
            self._samples += 1
            mean = 1 / self._samples  # so that the first sample's noise is not taken for a slope
            self._fast += (value - self._fast) * max(sample_weight(dt, FAST), mean)
            self._slow += (value - self._slow) * max(sample_weight(dt, SLOW), mean)
        else:
            self._samples = 1
            self._fast = self._slow = value
        return (self._fast - self._slow) / (SLOW - FAST)
