"""Someone else's gripper behind a position controller: its joints stand for the scene's actuators."""

import math
from collections.abc import Mapping

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.hand import OPEN
from grasp_cert.files.scene import Scene
from grasp_cert.hardware.real_joints import RealJoints

SILENCE = 0.25  # s without a joint's state, after which the gate is told nothing and so holds
STIRRED = 0.01  # flexion by which a joint moves, to show that it heard its command
FELT = 0.1  # share by which a grip changes, to show the same of a joint that an object blocks
UNANSWERED = 0.1  # flexion that a command may run on with neither sign


class PositionBridge:
    """The joints' first positions are taken as the commands in force.

    Later ones are not, because a gripping finger stays short of its command.
    """

    def __init__(self, scene: Scene) -> None:
        self._joints = joints = RealJoints(scene)
        self.hand, self.joint_names = joints.hand, joints.names
        self._has_moved = False
        self.in_force = self.hand.open
        self._patience = SILENCE + scene.gate_settings().latency
        self._least_change = scene.certificate_settings().min_force
        self._answered = np.zeros(len(joints.names))  # the flexion last seen to have had an effect
        self._stood = np.zeros(len(joints.names))  # the joint's own flexion then
        self._asked_at = np.full(len(joints.names), math.inf)  # when the command went on from there
        self._grip = 0.0  # N, when it last changed
        self._feels_nothing = False
        self._is_stuck = np.zeros(len(joints.names), bool)

    def hear(self, positions: Mapping[str, float], now: float) -> None:
        """Take joint positions by name. Others, such as an arm's, are left alone."""
        is_known = self._joints.are_known
        self._joints.hear(positions, now)
        flexion = self._joints.flexion
        if not is_known:
            self.in_force = self._joints.as_commands()
        has_stirred = (np.abs(flexion - self._stood) > STIRRED) | (not is_known)
        self._stood[has_stirred] = flexion[has_stirred]
        self._is_stuck[has_stirred] = False
        self._take_as_answered(has_stirred)

    def feel(self, grip: float) -> None:
        """Take the certificate's grip force (N). A joint that presses on an object hardly moves."""
        self._feels_nothing = grip == 0
        if abs(grip - self._grip) > FELT * self._grip + self._least_change:
            self._grip = grip
            self._take_as_answered(np.ones(len(self.joint_names), bool))

    def take_back(self, now: float) -> list[float] | None:
        """The positions to send, if a closing has run on with no effect and must be withdrawn.

        Otherwise a controller that is activated later would leap to it, past the gate.
        """
        flexion = self.hand.flexion(self.in_force)
        has_run_on = flexion > self._answered + UNANSWERED
        is_stuck = has_run_on & (now - self._asked_at > self._patience)
        if not is_stuck.any():
            return None
        self._is_stuck |= is_stuck
        self._asked_at[is_stuck] = math.inf
        flexion = np.where(is_stuck, self._answered, flexion)
        self.in_force = self.hand.commands(flexion)
        return self._joints.positions(flexion)

    @property
    def may_be_found_gripping(self) -> bool:
        """Whether it may hold something under a command that nobody here knows."""
        return not (self._has_moved or self._feels_nothing or self._joints.flexion.max() < OPEN)

    def stuck_joints(self) -> list[str]:
        """Those whose command was withdrawn, and that have not moved since."""
        return [name for name, stuck in zip(self.joint_names, self._is_stuck, strict=True) if stuck]

    def silent_joints(self, now: float) -> list[str]:
        heard = zip(self.joint_names, self._joints.heard_at, strict=True)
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
        self._answered = np.minimum(self._answered, flexion)  # an opening is never withdrawn
        is_asked = flexion > self._answered + STIRRED
        self._asked_at = np.where(is_asked, np.minimum(self._asked_at, now), math.inf)
        return self._joints.positions(flexion) if self._has_moved else None

    def _take_as_answered(self, which: np.ndarray) -> None:
        self._answered[which] = self.hand.flexion(self.in_force)[which]
        self._asked_at[which] = math.inf
