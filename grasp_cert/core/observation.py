"""What a hand's sensors say at one instant."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

from numpy.typing import ArrayLike

from grasp_cert.core.contacts import WORLD_FRAME, Contacts

STALE_JOINTS = 0.1  # s; older joint angles are not used
NO_CONTACTS = Contacts.from_arrays([], [], [], frame=WORLD_FRAME)


@dataclass(frozen=True, slots=True)
class Observation:
    """The controller's only input. Everything but the time is optional.

    Attributes:
        time: When the contacts were measured, in s on any clock.
        contacts: The contacts on the object.
        joints: Angle (rad) or position (m) of each of the hand's joints, by its name in the model.
        efforts: Force (N) or torque (N m) of each actuator, by name.
        commands: The command in force on each actuator, by name. Efforts follow from it.
        joints_time: When `joints` were measured, on the same clock, if earlier than `time`.
        frame_pose: Where the contacts' frame is in `pose_frame`: x, y, z, then a quaternion with
            w first. Frame "world" and the palm's need none.
        pose_frame: "world", or the name of the palm's body. On an arm, "world" needs the arm's
            angles in `joints` too.
        skins: The raw numbers of each of the scene's skins, by name, in place of `contacts`.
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
