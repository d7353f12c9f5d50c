"""Array types, and arithmetic on arrays of a few entries.

For so few, NumPy's reductions and its `clip` take several times as long as these.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


def largest(values: Floats) -> float:
    return max(values.tolist())


def smallest(values: Floats) -> float:
    return min(values.tolist())


def size(values: Floats) -> float:
    """The largest magnitude."""
    return max(map(abs, values.tolist()))


def clipped(values: Floats, least: ArrayLike, most: ArrayLike) -> Floats:
    return np.minimum(np.maximum(values, least), most)


def capped(values: Floats, most: float) -> Floats:
    """The vector, shortened along its own direction until no entry is larger than `most`."""
    longest = size(values)
    return values * (most / longest) if longest > most else values
