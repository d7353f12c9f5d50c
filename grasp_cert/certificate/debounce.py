"""A steady verdict: a warning comes at once, and goes only when its cause has stayed away."""

import math
from typing import NamedTuple

from grasp_cert.core.certificate import Certificate, Limit, Verdict, unknown
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.filters import LONGEST_GAP

WARNINGS = (Verdict.OVER_LIMIT, Verdict.CHANGE_GRASP, Verdict.TIGHTEN)  # the gravest first
COMING_AND_GOING = (
    "empty clouds alternate with loaded ones; is there a second publisher, or a loose connection?"
)


class _Warning(NamedTuple):
    time: float
    limited_by: Limit
    reason: str


_NONE_GIVEN = _Warning(-math.inf, Limit.NONE, "")


class Debounce:
    """Readings without times, or far apart, each stand for themselves."""

    def __init__(self, settings: CertificateSettings) -> None:
        self._steady_time = settings.steady_time
        self._firm = settings.max_drift
        self._clock = 0.0
        self._forget()

    def steady(self, certificate: Certificate, dt: float) -> Certificate:
        """The certificate, changed to have the gravest verdict of the last `steady_time`."""
        if 0 < dt <= LONGEST_GAP:
            self._clock += dt
        else:
            self._forget()
        if self._comes_and_goes(certificate):
            return unknown(COMING_AND_GOING, certificate.basis)
        verdict = certificate.verdict
        if verdict in WARNINGS:
            self._warnings[verdict] = _Warning(
                self._clock, certificate.limited_by, certificate.reason
            )
        for warning in WARNINGS if self._warnings else ():
            if warning is verdict:
                break
            given = self._warnings.get(warning, _NONE_GIVEN)
            # A finger that taps the object lacks closure and contact by turns.
            applies = verdict is not Verdict.NO_CONTACT or given.limited_by is Limit.CLOSURE
            if self._clock - given.time >= self._steady_time:
                self._warnings.pop(warning, None)
            elif applies:
                certificate.momentary = verdict
                certificate.verdict = warning
                certificate.limited_by = given.limited_by
                certificate.reason = given.reason
                break
        return certificate

    def _forget(self) -> None:
        self._warnings: dict[Verdict, _Warning] = {}
        self._was_firm = False
        self._vanished_at = -math.inf
        self._doubted_at = -math.inf

    def _comes_and_goes(self, certificate: Certificate) -> bool:
        """Whether a firm grasp has twice in a moment given way to a cloud with no point at all."""
        if self._was_firm and not certificate.points:
            if self._clock - self._vanished_at < self._steady_time:
                self._doubted_at = self._clock
            self._vanished_at = self._clock
        self._was_firm = certificate.force_closure and certificate.grip_force > self._firm
        return self._clock - self._doubted_at < self._steady_time
