"""What each certificate says of the grip, and what is therefore known of it."""

import math

import numpy as np

from grasp_cert.control import tuning
from grasp_cert.control.closing.policy import ClosingPolicy
from grasp_cert.control.limits.blind_fingers import blocked_forces, why_blind
from grasp_cert.control.motions import Situation
from grasp_cert.control.states import HOLDING, NEXT_GRIP, Evidence, Grip
from grasp_cert.core.arrays import largest
from grasp_cert.core.certificate import unknown
from grasp_cert.core.hand import OPEN


class GripEstimate:
    """Follows the evidence through NEXT_GRIP. A step into or out of EMPTY needs evidence that lasts."""

    def __init__(self, policy: ClosingPolicy) -> None:
        self.state = Grip.UNKNOWN
        self.last_grip = self._firmest = unknown("nothing has been held")
        self._policy = policy
        self.evidence = Evidence.UNCLEAR
        self._since = self._firmest_at = self._failing_at = self._gripped_at = -math.inf

    def take(self, evidence: Evidence, time: float, loss_time: float) -> None:
        """Take evidence from a reading at this time. Ending a hold needs `loss_time` (s) of it."""
        if evidence is not self.evidence:
            self.evidence, self._since = evidence, time
        following = NEXT_GRIP.get((self.state, evidence), self.state)
        needed = loss_time if following is Grip.EMPTY else 0.0
        if time >= self._since + (tuning.CONFIRM_TIME if self.state is Grip.EMPTY else needed):
            self.state = following

    def weigh(
        self, now: Situation, is_usable: bool, is_easing: bool, is_releasing: bool
    ) -> Evidence:
        """What the certificate shows. `is_easing` if the gate itself has just loosened the grip."""
        certificate = now.certificate
        if certificate.force_closure and certificate.load_factor >= 1:
            self._failing_at = now.time
        if not is_usable:
            return Evidence.UNCLEAR
        if self._policy.grips(now, self.state in HOLDING):
            self.last_grip, self._gripped_at = certificate, now.time
            fading = math.exp((self._firmest_at - now.time) / tuning.PEAK_MEMORY)
            if is_easing or not certificate.grip_force < fading * self._firmest.grip_force:
                self._firmest, self._firmest_at = certificate, now.time
            return Evidence.GRIPPING
        blocked = blocked_forces(now)
        if (blocked > self._policy.blocked_above(now)).any():
            return Evidence.BLOCKED
        if self.state in HOLDING:
            return Evidence.FREE if is_releasing or self._has_gone(now) else Evidence.UNCLEAR
        may_grip = (blocked > tuning.SLACK * now.settings.least_force).any()
        if self.state is Grip.UNKNOWN:  # one finger may press on an object that a dead pad opposes
            may_grip |= bool(why_blind(now, self._policy.hand))
        return Evidence.UNCLEAR if may_grip and largest(now.flexion) > OPEN else Evidence.FREE

    def _has_gone(self, now: Situation) -> bool:
        """Whether the object has gone. An empty cloud is no evidence of that by itself.

        With joints or efforts, the fingers that pressed must have closed into its place. Without,
        the grip must have been failing or fading, or live sensors must feel nothing.
        """
        certificate, last, firmest = now.certificate, self.last_grip, self._firmest
        has_fallen = certificate.grip_force <= tuning.SLACK * last.grip_force
        if last.grip_force < 2 * now.touch:
            return True
        if certificate.free_flexions and firmest.free_flexions:
            pressed = self._policy.hand.forces(firmest) > now.touch
            silent = pressed & (now.forces <= now.touch)
            free = np.array(certificate.free_flexions)
            faint = 2 * now.touch / np.array(certificate.blocked_stiffness)
            is_slack = np.maximum(free - firmest.free_flexions, faint) > now.felt - free
            # Fingers also advance when a command that was in flight sinks them into the object.
            is_slack &= (now.felt >= now.flexion - tuning.STILL) | (not last.force_closure)
            if silent.any():
                return bool(is_slack[silent].all())
            return not last.force_closure or (has_fallen and bool(is_slack[pressed].all()))
        return (
            self._gripped_at - self._failing_at < tuning.LOSS_TIME
            or not last.force_closure
            or last.grip_force < tuning.SLACK * firmest.grip_force
            or (certificate.points > 0 and has_fallen)
        )
