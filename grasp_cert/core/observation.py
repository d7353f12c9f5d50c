"""What a hand's sensors say at one instant."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from grasp_cert.core.contacts import WORLD_FRAME, Contacts
from grasp_cert.core.errors import require, require_numbers_by_name

NUMBER = (float, Real, np.ndarray)  # the usual one first, which is quick to check
_USUAL_TYPES = (float, Contacts, str)
STALE_JOINTS = 0.1  # s; older joint angles are not used
NO_CONTACTS = Contacts.from_arrays([], [], [], frame=WORLD_FRAME)


@dataclass(slots=True)
class Observation:
    """The controller's only input. Everything but the time is optional.

    Attributes:
        time: When the contacts were measured, in s on any clock.
        contacts: The contacts on the object.
        joints: Angle (rad) or position (m) of each of the hand's joints, by its name in the model.
        efforts: Force (N) or torque (N m) of each actuator, by name. For a hand file with
            `contacts: current`, each servo's share of its stall current.
        commands: The command in force on each actuator, by name. Efforts follow from it.
        joints_time: When `joints` were measured, on the same clock, if earlier than `time`.
        frame_pose: Where the contacts' frame is in `pose_frame`: x, y, z, then a quaternion with
            w first. Frame "world" and the palm's need none.
        pose_frame: "world", or the name of the palm's body. On an arm, "world" needs the arm's
            angles in `joints` too.
        skins: The raw numbers of each of the scene's skins, by name, in place of `contacts`.
        sensor_counts: With `contacts: current`, the raw reading of any force resistors, by finger.
    """

    time: float
    contacts: Contacts = NO_CONTACTS
    joints: Mapping[str, float] | None = None
    efforts: Mapping[str, float] | None = None
    _: KW_ONLY
    commands: Mapping[str, float] | None = None
    joints_time: float | None = None
    frame_pose: Sequence[float] | None = None
    pose_frame: str = WORLD_FRAME
    skins: Mapping[str, ArrayLike] | None = None
    sensor_counts: Mapping[str, float] | None = None

    def __post_init__(self) -> None:
        if (type(self.time), type(self.contacts), type(self.pose_frame)) != _USUAL_TYPES:
            require("time", self.time, NUMBER, "a number of seconds")
            require("contacts", self.contacts, Contacts, "Contacts; see Contacts.from_arrays")
            require("pose_frame", self.pose_frame, str, "text")
        if self.joints is not None:
            require_numbers_by_name("joints", self.joints)
        if self.efforts is not None:
            require_numbers_by_name("efforts", self.efforts)
        if self.commands is not None:
            require_numbers_by_name("commands", self.commands)
        if self.sensor_counts is not None:
            require_numbers_by_name("sensor_counts", self.sensor_counts)
        if self.joints_time is not None:
            require("joints_time", self.joints_time, NUMBER, "a number of seconds")
        if self.frame_pose is not None:
            require("frame_pose", self.frame_pose, (list, tuple, np.ndarray, Sequence), "numbers")
            for part in self.frame_pose:
                require("each part of frame_pose", part, NUMBER, "a number")
        if self.skins is not None:
            require("skins", self.skins, Mapping, "a mapping from names to arrays")
