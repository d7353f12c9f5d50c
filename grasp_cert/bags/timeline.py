"""A recording's plot, in memory that does not grow with its length."""

import math
from pathlib import Path

import numpy as np

from grasp_cert.bags.scoring import Score
from grasp_cert.core.certificate import Verdict

BINS = 1000  # at least; at twice as many, neighbours merge
SERIES = ("load factor", "margin m_c, N", "stored energy, J", "quality Q")
SEVERITY = [
    Verdict.NO_CONTACT,
    Verdict.CERTIFIED,
    Verdict.TIGHTEN,
    Verdict.CHANGE_GRASP,
    Verdict.OVER_LIMIT,
    Verdict.UNKNOWN,
]
SHADES = ["white", "#bbf7d0", "#fde68a", "#fca5a5", "#dc2626", "#9ca3af"]
_RANK = {verdict: rank for rank, verdict in enumerate(SEVERITY)}


class Timeline:
    """Keeps the least and the most of each series in each bin, so that no spike is lost."""

    def __init__(self) -> None:
        self.count = 0
        self.duration = 0.0
        self._start = math.nan
        self._bin_size = 8
        self._pending: list[tuple[float, ...]] = []
        self._bins: list[np.ndarray] = []

    def add(self, score: Score) -> None:
        self._start = self._start if self.count else score.time
        self.count = self.count + 1
        self.duration = score.time - self._start
        self._pending.append(
            (
                self.duration,
                _RANK[score.verdict],
                min(score.load_factor, 2.0),
                score.margin,
                score.stored_energy,
                score.quality,
            )
        )
        if len(self._pending) >= self._bin_size:
            self._close_bin()

    def plot(self, path: Path) -> None:
        from matplotlib.figure import Figure

        if self._pending:
            self._close_bin()
        low, high = np.transpose(self._bins, (1, 2, 0))
        figure = Figure(figsize=(10, 6.5), layout="constrained")
        for row, axes in enumerate(figure.subplots(len(SERIES), sharex=True), 2):
            for rank in np.unique(high[1]).astype(int):
                spans = [
                    (a, b - a)
                    for a, b in zip(
                        low[0, high[1] == rank],
                        np.r_[low[0, 1:], high[0, -1]][high[1] == rank],
                        strict=True,
                    )
                ]
                label = SEVERITY[rank].value if row == 2 else None
                axes.broken_barh(
                    spans,
                    (0, 1),
                    transform=axes.get_xaxis_transform(),
                    color=SHADES[rank],
                    linewidth=0,
                    antialiased=False,
                    label=label,
                )
            axes.fill_between(low[0], low[row], high[row], color="#1e3a8a", linewidth=1)
            axes.set_ylabel(SERIES[row - 2])
        axes.set_xlabel("s from the first cloud")
        figure.legend(loc="outside upper center", ncols=len(SEVERITY))
        figure.savefig(path, dpi=100)

    def _close_bin(self) -> None:
        self._bins.append(_extremes(np.array(self._pending)))
        self._pending = []
        if len(self._bins) >= 2 * BINS:
            self._bins = [
                _extremes(np.vstack(pair))
                for pair in zip(self._bins[::2], self._bins[1::2], strict=True)
            ]
            self._bin_size *= 2


def _extremes(rows: np.ndarray) -> np.ndarray:
    return np.array([np.fmin.reduce(rows), np.fmax.reduce(rows)])
