"""The revised simplex method, for programs whose columns are generated on demand.

It maximises c·x subject to A x = b and x ≥ 0. The caller reads `dual`, writes a column that is
worth adding, and calls `pivot`. Every iterate is feasible, so stopping early is always sound.
"""

import math
from dataclasses import dataclass

from grasp_cert.core.arrays import Floats
from grasp_cert.jit.compile import helper, inlined
from grasp_cert.jit.records import blank

SMALLEST_PIVOT = 1e-9


@dataclass
class Tableau:
    """A program uses the first `rows` entries of each array."""

    values: Floats  # of the basic variables
    costs: Floats  # of the basic variables
    dual: Floats
    column: Floats  # the entering column
    direction: Floats  # the same in the basis
    inverse: Floats  # of the basis, transposed, so that zeros skip whole rows of it


def new_tableau(max_rows: int) -> Tableau:
    """A record for programs of up to `max_rows` constraints."""
    row = blank(max_rows)
    return Tableau(row, row, row, row, row, blank(max_rows, max_rows))


@helper
def start_row(tableau: Tableau, rows: int, row: int, target: float, cost: float) -> None:
    """Satisfy one constraint by its own slack variable, which earns `cost` for each unit."""
    sign = math.copysign(1.0, target)
    for k in range(rows):
        tableau.inverse[row, k] = 0.0
    tableau.inverse[row, row] = sign
    tableau.values[row] = abs(target)
    tableau.costs[row] = cost
    tableau.dual[row] = cost * sign


@helper
def unit_column(tableau: Tableau, rows: int, row: int, entry: float) -> None:
    """Make the entering column zero but for one entry."""
    for k in range(rows):
        tableau.column[k] = 0.0
    tableau.column[row] = entry


@inlined
def objective(tableau: Tableau, rows: int) -> float:
    total = 0.0
    for row in range(rows):
        total += tableau.costs[row] * tableau.values[row]
    return total


@inlined
def pivot(tableau: Tableau, rows: int, cost: float) -> bool:
    """Bring `tableau.column` into the basis. False if it can grow without bound."""
    inverse = tableau.inverse
    values = tableau.values
    direction = tableau.direction
    leaving = -1
    step = math.inf
    gain = cost
    for row in range(rows):
        direction[row] = 0.0
    for k in range(rows):
        entry = tableau.column[k]
        if entry != 0.0:
            gain -= tableau.dual[k] * entry
            _add_multiple(direction, entry, inverse[k], rows)
    for row in range(rows):
        if direction[row] > SMALLEST_PIVOT and values[row] < step * direction[row]:
            leaving = row
            step = values[row] / direction[row]
    if leaving < 0:
        return False
    unit = 1.0 / direction[leaving]
    for k in range(rows):
        values[k] = max(values[k] - step * direction[k], 0.0)
        entry = inverse[k, leaving] * unit
        if entry != 0.0:
            tableau.dual[k] += gain * entry
            _add_multiple(inverse[k], -entry, direction, rows)
            inverse[k, leaving] = entry
    values[leaving] = step
    tableau.costs[leaving] = cost
    return True


@inlined
def _add_multiple(target: Floats, factor: float, source: Floats, rows: int) -> None:
    for row in range(rows):
        target[row] += factor * source[row]
