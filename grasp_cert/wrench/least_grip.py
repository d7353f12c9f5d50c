"""The least largest normal force that carries a load: its load factor with 1 N on each contact."""

import math
from collections.abc import Sequence

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.jit.compile import kernel
from grasp_cert.jit.records import packed
from grasp_cert.jit.vectors import dot6, scaled6, wrench_at
from grasp_cert.wrench.capacity import MAX_LOAD_FACTOR, ROWS, load_factor
from grasp_cert.wrench.simplex import Tableau, new_tableau

# Each load is scaled to this many N for each contact, which puts its load factor in the solver's range.
SIZE = 0.03
TOLERANCE = 1e-4 * SIZE


def least_grips(cones: Floats, loads: Floats) -> Floats:
    """In N, for (m, k, 4, 6) cones and (m, 6) loads on the object; infinity where none will do.

    A result is never too low, and too high by about a ten-thousandth at most.
    """
    results = np.empty(len(loads))
    _solve(packed(new_tableau(ROWS)), cones, np.ones(cones.shape[1]), loads, results)
    return results


@kernel
def _solve(
    memory: Sequence[Tableau], cones: Floats, caps: Floats, loads: Floats, results: Floats
) -> None:
    for index in range(len(loads)):
        load = wrench_at(loads[index])
        unit = math.sqrt(dot6(load, load)) / (SIZE * len(caps))
        wrench = scaled6(load, -1 / unit if unit else 0.0)
        factor = load_factor(memory[0], cones[index], caps, len(caps), 1.0, wrench, TOLERANCE)
        results[index] = unit * factor if factor < MAX_LOAD_FACTOR else math.inf
