"""The load factor: the share of a grasp's capacity that a wrench uses.

The load factor of w is 1/λ for the largest λ such that contact forces inside their soft-finger
cones, each with no more normal force than its cap, add up to λw. Internal forces cancel out of w,
so they do not count as load.

Those sums form a convex set whose furthest point in any direction has a closed form. The simplex
method mixes such points to reach along w (Dantzig-Wolfe): seven rows, however many contacts. The
mix is a lower bound on λ and each direction tried gives an upper bound.
"""

import math
from collections.abc import Sequence

from grasp_cert.core.arrays import Floats
from grasp_cert.jit.compile import helper, kernel
from grasp_cert.jit.records import packed
from grasp_cert.jit.vectors import ZERO, Wrench, dot6, plus6, scaled6, store6, wrench_at
from grasp_cert.wrench.cones import AXIS, FIRST, SECOND, TWIST, furthest_wrench
from grasp_cert.wrench.simplex import Tableau, new_tableau, objective, pivot, start_row, unit_column

MAX_LOAD_FACTOR = 100.0  # stands for "this or more"
TOLERANCE = 0.004  # the result is at most this much too high; relative above 1
MAX_PIVOTS = 400
MISMATCH_COST = 1e4  # of a unit of wrench left unbalanced
NUDGE = 1e-11  # uneven targets keep the start from being degenerate
ROWS = 7  # six for the wrench, and MIX
MIX = 6  # the row that keeps the points' weights to a sum of 1


def load_factor_of(cones: Floats, caps: Floats, wrench: Wrench, tolerance: float) -> float:
    """`load_factor` of a whole grasp at its stated friction, for callers that are not kernels."""
    return _load_factor_in(packed(new_tableau(ROWS)), cones, caps, wrench, tolerance)


@kernel
def _load_factor_in(
    memory: Sequence[Tableau], cones: Floats, caps: Floats, wrench: Wrench, tolerance: float
) -> float:
    return load_factor(memory[0], cones, caps, len(cones), 1.0, wrench, tolerance)


@helper
def load_factor(
    tableau: Tableau,
    cones: Floats,
    caps: Floats,
    count: int,
    friction: float,
    wrench: Wrench,
    tolerance: float,
) -> float:
    """An upper bound on the load factor of `wrench`, with every μ scaled by `friction`.

    `cones` is (n, 4, 6) and `caps` (n,) in N, of which the first `count` are used. The wrench is
    [f; torque / L] in N. The result is dimensionless, and too high by at most `tolerance`.
    """
    total = 0.0
    for index in range(count):
        total += caps[index]
    length = math.sqrt(dot6(wrench, wrench))
    if total <= 0.0 or length <= 1e-9 * total:
        return 0.0 if length <= 1e-9 * total else MAX_LOAD_FACTOR
    heading = scaled6(wrench, 1.0 / length)
    size = length / total
    for row in range(MIX):
        start_row(
            tableau, ROWS, row, math.copysign(NUDGE * (2 + row), heading[row]), -MISMATCH_COST
        )
    start_row(tableau, ROWS, MIX, 1.0, 0.0)
    least = 0.0
    most = MAX_LOAD_FACTOR
    for _ in range(MAX_PIVOTS):
        direction = scaled6(wrench_at(tableau.dual), -1.0)
        point = scaled6(_furthest_sum(cones, caps, count, friction, direction), 1.0 / total)
        reach = objective(tableau, ROWS)
        along = dot6(direction, heading)
        height = dot6(direction, point)
        if reach > 0.0:
            most = min(most, size / reach)
        if along > 0.0:
            least = max(least, size * along / height)
        if most - least <= tolerance * max(1.0, least):
            break
        if not _improve(tableau, heading, point, along, height):
            break
    return most


@helper
def stays_closed(
    tableau: Tableau, cones: Floats, caps: Floats, count: int, friction: float, quality: float
) -> bool:
    """Whether a grasp of full rank keeps force closure with every μ scaled by `friction`.

    It does if that moves no generator as far as `quality`, a lower bound on Q. Otherwise, it does
    if its cones can cancel a wrench that lies strictly inside all of them.
    """
    against = ZERO
    widest = 0.0
    for index in range(count):
        cone = cones[index]
        against = plus6(against, -caps[index], wrench_at(cone[AXIS]))
        drag = dot6(cone[FIRST], cone[FIRST]) + dot6(cone[SECOND], cone[SECOND])
        widest = max(widest, drag, dot6(cone[TWIST], cone[TWIST]))
    if max(1 - friction, 0.0) * math.sqrt(widest) < quality:
        return True
    loose = 0.99 * MAX_LOAD_FACTOR
    against = scaled6(against, 0.01)
    return load_factor(tableau, cones, caps, count, friction, against, loose) < MAX_LOAD_FACTOR


@helper
def _furthest_sum(
    cones: Floats, caps: Floats, count: int, friction: float, direction: Wrench
) -> Wrench:
    """The sum of capped contact wrenches that reaches furthest along a direction."""
    total = ZERO
    for index in range(count):
        wrench = furthest_wrench(cones[index], direction, friction)
        if dot6(wrench, direction) > 0.0:
            total = plus6(total, caps[index], wrench)
    return total


@helper
def _improve(tableau: Tableau, heading: Wrench, point: Wrench, along: float, height: float) -> bool:
    """Pivot on λ, a mismatch or the new point, whichever pays. False at the optimum."""
    cost = 0.0
    if along < 1.0 - 1e-7:
        store6(tableau.column, scaled6(heading, -1.0))
        tableau.column[MIX] = 0.0
        cost = 1.0
    elif height > tableau.dual[MIX] + 1e-9:
        store6(tableau.column, point)
        tableau.column[MIX] = 1.0
    else:
        row = 0
        while row < MIX and abs(tableau.dual[row]) <= 1.001 * MISMATCH_COST:
            row += 1
        if row == MIX:
            return False
        unit_column(tableau, ROWS, row, -math.copysign(1.0, tableau.dual[row]))
        cost = -MISMATCH_COST
    return pivot(tableau, ROWS, cost)
