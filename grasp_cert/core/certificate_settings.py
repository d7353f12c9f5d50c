"""What the certificate assumes and which limits it checks."""

from dataclasses import dataclass

from grasp_cert.core.contacts import BASES
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.settings import Settings, number, option


@dataclass(frozen=True, kw_only=True)
class CertificateSettings(Settings):
    """What the certificate assumes, and which limits it checks.

    Give any of the attributes as keywords. They have the same names as the parameters of
    `certificate_node`, and as the keys under `certificate` in a scene file. An instance is always
    valid and cannot be changed, so use `updated` to get a copy with other values.

    Raises:
        GraspCertError: If a value has the wrong type, is out of range, or contradicts another.

    Examples:
        >>> from grasp_cert import CertificateSettings
        >>> settings = CertificateSettings(crush_force=8.0, mu=0.6)
        >>> settings.updated({"crush_force": 5}).crush_force
        5.0
    """

    crush_force: float = number(10.0, "N", 0.01, 1e5, "Limit on each finger's normal force")
    """The limit on each finger's total normal force, in N."""
    energy_budget: float = number(0.15, "J", 1e-6, 1e4, "Limit on the stored energy")
    """The limit on the elastic energy in the contacts, the tendons and the object, in J."""
    mu: float = number(0.5, "", 0, 10, "Friction coefficient where a cloud gives none")
    """The friction coefficient of contacts that do not give their own."""
    friction: str = option(
        "stated",
        "`stated` counts on `mu`; `proved` only on `least_mu` and on what this grasp has carried",
        ("stated", "proved"),
    )
    """With `stated`, the verdict counts on `mu`. With `proved`, it counts only on `least_mu` and on
    the friction that this grasp has been seen to have.
    """
    least_mu: float = number(0.1, "", 0.01, 10, "With `proved`: friction that every object has")
    """With `proved`: the friction coefficient that every object is assumed to have."""
    mu_torsion: float = number(0.0, "m", 0, 1, "Torsional friction where a cloud gives none")
    """The torsional friction of contacts that do not give their own, in m. It is the largest torque
    about the normal, divided by the normal force.
    """
    mu_uncertainty: float = number(0.1, "", 0, 0.9, "Share by which true friction may be lower")
    """The share by which the true friction may be lower than the value that is counted on."""
    force_error: float = number(0.0, "N", 0, 1e3, "Force error bound where a cloud gives none")
    """The bound on the error of each force, in N, for contacts that do not give their own."""
    basis: str = option("measured", "What the forces rest on where a cloud does not say", BASES)
    """What the forces rest on, where the contacts do not say: `measured`, `assumed_load` for
    sensors that feel no shear, or `simulated`.
    """
    assumed_load: float = number(
        1.0,
        "N",
        0,
        1e5,
        "Where shear is unobserved: the worst force, weight included, in any direction",
    )
    """Where shear is not sensed: the largest force on the object in any direction, including its
    weight, in N.
    """
    assumed_torque: float = number(
        0.0, "N m", 0, 1e4, "Where shear is unobserved: the worst torque, about any axis"
    )
    """Where shear is not sensed: the largest torque on the object about any axis, in N m."""
    contact_stiffness: float = number(
        5000.0, "N/m", 1, 1e9, "Least contact stiffness, where a cloud gives no depth or energy"
    )
    """The least stiffness of a contact, in N/m. It bounds the stored energy of contacts that give
    neither `depth` nor `energy`.
    """
    contact_law: str = option(
        "linear", "How force grows with `depth`; linear bounds any convex law", ("linear", "hertz")
    )
    """How a contact's force grows with its `depth`: `linear`, which bounds the energy of any convex
    law, or `hertz`.
    """
    tendon_stiffness: float = number(
        0.0, "N/m", 0, 1e9, "Without joint states: of each tendon; 0 for no tendons"
    )
    """Without joint angles: the stiffness of each tendon, in N/m, or 0 if there are no tendons."""
    tension_per_force: float = number(
        3.5, "", 0.01, 1e3, "Without joint states: most tension for each newton on a finger"
    )
    """Without joint angles: the most tendon tension for each newton on a finger."""
    stall_tension: float = number(
        13.0, "N", 0.01, 1e6, "Without joint states: tension at which a servo stalls"
    )
    """Without joint angles: the tension at which a servo stalls, in N."""
    deformable: bool = option(
        False, "The object may give: count the work of squeezing it, and watch for damage"
    )
    """Whether the object may deform. If so, the work of squeezing it counts as stored energy, and
    the certificate watches for damage.
    """
    relaxed_stiffness: float = number(
        0.0, "N/m", 0, 1e9, "k∞ of a measured Standard Linear Solid; 0 if unmeasured"
    )
    """The long-term stiffness k∞ of an object that was measured as a Standard Linear Solid, in N/m,
    or 0 if it was not. It needs `deformable`, `maxwell_stiffness` and `relaxation_time` too.
    """
    maxwell_stiffness: float = number(0.0, "N/m", 0, 1e9, "k₁ of that solid")
    """The stiffness k₁ of the part of that solid which relaxes, in N/m."""
    relaxation_time: float = number(0.0, "s", 0, 1e5, "τ of that solid")
    """The time constant τ with which that solid relaxes, in s."""
    material_uncertainty: float = number(0.1, "", 0, 0.9, "Share by which those three may be off")
    """The share by which the three values of that solid may be wrong."""
    max_travel: float = number(
        0.0019, "m", 1e-5, 1, "Finger travel under load that counts as a load factor of 1"
    )
    """The travel of the fingers under load that counts as a load factor of 1, in m."""
    min_force: float = number(0.05, "N", 0, 1e3, "Contacts that press less give no support")
    """The normal force below which a contact gives no support, in N."""
    reserve: float = number(0.08, "", 0, 0.9, "Share of the capacity that must stay unused")
    """The share of the grasp's capacity that must stay unused for `certified`."""
    warning_time: float = number(
        0.04, "s", 0, 1, "A rising load must still be within the capacity this much later"
    )
    """How far ahead a rising load must still be within the capacity, in s."""
    torque_length: float = number(0.06, "m", 1e-4, 10, "L, which turns torques into forces for Q")
    """The length L by which torques are divided so that Q can compare them with forces, in m."""
    cone_edges: int = number(8, "", 3, 64, "Edges of each friction cone for Q")
    """The number of edges of the pyramid that stands for each friction cone in Q."""
    facet_budget: int = number(
        2500, "", 10, 20000, "Work on Q for each cloud; past it Q is bracketed"
    )
    """The most work on Q for each reading, in facets. Past it, Q is given as a pair of bounds."""
    steady_time: float = number(
        0.3, "s", 0, 10, "A warning stays for this long after its cause has gone"
    )
    """How long a warning stays after its cause has gone, in s."""
    max_drift: float = number(
        0.5, "N", 0, 1e3, "Most that a pad of an open hand may read and be zeroed by itself"
    )
    """The most that a pad of an open hand may read and still be zeroed automatically, in N."""
    drift_rate: float = number(
        0.0, "N/s", 0, 100, "Bound on a pad's drift since the last tare, counted as force error"
    )
    """The bound on a pad's drift since the last tare, in N/s. It is added to the force error."""
    force_range: float = number(
        0.0, "N", 0, 1e6, "Force at which a point's sensor saturates; 0 if it never does"
    )
    """The force at which the sensor of one point saturates, in N, or 0 if it never does."""
    tension_error: float = number(
        0.25, "", 0, 0.9, "With servo current: share by which a tendon's tension may be off"
    )
    """For a hand that feels by current: the share by which a tendon's tension may be wrong."""
    hold_per_tension: float = number(
        0.2, "", 0.001, 10, "With servo current: least load held, over μ times the summed tensions"
    )
    """For a hand that feels by current: the least load that it holds, divided by μ times the sum of
    the tensions.
    """
    force_per_tension: float = number(
        0.78, "", 0.01, 100, "With servo current: most finger force, over the largest tension"
    )
    """For a hand that feels by current: the most force on a finger, divided by the largest tension.
    """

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
