"""Smoothing a noisy signal, and finding its rate of change."""

import math

LONGEST_GAP = 0.25  # s; samples further apart are unrelated


def sample_weight(dt: float, time_constant: float) -> float:
    """A new sample's share in a low-pass filter: 1 - exp(-dt / τ), or 1 if `dt` is not positive."""
    return -math.expm1(-dt / time_constant) if dt > 0 else 1.0


class Trend:
    """The slope of a signal, from two low-pass filters with time constants `fast` and `slow` (s).

    Each filter lags a ramp by its time constant, so slope = (fast - slow value) / (slow - fast).
    """

    def __init__(self, fast: float, slow: float) -> None:
        self._fast = fast
        self._slow = slow
        self.restart(0.0)

    def restart(self, value: float) -> None:
        """Take the signal to have been steady at this value."""
        self._fast_value = value
        self._slow_value = value
        self._samples = 1

    def update(self, value: float, dt: float) -> float:
        """The slope per second, given a sample `dt` after the last. A gap restarts it at zero."""
        if not 0 < dt <= LONGEST_GAP:
            self.restart(value)
            return 0.0
        self._samples += 1
        mean = 1 / self._samples  # so that the first sample's noise is not taken for a slope
        self._fast_value += (value - self._fast_value) * max(sample_weight(dt, self._fast), mean)
        self._slow_value += (value - self._slow_value) * max(sample_weight(dt, self._slow), mean)
        return (self._fast_value - self._slow_value) / (self._slow - self._fast)
