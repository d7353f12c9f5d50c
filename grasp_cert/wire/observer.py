"""The hand's state from the messages that describe it, live or recorded. Needs no ROS."""

import math
from typing import Any

import numpy as np

from grasp_cert.core.contacts import OBJECT_FRAME
from grasp_cert.files.scene import Scene
from grasp_cert.model.hand_state import HandState

STALE = 0.1  # s; older joint angles are not used
LARGEST = 1e6


class HandTracker:
    """The `on_` methods take messages of the topics that they are named after."""

    def __init__(self, scene: Scene) -> None:
        from grasp_cert.model.hand_model import HandModel  # MuJoCo, which a bare certificate spares
        from grasp_cert.model.scene_model import load_model

        self._hand = scene.hand()
        self._model = HandModel(load_model(scene), self._hand)
        self._angles = self._commands = self._pose = None
        self._repositioning = False
        self._state: HandState | None = None
        self._frame, self._fresh, self._arrived = "", False, -math.inf

    def on_joint_states(self, message: Any) -> None:
        if (angles := _by_name(message, self._model.joint_names)) is not None:
            self._angles, self._fresh = angles, True

    def on_tendon_state(self, message: Any) -> None:
        self._commands = _by_name(message, self._hand.actuator_names)

    def on_object_pose(self, message: Any) -> None:
        self._pose = message.pose

    def on_gripper_state(self, message: Any) -> None:
        values = (pair for status in message.status for pair in status.values)
        self._repositioning = any(
            pair.key == "repositioning" and pair.value == "1" for pair in values
        )

    def state(self, frame: str, now: float) -> HandState | None:
        """For contacts in this frame: the model's world, or the object, which its pose then places."""
        if self._fresh:
            self._arrived = now
        if self._fresh or frame != self._frame:
            self._fresh, self._frame = False, frame
            self._state = self._solve(frame)
        return self._state if 0 <= now - self._arrived < STALE else None

    def _solve(self, frame: str) -> HandState | None:
        if self._angles is None or self._commands is None:
            return None
        if frame == "world":
            return self._model.state(self._angles, self._commands, self._repositioning)
        if frame != OBJECT_FRAME or self._pose is None:
            return None
        at, turn = self._pose.position, self._pose.orientation
        numbers = (at.x, at.y, at.z, turn.w, turn.x, turn.y, turn.z)
        if not (abs(math.hypot(*numbers[3:]) - 1) < 1e-3 and math.hypot(*numbers) < LARGEST):
            return None
        return self._model.state(
            self._angles, self._commands, self._repositioning, self._model.pose(*numbers)
        )


def _by_name(message: Any, names: list[str]) -> Any:
    """A JointState's positions in this order; None unless all are there and finite."""
    values = message.position.tolist()
    if message.name != names or len(values) != len(names):
        positions = dict(zip(message.name, values, strict=False))
        values = [positions.get(name, math.nan) for name in names]
    return np.array(values) if math.hypot(*values) < LARGEST else None
