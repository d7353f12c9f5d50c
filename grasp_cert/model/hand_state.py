"""What joint angles and a model of the hand add to the contacts."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from grasp_cert.core.arrays import Floats

# The statics are solved for hands up to this size.
MAX_JOINTS = 32
MAX_ACTUATORS = 32
# Columns of Linkage.joints.
ANCHOR = 0
JOINT_AXIS = 3
HINGE = 6  # 1 for a hinge, 0 for a slide
STOP = 7  # -1 or 1 at the lower or the upper stop, otherwise 0
LARGEST_VALUE = 1e6  # a reading beyond this is a fault
# s for which the model's answer stands. Rounding would make a 200 Hz loop skip readings at 5 ms.
SOLVE_PERIOD = 0.0045
SAME_FRAME = np.r_[0.0, 0.0, 0.0, np.eye(3).ravel()]  # the pose that moves nothing


class Linkage(NamedTuple):
    """The hand's geometry in its model's world. A pose is a position, then a matrix by rows."""

    cloud_pose: Floats  # (12,) of the contacts' frame
    link_poses: Floats  # (links, 12), indexed by a contact's `link`
    joints: Floats  # (joints, 8)
    moved_by: Floats  # (links, joints): 1 where the joint moves the link
    moment_arms: Floats  # (actuators, joints): joint torque for each unit of closing effort


class Tendons(NamedTuple):
    """How hard the actuators pull."""

    energy: float  # J in their stretch
    efforts: tuple[float, ...]  # share of each finger's stall force that is in use


class HandState(NamedTuple):
    """The hand at one reading of its joints."""

    time: float  # s, of that reading
    linkage: Linkage
    has_statics: bool  # false for linkages with loops, whose inner forces the joints do not show
    tendons: Tendons | None  # None if neither efforts nor commands are known
    is_open: bool = False  # the angles are those of an open hand


def in_order(values: Mapping[str, float] | None, names: Sequence[str]) -> Floats | None:
    """The named values; None unless all are there and finite."""
    if values is None:
        return None
    ordered = [values.get(name, math.nan) for name in names]
    return np.array(ordered, float) if math.hypot(*ordered) < LARGEST_VALUE else None
