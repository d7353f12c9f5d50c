"""cold exact Q against scipy's ConvexHull, 10 wrenches a contact (median / p99 / max), and least_grip"""

import contextlib

import numpy as np
from scipy.optimize import linprog
from scipy.spatial import ConvexHull, QhullError
from scipy.spatial.transform import Rotation
from support.grasps import random_grasp, ring_grasp, wrenches_of

from benchmarks.report import show, spread, time_each
from grasp_cert import ferrari_canny, grasp_quality, least_grip
from grasp_cert.core.arrays import Floats

GRASPS = {3: 200, 5: 200, 8: 100, 16: 40, 32: 15}  # contacts: how many grasps
TURN = 20  # grasps
BATCH = 10_000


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


def side_by_side(grasps: list[Floats]) -> tuple[list[float], list[float]]:
    """Our times and Qhull's. They take turns, so that a change in the computer's speed meets both."""
    ours: list[float] = []
    theirs: list[float] = []
    for first in range(0, len(grasps), TURN):
        ours += time_each(ferrari_canny, grasps[first : first + TURN])
        theirs += time_each(qhull, grasps[first : first + TURN])
    return ours, theirs


def batch_row(only_closed: bool) -> tuple[object, ...]:
    """Mean times. Qhull takes a sample of the grasps, before and after each of our rounds."""
    rng = np.random.default_rng(0)
    positions, normals = np.stack([random_grasp(rng, 5) for _ in range(2 * BATCH)], axis=1)
    mu = rng.uniform(0.4, 0.8, (2 * BATCH, 1))
    is_closed = grasp_quality(positions, normals, mu, mu_torsion=0.003) > 0
    chosen = np.flatnonzero(is_closed | (not only_closed))[:BATCH]
    positions, normals, mu = positions[chosen], normals[chosen], mu[chosen]
    ours: list[float] = []
    theirs: list[float] = []
    for sample in np.arange(200).reshape(5, -1):
        ours += time_each(lambda _: grasp_quality(positions, normals, mu, mu_torsion=0.003), [0])
        hulls = [wrenches_of(positions[k], normals[k], mu[k, 0], 0.003) for k in sample]
        theirs += time_each(qhull, hulls)
    each = np.mean(ours) / len(chosen)
    name = f"{len(chosen)} random, {is_closed[chosen].mean():.0%} closed"
    return (
        name,
        f"{1e6 * each:.1f}",
        f"{1e3 * np.mean(theirs):.1f}",
        f"{np.mean(theirs) / each:.0f}",
    )


def by_highs(wrenches: Floats, load: Floats) -> float:
    """min t, with the cones' edges balancing the load and each contact's normal force at most t."""
    edges = len(wrenches)
    normal_forces = np.kron(np.eye(5), np.ones(edges // 5))
    found = linprog(
        np.r_[np.zeros(edges), 1.0],
        A_ub=np.column_stack([normal_forces, -np.ones(5)]),
        b_ub=np.zeros(5),
        A_eq=np.column_stack([wrenches.T, np.zeros(6)]),
        b_eq=-load,
        method="highs",
    )
    return found.fun if found.success else np.inf


def least_grip_row() -> tuple[object, ...]:
    """Mean times on one core. HiGHS takes a sample, with pyramids where ours has round cones."""
    rng = np.random.default_rng(1)
    positions, normals = np.stack([random_grasp(rng, 5) for _ in range(BATCH)], axis=1)
    forces = rng.normal(size=(BATCH, 3))
    grips = least_grip(positions, normals, 0.6, forces, mu_torsion=0.003)
    ours: list[float] = []
    theirs: list[float] = []
    for sample in np.arange(500).reshape(5, -1):
        ours += time_each(
            lambda _: least_grip(positions, normals, 0.6, forces, mu_torsion=0.003), [0]
        )
        programs = [
            (wrenches_of(positions[k], normals[k], 0.6, 0.003), np.r_[forces[k], 0, 0, 0])
            for k in sample
        ]
        theirs += time_each(lambda program: by_highs(*program), programs)
    pairs = zip(programs, grips[sample], strict=True)
    ratios = [by_highs(*program) / grip for program, grip in pairs if grip < np.inf]
    each = np.mean(ours) / BATCH
    return (
        f"{1e6 * each:.1f}",
        f"{1e3 * np.mean(theirs):.2f}",
        f"{np.mean(theirs) / each:.0f}",
        f"{np.median(ratios):.2f}",
    )


def run() -> None:
    rows = []
    for kind in ("random", "symmetric"):
        for contacts in GRASPS:
            ours, theirs = side_by_side(closed_grasps(kind, contacts))
            ratio = np.median(theirs) / np.median(ours)
            rows.append((kind, contacts, spread(ours), spread(theirs, 1e-3), f"{ratio:.0f}"))
    show(("Grasps", "Contacts", "Ours, µs", "ConvexHull, ms", "Times faster"), rows)
    columns = ("Grasps of 5", "grasp_quality, µs each", "ConvexHull, ms each", "Times faster")
    show(columns, map(batch_row, (False, True)))
    columns = ("least_grip, µs each", "HiGHS, ms each", "Times faster", "HiGHS's grip ÷ ours")
    show(columns, [least_grip_row()])
