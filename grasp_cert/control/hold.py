"""Whether the hand holds an object."""

import math

from grasp_cert.control import tuning
from grasp_cert.core.certificate import Certificate, Unobserved, Verdict, unknown

VANISHED = (
    "the contacts vanished with no sign that the object has gone; "
    "is a sensor cut off, or is a second publisher sending empty clouds?"
)


class Hold:
    """Begins when the hand grips. It ends when the hand lets go, or on evidence of a loss.

    An empty cloud is no such evidence by itself, and nor is one finger that still presses.
    """

    def __init__(self) -> None:
        self.end()

    def end(self) -> None:
        self.is_on = False
        self.is_in_doubt = False  # the readings show no grip, and the hold has not ended
        self.last_grip = unknown("nothing is held")
        self._gripped_at = -math.inf
        self._peak_force = 0.0  # N, of late
        self._failing_at = -math.inf
        self._gone_since = math.inf

    def observe(self, certificate: Certificate, now: float, touch: float) -> bool:
        """Take a certificate. True if it shows that the held object is lost.

        The hand grips if there are two contacts, and a finger presses with more than `touch` (N).
        """
        if certificate.verdict is Verdict.UNKNOWN:
            return False
        if certificate.contacts >= 2 and certificate.grip_force > touch:
            self._note_grip(certificate, now)
            return False
        if not self.is_on:
            return False
        self.is_in_doubt = True
        self._gone_since = (
            min(self._gone_since, now) if self._shows_loss(certificate, touch) else math.inf
        )
        if now - self._gone_since < tuning.LOSS_TIME:
            return False
        self.end()
        return True

    def _note_grip(self, certificate: Certificate, now: float) -> None:
        faded = self._peak_force * math.exp((self._gripped_at - now) / tuning.PEAK_MEMORY)
        self._peak_force = max(certificate.grip_force, faded)
        self.is_on = True
        self.is_in_doubt = False
        self.last_grip = certificate
        self._gripped_at = now
        self._gone_since = math.inf
        if certificate.load_factor >= 1 or not certificate.force_closure:
            self._failing_at = now

    def _shows_loss(self, certificate: Certificate, touch: float) -> bool:
        """Whether the grip was failing or fading, live sensors feel nothing, or the tendons are slack."""
        before = self.last_grip
        was_failing = self._gripped_at - self._failing_at < tuning.LOSS_TIME
        if was_failing or before.grip_force < max(tuning.SLACK * self._peak_force, 2 * touch):
            return True
        if certificate.grip_force > tuning.SLACK * before.grip_force:
            return False
        has_joints = Unobserved.COMPLIANCE not in certificate.unobserved
        is_slack = has_joints and certificate.tendon_energy < tuning.SLACK * before.tendon_energy
        return is_slack or certificate.points > 0
