"""Whether the hand holds an object."""

import math

from grasp_cert.control import tuning
from grasp_cert.core.certificate import Certificate, Verdict


def is_gripping(certificate: Certificate) -> bool:
    """Whether there are at least two contacts, and some finger presses."""
    return certificate.contacts >= 2 and certificate.grip_force > tuning.TOUCH


class Hold:
    """Begins when the hand grips, and ends when it lets go or the object is lost."""

    def __init__(self) -> None:
        self.end()

    def end(self) -> None:
        self.is_on = False
        self._gripped_at = -math.inf

    def observe(self, certificate: Certificate, now: float) -> bool:
        """Take a certificate. True if it shows that the held object is lost."""
        if is_gripping(certificate):
            self.is_on = True
            self._gripped_at = now
        elif self.is_on and certificate.verdict is not Verdict.UNKNOWN:
            self.is_on = now - self._gripped_at < tuning.LOSS_TIME
            return not self.is_on
        return False
