"""The revised simplex method, for programs whose columns are generated on demand.

It maximises c·x subject to A x = b and x ≥ 0. The caller reads `dual`, writes a column that is
worth adding, and calls `pivot`. Every iterate is feasible, so stopping early is always sound.
"""

import math
from typing import NamedTuple

import numpy as np

from grasp_cert.arrays import Floats
from grasp_cert.certificate.jit import helper

SMALLEST_PIVOT = 1e-9


class Tableau(NamedTuple):
    """Preallocated memory; a program uses the first `rows` entries of each array."""

    inverse: Floats  # of the basis
    values: Floats  # of the basic variables
    costs: Floats  # of the basic variables
    dual: Floats
    column: Floats  # the entering column
    direction: Floats  # the same in the basis


def new_tableau(max_rows: int) -> Tableau:
    """Memory for programs of up to `max_rows` constraints."""
    return Tableau(np.zeros((max_rows, max_rows)), *(np.zeros(max_rows) for _ in range(5)))


@helper
def start_row(tableau: Tableau, rows: int, row: int, target: float, cost: float) -> None:
    """Satisfy one constraint by its own slack variable, which earns `cost` for each unit."""
    sign = math.copysign(1.0, target)
    for k in range(rows):
        tableau.inverse[row, k] = 0.0
    tableau.inverse[row, row] = sign
    tableau.values[row], tableau.costs[row], tableau.dual[row] = abs(target), cost, cost * sign


@helper
def unit_column(tableau: Tableau, rows: int, row: int, entry: float) -> None:
    """Make the entering column zero but for one entry."""
    for k in range(rows):
        tableau.column[k] = 0.0
    tableau.column[row] = entry


@helper
def objective(tableau: Tableau, rows: int) -> float:
    total = 0.0
    for row in range(rows):
        total += tableau.costs[row] * tableau.values[row]
    return total


@helper
def pivot(tableau: Tableau, rows: int, cost: float) -> bool:
    """Bring `tableau.column` into the basis. False if it can grow without bound."""
    inverse, values, direction = tableau.inverse, tableau.values, tableau.direction
    leaving, step, gain = -1, math.inf, cost
    for row in range(rows):
        along = 0.0
        for k in range(rows):
            along += inverse[row, k] * tableau.column[k]
        direction[row] = along
        gain -= tableau.dual[row] * tableau.column[row]
        if along > SMALLEST_PIVOT and values[row] < step * along:
            leaving, step = row, values[row] / along
    if leaving < 0:
        return False
    pivot_row = inverse[leaving]
    unit = 1.0 / direction[leaving]
    for k in range(rows):
        pivot_row[k] *= unit
        tableau.dual[k] += gain * pivot_row[k]
    for row in range(rows):
        along = direction[row]
        if row != leaving and along != 0.0:
            values[row] = max(values[row] - step * along, 0.0)
            for k in range(rows):
                inverse[row, k] -= along * pivot_row[k]
    values[leaving], tableau.costs[leaving] = step, cost
    return True
