"""Exact Q with no more Python than it takes: of one set of wrenches, or of many on every core."""

import math
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.jit.compile import parallel_kernel
from grasp_cert.wrench.bracket import bracket, largest_entry
from grasp_cert.wrench.polytope import EXACT, LARGEST_ENTRY, Polytope, usual_polytope

CHUNK = 64  # sets that a thread takes at a time


def qualities(stack: Floats) -> Floats:
    """Q of each (n, 6) set in a contiguous stack; NaN where its size or the usual memory forbids."""
    results = np.empty(len(stack))
    _solve(usual_polytope(), stack[:1], results)  # compiles once

    def solve(start: int) -> None:
        _solve(usual_polytope(), stack[start : start + CHUNK], results[start:])

    if len(stack) > CHUNK:
        list(_threads(os.getpid()).map(solve, range(1, len(stack), CHUNK)))
    elif len(stack) > 1:
        solve(1)
    return results


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """A forked process needs threads of its own."""
    return ThreadPoolExecutor(len(os.sched_getaffinity(0)))


@parallel_kernel
def _solve(memory: Sequence[Polytope], stack: Floats, results: Floats) -> None:
    polytope = memory[0]
    for index in range(len(stack)):
        results[index] = math.nan
        if 1 / LARGEST_ENTRY < largest_entry(stack[index], stack.shape[1]) < LARGEST_ENTRY:
            lower, _ = bracket(polytope, stack[index], stack.shape[1], len(polytope.facets), False)
            if polytope.status == EXACT:
                results[index] = lower
