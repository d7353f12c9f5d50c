"""What a hand's sensors say at one instant."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

from grasp_cert.core.contacts import Contacts

STALE_JOINTS = 0.1  # s; older joint angles are not used


@dataclass(frozen=True, slots=True)
class Observation:
    """The controller's only input. Everything but the time and the contacts is optional.

    Attributes:
        time: When the contacts were measured, in s on any clock.
        contacts: The contacts on the object.
        joints: Angle (rad) or position (m) of each of the hand's joints, by its name in the model.
        efforts: Force (N) or torque (N m) of each actuator, by name.
        commands: The command in force on each actuator, by name. Efforts follow from it.
        joints_time: When `joints` were measured, on the same clock, if earlier than `time`.
        frame_pose: Where the contacts' frame is in the model's world: x, y, z, then a quaternion
            with w first. Frame "world" needs none.
    """

    time: float
    contacts: Contacts
    joints: Mapping[str, float] | None = None
    efforts: Mapping[str, float] | None = None
    _: KW_ONLY
    commands: Mapping[str, float] | None = None
    joints_time: float | None = None
    frame_pose: Sequence[float] | None = None
