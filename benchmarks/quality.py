"""cold exact Q against scipy's ConvexHull, 10 wrenches a contact (median / p99 / max)"""

import contextlib

import numpy as np
from scipy.spatial import ConvexHull, QhullError
from scipy.spatial.transform import Rotation
from support.grasps import random_grasp, ring_grasp, wrenches_of

from benchmarks.report import show, spread, time_each
from grasp_cert import ferrari_canny
from grasp_cert.core.arrays import Floats

GRASPS = {3: 200, 5: 200, 8: 100, 16: 40, 32: 15}  # contacts: how many grasps


def closed_grasps(kind: str, contacts: int) -> list[Floats]:
    """Random grasps, or evenly spaced ones turned about their axis; μ from 0.4 to 0.8."""
    rng = np.random.default_rng(contacts)
    grasps: list[Floats] = []
    while len(grasps) < GRASPS[contacts]:
        turn = Rotation.from_rotvec([0, 0, rng.integers(8) * np.pi / 4])
        grasp = (
            random_grasp(rng, contacts)
            if kind == "random"
            else map(turn.apply, ring_grasp(contacts))
        )
        wrenches = wrenches_of(*grasp, rng.uniform(0.4, 0.8), 0.003)
        if ferrari_canny(wrenches) > 0:
            grasps.append(wrenches)
    return grasps


def qhull(wrenches: Floats) -> None:
    with contextlib.suppress(QhullError):  # its time counts even where it gives up
        ConvexHull(wrenches)


def run() -> None:
    rows = []
    for kind in ("random", "symmetric"):
        for contacts in GRASPS:
            grasps = closed_grasps(kind, contacts)
            ours = time_each(ferrari_canny, grasps)
            theirs = time_each(qhull, grasps)
            ratio = np.median(theirs) / np.median(ours)
            rows.append((kind, contacts, spread(ours), spread(theirs, 1e-3), f"{ratio:.0f}"))
    show(("Grasps", "Contacts", "Ours, µs", "ConvexHull, ms", "Times faster"), rows)
