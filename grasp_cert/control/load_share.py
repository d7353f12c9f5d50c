"""The part of each finger's force that comes from the load, not from the grip."""

import numpy as np

from grasp_cert.core.certificate import Certificate
from grasp_cert.core.filters import Trend, sample_weight

SMOOTHING = 0.02  # s
SETTLING = 0.2  # s after closing in which the fingers' resting shares are learnt
DRIFT = 10.0  # s over which those follow a lasting change
# The load may grow until its factor reaches this, and by this share at least. Tuned on the trials.
FAILURE, LEAST_GROWTH = 2.2, 0.7
LEAST_FACTOR = 0.25
RISE_HORIZON = 0.15  # s for which a finger that the load presses ever harder is taken to go on so


class LoadShare:
    """A load presses harder on some fingers. The grip must leave room for that to grow."""

    def __init__(self, fingers: int) -> None:
        self._forces, self._resting_shares = np.zeros((2, fingers))
        self._load_factor = self._settled_for = 0.0
        self._rise = Trend()

    def update(self, certificate: Certificate, elapsed: float, repositioning: bool) -> float:
        """The largest finger force to expect if the load rises until the grasp fails."""
        if len(certificate.finger_forces) < len(self._forces):
            return 0.0
        blend, elapsed = sample_weight(elapsed, SMOOTHING), min(elapsed, SETTLING / 2)
        present = np.array(certificate.finger_forces[: len(self._forces)])
        self._forces += blend * (present - self._forces)
        self._load_factor += blend * (certificate.load_factor - self._load_factor)
        total = self._forces.sum()
        self._settled_for = 0.0 if repositioning or not total else self._settled_for + elapsed
        settling = self._settled_for < SETTLING
        learning = blend if settling else elapsed / DRIFT
        self._resting_shares += learning * (self._forces / (total or 1.0) - self._resting_shares)
        rise = self._rise.update((present - present.sum() * self._resting_shares).max(), elapsed)
        if settling:
            return 0.0
        by_load = np.maximum(self._forces - total * self._resting_shares, 0.0)
        growth = max(FAILURE / max(self._load_factor, LEAST_FACTOR) - 1, LEAST_GROWTH)
        return float(
            max((self._forces + growth * by_load).max(), present.max() + RISE_HORIZON * rise)
        )
