"""Questions about a MuJoCo model's tree of bodies."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import NamedTuple

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats, Integers

FAR = 10.0  # m
MEETING = 0.05  # share of a stroke within which two geoms count as meeting


def ancestors(model: mujoco.MjModel, body: int) -> list[int]:
    """The body, its parent and so on, short of the world."""
    found = []
    while body:
        found.append(int(body))
        body = model.body_parentid[body]
    return found


def common_ancestor(model: mujoco.MjModel, bodies: Sequence[int]) -> int:
    """The lowest body that is or carries each of these; 0 for the world."""
    return max(set.intersection(*({0, *ancestors(model, body)} for body in bodies)))


def flex_vertices(model: mujoco.MjModel) -> np.ndarray:
    """Which bodies are only a point of a flex."""
    is_vertex = np.isin(np.arange(model.nbody), np.r_[model.flex_vertbodyid, model.flex_nodebodyid])
    return is_vertex & (model.body_geomnum == 0)


def flex_carriers(model: mujoco.MjModel) -> Integers:
    """For each flex, the body that carries all of it."""
    carriers = []
    for flex in range(model.nflex):
        vertices = model.flex_vertbodyid[model.flex_vertadr[flex] :][: model.flex_vertnum[flex]]
        nodes = model.flex_nodebodyid[model.flex_nodeadr[flex] :][: model.flex_nodenum[flex]]
        bodies = np.r_[vertices, nodes]
        carriers.append(common_ancestor(model, bodies[bodies >= 0].tolist()))
    return np.array(carriers, int)


class Gap(NamedTuple):
    width: float  # m
    ends: Floats  # (2, 3): the nearest points of its two sides


def widest_gap(
    model: mujoco.MjModel, opened: Floats, closed: Floats, sides: Sequence[Integers]
) -> Gap:
    """The room that an open hand has between the two geoms which its closing brings together most.

    `sides` has each finger's geoms. The poses are joint positions.
    """
    pairs = [pair for one, other in combinations(sides, 2) for pair in product(one, other)]
    widths, ends = _distances(model, opened, pairs)
    at_last, _ = _distances(model, closed, pairs)
    meets = at_last <= max(at_last.min(), 0.0) + MEETING * np.abs(widths - at_last).max()
    closing = widths - np.maximum(at_last, 0.0)
    is_best = meets & (closing >= closing[meets].max() - MEETING * abs(closing[meets].max()))
    return Gap(float(widths[is_best].min()), ends[is_best].mean(axis=0))


def _distances(
    model: mujoco.MjModel, qpos: Floats, pairs: list[tuple[int, int]]
) -> tuple[Floats, Floats]:
    data = mujoco.MjData(model)
    data.qpos[:] = qpos
    mujoco.mj_kinematics(model, data)
    ends = np.zeros((len(pairs), 6))
    widths = [
        mujoco.mj_geomDistance(model, data, *pair, FAR, row)
        for pair, row in zip(pairs, ends, strict=True)
    ]
    return np.array(widths), ends.reshape(-1, 2, 3)


def put_within_stops(model: mujoco.MjModel, data: mujoco.MjData) -> None:
    """A steady effort pushes a light joint well into MuJoCo's soft stops. This takes it back."""
    limited = np.flatnonzero(
        model.jnt_limited & (model.jnt_type >= int(mujoco.mjtJoint.mjJNT_SLIDE))
    )
    addresses = model.jnt_qposadr[limited]
    data.qpos[addresses] = np.clip(data.qpos[addresses], *model.jnt_range[limited].T)
    mujoco.mj_forward(model, data)


def joints_of(model: mujoco.MjModel, actuator: int) -> tuple[np.ndarray, Floats]:
    """The joints whose weighted sum is the actuator's length. A spatial tendon has none."""
    target = model.actuator_trnid[actuator, 0]
    if model.actuator_trntype[actuator] != mujoco.mjtTrn.mjTRN_TENDON:
        return np.array([target]), np.ones(1)
    wraps = model.tendon_adr[target] + np.arange(model.tendon_num[target])
    wraps = wraps[model.wrap_type[wraps] == mujoco.mjtWrap.mjWRAP_JOINT]
    return model.wrap_objid[wraps], model.wrap_prm[wraps]
