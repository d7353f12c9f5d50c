"""Someone else's gripper behind a position controller: its joints stand for the scene's actuators."""

import math
from collections.abc import Mapping

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.files.scene import JointEntry, Scene

SILENCE = 0.25  # s without a joint's state, after which the gate is told nothing and so holds


class PositionBridge:
    """The joints' first positions are taken as the commands in force.

    Later ones are not, because a gripping finger stays short of its command.
    """

    def __init__(self, scene: Scene) -> None:
        self.hand = scene.hand()
        entries = {
            name: entry
            for finger in scene.fingers.values()
            for name, entry in finger.actuators.items()
        }
        joints = [
            entry.joint or JointEntry(name=name, open=entry.open, closed=entry.closed)
            for name, entry in entries.items()
        ]
        self.joint_names = [joint.name for joint in joints]
        self._open = np.array([joint.open for joint in joints])
        self._travel = np.array([joint.closed for joint in joints]) - self._open
        self._positions = self._open.copy()
        self._heard_at = np.full(len(joints), -math.inf)
        self._has_moved = False
        self.in_force = self.hand.open

    def hear(self, positions: Mapping[str, float], now: float) -> None:
        """Take joint positions by name. Others, such as an arm's, are left alone."""
        is_known = np.isfinite(self._heard_at).all()
        for index, name in enumerate(self.joint_names):
            if math.isfinite(positions.get(name, math.nan)):
                self._positions[index] = positions[name]
                self._heard_at[index] = now
        if not is_known:
            flexion = (self._positions - self._open) / np.where(self._travel, self._travel, np.inf)
            self.in_force = self.hand.commands(np.clip(flexion, 0.0, 1.0))

    def silent_joints(self, now: float) -> list[str]:
        heard = zip(self.joint_names, self._heard_at, strict=True)
        return [name for name, time in heard if now - time > SILENCE]

    def command(self, commands: Floats, now: float) -> list[float] | None:
        """The positions to send, if any.

        None are sent until the gate first moves, so a hand that is found gripping goes on gripping.
        """
        if self.silent_joints(now):
            return None
        flexion = self.hand.flexion(self.hand.within_travel(commands))
        self._has_moved |= not np.allclose(flexion, self.hand.flexion(self.in_force), 0, 1e-9)
        self.in_force = commands
        return (self._open + flexion * self._travel).tolist() if self._has_moved else None
