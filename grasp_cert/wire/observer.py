"""Observations, gathered from the several topics that describe a hand, live or recorded."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from grasp_cert.core.contacts import OBJECT_FRAME, WORLD_FRAME, Contacts, frame_name
from grasp_cert.core.gate_state import GateState
from grasp_cert.core.latest import Latest
from grasp_cert.core.observation import NO_CONTACTS, STALE_JOINTS, Observation
from grasp_cert.wire.decode import (
    decode_gate_state,
    named_efforts,
    named_positions,
    pose_values,
    seconds,
)
from grasp_cert.wire.gazebo import GazeboContacts
from grasp_cert.wire.skin_topics import SkinTopics

if TYPE_CHECKING:
    from grasp_cert.files.scene import Scene
    from grasp_cert.wire.transforms import Transforms

POSES_KEPT = 4


class Observer:
    """Keeps the latest of each. The `on_` methods take messages of the topics that they name."""

    def __init__(self, scene: "Scene | None" = None) -> None:
        """With a `scene`, frames are placed relative to its palm."""
        self._palm = WORLD_FRAME
        if scene:
            from grasp_cert.model.scene_model import palm_frame  # MuJoCo

            self._palm = palm_frame(scene)
        self._transforms: Transforms | None = None
        self.skins = SkinTopics(scene.skins if scene else {})
        self.gazebo = GazeboContacts(scene)
        self.gate: GateState | None = None
        self._joints: dict[str, float] = {}
        self._joints_time = -math.inf
        self._new_joints: dict[str, float] = {}  # since the last cloud
        self._joint_times: dict[str, float] = {}
        self._commands: dict[str, float] | None = None
        self._object_poses: deque[Any] = deque(maxlen=POSES_KEPT)
        self._joints_stamp = 0.0
        self._new_counts: dict[str, float] = {}  # since the last efforts
        self._counts = Latest[dict[str, float]](STALE_JOINTS)

    def on_joint_states(self, message: Any) -> None:
        """Merged by name: the topic may also carry an arm, or bring the hand in several parts."""
        self._new_joints.update(zip(message.name, message.position.tolist(), strict=False))
        self._joints_stamp = seconds(message.header)

    def on_tendon_state(self, message: Any) -> None:
        self._commands = named_positions(message)

    def on_object_pose(self, message: Any) -> None:
        self._object_poses.appendleft(message)

    def on_tf(self, message: Any, is_static: bool = False) -> None:
        from grasp_cert.wire.transforms import Transforms  # MuJoCo, which contacts alone spare

        self._transforms = self._transforms or Transforms()
        self._transforms.add(message, is_static)

    def on_tf_static(self, message: Any) -> None:
        self.on_tf(message, is_static=True)

    def on_gripper_state(self, message: Any) -> None:
        self.gate = decode_gate_state(message)

    def on_sensor_counts(self, message: Any) -> None:
        self._new_counts = named_positions(message)

    def on_servo_efforts(self, message: Any, arrived: float) -> Observation:
        """Its positions are the commands in force."""
        if self._new_counts:
            self._counts.put(self._new_counts, arrived)
            self._new_counts = {}
        return Observation(
            seconds(message.header) or arrived,
            efforts=named_efforts(message),
            commands=named_positions(message),
            sensor_counts=self._counts.get(arrived),
        )

    def on_skin(self, topic: str, message: Any, time: float) -> Observation | None:
        """There is an observation once every skin has a new reading."""
        readings = self.skins.take(topic, message)
        if readings is None:
            return None
        return replace(self.observe(NO_CONTACTS, time), skins=readings)

    def on_gazebo_joints(self, message: Any, now: float) -> Observation:
        """Gazebo's sensors are silent in an empty hand, so its joint states set the pace."""
        self.on_joint_states(message)
        return self.observe(self.gazebo.contacts(now), seconds(message.header) or now)

    def observe(self, contacts: Contacts, time: float) -> Observation:
        """Joints take the time of the first cloud after them, so the two clocks need not agree."""
        if self._new_joints:
            self._joint_times.update(dict.fromkeys(self._new_joints, time))
            self._joints = {
                name: angle
                for name, angle in (self._joints | self._new_joints).items()
                if abs(time - self._joint_times[name]) < STALE_JOINTS
            }
            self._joints_time = time
            self._new_joints = {}
        pose, parent = self._placing(contacts.frame, time)
        return Observation(
            time,
            contacts,
            self._joints,
            commands=self._commands,
            joints_time=self._joints_time,
            frame_pose=pose,
            pose_frame=parent,
        )

    def _placing(self, frame: str, time: float) -> tuple[Sequence[float] | None, str]:
        """The frame's pose, and in which frame that is: the palm's, wherever tf leads to it."""
        tf = self._transforms
        if tf and (pose := tf.pose_in_palm(frame, self._palm, time)) is not None:
            return pose.tolist(), self._palm
        if frame_name(frame) != OBJECT_FRAME or not self._object_poses:
            return None, WORLD_FRAME
        # On a moving arm, the pose must be of the same instant as the angles.
        same = (each for each in self._object_poses if seconds(each.header) == self._joints_stamp)
        message = next(same, self._object_poses[0])
        parent = message.header.frame_id
        if tf and (
            placed := tf.moved_to_palm(
                pose_values(message), parent, self._palm, seconds(message.header)
            )
        ):
            return placed, self._palm
        return pose_values(message), self._palm if frame_name(parent) == self._palm else WORLD_FRAME
