"""The part of each finger's force that comes from the load, not from the grip."""

import numpy as np

from grasp_cert.control import tuning
from grasp_cert.core.certificate import Certificate
from grasp_cert.core.filters import Trend, sample_weight


class LoadShare:
    """A load presses harder on some fingers. The grip must leave room for that to grow."""

    def __init__(self, fingers: int) -> None:
        self._forces = np.zeros(fingers)  # N, smoothed
        self._resting_shares = np.zeros(fingers)  # of the total force, with no load
        self._load_factor = 0.0  # smoothed
        self._settled_for = 0.0  # s
        self._rise = Trend(tuning.RISE_FAST, tuning.RISE_SLOW)

    def update(self, certificate: Certificate, elapsed: float, repositioning: bool) -> float:
        """The largest finger force (N) to expect if the load rises until the grasp fails.

        A finger's force above its resting share of the total is the load's doing, and grows with
        the load. The result is 0 until the resting shares are known.
        """
        if len(certificate.finger_forces) < len(self._forces):
            return 0.0
        present = np.array(certificate.finger_forces[: len(self._forces)])
        weight = sample_weight(elapsed, tuning.SHARE_SMOOTHING)
        self._forces += weight * (present - self._forces)
        self._load_factor += weight * (certificate.load_factor - self._load_factor)

        elapsed = min(elapsed, tuning.SHARE_SETTLING / 2)
        total = self._forces.sum()
        self._settled_for = 0.0 if repositioning or not total else self._settled_for + elapsed
        is_settling = self._settled_for < tuning.SHARE_SETTLING
        learning = weight if is_settling else elapsed / tuning.SHARE_DRIFT
        self._resting_shares += learning * (self._forces / (total or 1.0) - self._resting_shares)
        rise = self._rise.update((present - present.sum() * self._resting_shares).max(), elapsed)
        if is_settling:
            return 0.0

        by_load = np.maximum(self._forces - total * self._resting_shares, 0.0)
        growth = tuning.FAILURE_FACTOR / max(self._load_factor, tuning.LEAST_FACTOR) - 1
        at_failure = (self._forces + max(growth, tuning.LEAST_GROWTH) * by_load).max()
        return float(max(at_failure, present.max() + tuning.RISE_HORIZON * rise))
