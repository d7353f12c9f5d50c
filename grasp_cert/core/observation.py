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
    """What a hand's sensors say at one instant, which is the controller's only input.

    Everything but the time is optional. The attributes from `commands` on must be given as
    keywords. Always give `commands` if you can: they let a `Controller` take over a hand that is
    not open, and measure the delay of your loop.

    Attributes:
        time: When the contacts were measured, in s on any clock.
        contacts: The contacts on the object. By default there are none.
        joints: The angle (rad) or position (m) of each joint, by its name in the model.
        efforts: The force (N) or torque (N m) of each actuator, by name, with the sign that the
            model gives it. For a hand file with `contacts: current`, each is the servo's current as
            a share of its stall current.
        commands: The command that is in force on each actuator, by name, in the actuator's own unit.
        joints_time: When `joints` were measured, in s on the same clock, if earlier than `time`.
        frame_pose: Where the contacts' frame is in `pose_frame`, as (x, y, z, qw, qx, qy, qz) with
            the position in m. Contacts in "world" or in the palm's frame need none.
        pose_frame: Either "world" or the name of the palm's body. On an arm, "world" needs the
            arm's angles among the `joints` too.
        skins: The raw readings of each of the scene's skins, by name, in place of `contacts`.
        sensor_counts: With `contacts: current`, the raw readings of any force-sensing resistors,
            by finger name.

    Raises:
        GraspCertError: If a value has the wrong type. The error is then a `TypeError` too.

    Examples:
        An open hand that touches nothing:

        >>> from grasp_cert import Observation
        >>> observation = Observation(0.02, commands={"thumb": 0.1, "index": 0.1})
        >>> len(observation.contacts)
        0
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
