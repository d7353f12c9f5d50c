"""The load factor where shear is unobserved: the worst over every direction of a declared load.

The load factor is convex, so over a ball it is no more than at the corners of a polyhedron
around that ball. It is also subadditive, so the force's and the torque's worst cases add up.
"""

import math

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.jit.compile import helper
from grasp_cert.jit.vectors import scaled3, vector_at
from grasp_cert.wrench.capacity import MAX_LOAD_FACTOR, TOLERANCE, load_factor
from grasp_cert.wrench.simplex import Tableau

_GOLDEN = (1 + math.sqrt(5)) / 2
# An icosahedron whose faces touch the unit sphere.
CORNERS = (math.sqrt(3) / _GOLDEN**2) * np.array(
    [np.roll([0, a, b * _GOLDEN], shift) for shift in range(3) for a in (-1, 1) for b in (-1, 1)]
)


@helper
def worst_load_factor(
    tableau: Tableau,
    cones: Floats,
    caps: Floats,
    count: int,
    friction: float,
    force: float,
    torque: float,
) -> float:
    """An upper bound on the load factor of any force and any torque up to these sizes.

    The force (N) acts at the cones' torque origin, and the torque is divided by the torque length.
    """
    by_force = 0.0
    by_torque = 0.0
    none = (0.0, 0.0, 0.0)
    for index in range(len(CORNERS)):
        corner = vector_at(CORNERS[index], 0)
        pushed = scaled3(corner, force) + none
        twisted = none + scaled3(corner, torque)
        by_force = max(
            by_force, load_factor(tableau, cones, caps, count, friction, pushed, TOLERANCE)
        )
        by_torque = max(
            by_torque, load_factor(tableau, cones, caps, count, friction, twisted, TOLERANCE)
        )
    return min(by_force + by_torque, MAX_LOAD_FACTOR)
