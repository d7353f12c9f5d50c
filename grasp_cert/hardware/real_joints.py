"""The joints of someone else's gripper, which stand for the scene's actuators."""

import math
from collections.abc import Mapping

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.files.scene import JointEntry, Scene, actuator_entries


class RealJoints:
    """Arrays have one entry for each actuator. One that names no joint is taken to be its own."""

    def __init__(self, scene: Scene) -> None:
        self.hand = scene.hand()
        joints = [
            entry.joint or JointEntry(name=name, open=entry.open, closed=entry.closed)
            for name, entry in actuator_entries(scene).items()
        ]
        self.names = [joint.name for joint in joints]
        self.flexion = np.zeros(len(joints))  # as last measured
        self.heard_at = np.full(len(joints), -math.inf)
        self._open = np.array([joint.open for joint in joints])
        self._travel = np.array([joint.closed for joint in joints]) - self._open

    @property
    def are_known(self) -> bool:
        return bool(np.isfinite(self.heard_at).all())

    def hear(self, positions: Mapping[str, float], now: float) -> None:
        """Take joint positions by name. Others, such as an arm's, are left alone."""
        for index, name in enumerate(self.names):
            if math.isfinite(position := positions.get(name, math.nan)):
                travel = self._travel[index] or math.inf
                self.flexion[index] = (position - self._open[index]) / travel
                self.heard_at[index] = now

    def as_commands(self) -> Floats:
        """The commands under which free fingers would stand where the joints do."""
        return self.hand.commands(np.clip(self.flexion, 0.0, 1.0))

    def positions(self, flexion: Floats) -> list[float]:
        return (self._open + flexion * self._travel).tolist()
