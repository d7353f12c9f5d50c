"""Closing a hand whose scene states each actuator's stiffness."""

import numpy as np

from grasp_cert.control import tuning
from grasp_cert.control.closing.policy import ClosingPolicy
from grasp_cert.control.limits.blind_fingers import unless_unopposed
from grasp_cert.control.motions import Move, Situation
from grasp_cert.core.arrays import clipped


class KnownStiffnessPolicy(ClosingPolicy):
    def close(self, now: Situation) -> Move:
        """Each finger toward the grip force: flexion = felt + force to add / gain."""
        settings = now.settings
        missing = settings.grip_force - now.forces
        least = tuning.CREEP * settings.grip_force
        to_add = np.maximum(tuning.OWN_SHARE * missing, least) * (missing > least)
        if settings.approach_force or now.hurry_to:  # to feel its way in would take too long
            is_too_hard = missing < -tuning.OVERSHOOT * settings.grip_force
            landing = np.where(now.may_hurry, now.certificate.crush_force, settings.approach_force)
            to_add = np.where(now.forces < now.touch, np.maximum(to_add, landing), to_add)
            to_add = np.where(is_too_hard, tuning.OWN_SHARE * missing, to_add)
        felt = np.maximum(now.felt, 0.0 if now.certificate.grip_force else settings.clear_flexion)
        wanted = clipped(felt + to_add / now.gain, 0.0, now.reach)
        # A finger never moves against its aim: after backing off, `felt` is tighter than it is now.
        least_step = -now.gentle_speed * now.dt * (to_add < 0)
        hurried = max(tuning.FREE_CLOSING * settings.max_speed, settings.close_speed)
        speed = np.where(now.may_hurry, hurried, settings.close_speed)
        step = clipped(wanted - now.flexion, least_step, speed * now.dt * (to_add > 0))
        return unless_unopposed(self.within_limits(now.closing(step), now), now, self.hand)
