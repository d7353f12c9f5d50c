"""A polytope in wrench space that grows toward the origin's nearest boundary.

Q is the distance from the origin to the boundary of the generators' convex hull. Nearest-facet
expansion (after Zheng, IEEE T-RO 2013) builds only the part of that hull which matters:

1. Start from a simplex of generators.
2. Take the facet nearest the origin. The polytope lies inside the hull, so that distance is a
   lower bound on Q.
3. Find the generator furthest along the facet's normal. Its height is an upper bound on Q.
4. If the bounds differ, replace the facets that this generator sees by a cone to it, and repeat.

Friction cones put many generators in one plane, and no tolerance classifies those consistently.
So each generator is moved by a fixed, tiny jitter. Q is 1-Lipschitz in that displacement, which
the caller subtracts from the lower bound.
"""

import math
import threading
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grasp_cert.core.arrays import Floats
from grasp_cert.jit.compile import helper, inlined
from grasp_cert.jit.records import blank, packed, zeros
from grasp_cert.jit.vectors import Wrench, dot6, plus6, scaled6, store6, wrench_at

DIM = 6
ROUNDING = 1e-15  # a point this far above a plane, relative to the scale, counts as on it
CONVERGED = 4e-9  # bounds this close, relative to the scale, differ only by the jitter
FLAT = 1e-8  # a hull this thin, relative to the scale, counts as having no interior
LARGEST_ENTRY = 1e100  # its square must not overflow
EXACT, PAUSED, FULL, BROKEN = range(4)  # how an expansion ended
MAX_POINTS = 20_006  # a planar grasp adds six
USUAL_FACETS = 60_000
_per_thread = threading.local()

# Two cache lines: the first is all that a test of visibility reads.
FACET = np.dtype(
    [
        ("normal", np.float64, DIM),  # outward, unit length
        ("offset", np.float64),  # of the plane from the origin
        ("tested_by", np.int64),
        ("key", np.uint64),  # XOR of its vertices' keys
        ("unused", np.uint64),
        ("vertices", np.uint32, DIM),
        ("neighbours", np.uint32, DIM),  # neighbours[k] lies opposite vertices[k]
    ],
    align=True,
)
FACET_BITS = np.uint64(2**24 - 1)  # of an entry in the ridge table; the rest are its key's


@dataclass
class Polytope:
    """The record of one expansion."""

    facets: NDArray[Any]  # FACET records, removed ones included
    distances: Floats  # each facet's offset; infinite once it is removed
    near: NDArray[np.uint32]  # the facets that may be nearer than the upper bound
    queue: NDArray[np.uint32]
    horizon: NDArray[np.uint32]  # ridges, each as 8 · facet + side
    ridge_keys: NDArray[np.uint64]  # of the newest facets
    ridge_table: NDArray[np.uint64]
    jitter: Floats  # (n, 6) in [-1, 1]
    keys: NDArray[np.uint64]  # a random number for each point
    points: Floats = zeros(MAX_POINTS, DIM)  # the generators, jittered
    residues: Floats = zeros(MAX_POINTS, DIM)  # scratch
    matrix: Floats = zeros(DIM + 1, DIM)  # scratch
    weakest: Floats = zeros(DIM)  # the direction that gave the upper bound
    point_count: int = 0
    facet_count: int = 0
    near_count: int = 0
    status: int = EXACT
    scale: float = 0.0  # the largest entry of any point
    lower: float = 0.0
    upper: float = 0.0


def new_polytope(max_facets: int = USUAL_FACETS, seed: int = 0) -> Polytope:
    """Kernels are compiled anew for each `max_facets`."""
    indices = blank(max_facets + DIM, dtype=np.uint32)
    jitter, keys = _random_tables(seed)
    return Polytope(
        facets=blank(max_facets, dtype=FACET),
        distances=blank(max_facets),
        near=indices,
        queue=indices,
        horizon=indices,
        ridge_keys=blank(max_facets, DIM - 1, dtype=np.uint64),
        ridge_table=blank(1 << (4 * max_facets).bit_length(), dtype=np.uint64),
        jitter=jitter,
        keys=keys,
    )


