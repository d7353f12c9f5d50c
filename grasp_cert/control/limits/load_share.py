"""The part of each finger's force that comes from the load, not from the grip."""

import math
from dataclasses import dataclass

from grasp_cert.control import tuning
from grasp_cert.core.certificate import Certificate
from grasp_cert.core.filters import Trend, sample_weight


@dataclass
class _Finger:
    force: float = 0.0  # N, smoothed
    resting_share: float = 0.0  # of the total force, with no load


class LoadShare:
    """A load presses harder on some fingers. The grip must leave room for that to grow."""

    def __init__(self, fingers: int) -> None:
        self._fingers = [_Finger() for _ in range(fingers)]
        self._load_factor = 0.0  # smoothed
        self._settled_for = 0.0  # s
        self._rise = Trend(tuning.RISE_FAST, tuning.RISE_SLOW)

    def update(self, certificate: Certificate, elapsed: float, repositioning: bool) -> float:
        """The largest finger force (N) to expect if the load rises until the grasp fails.

        A finger's force above its resting share of the total is the load's doing, and grows with
        the load. The result is 0 until the resting shares are known.
        """
        if len(certificate.finger_forces) < len(self._fingers):
            return 0.0
        present = certificate.finger_forces[: len(self._fingers)]
        weight = sample_weight(elapsed, tuning.SHARE_SMOOTHING)
        self._load_factor += weight * (certificate.load_factor - self._load_factor)
        total = 0.0
        for finger, force in zip(self._fingers, present, strict=True):
            finger.force += weight * (force - finger.force)
            total += finger.force

        elapsed = min(elapsed, tuning.SHARE_SETTLING / 2)
        self._settled_for = 0.0 if repositioning or not total else self._settled_for + elapsed
        is_settling = self._settled_for < tuning.SHARE_SETTLING
        learning = weight if is_settling else elapsed / tuning.SHARE_DRIFT
        growth = tuning.FAILURE_FACTOR / max(self._load_factor, tuning.LEAST_FACTOR) - 1
        growth = max(growth, tuning.LEAST_GROWTH)
        excess = at_failure = -math.inf
        for finger, force in zip(self._fingers, present, strict=True):
            finger.resting_share += learning * (
                finger.force / (total or 1.0) - finger.resting_share
            )
            excess = max(excess, force - sum(present) * finger.resting_share)
            by_load = max(finger.force - total * finger.resting_share, 0.0)
            at_failure = max(at_failure, finger.force + growth * by_load)
        rise = self._rise.update(excess, elapsed)
        return 0.0 if is_settling else max(at_failure, max(present) + tuning.RISE_HORIZON * rise)
