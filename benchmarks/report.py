"""Timing and tables."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from rich import box
from rich.console import Console
from rich.table import Table


def time_each(action: Callable[[Any], object], inputs: Iterable[Any]) -> list[float]:
    """Wall-clock seconds for each input."""
    times = []
    for value in inputs:
        began = time.perf_counter()
        action(value)
        times.append(time.perf_counter() - began)
    return times


def spread(seconds: Sequence[float], unit: float = 1e-6) -> str:
    """Median / p99 / maximum."""
    values = np.percentile(seconds, [50, 99, 100]) / unit
    return " / ".join(f"{value:.0f}" if value >= 30 else f"{value:.1f}" for value in values)


def show(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*columns, box=box.MARKDOWN)
    for row in rows:
        table.add_row(*map(str, row))
    Console(width=140).print(table)
