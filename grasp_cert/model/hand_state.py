"""What joint angles and a model of the hand add to the contacts."""

from typing import NamedTuple

from grasp_cert.core.arrays import Floats


class Linkage(NamedTuple):
    """The hand's geometry at one instant, in its own frame. A pose is a position, then a matrix by rows."""

    cloud_pose: Floats  # (12,) of the contacts' frame
    link_poses: Floats  # (links, 12), indexed by a contact's `link`
    joints: (
        Floats  # (joints, 8): anchor, axis, 1 for a hinge, and -1 or 1 at its lower or upper stop
    )
    moved_by: Floats  # (links, joints): 1 where the joint moves the link
    moment_arms: Floats  # (actuators, joints): joint torque for each unit of closing effort


class HandState(NamedTuple):
    linkage: Linkage
    has_statics: bool  # false for linkages with loops, whose inner forces the joints do not show
    tendon_energy: float  # J
    efforts: tuple[float, ...]  # share of each finger's stall that is in use
    repositioning: bool  # the fingers are moving because they were told to
