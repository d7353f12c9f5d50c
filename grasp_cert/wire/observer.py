"""Observations, gathered from the several topics that describe a hand, live or recorded."""

import math
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import OBJECT_FRAME, Contacts
from grasp_cert.core.gate_state import GateState
from grasp_cert.core.observation import NO_CONTACTS, STALE_JOINTS, Observation
from grasp_cert.wire.decode import decode_gate_state, named_positions, pose_values

SKIN_PREFIX = "skins/"  # of each skin's topic


class Observer:
    """Keeps the latest of each. The `on_` methods take messages of the topics that they name."""

    def __init__(self, skins: Collection[str] = ()) -> None:
        self._skins = skins
        self._readings: dict[str, Floats] = {}  # since the last whole set
        self.gate: GateState | None = None
        self._joints: dict[str, float] = {}
        self._joints_time = -math.inf
        self._new_joints: dict[str, float] = {}  # since the last cloud
        self._joint_times: dict[str, float] = {}
        self._commands: dict[str, float] | None = None
        self._object_pose: tuple[float, ...] | None = None

    def on_joint_states(self, message: Any) -> None:
        """Merged by name: the topic may also carry an arm, or bring the hand in several parts."""
        self._new_joints.update(zip(message.name, message.position.tolist(), strict=False))

    def on_tendon_state(self, message: Any) -> None:
        self._commands = named_positions(message)

    def on_object_pose(self, message: Any) -> None:
        self._object_pose = pose_values(message)

    def on_gripper_state(self, message: Any) -> None:
        self.gate = decode_gate_state(message)

    @property
    def awaited_skins(self) -> list[str]:
        return [name for name in self._skins if name not in self._readings]

    def on_skin(self, name: str, message: Any, time: float) -> Observation | None:
        """Take a std_msgs MultiArray. There is an observation once every skin has a new reading."""
        self._readings[name] = np.array(message.data[message.layout.data_offset :], float)
        if self.awaited_skins:
            return None
        readings = self._readings
        self._readings = {}
        return replace(self.observe(NO_CONTACTS, time), skins=readings)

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
        return Observation(
            time,
            contacts,
            self._joints,
            commands=self._commands,
            joints_time=self._joints_time,
            frame_pose=self._object_pose if contacts.frame_name == OBJECT_FRAME else None,
        )
