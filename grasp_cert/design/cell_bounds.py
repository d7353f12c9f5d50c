"""Q at many orientations of the object, and a lower bound on it near each.

Turning all the wrenches together leaves Q as it is. So a cell of orientations is judged as the hand
sees it, where each finger's ray stands still and only three things change:

1. The surface normal tilts by at most ε.
2. The friction polygon spins about the normal by at most φ.
3. The contact slides along its ray by at most Δρ.

A cone with less friction fits inside all the tilted and spun ones. Its Q, less the furthest that the
sliding moves a wrench, is the bound. On a sphere ε and Δρ are zero, so large cells will do.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from grasp_cert.core.arrays import Floats, Integers
from grasp_cert.design.grasp import Grasp, rays_of
from grasp_cert.design.shapes import Shape
from grasp_cert.wrench.cones import ALONG_X, stacked_cones, stacked_wrenches
from grasp_cert.wrench.quality import ferrari_canny

MAX_COMBINATIONS = 32
# What stands in where a ray may miss a piece, so that the cell proves nothing.
UNBOUNDED = 1e30  # m
ASIDE = (0.0, 0.0, 1.0)
BATCH = 1_000_000  # contacts times pieces of the surface


class Touches(NamedTuple):
    """Ways in which a finger may touch within a cell: one for each piece and reference axis."""

    slot: Integers  # cell · contacts + contact, in order
    point: Floats
    normal: Floats
    reference: Floats
    friction: Floats  # the share of μ that is sure
    scale: Floats  # likewise of the force
    slack: Floats


class CellBounds:
    """An orientation is a rotation vector, in rad."""

    def __init__(self, grasp: Grasp, shape: Shape) -> None:
        self._grasp = grasp
        self._centre = shape.centre
        self._rays = rays_of(grasp, shape.centre)
        self._forms, self._fronts = shape.quadrics()
        eigenvalues = np.linalg.eigvalsh(self._forms)
        self._unroundness = eigenvalues[:, -1] - eigenvalues[:, 0]

    def values(self, turns: Floats) -> Floats:
        """Q itself at each."""
        return self.lower_bounds(turns, 0.0)

    def lower_bounds(self, turns: Floats, spread: float) -> Floats:
        """For each, a bound on Q at every orientation within `spread` (rad) of it."""
        size = max(BATCH // (len(self._rays) * max(len(self._forms), 100)), 1)
        batches = (turns[start : start + size] for start in range(0, len(turns), size))
        return np.concatenate([np.zeros(0), *(self._bounds(batch, spread) for batch in batches)])

    def _bounds(self, turns: Floats, spread: float) -> Floats:
        grasp = self._grasp
        touches = self._touches(turns, spread)
        cells, chosen = _combinations(touches.slot, len(turns), len(self._rays))
        friction = touches.friction[chosen]
        cones = stacked_cones(
            (touches.point[chosen] - grasp.origin) / grasp.torque_length,
            touches.normal[chosen],
            touches.reference[chosen],
            friction * grasp.mu,
            friction * grasp.mu_torsion / grasp.torque_length,
        )
        wrenches = stacked_wrenches(cones, grasp.cone_edges)
        slack = touches.slack[chosen].max(axis=1)
        each = np.zeros(len(cells))
        is_hopeful = slack < 1
        each[is_hopeful] = ferrari_canny(wrenches[is_hopeful]) - slack[is_hopeful]
        bounds = np.full(len(turns), np.inf)
        np.minimum.at(bounds, cells, touches.scale[chosen].min(axis=1) * np.maximum(each, 0.0))
        return np.where(np.isfinite(bounds), bounds, 0.0)

    def _touches(self, turns: Floats, spread: float) -> Touches:
        """A piece is the surface pᵀ M p = 1, which the ray u meets at the distance 1 / √(uᵀ M u)."""
        grasp = self._grasp
        rays = (self._rays @ Rotation.from_rotvec(turns).as_matrix()).reshape(-1, 3)
        outward = np.einsum("kij,nj->nki", self._forms, rays)
        squares = np.einsum("nki,ni->nk", outward, rays)
        lengths = np.linalg.norm(outward, axis=2)
        across = np.sqrt(np.maximum(lengths**2 - squares**2, 0.0))
        change = 2 * across * spread + self._unroundness * spread**2
        facing = rays @ self._fronts.T
        least = np.where(facing >= spread * self._fronts.any(axis=1), squares - change, 0.0)
        most = np.where(facing >= -spread, squares + change, -1.0)
        slot, piece = np.nonzero(most >= least.max(axis=1, keepdims=True))
        if not spread:  # on an edge, one side will do
            slot, first = np.unique(slot, return_index=True)
            piece = piece[first]

        with np.errstate(divide="ignore", invalid="ignore"):
            distance = squares[slot, piece] ** -0.5
            slide = np.maximum((squares - change)[slot, piece], 0.0) ** -0.5 - distance
            normal = -outward[slot, piece] / lengths[slot, piece, None]
            tilt = np.arcsin(self._unroundness[piece] * spread / lengths[slot, piece])
        is_bounded = np.isfinite(slide + tilt + normal[:, 0])
        normal[~is_bounded] = ASIDE
        tilt = np.where(is_bounded, tilt, 0.0)
        point = self._centre + rays[slot] * np.where(is_bounded, distance, 0.0)[:, None]
        slide = np.where(is_bounded, slide, UNBOUNDED)

        along = np.abs(normal[:, 0])
        turned = tilt + spread
        row, axis = np.nonzero(np.c_[along - turned < ALONG_X, along + turned >= ALONG_X])
        reference = np.eye(3)[axis]
        is_along = np.linalg.norm(np.cross(normal[row], reference), axis=1) < 1e-6
        reference[is_along] = ASIDE  # such a cell is so wide that any spin is allowed for
        mu = grasp.mu[slot[row] % len(self._rays)]
        friction, has_room = self._sure_friction(mu, normal[row], reference, tilt[row], spread)
        slack = self._slack(slot[row], rays, normal[row], slide[row], spread)
        arm = np.linalg.norm(point[row] - grasp.origin, axis=1) / grasp.torque_length
        twist = grasp.mu_torsion.max() / grasp.torque_length
        slack += tilt[row] * (twist + ~has_room * np.hypot(1, arm + slack))
        scale = 1 / (1 + mu * tilt[row])
        return Touches(slot[row], point[row], normal[row], reference, friction, scale, slack)

    def _sure_friction(
        self, mu: Floats, normal: Floats, reference: Floats, tilt: Floats, spread: float
    ) -> tuple[Floats, np.ndarray]:
        """The share of μ whose cone fits inside all the cell's, and whether any does."""
        half_edge = math.pi / self._grasp.cone_edges
        clear = np.linalg.norm(np.cross(normal, reference), axis=1) - tilt - spread
        toward = np.minimum(np.abs((normal * reference).sum(axis=1)) + tilt + spread, 1.0)
        spin = np.minimum((toward * tilt + spread) / np.maximum(clear, 1e-12), half_edge)
        after_spin = math.cos(half_edge) / np.cos(half_edge - spin)
        shift = np.tan(np.minimum(np.arctan(mu) + tilt, 1.57)) - mu
        share = after_spin - shift / np.maximum(mu * math.cos(half_edge), 1e-12)
        return np.maximum(share, 0.0), share > 0

    def _slack(
        self, slot: Integers, rays: Floats, normal: Floats, slide: Floats, spread: float
    ) -> Floats:
        """The most that a wrench moves as its point slides, and as the torques' origin swings."""
        grasp = self._grasp
        mu = grasp.mu[slot % len(self._rays)]
        leverage = np.linalg.norm(np.cross(rays[slot], normal), axis=1) + mu + 1e-12
        swing = math.dist(grasp.origin, self._centre) * spread * np.hypot(1, mu)
        return (slide * leverage + swing) / grasp.torque_length


def _combinations(slot: Integers, cells: int, contacts: int) -> tuple[Integers, Integers]:
    """For each cell, every choice of one touch for each contact: the cell, and the touches' rows.

    A cell with too many is left out.
    """
    counts = np.bincount(slot, minlength=cells * contacts).reshape(cells, contacts)
    firsts = (np.cumsum(counts) - counts.ravel()).reshape(cells, contacts)
    totals = counts.prod(axis=1, dtype=float)
    totals = np.where(totals <= MAX_COMBINATIONS, totals, 0).astype(int)
    cell = np.repeat(np.arange(cells), totals)
    number = np.arange(len(cell)) - np.repeat(np.cumsum(totals) - totals, totals)
    strides = np.cumprod(counts[cell], axis=1) // counts[cell]
    return cell, firsts[cell] + number[:, None] // strides % counts[cell]
