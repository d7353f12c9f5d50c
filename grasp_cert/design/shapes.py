"""Object surfaces: samples of them, and where rays from the centre meet them."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError

MAX_TRIANGLES = 50_000
MAX_MESH_BYTES = 20_000_000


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

    def patches(self, direction: Floats, spread: float) -> list[Patch]:
        """Every piece that a ray within `spread` of this unit direction may meet, the outermost first."""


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
        index = np.arange(count) + 0.5
        height = np.zeros(count) if self.planar else 1 - 2 * index / count
        turn = index * (2 * np.pi / count if self.planar else np.pi * (3 - 5**0.5))
        ring = np.sqrt(1 - height**2)
        rays = np.c_[ring * np.cos(turn), ring * np.sin(turn), height] / np.maximum(
            self.pieces.max(axis=0), 1e-12
        )
        gauges = np.linalg.norm(rays[:, None] * self.pieces, axis=2)
        outward = rays * self.pieces[gauges.argmax(axis=1)] ** 2
        return self.centre + rays / gauges.max(axis=1, keepdims=True), -outward / np.linalg.norm(
            outward, axis=1, keepdims=True
        )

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


class Mesh:
    """Triangles with flat normals."""

    def __init__(self, triangles: Floats, centre: Floats) -> None:
        """`triangles` is (n, 3, 3), each anticlockwise from outside, about `centre`."""
        self.centre = centre
        sides = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        areas = np.linalg.norm(sides, axis=1)
        if not areas.any():
            raise GraspCertError("the mesh has no surface")
        self._triangles = triangles[areas > 0]
        self._areas = areas[areas > 0]
        self._outward = sides[areas > 0] / self._areas[:, None]
        self._heights = (self._outward * self._triangles[:, 0]).sum(axis=1)
        walls = np.cross(self._triangles, np.roll(self._triangles, -1, axis=1))
        self._walls = walls / np.maximum(np.linalg.norm(walls, axis=2, keepdims=True), 1e-300)

    @classmethod
    def load(cls, path: Path, scale: float, centre: Floats) -> "Mesh":
        import trimesh

        try:
            if path.stat().st_size > MAX_MESH_BYTES:
                raise ValueError(f"it is larger than the limit of {MAX_MESH_BYTES // 10**6} MB")
            mesh = trimesh.load(path, force="mesh")
            triangles = scale * np.array(mesh.triangles)
            if not 0 < len(triangles) <= MAX_TRIANGLES:
                raise ValueError(
                    f"it has {len(triangles)} triangles; the limit is 1 to {MAX_TRIANGLES}"
                )
            if not mesh.is_winding_consistent:
                raise ValueError("its triangles do not all face the same way")
        except Exception as error:  # trimesh's many readers raise many kinds
            raise GraspCertError(f"cannot use the mesh {path}: {error}") from None
        return cls(triangles[:, ::-1] if mesh.volume < 0 else triangles, centre)

    def sample(self, count: int) -> tuple[Floats, Floats]:
        rng = np.random.default_rng(0)
        chosen = rng.choice(len(self._areas), count, p=self._areas / self._areas.sum())
        points = np.einsum("nk,nkj->nj", rng.dirichlet([1, 1, 1], count), self._triangles[chosen])
        return self.centre + points, -self._outward[chosen]

    def patches(self, direction: Floats, spread: float) -> list[Patch]:
        facing = self._outward @ direction
        inside = (
            (self._walls.reshape(-1, 3) @ direction >= -spread - 1e-12).reshape(-1, 3).all(axis=1)
        )
        found = {}
        for k in np.flatnonzero(inside & (self._heights > 0) & (facing > -spread)):
            height = self._heights[k]
            least = facing[k] - spread
            error = spread * height / least**2 if least > 0 else math.inf
            point = self.centre + direction * height / max(facing[k], 1e-12)
            found[(*self._outward[k].round(12), round(height, 12))] = Patch(
                point, -self._outward[k], error, 0.0
            )
        if not found:
            raise GraspCertError("a roll needs a closed mesh around its own origin")
        return sorted(found.values(), key=lambda patch: -patch.point @ direction)
