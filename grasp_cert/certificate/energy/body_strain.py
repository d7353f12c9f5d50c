"""Strain inside a deformable object, which no contact shows.

It is the work of squeezing, less whatever loss has been proved. For a declared Standard Linear
Solid, a spring k∞ beside a Maxwell arm k₁, the proof is the force falling while the position is
held: the arm carries F - k∞x, and has lost the energy that goes with that fall.
"""

import math

from grasp_cert.certificate.tuning import Tuning
from grasp_cert.core.certificate_settings import CertificateSettings


class BodyStrain:
    """Follows one body. Its force is the squeeze: half the sum of the normal forces on it, in N."""

    def __init__(self, settings: CertificateSettings, tuning: Tuning) -> None:
        self._held_position = tuning.held_position
        low = 1 - settings.material_uncertainty
        high = 1 + settings.material_uncertainty
        self.is_declared = settings.relaxed_stiffness > 0
        self._softest = settings.relaxed_stiffness * low or settings.contact_stiffness
        self._stiffest = settings.relaxed_stiffness * high
        self._softest_arm = settings.maxwell_stiffness * low
        self._stiffest_arm = settings.maxwell_stiffness * high
        self._quickest = settings.relaxation_time * low
        self._recovery = settings.relaxation_time * high * (1 + self._stiffest_arm / self._softest)
        self.energy = 0.0  # J
        self._depth = 0.0  # m
        self._force = 0.0
        self._peak_force = 0.0
        self._least_arm_force = 0.0

    def update(self, force: float, work: float, dt: float) -> None:
        """Take the present force, and the work (J) done since the last one."""
        if not force:
            self._recover(dt)
        elif not self._force:
            self._first_touch(force, dt)
        else:
            step = 2 * work / (force + self._force)
            self._depth = max(self._depth + step, 0.0)
            is_held = abs(step) <= self._held_position * dt
            self.energy = max(self.energy + work - self._proved_loss(force, is_held), 0.0)
        self._force = force
        self._peak_force = max(self._peak_force, force)
        if self.is_declared:  # creep under the largest force so far ends here
            self.energy = min(self.energy, self._peak_force**2 / (2 * self._softest))

    def lasting_share(self) -> float:
        """The share of the force that will remain once the material has relaxed: k∞x / F."""
        if not (self.is_declared and self._force):
            return 1.0
        after_a_step = self._softest / (self._softest + self._stiffest_arm)
        return min(max(self._softest * self._depth / self._force, after_a_step), 1.0)

    def _first_touch(self, force: float, dt: float) -> None:
        """The force arose within `dt`, or at some time before the first cloud: F² / 2k at most."""
        unrelaxed = 0.0
        if self.is_declared and dt > 0:
            unrelaxed = self._softest_arm * math.exp(-dt / self._quickest)
        self.energy += force**2 / (2 * (self._softest + unrelaxed))
        self._depth += force / (self._stiffest + self._stiffest_arm or math.inf)
        self._least_arm_force = 0.0

    def _proved_loss(self, force: float, is_held: bool) -> float:
        """The fall in the arm's energy, f² / 2k₁. Only a new low counts, so noise cannot count twice."""
        before = self._least_arm_force
        arm_force = max(force - self._stiffest * self._depth, 0.0)
        self._least_arm_force = min(before, arm_force) if is_held else arm_force
        if not (self.is_declared and is_held):
            return 0.0
        return (before**2 - self._least_arm_force**2) / (2 * self._stiffest_arm)

    def _recover(self, dt: float) -> None:
        """An unloaded solid creeps back to its shape; any other body is forgotten at once."""
        left = 0.0
        if self._recovery:
            left = math.exp(-dt / self._recovery) if dt > 0 else 1.0
        self._depth *= left
        self._peak_force *= left
        self.energy *= left**2
