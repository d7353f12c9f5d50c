"""Strain inside a deformable object, which no contact shows.

It is the work of squeezing, less whatever loss has been proved. For a declared Standard Linear
Solid, a spring k∞ beside a Maxwell arm k₁, the proof is the force falling while the position is
held: the arm carries F - k∞x, and has lost the energy that goes with that fall.
"""

import math

from grasp_cert.core.certificate_settings import CertificateSettings

HELD = 1e-4  # m/s; slower squeezing counts as a held position


class BodyStrain:
    """Follows one body. `force` is the squeeze: half the sum of the normal forces on it."""

    def __init__(self, settings: CertificateSettings) -> None:
        low, high = 1 - settings.material_uncertainty, 1 + settings.material_uncertainty
        self._declared = settings.relaxed_stiffness > 0
        self._softest = settings.relaxed_stiffness * low or settings.contact_stiffness
        self._stiffest = settings.relaxed_stiffness * high
        self._arm = settings.maxwell_stiffness * high
        self._softest_arm, self._quickest = (
            settings.maxwell_stiffness * low,
            settings.relaxation_time * low,
        )
        self._recovery = settings.relaxation_time * high * (1 + self._arm / self._softest)
        self.energy = self._squeezed = self._force = self._peak_force = self._least_arm_force = 0.0

    def update(self, force: float, work: float, dt: float) -> None:
        """Take the present force, and the work done since the last one."""
        if not force:
            self._recover(dt)
        elif not self._force:  # it came to this force within `dt`, or at some time before we looked
            unrelaxed = (
                self._softest_arm * math.exp(-dt / self._quickest)
                if self._declared and dt > 0
                else 0.0
            )
            self.energy += force**2 / (2 * (self._softest + unrelaxed))
            self._squeezed += force / (self._stiffest + self._arm or math.inf)
            self._least_arm_force = 0.0
        else:
            step = 2 * work / (force + self._force)
            self._squeezed = max(self._squeezed + step, 0.0)
            self.energy = max(self.energy + work - self._credit(force, abs(step) <= HELD * dt), 0.0)
        self._force, self._peak_force = force, max(self._peak_force, force)
        if self._declared:  # creep under the largest force so far ends here
            self.energy = min(self.energy, self._peak_force**2 / (2 * self._softest))

    def lasting_share(self) -> float:
        """The share of the force that will remain once the material has relaxed."""
        if not (self._declared and self._force):
            return 1.0
        return min(
            max(
                self._softest * self._squeezed / self._force,
                self._softest / (self._softest + self._arm),
            ),
            1.0,
        )

    def _credit(self, force: float, held: bool) -> float:
        """Only a new low earns credit, so noise cannot earn it twice."""
        before, arm_force = self._least_arm_force, max(force - self._stiffest * self._squeezed, 0.0)
        self._least_arm_force = min(before, arm_force) if held else arm_force
        if not (self._declared and self._arm and held):
            return 0.0
        return (before**2 - self._least_arm_force**2) / (2 * self._arm)

    def _recover(self, dt: float) -> None:
        left = 0.0
        if self._recovery:
            left = math.exp(-dt / self._recovery) if dt > 0 else 1.0
        self._squeezed *= left
        self._peak_force *= left
        self.energy *= left**2
