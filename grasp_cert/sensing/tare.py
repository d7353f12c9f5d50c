"""When to measure the channels' zeros, and how to take them off the readings that follow."""

import math
from collections import deque

import numpy as np

from grasp_cert.core.arrays import Floats, Integers
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import DEPTH, ENVIRONMENT, FINGER, FORCE_ERROR, MAX_POINTS
from grasp_cert.core.errors import GraspCertError
from grasp_cert.jit.compile import kernel
from grasp_cert.sensing import tuning
from grasp_cert.sensing.baseline import (
    FORCES,
    LINKS,
    NORMALS,
    Baseline,
    channel_keys,
    measure_baseline,
)
from grasp_cert.sensing.rows import distance

NO_NOISE = np.zeros(MAX_POINTS)


class Tare:
    """Keeps the last half second of readings, from which it can zero them at any time."""

    def __init__(self, settings: CertificateSettings) -> None:
        self.settings = settings
        self.baseline: Baseline | None = None
        self._recent: deque[Floats] = deque(maxlen=round(tuning.TARE_TIME / tuning.TARE_PERIOD))
        self._times: deque[float] = deque(maxlen=self._recent.maxlen)
        self._clock = 0.0  # s of timed clouds
        self._tared_at = 0.0
        self._open_for = 0.0

    def remember(self, table: Floats, dt: float) -> None:
        """Take a raw table, `dt` after the last."""
        if not 0 < dt < tuning.TARE_TIME:
            self._recent.clear()
            self._times.clear()
            self._open_for = 0.0
        else:
            self._clock += dt
        if not self._times or self._clock - self._times[-1] > 0.99 * tuning.TARE_PERIOD:
            self._recent.append(table.copy())
            self._times.append(self._clock)

    def zero(self) -> None:
        """Take the latest readings as those of an empty hand."""
        if not self._recent:
            raise GraspCertError("no readings have arrived")
        self._adopt(measure_baseline(_since_the_last_change(self._last(tuning.TARE_TIME))))

    def rest(self, is_open: bool, dt: float, any_offset: bool = False) -> None:
        """Zero the channels each time that the hand has been open, empty and still for long enough.

        It is empty if drift explains each pad's mean force, or with `any_offset` in any case.
        """
        self._open_for = self._open_for + dt if is_open and dt > 0 else 0.0
        if self._open_for < tuning.TARE_TIME:
            return
        self._open_for = 0.0
        tables = self._last(tuning.TARE_TIME)
        rows = np.vstack(tables)
        rows = rows[rows[:, FINGER] != ENVIRONMENT]
        if len(tables) < tuning.TARE_SAMPLES or not len(rows) or rows[:, DEPTH].any():
            return
        whole = measure_baseline(tables)
        late = measure_baseline(tables[len(tables) // 2 :])
        places = np.searchsorted(whole.keys, late.keys)
        change = np.abs(late.offsets - whole.offsets[places]).max(axis=1, initial=0.0)
        is_still = (change < tuning.STEADY_FORCE + late.noise / 2).all()
        if is_still and (any_offset or self._is_drift(whole, len(tables))):
            self._adopt(whole)

    def looks_empty(self, corrected: Floats) -> bool:
        """Whether drift could explain every pad's force, and no contact is indented."""
        rows = corrected[corrected[:, FINGER] != ENVIRONMENT]
        if not len(rows):
            return True
        if rows[:, DEPTH].any():
            return False
        pads = _pads_or_sides(channel_keys(rows), rows[:, NORMALS])
        pressing = np.bincount(pads, (rows[:, FORCES] * rows[:, NORMALS]).sum(axis=1))
        return bool(np.abs(pressing).max() < self.settings.max_drift)

    def correct(self, table: Floats, may_roll: bool) -> tuple[Floats, Floats]:
        """The rows that feel something, less their offsets, and each one's noise in N.

        With `may_roll`, a pad may have turned about its own normal in the table's frame.
        """
        baseline = self.baseline
        if baseline is None or not len(table):
            return table, NO_NOISE
        keys = channel_keys(table)
        places, is_known = baseline.find(keys)
        corrected = table.copy()
        offsets = baseline.offsets[places] * is_known[:, None]
        _subtract(corrected, offsets, baseline.normals[places], may_roll)
        noise = baseline.noise[places] * is_known
        drifted = self.settings.drift_rate * (self._clock - self._tared_at)
        _, pads, sizes = np.unique(keys // MAX_POINTS, return_inverse=True, return_counts=True)
        corrected[:, FORCE_ERROR] += drifted / sizes[pads]
        # Once a pad's points come and go, any of them may have been given another's zero.
        is_mixed_up = is_known & (sizes[pads] != baseline.pad_sizes[places])
        corrected[:, FORCE_ERROR] += baseline.pad_spreads[places] * is_mixed_up
        feels = _above_the_noise(corrected, noise, pads)
        corrected = corrected[feels]
        noise = noise[feels]
        # Independent noise adds up in squares, and errors in full, so each row gets its share of that.
        corrected[:, FORCE_ERROR] += tuning.ERROR_SIGMAS * noise**2 / (math.hypot(*noise) or 1.0)
        return corrected, noise

    def _is_drift(self, new: Baseline, samples: int) -> bool:
        """Whether each pad's zero would move by less than `max_drift`, beside the noise of its mean."""
        moved = new.offsets
        if old := self.baseline:
            places, is_known = old.find(new.keys)
            moved = moved - old.offsets[places] * is_known[:, None]
        pads = _pads_or_sides(new.keys, new.normals)
        pressing = np.bincount(pads, (moved * new.normals).sum(axis=1))
        noise = np.sqrt(np.bincount(pads, new.noise**2) / samples)
        return bool((np.abs(pressing) < self.settings.max_drift + tuning.SIGNIFICANT * noise).all())

    def _last(self, duration: float) -> list[Floats]:
        samples = zip(self._recent, self._times, strict=True)
        return [table for table, time in samples if self._times[-1] - time < duration]

    def _adopt(self, baseline: Baseline) -> None:
        self.baseline = baseline if len(baseline.keys) else None
        self._tared_at = self._clock


def _since_the_last_change(tables: list[Floats]) -> list[Floats]:
    """The latest tables that press alike. Earlier ones may be of an object that has just gone."""
    totals = np.array([(table[:, FORCES] * table[:, NORMALS]).sum() for table in tables])
    noise = np.median(np.abs(np.diff(totals))) if len(totals) >= tuning.TARE_SAMPLES else 0.0
    has_changed = np.abs(totals - totals[-1]) > tuning.STEADY_FORCE + 2 * tuning.SIGNIFICANT * noise
    return tables[np.flatnonzero(has_changed).max(initial=-1) + 1 :]


def _pads_or_sides(keys: Integers, normals: Floats) -> Integers:
    """An index for each channel's pad. Unlabelled ones are told apart by the way that they face."""
    pads = keys // MAX_POINTS
    facing = np.argmax(np.hstack([normals, -normals]), axis=1) * (pads < LINKS)
    return np.unique(6 * pads + facing, return_inverse=True)[1]


def _subtract(table: Floats, offsets: Floats, normals_then: Floats, may_roll: bool) -> None:
    """An offset along the normal turns with it. One across it counts as error if the pad may have turned."""
    normals = table[:, NORMALS]
    pressing = (offsets * normals_then).sum(axis=1, keepdims=True)
    shear = offsets - pressing * normals_then
    is_unturned = ((normals * normals_then).sum(axis=1) > tuning.UNTURNED) & (not may_roll)
    table[:, FORCES] -= pressing * normals + shear * is_unturned[:, None]
    table[:, FORCE_ERROR] += np.linalg.norm(shear, axis=1) * ~is_unturned


def _above_the_noise(table: Floats, noise: Floats, pads: Integers) -> np.ndarray:
    """Which rows to keep: those that stand out, with their neighbours, which share their load.

    A pad's faint rows are all kept if their sum stands out.
    """
    forces = table[:, FORCES]
    stands_out = np.linalg.norm(forces, axis=1) > tuning.SIGNIFICANT * noise
    is_kept = stands_out.copy()
    _keep_neighbours(is_kept, stands_out, table, pads)
    pressing = (forces * table[:, NORMALS]).sum(axis=1)
    faint_sum = np.bincount(pads, pressing * ~is_kept)
    faint_noise = np.sqrt(np.bincount(pads, noise**2 * ~is_kept))
    return is_kept | (faint_sum > tuning.SIGNIFICANT * faint_noise)[pads]


@kernel
def _keep_neighbours(
    is_kept: np.ndarray, stands_out: np.ndarray, table: Floats, pads: Integers
) -> None:
    for index in range(len(table)):
        if not stands_out[index]:
            continue
        nearest = math.inf
        for other in range(len(table)):
            if pads[other] == pads[index] and other != index:
                nearest = min(nearest, distance(table[index], table[other]))
        for other in range(len(table)):
            if pads[other] == pads[index] and not is_kept[other]:
                is_kept[other] = distance(table[index], table[other]) < tuning.NEIGHBOURS * nearest
