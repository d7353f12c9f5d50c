"""The grip window of Hertzian pads: enough patch for the task, and no more energy than allowed.

A pad of radius R and contact modulus E* pressed with F has a patch of radius a = ∛(3FR / 4E*),
stores ⅖ F a²/R, and resists twist with μ_torsion = (3π/16) μ a.
"""

import math
from dataclasses import dataclass, replace

from grasp_cert.design.grasp import Grasp

HERTZ_HOLDS_BELOW = 0.5  # a / R
BISECTIONS = 40


@dataclass(frozen=True)
class Pad:
    radius: float  # m
    modulus: float  # Pa

    def patch_radius(self, force: float) -> float:
        return (0.75 * force * self.radius / self.modulus) ** (1 / 3)

    def energy(self, force: float) -> float:
        return 0.4 * force * self.patch_radius(force) ** 2 / self.radius

    def force_at_energy(self, energy: float) -> float:
        return (energy / self.energy(1.0)) ** 0.6

    def quality(self, grasp: Grasp, force: float) -> float:
        return (
            replace(grasp, mu_torsion=3 * math.pi / 16 * grasp.mu * self.patch_radius(force))
            .quality()
            .value
        )


@dataclass(frozen=True)
class Window:
    """Forces are on each pad, in newtons."""

    least_force: float | None  # that gives the task's Q; None if no patch is large enough
    most_force: float
    limited_by: str
    conflict: str | None  # which two demands cannot both be met
    energy_share: float  # of the stored energy that is left after the hold; 1 without credit
    force_share: float  # of the force that is left once the pads have relaxed


def relaxed_shares(
    relaxed: float, maxwell: float, relaxation_time: float, hold_time: float, uncertainty: float
) -> tuple[float, float]:
    """For a Standard Linear Solid at held position: the most energy and the least force that remain."""
    low = 1 - uncertainty
    high = 1 + uncertainty
    lasting = relaxed * high / (relaxed * high + maxwell * low)
    energy = lasting + (1 - lasting) * math.exp(-2 * hold_time / (relaxation_time * high))
    return energy, relaxed * low / (relaxed * low + maxwell * high)


def grip_window(
    grasp: Grasp,
    pad: Pad,
    quality: float,
    crush_force: float,
    energy_budget: float,
    shares: tuple[float, float] = (1.0, 1.0),
) -> Window:
    """`shares` are those of `relaxed_shares`."""
    by_energy = pad.force_at_energy(energy_budget / len(grasp.mu) / shares[0])
    most, limit = min((crush_force, "the crush limit"), (by_energy, "the energy budget"))
    low = 0.0
    high = pad.modulus * pad.radius**2 / 0.75  # the patch is then as wide as the pad
    if pad.quality(grasp, high) < quality:
        return Window(None, most, limit, "the task's Q and the grasp's geometry", *shares)
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        low, high = (low, middle) if pad.quality(grasp, middle) >= quality else (middle, high)
    return Window(high, most, limit, f"the task's Q and {limit}" if high > most else None, *shares)
