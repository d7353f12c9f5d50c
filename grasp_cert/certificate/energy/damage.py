"""Whether the object has begun to yield or has cracked, from force against closure.

While it is squeezed, a sound object keeps pushing back harder. A mark follows the last point at which
it did. Damage is closure beyond that mark, with little or no more force:

    closure - mark's > onset   and   force - mark's < softened · stiffness · (closure - mark's)

The stiffness is the object's own up to the mark, so a soft elastic one never looks so. Creep does,
but it slows down, whereas a yielding object lets the fingers speed up; so closure that is too slow
moves the mark. So does a slip, in which the fingers may close on a taper.
"""

import math
from typing import NamedTuple

from grasp_cert.certificate.tuning import Tuning
from grasp_cert.core.filters import Trend, sample_weight


class Point(NamedTuple):
    time: float  # s since the first touch
    closure: float  # m since then
    force: float  # N: half the sum of the normal forces
    grip: float  # N on the hardest finger


class DamageWatch:
    """Follows one grasp, from its first touch."""

    def __init__(self, tuning: Tuning) -> None:
        self._tuning = tuning
        self.bearable = math.inf  # N on a finger
        self.dent = 0.0  # m, summed over both sides
        self._mark: Point | None = None
        self._gave_at: Point | None = None  # the mark when it first gave
        self._first: Point | None = None
        self._now = Point(0.0, 0.0, 0.0, 0.0)
        self._closure = 0.0  # unsmoothed
        self._closing = Trend(tuning.quick, tuning.slow)
        self._pressing = Trend(tuning.quick, tuning.slow)
        self._stiffness = math.inf  # N/m
        self._speed = 0.0  # m/s, when it last pushed back harder

    def update(self, step: float, force: float, grip: float, dt: float, slips: bool) -> float:
        """Take the closure (m) since the last reading, and the forces now. Returns the dent's growth."""
        tuning = self._tuning
        now = self._smoothed(step, force, grip, dt)
        if self._has_given(now, slips):
            self._gave_at = self._gave_at or self._mark
            assert self._mark
            self.bearable = min(self.bearable, tuning.borne * min(self._mark.grip, now.grip))
            self._mark = now
        if not self._gave_at or slips or now.grip < tuning.borne * self.bearable:
            return 0.0
        closure = max(now.closure, self._closure - tuning.closure_sigmas * self._closing.noise)
        elastic = (max(now.force, force) - self._gave_at.force) / self._stiffness
        growth = max(closure - self._gave_at.closure - elastic - self.dent, 0.0)
        self.dent += growth
        return growth

    def _has_given(self, now: Point, slips: bool) -> bool:
        """It moves the mark if the object is behaving."""
        tuning = self._tuning
        first = self._first = self._first or now
        mark = self._mark or now
        closed = now.closure - mark.closure
        gained = now.force - mark.force
        closure_noise, force_noise = self._noise()
        is_known = mark.force - first.force > tuning.known_stiffness + 2 * force_noise
        is_stiff = gained > max(tuning.softened * self._stiffness * closed, 0.0)
        onset = max(
            tuning.onset + tuning.closure_sigmas * closure_noise,
            tuning.force_sigmas * force_noise / self._stiffness,
        )
        is_relaxing = gained < -tuning.relaxed * mark.force
        least_speed = (tuning.cracking if is_relaxing else tuning.slowed) * self._speed
        is_slow = (now.time - mark.time) * max(least_speed, tuning.creep_speed) > onset
        is_opening = closed < -tuning.closure_sigmas * closure_noise - tuning.onset / 10
        if is_known and not (slips or is_stiff or is_slow or is_opening):
            return closed > onset
        if is_stiff:
            self._speed = self._speed_since(first)
        if not self._gave_at and gained > 0:
            whole = max(now.closure - first.closure, 0.0) + closure_noise + tuning.onset / 10
            self._stiffness = max(now.force - first.force, tuning.known_stiffness) / whole
        self._mark = now
        return False

    def _speed_since(self, first: Point) -> float:
        """The present speed. Where noise leaves that in doubt, the mean since the first touch."""
        closing = self._closing
        mean = (self._now.closure - first.closure) / (self._now.time - first.time or math.inf)
        return min(
            max(mean, closing.slope - 2 * closing.standard_error),
            closing.slope + 2 * closing.standard_error,
        )

    def _smoothed(self, step: float, force: float, grip: float, dt: float) -> Point:
        """Over a few readings, so slow sensors, which are the noisy ones, are smoothed for longer."""
        samples = self._tuning.damage_samples
        self._weight = sample_weight(dt, samples * min(dt, self._tuning.slowest_period))
        self._closure += step
        self._closing.update(self._closure, dt)
        self._pressing.update(force, dt)
        weight = self._weight if self._first else 1.0
        before = self._now
        self._now = Point(
            before.time + dt,
            before.closure + weight * (self._closure - before.closure),
            before.force + weight * (force - before.force),
            before.grip + weight * (grip - before.grip),
        )
        return self._now

    def _noise(self) -> tuple[float, float]:
        """What is left of it in the smoothed closure and force."""
        left = math.sqrt(self._weight / (2 - self._weight))
        return left * self._closing.noise, left * self._pressing.noise
