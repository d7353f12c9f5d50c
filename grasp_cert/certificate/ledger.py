"""The energy that a grasp stores in its contacts and tendons, and would give back if it let go."""

from collections.abc import Iterable

from grasp_cert.certificate.survey import normal_force
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import DEPTH, ENERGY, ENVIRONMENT, FINGER, FORCE_ERROR
from grasp_cert.wrench.jit import kernel

# U / (F δ). One half bounds any convex law.
SHARE_OF_F_DELTA = {"linear": 1 / 2, "hertz": 2 / 5}


def contact_energy(table: Floats, given: frozenset[str], settings: CertificateSettings) -> float:
    """From the source's own figure, else from the depth, else from the least stiffness."""
    share = SHARE_OF_F_DELTA[settings.contact_law]
    return _sum_energy(
        table, "energy" in given, "depth" in given, share, settings.contact_stiffness
    )


def tendons_from_forces(
    forces: Iterable[float], settings: CertificateSettings
) -> tuple[float, tuple[float, ...]]:
    """Without joint angles: the energy of the tendons' stretch, and each finger's share of its stall."""
    if not settings.tendon_stiffness:
        return 0.0, ()
    stall = settings.stall_tension
    tensions = [min(settings.tension_per_force * force, stall) for force in forces]
    energy = sum(tension**2 for tension in tensions) / (2 * settings.tendon_stiffness)
    return energy, tuple(tension / stall for tension in tensions)


@kernel
def _sum_energy(
    table: Floats, has_energy: bool, has_depth: bool, share: float, stiffness: float
) -> float:
    total = 0.0
    for index in range(len(table)):
        row = table[index]
        if row[FINGER] != ENVIRONMENT:
            force = max(normal_force(row), 0.0) + row[FORCE_ERROR]
            strain = (
                share * force * max(row[DEPTH], 0.0) if has_depth else force**2 / (2 * stiffness)
            )
            total += row[ENERGY] if has_energy else strain
    return total
