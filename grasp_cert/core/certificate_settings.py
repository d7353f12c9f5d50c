"""What the certificate assumes and which limits it checks."""

from dataclasses import dataclass

from grasp_cert.core.contacts import BASES
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.settings import Settings, number, option


@dataclass(frozen=True, kw_only=True)
class CertificateSettings(Settings):
    """The certificate node's parameters, under the same names."""

    crush_force: float = number(10.0, "N", 0.01, 1e5, "Limit on each finger's normal force")
    energy_budget: float = number(0.15, "J", 1e-6, 1e4, "Limit on the stored energy")
    mu: float = number(0.5, "", 0, 10, "Friction coefficient where a cloud gives none")
    friction: str = option(
        "stated",
        "`stated` counts on `mu`; `proved` only on `least_mu` and on what this grasp has carried",
        ("stated", "proved"),
    )
    least_mu: float = number(0.1, "", 0.01, 10, "With `proved`: friction that every object has")
    mu_torsion: float = number(0.0, "m", 0, 1, "Torsional friction where a cloud gives none")
    mu_uncertainty: float = number(0.1, "", 0, 0.9, "Share by which true friction may be lower")
    force_error: float = number(0.0, "N", 0, 1e3, "Force error bound where a cloud gives none")
    basis: str = option("measured", "What the forces rest on where a cloud does not say", BASES)
    assumed_load: float = number(
        1.0,
        "N",
        0,
        1e5,
        "Where shear is unobserved: the worst force, weight included, in any direction",
    )
    assumed_torque: float = number(
        0.0, "N m", 0, 1e4, "Where shear is unobserved: the worst torque, about any axis"
    )
    contact_stiffness: float = number(
        5000.0, "N/m", 1, 1e9, "Least contact stiffness, where a cloud gives no depth or energy"
    )
    contact_law: str = option(
        "linear", "How force grows with `depth`; linear bounds any convex law", ("linear", "hertz")
    )
    tendon_stiffness: float = number(
        0.0, "N/m", 0, 1e9, "Without joint states: of each tendon; 0 for no tendons"
    )
    tension_per_force: float = number(
        3.5, "", 0.01, 1e3, "Without joint states: most tension for each newton on a finger"
    )
    stall_tension: float = number(
        13.0, "N", 0.01, 1e6, "Without joint states: tension at which a servo stalls"
    )
    deformable: bool = option(
        False, "The object may give: count the work of squeezing it, and watch for damage"
    )
    relaxed_stiffness: float = number(
        0.0, "N/m", 0, 1e9, "k∞ of a measured Standard Linear Solid; 0 if unmeasured"
    )
    maxwell_stiffness: float = number(0.0, "N/m", 0, 1e9, "k₁ of that solid")
    relaxation_time: float = number(0.0, "s", 0, 1e5, "τ of that solid")
    material_uncertainty: float = number(0.1, "", 0, 0.9, "Share by which those three may be off")
    max_travel: float = number(
        0.0019, "m", 1e-5, 1, "Finger travel under load that counts as a load factor of 1"
    )
    min_force: float = number(0.05, "N", 0, 1e3, "Contacts that press less give no support")
    reserve: float = number(0.08, "", 0, 0.9, "Share of the capacity that must stay unused")
    warning_time: float = number(
        0.04, "s", 0, 1, "A rising load must still be within the capacity this much later"
    )
    torque_length: float = number(0.06, "m", 1e-4, 10, "L, which turns torques into forces for Q")
    cone_edges: int = number(8, "", 3, 64, "Edges of each friction cone for Q")
    facet_budget: int = number(
        2500, "", 10, 20000, "Work on Q for each cloud; past it Q is bracketed"
    )
    steady_time: float = number(
        0.3, "s", 0, 10, "A warning stays for this long after its cause has gone"
    )
    max_drift: float = number(
        0.5, "N", 0, 1e3, "Most that a pad of an open hand may read and be zeroed by itself"
    )
    drift_rate: float = number(
        0.0, "N/s", 0, 100, "Bound on a pad's drift since the last tare, counted as force error"
    )
    force_range: float = number(
        0.0, "N", 0, 1e6, "Force at which a point's sensor saturates; 0 if it never does"
    )
    tension_error: float = number(
        0.25, "", 0, 0.9, "With servo current: share by which a tendon's tension may be off"
    )
    hold_per_tension: float = number(
        0.2, "", 0.001, 10, "With servo current: least load held, over μ times the summed tensions"
    )
    force_per_tension: float = number(
        0.78, "", 0.01, 100, "With servo current: most finger force, over the largest tension"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.friction == "proved" and not self.mu:
            raise GraspCertError(
                "proved friction is found as a multiple of mu, so mu must be above 0"
            )
        material = (self.relaxed_stiffness, self.maxwell_stiffness, self.relaxation_time)
        if any(material) and not (all(material) and self.deformable):
            raise GraspCertError(
                "a material needs deformable, relaxed_stiffness, maxwell_stiffness and relaxation_time together"
            )
