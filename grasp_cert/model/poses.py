"""Poses as seven numbers: a position, then a unit quaternion with w first."""

import math
from collections.abc import Sequence

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats

ORIGIN = np.array([0.0, 0, 0, 1, 0, 0, 0])
FURTHEST = 1e6  # m; a position beyond this is a fault


def checked_pose(values: Sequence[float]) -> Floats | None:
    """The values as a pose, or None if they are not one."""
    is_pose = len(values) == 7 and abs(math.hypot(*values[3:]) - 1) < 1e-3
    return np.array(values, float) if is_pose and math.hypot(*values) < FURTHEST else None


def composed(outer: Floats, inner: Floats) -> Floats:
    """The pose of C in A, from that of B in A (`outer`) and that of C in B."""
    pose = np.empty(7)
    mujoco.mju_mulPose(pose[:3], pose[3:], outer[:3], outer[3:], inner[:3], inner[3:])
    return pose


def inverted(pose: Floats) -> Floats:
    back = np.empty(7)
    mujoco.mju_negPose(back[:3], back[3:], pose[:3], pose[3:])
    return back


def between(first: Floats, second: Floats, share: float) -> Floats:
    """The pose this share of the way along a steady motion. A share above 1 goes on past its end."""
    turn = np.empty(3)
    mujoco.mju_subQuat(turn, second[3:], first[3:])
    pose = np.r_[first[:3] + share * (second[:3] - first[:3]), first[3:]]
    mujoco.mju_quatIntegrate(pose[3:], turn, share)
    return pose


def body_pose(data: mujoco.MjData, body: int) -> Floats:
    return np.concatenate((data.xpos[body], data.xquat[body]))


def with_matrix(pose: Floats) -> Floats:
    """The same as twelve numbers, which kernels take: a position, then a matrix by rows."""
    expanded = np.empty(12)
    expanded[:3] = pose[:3]
    mujoco.mju_quat2Mat(expanded[3:], pose[3:])
    return expanded
