"""Slow, independent answers for tests and benchmarks."""

import numpy as np
from scipy.optimize import linprog
from scipy.spatial import ConvexHull, QhullError

from grasp_cert.core.arrays import Floats


def qhull_quality(wrenches: Floats) -> float:
    """Q from the whole convex hull."""
    if np.linalg.matrix_rank(wrenches - wrenches[0], tol=1e-9) < wrenches.shape[1]:
        return 0.0
    try:
        hull = ConvexHull(wrenches)
    except QhullError:
        hull = ConvexHull(wrenches, qhull_options="QJ")
    # Joggling shifts the offsets more than the normals, so measure along the nearest normals.
    nearest = hull.equations[np.argsort(hull.equations[:, -1])[-200:], :-1]
    return max(float((wrenches @ nearest.T).max(axis=0).min()), 0.0)


def has_force_closure(wrenches: Floats) -> bool:
    """Full rank, and F k = 0 for some k ≥ 1 (Lynch and Park, Modern Robotics, chapter 12)."""
    count, dimension = wrenches.shape
    if np.linalg.matrix_rank(wrenches, tol=1e-9) < dimension:
        return False
    return bool(
        linprog(np.ones(count), A_eq=wrenches.T, b_eq=np.zeros(dimension), bounds=(1, None)).success
    )
