"""The simplex that an expansion starts from, and the rank of a set of wrenches."""

import math

from grasp_cert.core.arrays import Floats
from grasp_cert.jit.compile import helper
from grasp_cert.jit.vectors import ZERO, Wrench, dot6, plus6, scaled6, store6, wrench_at
from grasp_cert.wrench.polytope import DIM, EXACT, FLAT, PAUSED, Polytope, support


@helper
def start(polytope: Polytope) -> None:
    """Make the first facets from `polytope.points`, or settle Q = 0 if their hull is flat."""
    points = polytope.points
    count = polytope.point_count
    corners = polytope.queue
    polytope.facet_count = 0
    polytope.lower = -math.inf
    polytope.upper = math.inf
    corners[0] = _take_off(polytope.residues, points, count, ZERO, ZERO)
    anchor = wrench_at(points[corners[0]])
    known = _span(polytope, points, count, anchor)
    if known < DIM:
        _settle_flat(polytope, anchor, known)
        return
    for left_out in range(DIM + 1):
        _make_facet(polytope, left_out)
        polytope.near[left_out] = left_out
    polytope.facet_count = DIM + 1
    polytope.near_count = DIM + 1
    polytope.status = PAUSED


@helper
def rank(polytope: Polytope, points: Floats, count: int) -> int:
    """Dimension of the points' linear span. The polytope lends its scale and its scratch."""
    return _span(polytope, points, count, ZERO)


@helper
def _span(polytope: Polytope, points: Floats, count: int, anchor: Wrench) -> int:
    """Gram-Schmidt from the anchor, always to the point that is furthest from the span so far.

    Returns the span's dimension. Its basis is left in `matrix`, and the points from `queue[1]` on.
    """
    basis = polytope.matrix
    residues = polytope.residues
    furthest = _take_off(residues, points, count, anchor, ZERO)
    for known in range(DIM):
        if not _extend_basis(basis, known, wrench_at(residues[furthest]), FLAT * polytope.scale):
            return known
        polytope.queue[known + 1] = furthest
        furthest = _take_off(residues, residues, count, ZERO, wrench_at(basis[known]))
    return DIM


@helper
def _take_off(residues: Floats, points: Floats, count: int, anchor: Wrench, axis: Wrench) -> int:
    """Store the points less the anchor, and less their part along a unit axis. Returns the longest."""
    longest = 0
    most = -1.0
    for index in range(count):
        rest = plus6(wrench_at(points[index]), -1.0, anchor)
        rest = plus6(rest, -dot6(rest, axis), axis)
        store6(residues[index], rest)
        if dot6(rest, rest) > most:
            longest = index
            most = dot6(rest, rest)
    return longest


@helper
def facet_normal(points: Floats, vertices: Floats, basis: Floats, outward: Wrench) -> Wrench:
    """Unit normal of the plane through six points, on the side of `outward`."""
    anchor = wrench_at(points[vertices[0]])
    known = 0
    for k in range(1, DIM):
        known += _extend_basis(
            basis, known, plus6(wrench_at(points[vertices[k]]), -1.0, anchor), 0.0
        )
    normal = _rejection(_rejection(outward, basis, known), basis, known)
    return scaled6(normal, 1.0 / math.sqrt(dot6(normal, normal)))


@helper
def _rejection(vector: Wrench, basis: Floats, known: int) -> Wrench:
    for k in range(known):
        vector = plus6(vector, -dot6(vector, basis[k]), wrench_at(basis[k]))
    return vector


@helper
def _extend_basis(basis: Floats, known: int, vector: Wrench, least: float) -> bool:
    # Projecting twice keeps the basis orthogonal when the vector almost lies in its span.
    rest = _rejection(_rejection(vector, basis, known), basis, known)
    length = math.sqrt(dot6(rest, rest))
    if length <= least:
        return False
    store6(basis[known], scaled6(rest, 1.0 / length))
    return True


@helper
def _settle_flat(polytope: Polytope, anchor: Wrench, known: int) -> None:
    """Name the direction nearest a coordinate axis in which the hull has no thickness."""
    axis = polytope.matrix[DIM]
    across = ZERO
    most = 0.0
    for k in range(DIM):
        store6(axis, ZERO)
        axis[k] = 1.0
        rest = _rejection(wrench_at(axis), polytope.matrix, known)
        if dot6(rest, rest) > most:
            across = rest
            most = dot6(rest, rest)
    sign = -1.0 if dot6(across, anchor) > FLAT * polytope.scale else 1.0
    across = scaled6(across, sign / math.sqrt(most))
    store6(polytope.weakest, across)
    polytope.upper = support(polytope.points, polytope.point_count, across)[1]
    polytope.status = EXACT


@helper
def _make_facet(polytope: Polytope, left_out: int) -> None:
    points = polytope.points
    corners = polytope.queue
    facet = polytope.facets[left_out]
    facet.key = 0
    facet.tested_by = -1
    for k in range(DIM):
        corner = k + (k >= left_out)
        facet.vertices[k] = corners[corner]
        facet.neighbours[k] = corner
        facet.key ^= polytope.keys[corners[corner]]
    anchor = wrench_at(points[facet.vertices[0]])
    outward = plus6(anchor, -1.0, wrench_at(points[corners[left_out]]))
    store6(facet.normal, facet_normal(points, facet.vertices, polytope.matrix, outward))
    facet.offset = dot6(facet.normal, anchor)
    polytope.distances[left_out] = facet.offset
