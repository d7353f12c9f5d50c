"""Closing a gripper that limits its own force: it is told a width, and the force to stop at.

Such a gripper lets go when it is told to open, and presses no less for being told a little less. So the
force never falls during a hold.
"""

import numpy as np

from grasp_cert.control import tuning
from grasp_cert.control.closing.policy import ClosingPolicy
from grasp_cert.control.limits.force_forecast import limited
from grasp_cert.control.motions import Move, Situation
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Limit, Verdict
from grasp_cert.core.gate_state import Action
from grasp_cert.core.hand import OPEN, Hand
from grasp_cert.files.scene import GripperAction

LEAST_RISE = 1.25  # times the force; each new one takes the gripper a whole goal


class ForceLimitPolicy(ClosingPolicy):
    command_leads = True

    def __init__(self, hand: Hand, gripper: GripperAction) -> None:
        super().__init__(hand)
        self.force = gripper.least_force
        self.coasting_time = gripper.stroke_time
        self._gripper = gripper
        self._raised_at = -np.inf  # s

    def close(self, now: Situation) -> Move:
        self._raise_to(now.settings.grip_force, now)
        step = np.maximum(now.reach - now.flexion, 0.0)
        return self.within_limits(Move(step, Action.CLOSING, f"with {self.force:g} N"), now)

    def keep_hold(self, now: Situation, deepest: Floats) -> Move:
        certificate, still = now.certificate, np.zeros(len(now.flexion))
        is_waiting = now.time - self._raised_at < now.latency
        scale = certificate.load_factor / now.settings.target_load
        if certificate.latest is not Verdict.TIGHTEN or is_waiting:
            return Move(still, Action.HOLDING, certificate.reason)
        wanted = self.force * min(max(scale, LEAST_RISE), tuning.LARGEST_SCALE)
        if not self._raise_to(min(wanted, now.settings.max_grip or np.inf), now):
            return Move(
                still, Action.LIMITED, f"the gripper may press with no more than {self.force:g} N"
            )
        return Move(1 - now.flexion, Action.TIGHTENING, "the load is eating into the reserve")

    def within_limits(self, move: Move, now: Situation) -> Move:
        """Any closing may end with the whole force on an object."""
        if now.flexion.max() < OPEN and self._raised_at < now.time:
            self.force = self._gripper.least_force
        if self.force > self._most(now) and move.step.max() > 0:
            return limited(np.minimum(move.step, 0.0), Limit.CRUSH)
        return move

    def _most(self, now: Situation) -> float:
        return min(tuning.USABLE * now.certificate.crush_force, self._gripper.most_force)

    def _raise_to(self, force: float, now: Situation) -> bool:
        """Whether the force has risen. From an open hand it starts again at the least."""
        before = self._gripper.least_force if now.flexion.max() < OPEN else self.force
        self.force = max(min(force, self._most(now)), before)
        if self.force > before:
            self._raised_at = now.time
        return self.force > before
