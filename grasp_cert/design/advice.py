"""Where one more contact raises Q most."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from grasp_cert.design.grasp import Grasp
from grasp_cert.design.shapes import Shape

SURFACE_POINTS = 20_000
FIRST_LOOK = 400
CLIMBS = 4
NEIGHBOURS = 12


@dataclass(frozen=True)
class Advice:
    position: list[float]  # m
    normal: list[float]
    quality: float  # with that contact


def best_new_contact(grasp: Grasp, shape: Shape) -> Advice:
    """Look all over the surface, then climb from the best few places."""
    points, normals = shape.sample(SURFACE_POINTS)

    @cache
    def quality(index: int) -> float:
        return grasp.with_contact(points[index], normals[index]).quality().value

    def climb(index: int) -> int:
        for stride in (16, 16, 4, 4, 1):
            nearest = np.argsort(((points - points[index]) ** 2).sum(axis=1))
            index = max(
                [index, *nearest[stride : stride * (NEIGHBOURS + 1) : stride].tolist()], key=quality
            )
        return index

    spread = np.random.default_rng(0).choice(SURFACE_POINTS, FIRST_LOOK, replace=False).tolist()
    best = max(map(climb, sorted(spread, key=quality)[-CLIMBS:]), key=quality)
    size = 2 if grasp.planar else 3
    return Advice(points[best, :size].tolist(), normals[best, :size].tolist(), quality(best))
