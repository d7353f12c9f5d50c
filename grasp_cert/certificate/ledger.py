"""The energy that a grasp stores, and would give back if it let go."""

from grasp_cert.arrays import Floats
from grasp_cert.certificate.contacts import DEPTH, ENERGY, ENVIRONMENT, FINGER, FORCE_ERROR
from grasp_cert.certificate.jit import kernel
from grasp_cert.certificate.survey import normal_force


@kernel
def contact_energy(table: Floats, has_energy: bool, has_depth: bool, stiffness: float) -> float:
    """Strain in the hand's contacts: the source's own figure, or ½ F δ, which bounds any convex law."""
    total = 0.0
    for index in range(len(table)):
        row = table[index]
        if row[FINGER] == ENVIRONMENT:
            continue
        force = max(normal_force(row), 0.0) + row[FORCE_ERROR]
        depth = max(row[DEPTH], 0.0) if has_depth else force / stiffness
        total += row[ENERGY] if has_energy else 0.5 * force * depth
    return total
