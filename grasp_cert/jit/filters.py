"""The filters of core/filters.py, for kernels. Each `Trend` function takes a record of that class."""

import math

from grasp_cert.core import filters
from grasp_cert.core.arrays import Floats
from grasp_cert.core.filters import Trend
from grasp_cert.jit.compile import helper

sample_weight = helper(filters.sample_weight)
update_trend = helper(Trend.update)
restart_trend = helper(Trend.restart)
jump_to = helper(Trend.jump_to)
sure_rise = helper(Trend.sure_rise)


@helper
def blend(values: Floats, new: Floats, weight: float) -> None:
    """One step of a low-pass filter on several values. A weight of 1 takes the new ones as they are."""
    for k in range(len(values)):
        values[k] = new[k] if weight == 1 else values[k] + weight * (new[k] - values[k])


@helper
def apart(wrench: Floats, other: Floats) -> float:
    """The distance between two wrenches."""
    squares = 0.0
    for k in range(6):
        squares += (wrench[k] - other[k]) * (wrench[k] - other[k])
    return math.sqrt(squares)
