"""Smoothing a noisy signal, and finding its rate of change."""

import math

LONGEST_GAP = 0.25  # s; samples further apart are unrelated
NOISE_MEMORY = 100  # samples over which a signal's noise is averaged
NOISE_SAMPLES = 8  # fewer say too little of it
BEND_TO_NOISE = math.sqrt(math.pi / 12)  # white noise's deviation over its mean |second difference|
LEAP = 1.5  # times the last force; more than this in one sample may be a glitch
SPIKE_TIME = 0.035  # s for which a leap must last, to be believed


def sample_weight(dt: float, time_constant: float) -> float:
    """A new sample's share in a low-pass filter: 1 - exp(-dt / τ), or 1 if `dt` is not positive."""
    return -math.expm1(-dt / time_constant) if dt > 0 else 1.0


class Trend:
    """The slope of a signal, from two low-pass filters with time constants `fast` and `slow` (s).

    Each filter lags a ramp by its time constant, so slope = (fast - slow value) / (slow - fast).
    The signal's noise is measured from its second differences, which a ramp leaves at zero.
    Kernels use these methods too, so none calls another.
    """

    def __init__(self, fast: float, slow: float) -> None:
        self._fast = fast
        self._slow = slow
        self.restart()
        self.jump_to(0.0)

    def restart(self) -> None:
        """Forget the signal and its noise."""
        self.slope = 0.0  # 1/s
        self.noise = 0.0  # standard deviation of one sample
        self.standard_error = math.inf  # of the slope; infinite until enough samples have come
        self._samples = 0

    def jump_to(self, value: float) -> None:
        """Take the signal to have been steady at this value, with the noise that it has had."""
        self._fast_value = value
        self._slow_value = value
        self._last = value
        self._before = value

    def update(self, value: float, dt: float) -> float:
        """The slope, given a sample `dt` after the last. A gap restarts it at zero."""
        if not (self._samples and 0 < dt <= LONGEST_GAP):
            self.slope = 0.0
            self.noise = 0.0
            self.standard_error = math.inf
            self._fast_value = self._slow_value = self._last = self._before = value
            self._samples = 1
            return 0.0
        self._samples += 1
        samples = self._samples
        fast = dt / (dt + self._fast)
        slow = dt / (dt + self._slow)
        mean = 1 / samples  # so that the first sample's noise is not taken for a slope
        self._fast_value += (value - self._fast_value) * max(fast, mean)
        self._slow_value += (value - self._slow_value) * max(slow, mean)
        lag = self._slow - self._fast
        self.slope = (self._fast_value - self._slow_value) / lag
        if samples >= NOISE_SAMPLES:
            both = fast * slow
            gain = fast / (2 - fast) + slow / (2 - slow) - 2 * both / (fast + slow - both)
            self.standard_error = self.noise * math.sqrt(abs(gain)) / lag
        if samples > 2:
            bend = BEND_TO_NOISE * abs(value - 2 * self._last + self._before)
            self.noise += (bend - self.noise) / min(samples - 2, NOISE_MEMORY)
        self._before = self._last
        self._last = value
        return self.slope

    @property
    def level(self) -> float:
        """The signal, smoothed."""
        return self._slow_value

    def sure_rise(self, sigmas: float) -> float:
        """The part of a rising slope that noise does not explain, at this many standard deviations."""
        return max(self.slope - sigmas * self.standard_error, 0.0)


class SpikeWatch:
    """Tells a reading that leaps above the last from one that has stayed up for long enough."""

    def __init__(self) -> None:
        self._believed = math.inf
        self._up_for = -math.inf  # s since the first reading of a leap

    def is_spike(self, size: float, dt: float, slack: float = 0.0) -> bool:
        """Take the size of a reading, `dt` after the last. One with no time is always believed.

        A leap must also be larger than `slack`.
        """
        if size > LEAP * self._believed + slack and 0 < dt <= LONGEST_GAP:
            self._up_for = max(self._up_for + dt, 0.0)
            if self._up_for < SPIKE_TIME:
                return True
        self._up_for = -math.inf
        self._believed = size or self._believed  # a dropout says nothing of the size to expect
        return False
