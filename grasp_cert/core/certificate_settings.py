"""What the certificate assumes and which limits it checks."""

from dataclasses import dataclass

from grasp_cert.core.contacts import BASES
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.settings import Settings, number, option


@dataclass(frozen=True, kw_only=True)
class CertificateSettings(Settings):
    """What the certificate assumes, and which limits it checks.

    Give any of the settings as keywords. They are the parameters of `certificate_node` from
    `crush_force` on, and the keys under `certificate` in a scene file. `specs` lists each with its
    default, unit, range and meaning, as does the manual's page of parameters. An instance is always
    valid and cannot be changed, so use `updated` to get a copy with other values.

    Raises:
        GraspCertError: If a value has the wrong type, is out of range, or contradicts another.

    Examples:
        >>> from grasp_cert import CertificateSettings
        >>> settings = CertificateSettings(crush_force=8.0, mu=0.6)
        >>> settings.updated({"crush_force": 5}).crush_force
        5.0
    """

    crush_force: float = number(
        10.0, "N", 0.01, 1e5, "The limit on each finger's total normal force"
    )
    energy_budget: float = number(
        0.15,
        "J",
        1e-6,
        1e4,
        "The limit on the elastic energy in the contacts, the tendons and the object",
    )
    mu: float = number(
        0.5, "", 0, 10, "The friction coefficient of contacts that do not give their own"
    )
    friction: str = option(
        "stated",
        "With `stated`, the verdict counts on `mu`. With `proved`, it counts only on `least_mu` and on the friction that this grasp has been seen to have",
        ("stated", "proved"),
    )
    least_mu: float = number(
        0.1,
        "",
        0.01,
        10,
        "With `proved`: the friction coefficient that every object is assumed to have",
    )
    mu_torsion: float = number(
        0.0,
        "m",
        0,
        1,
        "The torsional friction of contacts that do not give their own. It is the largest torque about the normal, divided by the normal force",
    )
    mu_uncertainty: float = number(
        0.1,
        "",
        0,
        0.9,
        "The share by which the true friction may be lower than the value that is counted on",
    )
    force_error: float = number(
        0.0,
        "N",
        0,
        1e3,
        "The bound on the error of each force, for contacts that do not give their own",
    )
    basis: str = option(
        "measured",
        "What the forces rest on, where the contacts do not say: `measured`, `assumed_load` for sensors that feel no shear, or `simulated`",
        BASES,
    )
    assumed_load: float = number(
        1.0,
        "N",
        0,
        1e5,
        "Where shear is not sensed: the largest force on the object in any direction, including its weight",
    )
    assumed_torque: float = number(
        0.0,
        "N m",
        0,
        1e4,
        "Where shear is not sensed: the largest torque on the object about any axis",
    )
    contact_stiffness: float = number(
        5000.0,
        "N/m",
        1,
        1e9,
        "The least stiffness of a contact. It bounds the stored energy of contacts that give neither `depth` nor `energy`",
    )
    contact_law: str = option(
        "linear",
        "How a contact's force grows with its `depth`: `linear`, which bounds the energy of any convex law, or `hertz`",
        ("linear", "hertz"),
    )
    tendon_stiffness: float = number(
        0.0,
        "N/m",
        0,
        1e9,
        "Without joint angles: the stiffness of each tendon, or 0 if there are no tendons",
    )
    tension_per_force: float = number(
        3.5,
        "",
        0.01,
        1e3,
        "Without joint angles: the most tendon tension for each newton on a finger",
    )
    stall_tension: float = number(
        13.0, "N", 0.01, 1e6, "Without joint angles: the tension at which a servo stalls"
    )
    deformable: bool = option(
        False,
        "Whether the object may deform. If so, the work of squeezing it counts as stored energy, and the certificate watches for damage",
    )
    relaxed_stiffness: float = number(
        0.0,
        "N/m",
        0,
        1e9,
        "The long-term stiffness k∞ of an object that was measured as a Standard Linear Solid, or 0 if it was not. It needs `deformable`, `maxwell_stiffness` and `relaxation_time` too",
    )
    maxwell_stiffness: float = number(
        0.0, "N/m", 0, 1e9, "The stiffness k₁ of the part of that solid which relaxes"
    )
    relaxation_time: float = number(
        0.0, "s", 0, 1e5, "The time constant τ with which that solid relaxes"
    )
    material_uncertainty: float = number(
        0.1, "", 0, 0.9, "The share by which the three values of that solid may be wrong"
    )
    max_travel: float = number(
        0.0019,
        "m",
        1e-5,
        1,
        "The travel of the fingers under load that counts as a load factor of 1",
    )
    min_force: float = number(
        0.05, "N", 0, 1e3, "The normal force below which a contact gives no support"
    )
    reserve: float = number(
        0.08, "", 0, 0.9, "The share of the grasp's capacity that must stay unused for `certified`"
    )
    warning_time: float = number(
        0.04, "s", 0, 1, "How far ahead a rising load must still be within the capacity"
    )
    torque_length: float = number(
        0.06,
        "m",
        1e-4,
        10,
        "The length L by which torques are divided so that Q can compare them with forces",
    )
    cone_edges: int = number(
        8, "", 3, 64, "The number of edges of the pyramid that stands for each friction cone in Q"
    )
    facet_budget: int = number(
        2500,
        "",
        10,
        20000,
        "The most work on Q for each reading, in facets. Past it, Q is given as a pair of bounds",
    )
    steady_time: float = number(
        0.3, "s", 0, 10, "How long a warning stays after its cause has gone"
    )
    max_drift: float = number(
        0.5,
        "N",
        0,
        1e3,
        "The most that a pad of an open hand may read and still be zeroed automatically",
    )
    drift_rate: float = number(
        0.0,
        "N/s",
        0,
        100,
        "The bound on a pad's drift since the last tare. It is added to the force error",
    )
    force_range: float = number(
        0.0,
        "N",
        0,
        1e6,
        "The force at which the sensor of one point saturates, or 0 if it never does",
    )
    tension_error: float = number(
        0.25,
        "",
        0,
        0.9,
        "For a hand that feels by current: the share by which a tendon's tension may be wrong",
    )
    hold_per_tension: float = number(
        0.2,
        "",
        0.001,
        10,
        "For a hand that feels by current: the least load that it holds, divided by μ times the sum of the tensions",
    )
    force_per_tension: float = number(
        0.78,
        "",
        0.01,
        100,
        "For a hand that feels by current: the most force on a finger, divided by the largest tension",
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
