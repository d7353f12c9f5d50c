"""Sound bounds on Q, from nothing or from the polytope of an earlier tick.

Reuse rests on one fact. The old facets still form a closed surface when their vertices move, and
it still encloses the origin if no vertex moved as far as the old Q. The nearest of the moved
facets then bounds the new Q from below, and only facets that were within that displacement of
being nearest need a second look. Nothing is assumed about which contact is which: a changed order
is a large displacement, and the polytope is built again.
"""

import math
from collections.abc import Sequence

from grasp_cert.core.arrays import Floats
from grasp_cert.jit.compile import helper, kernel
from grasp_cert.jit.vectors import ZERO, Wrench, dot6, plus6, scaled6, store6, wrench_at
from grasp_cert.wrench.polytope import DIM, EXACT, PAUSED, Polytope, expand, support
from grasp_cert.wrench.start_simplex import facet_normal, rank, start

JITTER = 1e-9  # on each coordinate, relative to the scale
SLACK = JITTER * math.sqrt(DIM)  # the most that jitter moves a point, and so Q
EXACT_WITHIN = 1e-7  # bounds this close, relative to the scale, are called exact
ROUNDED_ZERO = 1e-8  # an upper bound this small, relative to the scale, is the jitter's doing
MAX_RESOLVED = 400  # facets; beyond this, building again is no slower


@kernel
def bracket_in(
    memory: Sequence[Polytope], wrenches: Floats, budget: int, reuse: bool
) -> tuple[float, float, int, bool]:
    """`bracket` for a packed polytope, then the rank, and whether the expansion came to its end."""
    polytope = memory[0]
    lower, upper = bracket(polytope, wrenches, len(wrenches), budget, reuse)
    dimension = DIM if lower > 0 else rank(polytope, wrenches, len(wrenches))
    return lower, upper, dimension, polytope.status == EXACT


@helper
def bracket(
    polytope: Polytope, wrenches: Floats, count: int, budget: int, reuse: bool
) -> tuple[float, float]:
    """Lower and upper bounds on Q of the first `count` wrenches.

    `budget` limits the new facets. With `reuse`, an expansion that ran out of it goes on.
    """
    if reuse and count == polytope.point_count and polytope.facet_count > 0:
        moved = _displacement(polytope, wrenches)
        if moved < 0.5 * polytope.lower and polytope.status <= PAUSED:
            resumed = polytope.status == PAUSED
            expand(polytope, budget)
            if polytope.status <= PAUSED:
                lower, upper = _bounds_after_move(polytope, wrenches, moved)
                if resumed or upper - lower <= EXACT_WITHIN * polytope.scale:
                    return lower, upper
    _load(polytope, wrenches, count)
    start(polytope)
    expand(polytope, budget)
    lower = max(polytope.lower - SLACK * polytope.scale, 0.0)
    upper = max(support(wrenches, count, wrench_at(polytope.weakest))[1], lower)
    if lower > 0.0:
        return lower, upper
    _prefer_mean_direction(polytope, wrenches, count)
    if polytope.status == EXACT and upper <= ROUNDED_ZERO * polytope.scale:
        upper = 0.0
    return lower, upper


@helper
def largest_entry(wrenches: Floats, count: int) -> float:
    """Its size; NaN if any is."""
    largest = 0.0
    has_nan = False
    for index in range(count):
        for k in range(DIM):
            largest = max(largest, abs(wrenches[index, k]))
            has_nan |= math.isnan(wrenches[index, k])
    return math.nan if has_nan else largest


@helper
def _prefer_mean_direction(polytope: Polytope, wrenches: Floats, count: int) -> None:
    """If the contacts all push one way, make the opposite of that the weakest direction.

    Many directions prove a lack of closure, and this is the one that a person would name.
    """
    mean = ZERO
    for index in range(count):
        mean = plus6(mean, -1.0 / count, wrench_at(wrenches[index]))
    length = math.sqrt(dot6(mean, mean))
    if length > 1e-6 * polytope.scale and support(wrenches, count, mean)[1] < 0:
        store6(polytope.weakest, scaled6(mean, 1 / length))


@helper
def _load(polytope: Polytope, wrenches: Floats, count: int) -> None:
    """Copy the wrenches in, each moved by its fixed jitter."""
    scale = largest_entry(wrenches, count)
    for index in range(count):
        jitter = wrench_at(polytope.jitter[index])
        store6(polytope.points[index], plus6(wrench_at(wrenches[index]), JITTER * scale, jitter))
    polytope.point_count = count
    polytope.scale = scale


@helper
def _displacement(polytope: Polytope, wrenches: Floats) -> float:
    """The furthest that any wrench has moved from the polytope's copy of it."""
    most = 0.0
    for index in range(polytope.point_count):
        step = plus6(wrench_at(wrenches[index]), -1.0, wrench_at(polytope.points[index]))
        most = max(most, dot6(step, step))
    return math.sqrt(most)


@helper
def _bounds_after_move(polytope: Polytope, wrenches: Floats, moved: float) -> tuple[float, float]:
    """Lower and upper bounds on Q from the old facets, whose vertices have moved up to `moved`."""
    close_enough = 0.1 * EXACT_WITHIN * polytope.scale
    upper = support(wrenches, polytope.point_count, wrench_at(polytope.weakest))[1]
    lower = upper
    resolved = 0
    for index in range(polytope.facet_count):
        if polytope.distances[index] - moved >= upper:
            continue
        facet = polytope.facets[index]
        # Any direction bounds a facet's distance from below, by its lowest vertex.
        distance = max(
            _lowest(wrenches, facet.vertices, wrench_at(facet.normal)),
            _lowest(wrenches, facet.vertices, wrench_at(polytope.weakest)),
        )
        if distance < upper - close_enough and resolved < MAX_RESOLVED:
            resolved += 1
            outward = wrench_at(facet.normal)
            normal = facet_normal(wrenches, facet.vertices, polytope.matrix, outward)
            distance = max(distance, _lowest(wrenches, facet.vertices, normal))
            if polytope.status == EXACT:  # no expansion needs the old one, and the next tick gains
                store6(facet.normal, normal)
            if distance < upper:
                height = support(wrenches, polytope.point_count, normal)[1]
                if height < upper:
                    upper = height
                    store6(polytope.weakest, normal)
        lower = min(lower, distance)
    return max(min(lower, upper) - SLACK * polytope.scale, 0.0), upper


@helper
def _lowest(wrenches: Floats, vertices: Floats, direction: Wrench) -> float:
    lowest = math.inf
    for k in range(DIM):
        lowest = min(lowest, dot6(wrenches[vertices[k]], direction))
    return lowest
