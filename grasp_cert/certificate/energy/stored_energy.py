"""The energy that a grasp stores, and would give back if it let go.

Each part comes from the best evidence at hand, and errs high.
"""

import math

from grasp_cert.certificate.tick import Tick
from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import (
    DEPTH,
    ENERGY,
    ENVIRONMENT,
    FINGER,
    FORCE_ERROR,
    MAX_CONTACTS,
    MAX_FINGERS,
)
from grasp_cert.jit.compile import helper
from grasp_cert.sensing.rows import normal_force

# U / (F δ). One half bounds any convex law.
SHARE_OF_F_DELTA = {"linear": 1 / 2, "hertz": 2 / 5}


@helper
def contact_energy(table: Floats, tick: Tick, share: float) -> float:
    """Σ over the hand's contacts of their own figure, else share · F δ, else F² / 2k."""
    total = 0.0
    for index in range(len(table)):
        row = table[index]
        if row[FINGER] == ENVIRONMENT:
            continue
        force = max(normal_force(row), 0.0) + row[FORCE_ERROR]
        if tick.given.energy:
            total += row[ENERGY]
        elif tick.given.depth:
            total += share * force * max(row[DEPTH], 0.0)
        else:
            total += force**2 / (2 * tick.settings.contact_stiffness)
    return total


@helper
def tendons_from_forces(tick: Tick) -> tuple[float, float]:
    """Without a model: tension T = tension_per_force · f, up to stall, stores T² / 2k.

    Returns that energy, and the share of the stall tension in use, as a mean weighted by the
    fingers' forces. Without labels, there are as few fingers as the peak allows.
    """
    settings = tick.settings
    survey = tick.survey
    totals = survey.totals
    if not settings.tendon_stiffness:
        return 0.0, 0.0
    squares = weighted = weights = 0.0
    for finger in range(MAX_FINGERS):
        tension = _tension(tick, survey.finger_bounds[finger])
        squares += tension * tension
        weighted += tension * survey.finger_forces[finger]
        weights += survey.finger_forces[finger]
    mean = weighted / weights if weights else 0.0
    if totals.peak and not weights:
        mean = _tension(tick, totals.peak)
        squares = mean * mean * min(math.ceil(totals.grip / totals.peak - 1e-9), MAX_CONTACTS)
    return squares / (2 * settings.tendon_stiffness), mean / settings.stall_tension


@helper
def _tension(tick: Tick, force: float) -> float:
    return min(tick.settings.tension_per_force * force, tick.settings.stall_tension)
