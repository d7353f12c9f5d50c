"""What a simulated hand's sensors tell the controller."""

import math

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import OBJECT_FRAME, WORLD_FRAME, Contacts
from grasp_cert.core.observation import Observation
from grasp_cert.sim.simulator import Simulator

TICK = 0.002  # s between clouds
JOINTS_PERIOD = 0.01  # s, as on `joint_states`


class Sensors:
    """Perfect ones. A subclass spoils them in `contacts` and `angles`."""

    def __init__(self, has_joints: bool = True) -> None:
        self.has_joints = has_joints
        self._joints: dict[str, float] | None = None
        self._joints_time = -math.inf

    def contacts(self, true: Contacts) -> Contacts:
        return true

    def angles(self, true: Floats) -> Floats:
        return true

    def observe(self, sim: Simulator, true: Contacts, time: float) -> Observation | None:
        """What the sensors report at this tick, if anything."""
        if self.has_joints and time - self._joints_time > JOINTS_PERIOD - TICK / 2:
            angles = self.angles(sim.joint_positions()).tolist()
            self._joints = dict(zip(sim.joint_names, angles, strict=True))
            self._joints_time = time
        pose = None
        pose_frame = WORLD_FRAME
        if sim.cloud_in_palm is not None:
            pose = sim.cloud_in_palm.tolist()
            pose_frame = sim.parts.palm_frame
        elif true.frame == OBJECT_FRAME:
            position, quaternion = sim.object_pose()
            pose = position.tolist() + quaternion.tolist()
        return Observation(
            time,
            self.contacts(true),
            self._joints,
            commands=sim.hand.by_name(sim.command),
            joints_time=self._joints_time,
            frame_pose=pose,
            pose_frame=pose_frame,
        )
