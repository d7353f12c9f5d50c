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
from grasp_cert.core.hand import Hand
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
        self.force = max(min(now.settings.grip_force, self._most(now)), self._kept(now))
        step = np.maximum(now.reach - now.flexion, 0.0)
        return self._unless_too_hard(Move(step, Action.CLOSING, f"with {self.force:g} N"), now)

    def keep_hold(self, now: Situation, deepest: Floats) -> Move:
        certificate, still = now.certificate, np.zeros(len(now.flexion))
        is_waiting = now.time - self._raised_at < now.latency
        scale = certificate.load_factor / now.settings.target_load
        if certificate.latest is not Verdict.TIGHTEN or is_waiting:
            return Move(still, Action.HOLDING, certificate.reason)
        # After a restart, only the sensors know the force that is in effect.
        present = max(self.force, certificate.grip_force)
        wanted = present * min(max(scale, LEAST_RISE), tuning.LARGEST_SCALE)
        wanted = min(wanted, now.settings.max_grip or np.inf, self._most(now))
        if wanted <= present:
            return Move(still, Action.LIMITED, "the gripper may press no harder")
        self.force, self._raised_at = wanted, now.time
        return Move(1 - now.flexion, Action.TIGHTENING, "the load is eating into the reserve")

    def within_limits(self, move: Move, now: Situation) -> Move:
        self.force = self._kept(now)
        return self._unless_too_hard(move, now)

    def _unless_too_hard(self, move: Move, now: Situation) -> Move:
        """Any closing may end with the whole force on an object."""
        if self.force > self._most(now) and move.step.max() > 0:
            return limited(np.minimum(move.step, 0.0), Limit.CRUSH)
        return move

    def _most(self, now: Situation) -> float:
        return min(tuning.USABLE * now.certificate.crush_force, self._gripper.most_force)

    def _kept(self, now: Situation) -> float:
        """A hand that presses on nothing starts again from the least force."""
        return self.force if now.certificate.grip_force > now.touch else self._gripper.least_force
