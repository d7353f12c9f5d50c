"""An object's surface as triangles."""

import math
from functools import cached_property
from pathlib import Path

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.design.shapes import ON_EDGE, Patch, mean_direction

MAX_TRIANGLES = 50_000
MAX_MESH_BYTES = 20_000_000
MAX_CONVEX_TRIANGLES = 2000
CONVEX_WITHIN = 1e-5  # of the mesh's size, for the rounding in its file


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
        self._size = float(np.abs(triangles).max())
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
        # About the mesh's own middle, because with a hole in it the volume depends on the origin.
        volume = np.linalg.det(triangles - triangles.mean(axis=(0, 1))).sum()
        return cls(triangles[:, ::-1] if volume < 0 else triangles, centre)

    def sample(self, count: int) -> tuple[Floats, Floats]:
        rng = np.random.default_rng(0)
        chosen = rng.choice(len(self._areas), count, p=self._areas / self._areas.sum())
        points = np.einsum("nk,nkj->nj", rng.dirichlet([1, 1, 1], count), self._triangles[chosen])
        return self.centre + points, -self._outward[chosen]

    def inward_at(self, point: Floats) -> Floats:
        from trimesh.triangles import closest_point

        around = self._triangles + (self.centre - point)
        around /= np.ptp(around, axis=(0, 1)).max()  # trimesh's tolerances suit lengths near 1
        distances = np.linalg.norm(closest_point(around, np.zeros((len(around), 3))), axis=1)
        return mean_direction(-self._outward[distances <= np.nanmin(distances) + ON_EDGE])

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

    def quadrics(self) -> tuple[Floats, Floats]:
        planes = self._planes
        return planes[:, :, None] * planes[:, None], planes / np.linalg.norm(planes, axis=1)[
            :, None
        ]

    def nearest(self, points: Floats) -> Floats:
        from trimesh.triangles import closest_point

        found = []
        for point in points - self.centre:
            facing = self._triangles[self._planes_of_triangles @ point > 1 - CONVEX_WITHIN]
            each = point[None]
            if len(facing):  # trimesh's tolerances suit lengths near 1
                scaled = np.tile(point / self._size, (len(facing), 1))
                each = self._size * closest_point(facing / self._size, scaled)
            found.append(each[np.linalg.norm(each - point, axis=1).argmin()])
        return self.centre + found

    @cached_property
    def _planes(self) -> Floats:
        planes = self._planes_of_triangles
        _, first = np.unique((planes * self._size).round(6), axis=0, return_index=True)
        return planes[first]

    @cached_property
    def _planes_of_triangles(self) -> Floats:
        """Each as the vector a with a · p = 1. Only a convex mesh is the space inside them all."""
        corners = self._triangles.reshape(-1, 3)
        if (
            len(self._triangles) > MAX_CONVEX_TRIANGLES
            or self._heights.min() <= 0
            or (corners @ self._outward.T - self._heights).max() > CONVEX_WITHIN * self._size
        ):
            raise GraspCertError(
                f"this roll needs a convex mesh of at most {MAX_CONVEX_TRIANGLES} triangles around its origin"
            )
        return self._outward / self._heights[:, None]
