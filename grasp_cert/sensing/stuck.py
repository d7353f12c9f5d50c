"""Channels that have stopped changing, although they were noisy at rest."""

import numpy as np

from grasp_cert.core.arrays import Floats, Integers
from grasp_cert.core.contacts import FORCE_ERROR, MAX_POINTS
from grasp_cert.sensing import tuning
from grasp_cert.sensing.tare import FORCES, Baseline, channel_keys


class StuckWatch:
    """Times how long each channel of a baseline has read exactly the same."""

    def __init__(self, baseline: Baseline) -> None:
        self.baseline = baseline
        self._last = np.zeros_like(baseline.offsets)
        self._same_for = np.zeros(len(baseline.keys))  # s
        self._repeats = np.zeros(len(baseline.keys), np.int64)

    def stuck_rows(self, raw: Floats, dt: float) -> np.ndarray:
        """Which rows of this raw table are stuck."""
        keys = channel_keys(raw)
        places, is_known = self.baseline.find(keys)
        is_watched = is_known & self.baseline.is_lively[places]
        watched = places[is_watched]
        forces = raw[is_watched, FORCES]
        is_same = (forces == self._last[watched]).all(axis=1)
        self._last[watched] = forces
        self._same_for[watched] = (self._same_for[watched] + (dt if dt > 0 else 0.0)) * is_same
        self._repeats[watched] = (self._repeats[watched] + 1) * is_same
        is_stuck = (self._same_for > tuning.STUCK_TIME) & (self._repeats >= tuning.STUCK_SAMPLES)
        return is_watched & is_stuck[places]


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