@cache
def _random_tables(seed: int) -> tuple[Floats, NDArray[np.uint64]]:
    jitter = np.random.default_rng([seed, 0]).uniform(-1, 1, (MAX_POINTS, DIM))
    return jitter, np.random.default_rng([seed, 1]).integers(1, 2**64, MAX_POINTS, np.uint64)


def usual_polytope() -> Any:
    """This thread's own, packed. It is large enough for most grasps."""
    if not hasattr(_per_thread, "polytope"):
        _per_thread.polytope = packed(new_polytope())
    return _per_thread.polytope


@helper
def support(points: Floats, count: int, direction: Wrench) -> tuple[int, float]:
    """The point furthest along a direction, and how far."""
    furthest = 0
    height = -math.inf
    for index in range(count):
        along = dot6(points[index], direction)
        if along > height:
            furthest = index
            height = along
    return furthest, height


@helper
def expand(polytope: Polytope, budget: int) -> None:
    """Tighten the bounds until they meet or about `budget` more facets have been made."""
    pause_at = polytope.facet_count + budget
    while polytope.status == PAUSED:
        nearest = _nearest_facet(polytope)
        polytope.lower = min(polytope.distances[nearest], polytope.upper)
        normal = wrench_at(polytope.facets[nearest].normal)
        apex, height = support(polytope.points, polytope.point_count, normal)
        if height < polytope.upper:
            polytope.upper = height
            store6(polytope.weakest, normal)
        if polytope.upper <= max(polytope.lower, 0.0) + CONVERGED * polytope.scale:
            polytope.status = EXACT
        elif polytope.facet_count >= pause_at:
            return
        else:
            polytope.status = _insert(polytope, nearest, apex)


@helper
def _nearest_facet(polytope: Polytope) -> Any:
    """It also drops from `near` the facets that have been removed, or lie past the upper bound."""
    nearest = np.uint32(0)
    least = math.inf
    kept = np.uint64(0)
    for place in range(polytope.near_count):
        index = polytope.near[place]
        distance = polytope.distances[index]
        polytope.near[kept] = index
        kept += np.uint64(distance < polytope.upper)
        if distance < least:
            nearest = index
            least = distance
    polytope.near_count = int(kept)
    return nearest


@helper
def _insert(polytope: Polytope, seen_facet: int, apex: int) -> int:
    """Replace the facets that the apex sees by joining each ridge on their horizon to it.

    Each step has a short loop of its own. Many processors hold back every load until they know
    where all earlier stores go, so loads come first, and stores to places that are slow to find last.
    """
    first = polytope.facet_count
    ridges = _find_horizon(polytope, seen_facet, apex)
    if first + ridges + DIM > len(polytope.facets):
        return FULL
    point = wrench_at(polytope.points[apex])
    for place in range(ridges):
        _place_plane(polytope, polytope.horizon[place], point, np.uint32(first + place))
    for place in range(ridges):
        _connect(polytope, place, apex, np.uint32(first + place))
    near = polytope.near[polytope.near_count :]
    for place in range(ridges):
        near[place] = first + place
    polytope.facet_count += ridges
    polytope.near_count += ridges
    return _pair_ridges(polytope, first, ridges)


@helper
def _find_horizon(polytope: Polytope, seen_facet: int, apex: int) -> int:
    """Flood and remove the facets that the apex sees. Returns how many ridges surround them.

    Which neighbours it sees cannot be predicted, so each is written to both lists without a
    branch, and counted in only the right one.
    """
    facets = polytope.facets
    point = wrench_at(polytope.points[apex])
    tolerance = ROUNDING * polytope.scale
    facets[seen_facet].tested_by = apex
    polytope.queue[0] = seen_facet
    queued = np.uint64(1)
    done = np.uint64(0)
    ridges = np.uint64(0)
    while done < queued and ridges < np.uint64(len(facets)):
        visible = polytope.queue[done]
        done += np.uint64(1)
        polytope.distances[visible] = math.inf
        neighbours = facets[visible].neighbours
        seen = 0  # a bit for each side
        unvisited = 0
        for side in range(DIM):
            other = facets[neighbours[side]]
            seen |= (dot6(other.normal, point) - other.offset > tolerance) << side
            unvisited |= (other.tested_by != apex) << side
        for side in range(DIM):
            polytope.queue[queued] = neighbours[side]
            queued += np.uint64((seen & unvisited) >> side & 1)
            facets[neighbours[side]].tested_by = apex
            polytope.horizon[ridges] = 8 * visible + side
            ridges += np.uint64(~seen >> side & 1)
    return np.int64(ridges)  # type: ignore[return-value]


