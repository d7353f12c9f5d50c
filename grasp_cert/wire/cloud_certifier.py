"""What the certificate node answers to each cloud, and to silence."""

import math
from typing import Any

from grasp_cert.certificate.certifier import Certifier
from grasp_cert.core.certificate import Certificate
from grasp_cert.core.errors import GraspCertError
from grasp_cert.wire.cloud import decode_cloud
from grasp_cert.wire.decode import seconds
from grasp_cert.wire.observer import Observer


class CloudCertifier:
    """Freshness is judged by arrival: `now` is a steady clock, in s."""

    def __init__(self, certifier: Certifier, timeout: float) -> None:
        self.certifier = certifier
        self.observer = Observer()
        self._timeout = timeout
        self._arrived = -math.inf

    def answer(self, cloud: Any, now: float) -> Certificate:
        self._arrived = now
        try:
            observation = self.observer.observe(decode_cloud(cloud), seconds(cloud.header) or now)
        except GraspCertError as error:
            return self.certifier.unknown(str(error))
        return self.certifier.observe(observation, self.observer.repositioning)

    def answer_silence(self, now: float) -> Certificate | None:
        """`unknown` if clouds have stopped."""
        if now - self._arrived <= self._timeout:
            return None
        return self.certifier.unknown("no cloud is arriving on contact_wrenches")
