"""The work put into a deformable object: what can recoil, what was lost, and what left a dent."""

import math
from typing import Any, NamedTuple

import numpy as np

from grasp_cert.certificate.energy.body_strain import BodyStrain
from grasp_cert.certificate.energy.damage import DamageWatch
from grasp_cert.certificate.pads import PRESSING, WORK
from grasp_cert.certificate.survey import Totals
from grasp_cert.certificate.tuning import Tuning
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import MAX_FINGERS
from grasp_cert.core.filters import sample_weight


class Split(NamedTuple):
    """Each is in J for each finger, and last for the palm."""

    recoverable: tuple[float, ...] = ()
    viscous: tuple[float, ...] = ()
    permanent: tuple[float, ...] = ()


class ObjectWork:
    """Work stays recoverable until its loss is proved. The books close when the next grasp begins."""

    def __init__(
        self, settings: CertificateSettings, tuning: Tuning, fingers: int, memory: Any
    ) -> None:
        """It reads each cloud's pads from `memory`, the packed record."""
        self.body = BodyStrain(settings, tuning)
        self._tuning = tuning
        self._fingers = fingers
        self._times = memory["tick"][["dt", "period"]]
        self._totals = memory["tick"]["survey"]["totals"]
        self._squeezing = memory["pads"][["squeeze", "work"]]
        self._slides = memory["friction"]["sliding"]
        self._forces = memory["pads"]["now"][0, :, PRESSING]  # N by finger, and last for the palm
        self._works = memory["pads"]["now"][0, :, WORK]  # J, likewise
        self._empty_for = 0.0  # s
        self._begin()

    def _begin(self) -> None:
        self.watch = DamageWatch(self._tuning)
        self._squeeze = 0.0
        self._work = np.zeros(MAX_FINGERS + 1)
        self._permanent = np.zeros(MAX_FINGERS + 1)
        self._recent_work = np.zeros(MAX_FINGERS + 1)  # which tells whose side is giving

    @property
    def bearable(self) -> float:
        """The finger force (N) that the object in the hand has been seen to bear."""
        return self.watch.bearable if self._empty_for < 2 * self._tuning.dropout else math.inf

    def update(self) -> None:
        dt, period = self._times.item(0)
        squeeze, work = self._squeezing.item(0)
        if squeeze and self._empty_for >= 2 * self._tuning.dropout:
            self._begin()
        self._empty_for = 0.0 if squeeze else self._empty_for + period
        permanent = self._follow_damage(squeeze, work, dt)
        before = self.body.energy
        self.body.update(squeeze, work, dt)
        if squeeze and not self._squeeze:  # what the first touch may have stored
            self._work += (self.body.energy - before) * self._forces / self._forces.sum()
        self._work += self._works
        self._recent_work *= 1 - sample_weight(dt, self._tuning.settling)
        self._recent_work += self._works
        self._squeeze = squeeze
        # A declared solid keeps no dent, so what looked like one may still be stored.
        permanent = 0.0 if self.body.is_declared else min(permanent, self.body.energy)
        self.body.energy -= permanent
        self._permanent += permanent * _shares(self._recent_work)

    def split(self) -> Split:
        kept = np.maximum(self._work - self._permanent, 0.0)
        lost = max(self._work.sum() - self._permanent.sum() - self.body.energy, 0.0)
        parts = (self.body.energy * _shares(kept), lost * _shares(kept), self._permanent)
        used = np.flatnonzero(self._work[:MAX_FINGERS]).max(initial=self._fingers - 1) + 1
        return Split(*((*part[:used].tolist(), float(part[-1])) for part in parts))

    def _follow_damage(self, squeeze: float, work: float, dt: float) -> float:
        """The work (J) that has just turned out to be permanent."""
        totals = Totals(*self._totals.item(0))
        if not (squeeze and self._squeeze and dt > 0 and totals.contacts >= 2):
            return 0.0
        step = 2 * work / (squeeze + self._squeeze)
        slips = (
            bool(self._slides[0])
            or totals.friction_used > self._tuning.near_slip * totals.friction_limit
        )
        growth = self.watch.update(step, squeeze, totals.peak, dt, slips)
        # A crack's dent was made under more than the force that is left; the rest stays on the books.
        return growth * min(squeeze, self._squeeze)


def _shares(amounts: np.ndarray) -> np.ndarray:
    positive = np.maximum(amounts, 0.0)
    return positive / (positive.sum() or 1.0)
