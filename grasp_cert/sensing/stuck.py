"""Channels that have stopped changing, although they were noisy at rest."""

import numpy as np

from grasp_cert.core.arrays import Floats, Integers
from grasp_cert.core.contacts import BASIS, FORCE_ERROR, MAX_POINTS, MEASURED
from grasp_cert.sensing import tuning
from grasp_cert.sensing.baseline import FORCES, Baseline, channel_keys


class StuckWatch:
    """Times how long each axis of a baseline's channels has read exactly the same."""

    def __init__(self, baseline: Baseline) -> None:
        self.baseline = baseline
        self._last = np.zeros_like(baseline.offsets)
        self._same_for = np.zeros_like(baseline.offsets)  # s
        self._repeats = np.zeros_like(baseline.offsets)
        # A coarse converter repeats itself by chance, and so takes longer to be found out.
        by_chance = np.log(tuning.STUCK_CHANCE) / np.log(
            np.minimum(baseline.repeating, tuning.LIVELY)
        )
        self._most_repeats = np.maximum(by_chance, tuning.STUCK_SAMPLES)
        self._most_repeats[baseline.repeating > tuning.LIVELY] = np.inf

    def stuck_rows(self, raw: Floats, dt: float) -> np.ndarray:
        """Which rows of this raw table have a stuck axis."""
        places, is_known = self.baseline.find(channel_keys(raw))
        known = places[is_known]
        forces = raw[is_known, FORCES]
        is_same = forces == self._last[known]
        # Without a shear sensor, all three axes come from one number.
        has_axes = raw[is_known, BASIS] == MEASURED
        is_same &= (has_axes | is_same.all(axis=1))[:, None]
        dt = dt if dt > 0 else 0.0
        self._last[known] = forces
        self._same_for[known] = (self._same_for[known] + dt) * is_same
        self._repeats[known] = (self._repeats[known] + min(dt / tuning.TARE_PERIOD, 1.0)) * is_same
        is_stuck = (self._same_for > tuning.STUCK_TIME) & (self._repeats >= self._most_repeats)
        return is_known & is_stuck.any(axis=1)[places]


def mostly_stuck(raw: Floats, is_stuck: np.ndarray) -> Integers:
    """The rows of pads that have half or more of their channels stuck."""
    _, pads = np.unique(channel_keys(raw) // MAX_POINTS, return_inverse=True)
    share = np.bincount(pads, is_stuck) / np.bincount(pads)
    return np.flatnonzero(is_stuck & (share[pads] >= 0.5))


def discount(raw: Floats, is_stuck: np.ndarray, baseline: Baseline) -> None:
    """Make stuck taxels read zero. Each may hide as much as the most loaded taxel of its pad."""
    keys = channel_keys(raw)
    places, _ = baseline.find(keys)
    raw[is_stuck, FORCES] = baseline.offsets[places[is_stuck]]
    sizes = np.linalg.norm(raw[:, FORCES] - baseline.offsets[places], axis=1)
    pads = keys // MAX_POINTS
    for pad in pads[is_stuck]:
        most_loaded = np.argmax(sizes * (pads == pad))
        raw[most_loaded, FORCE_ERROR] += sizes[most_loaded]
