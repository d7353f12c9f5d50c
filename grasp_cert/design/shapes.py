"""Object surfaces: samples of them, and where rays from the centre meet them."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from grasp_cert.core.arrays import Floats

NEWTON_STEPS = 50
ON_EDGE = 1e-5  # of a shape's size: faces whose distances differ by less are equally near


class Patch(NamedTuple):
    """A smooth piece of surface, and how far its points and inward normals can be from these."""

    point: Floats
    normal: Floats
    point_error: float
    normal_error: float


class Shape(Protocol):
    @property
    def centre(self) -> Floats: ...

    def sample(self, count: int) -> tuple[Floats, Floats]:
        """Points all over the surface, and their inward normals."""

    def inward_at(self, point: Floats) -> Floats:
        """The inward unit normal of the surface nearest a point; on an edge, the mean of its faces'."""

    def patches(self, direction: Floats, spread: float) -> list[Patch]:
        """Every piece that a ray within `spread` of this unit direction may meet, the outermost first."""

    def nearest(self, points: Floats) -> Floats:
        """For points (n, 3) outside a convex shape, the nearest of its own."""

    def quadrics(self) -> tuple[Floats, Floats]:
        """A convex shape as the points p from its centre with pᵀ M p ≤ 1 wherever p · f ≥ 0.

        Returns each M, (k, 3, 3), and each f, (k, 3), which is a unit vector or zero.
        """


def spread_directions(count: int) -> Floats:
    """Unit vectors, spread evenly by the golden angle."""
    index = np.arange(count) + 0.5
    height = 1 - 2 * index / count
    turn = index * np.pi * (3 - 5**0.5)
    ring = np.sqrt(1 - height**2)
    return np.c_[ring * np.cos(turn), ring * np.sin(turn), height]


def mean_direction(vectors: Floats) -> Floats:
    """The unit vector amid the distinct directions of these, or zero if they cancel."""
    units = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300)
    total = np.unique(units.round(4) + 0.0, axis=0).sum(axis=0)
    return total / (np.linalg.norm(total) or 1.0)


@dataclass(frozen=True)
class Solid:
    """The points p with |D p| ≤ 1 for each diagonal D: slabs, discs and ellipsoids, intersected."""

    centre: Floats
    pieces: Floats  # (k, 3) inverse semi-axes; zero along an axis that a piece does not bound
    planar: bool

    @classmethod
    def of(cls, shape: str, half_sizes: Floats, centre: Floats) -> "Solid":
        """A cylinder's axis is z. `half_sizes` has two entries for a planar shape."""
        inverse = np.pad(1 / half_sizes, (0, 3 - len(half_sizes)))
        masks: Any = {"box": np.eye(3)[: len(half_sizes)], "cylinder": [[1, 1, 0], [0, 0, 1]]}.get(
            shape, [[1, 1, 1]]
        )
        return cls(centre, inverse * masks, len(half_sizes) == 2)

    def sample(self, count: int) -> tuple[Floats, Floats]:
        turn = (np.arange(count) + 0.5) * 2 * np.pi / count
        circle = np.c_[np.cos(turn), np.sin(turn), np.zeros(count)]
        rays = circle if self.planar else spread_directions(count)
        rays = rays / np.maximum(self.pieces.max(axis=0), 1e-12)
        gauges = np.linalg.norm(rays[:, None] * self.pieces, axis=2)
        outward = rays * self.pieces[gauges.argmax(axis=1)] ** 2
        return self.centre + rays / gauges.max(axis=1, keepdims=True), -outward / np.linalg.norm(
            outward, axis=1, keepdims=True
        )

    def inward_at(self, point: Floats) -> Floats:
        scaled = self.pieces * (point - self.centre)
        gauges = np.linalg.norm(scaled, axis=1)
        return mean_direction(-(self.pieces * scaled)[gauges >= (1 - ON_EDGE) * gauges.max()])

    def patches(self, direction: Floats, spread: float) -> list[Patch]:
        gauges = np.linalg.norm(self.pieces * direction, axis=1)
        slopes = self.pieces.max(axis=1)
        least = (gauges - slopes * spread).max()
        order = np.argsort(-gauges)
        return [
            self._patch(self.pieces[k], direction, spread)
            for k in order
            if gauges[k] + slopes[k] * spread >= least
        ]

    def quadrics(self) -> tuple[Floats, Floats]:
        return self.pieces[:, None] ** 2 * np.eye(3), np.zeros_like(self.pieces)

    def nearest(self, points: Floats) -> Floats:
        """The pieces bound separate axes, so each is solved alone: p = c / (1 + t D²) with |D p| = 1."""
        found = points - self.centre
        for piece in self.pieces:
            pull = np.zeros((len(found), 1))
            for _ in range(NEWTON_STEPS):
                shrink = 1 / (1 + pull * piece**2)
                squares = (piece * found * shrink) ** 2
                gauge = np.sqrt(squares.sum(axis=1, keepdims=True))
                if gauge.max() < 1 + 1e-14:
                    break
                slope = (squares * piece**2 * shrink).sum(axis=1, keepdims=True)
                pull += np.maximum(gauge - 1, 0.0) * gauge**2 / np.maximum(slope, 1e-300)
            found = found * shrink
        return self.centre + found

    def _patch(self, piece: Floats, direction: Floats, spread: float) -> Patch:
        slope = piece.max()
        outward = piece**2 * direction
        gauge = math.hypot(*piece * direction)
        length = math.hypot(*outward)
        if length <= slope**2 * spread:
            return Patch(self.centre, direction, math.inf, math.inf)
        least = gauge - slope * spread
        turning = (
            0.0
            if np.count_nonzero(piece) == 1
            else slope**2 * spread / (length - slope**2 * spread)
        )
        return Patch(
            self.centre + direction / gauge,
            -outward / length,
            spread * math.hypot(1, slope / least) / least,
            turning,
        )
