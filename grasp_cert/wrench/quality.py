"""The exact Ferrari-Canny quality of a set of wrenches."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.jit.records import packed
from grasp_cert.wrench.bracket import bracket_in
from grasp_cert.wrench.polytope import (
    DIM,
    LARGEST_ENTRY,
    USUAL_FACETS,
    new_polytope,
    usual_polytope,
)
from grasp_cert.wrench.stack import qualities

MAX_WRENCHES = 20_000
_FACET_LIMITS = (USUAL_FACETS, 1_500_000, 1_500_000)  # tried in turn, each with another jitter


class Quality(NamedTuple):
    """Q, the rank of the wrenches, and the unit wrench that they supply least of."""

    value: float
    rank: int
    weakest: Floats


def ferrari_canny(wrenches: ArrayLike) -> Any:
    """Compute the exact Ferrari-Canny quality Q of a set of wrenches, or of many sets.

    Q is the radius of the largest ball about the origin that fits inside the convex hull of the
    wrenches. The result is never above the true value, and is below it by less than 1e-8 of the
    largest entry. To start from contact points and normals instead, use `grasp_quality`.

    Args:
        wrenches: Up to 20,000 wrenches, of shape (n, 6), or (n, 3) for a planar grasp. Divide the
            torques by a length first, so that they have the unit of the forces. A stack of m sets
            has shape (m, n, 6) or (m, n, 3), and the first kind is worked out on every core.

    Returns:
        Q in the unit of the wrenches, which is 0.0 without force closure. It is a float for one
            set, and an array of shape (m,) for a stack.

    Raises:
        GraspCertError: If the shape is wrong, an entry is not finite, there are too many wrenches,
            or their hull has too many facets to settle Q.

    Examples:
        The faces of a cross-polytope in six dimensions are 1/√6 from its centre.

        >>> import numpy as np
        >>> from grasp_cert import ferrari_canny
        >>> round(ferrari_canny(np.vstack([np.eye(6), -np.eye(6)])), 4)
        0.4082
    """
    points = _as_array(wrenches)
    if points.ndim == 3:
        return _of_stack(points)
    if points.ndim == 2 and _is_usual(points) and (value := qualities(points[None]).item()) >= 0:
        return value
    return analyse(points).value


def _is_usual(points: Floats) -> bool:
    return points.shape[-1] == DIM and points.shape[-2] <= MAX_WRENCHES


def _of_stack(stack: Floats) -> Floats:
    results = qualities(stack) if _is_usual(stack) else np.full(len(stack), math.nan)
    for index in np.flatnonzero(np.isnan(results)):
        try:
            results[index] = analyse(stack[index]).value
        except GraspCertError as error:
            raise GraspCertError(f"set {index} of the stack: {error}") from None
    return results


def _as_array(wrenches: ArrayLike) -> Floats:
    try:
        points = np.ascontiguousarray(wrenches, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise GraspCertError(f"wrenches must be an array of numbers: {error}") from None
    return points if points.flags.writeable else points.copy()  # or numba would compile again


def analyse(wrenches: ArrayLike) -> Quality:
    """`ferrari_canny` with the rank and the weakest direction."""
    points = _as_array(wrenches)
    if points.ndim != 2 or points.shape[1] not in (3, DIM):
        raise GraspCertError(f"wrenches must have shape (n, 3) or (n, 6), not {points.shape}")
    if len(points) > MAX_WRENCHES:
        raise GraspCertError(f"{len(points)} wrenches are more than the limit of {MAX_WRENCHES}")
    scale = float(np.abs(points).max(initial=0.0))
    if not scale < LARGEST_ENTRY:
        raise GraspCertError(f"wrenches must be finite and below {LARGEST_ENTRY:g}")
    if scale < 1 / LARGEST_ENTRY:
        return Quality(0.0, 0, np.eye(points.shape[1])[0])
    return _spatial(points) if points.shape[1] == DIM else _planar(points, scale)


def _spatial(points: Floats) -> Quality:
    for attempt, facets in enumerate(_FACET_LIMITS):
        memory = packed(new_polytope(facets, seed=attempt)) if attempt else usual_polytope()
        lower, upper, rank, is_exact = bracket_in(memory, points, facets, False)
        if is_exact:
            return Quality(lower, rank, memory["weakest"][0].copy())
    raise GraspCertError(
        f"Q lies between {lower:.6g} and {upper:.6g}, but settling it needs more than "
        f"{facets} facets; use fewer contacts or cone edges"
    )


def _planar(points: Floats, scale: float) -> Quality:
    """Solve in six dimensions, with points at ±r on the three spare axes.

    Each facet n·x = d of the planar hull gives facets at a distance D with 1/D² = 1/d² + 3/r².
    """
    reach = scale
    padded = np.zeros((len(points) + 6, DIM))
    padded[:-6, :3] = points
    padded[-6:-3, 3:] = reach * np.eye(3)
    padded[-3:, 3:] = -reach * np.eye(3)
    distance, rank, weakest = _spatial(padded)
    value = distance / math.sqrt(1 - 3 * (distance / reach) ** 2)
    return Quality(value, rank - 3, weakest[:3] / np.linalg.norm(weakest[:3]))