@inlined
def _place_plane(polytope: Polytope, ridge: Any, apex: Wrench, index: Any) -> None:
    """Give facet `index` the plane through a horizon ridge and the apex.

    Every plane through the ridge is a weighted sum of the two that meet there, so no linear
    system is solved: the weights are the ones that give the apex zero height.
    """
    old = polytope.facets[np.uint32(ridge >> 3)]
    hidden = polytope.facets[old.neighbours[np.uint32(ridge & 7)]]
    old_weight = max(hidden.offset - dot6(hidden.normal, apex), 0.0)
    hidden_weight = dot6(old.normal, apex) - old.offset
    normal = scaled6(wrench_at(old.normal), old_weight)
    normal = plus6(normal, hidden_weight, wrench_at(hidden.normal))
    unit = 1.0 / math.sqrt(dot6(normal, normal))
    offset = (old_weight * old.offset + hidden_weight * hidden.offset) * unit
    new = polytope.facets[index]
    store6(new.normal, scaled6(normal, unit))
    new.offset = offset
    new.tested_by = -1
    polytope.distances[index] = offset


@inlined
def _connect(polytope: Polytope, place: int, apex: int, index: Any) -> None:
    """Give it the vertices of that ridge and, last, the apex. Note the keys of its new ridges."""
    visible = np.uint32(polytope.horizon[place] >> 3)
    side = np.uint32(polytope.horizon[place] & 7)
    old = polytope.facets[visible]
    new = polytope.facets[index]
    across = old.neighbours[side]
    hidden = polytope.facets[across]
    facing = 0
    for k in range(DIM):
        facing += k * (hidden.neighbours[k] == visible)
    key = old.key ^ polytope.keys[old.vertices[side]] ^ polytope.keys[apex]
    for k in range(DIM - 1):
        vertex = old.vertices[k + (k >= side)]
        new.vertices[k] = vertex
        polytope.ridge_keys[place, k] = key ^ polytope.keys[vertex]
    new.vertices[DIM - 1] = apex
    new.neighbours[DIM - 1] = across
    new.key = key
    hidden.neighbours[facing] = index


@helper
def _pair_ridges(polytope: Polytope, first: int, count: int) -> int:
    """Link the new facets to each other. Unless each ridge joins two, the surface is broken.

    A ridge's entry in a hash table collects the XOR of its facets, which gives each the other.
    """
    table = polytope.ridge_table
    keys = polytope.ridge_keys
    size = 256
    while size < 16 * count and size < len(table):
        size *= 2
    mask = np.uint64(size - 1)
    for slot in range(size):
        table[slot] = 0
    entries = 0
    for place in range(count):
        for side in range(DIM - 1):
            key = keys[place, side]
            entry = key & mask
            while (table[entry] != 0) & ((table[entry] ^ key) > FACET_BITS):
                entry = (entry + np.uint64(1)) & mask
            found = table[entry]
            entries += found == 0
            table[entry] = (key & ~FACET_BITS) | ((found & FACET_BITS) ^ np.uint64(first + place))
            keys[place, side] = entry
    lonely = 0
    for place in range(count):
        index = np.uint64(first + place)
        for side in range(DIM - 1):
            twin = (table[keys[place, side]] & FACET_BITS) ^ index
            polytope.facets[index].neighbours[side] = twin
            lonely += twin == 0
    return PAUSED if count and not lonely and 2 * entries == (DIM - 1) * count else BROKEN
