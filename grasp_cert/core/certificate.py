"""What the certificate says."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import inf, nan

from grasp_cert.core.words import Word

SILENT = 0.05  # share of the hardest finger's force, below which another reads nothing
ONE_SIDED = 0.8  # net force over the hardest finger's, above which nothing presses back


class Verdict(Word):
    """Whether the grasp is safe. A certificate gives the first member that applies.

    A member equals its value as text, and prints as it.

    Examples:
        >>> from grasp_cert import Verdict
        >>> Verdict.CERTIFIED == "certified"
        True
        >>> print(Verdict.CHANGE_GRASP)
        change_grasp
    """

    UNKNOWN = "unknown"
    """The input is stale, malformed or past a limit, so nothing can be said of the grasp."""
    NO_CONTACT = "no_contact"
    """The hand presses on nothing."""
    OVER_LIMIT = "over_limit"
    """The crush force or the energy budget is exceeded, or the object has begun to yield."""
    CHANGE_GRASP = "change_grasp"
    """There is no force closure, or no allowed grip would restore the reserve."""
    TIGHTEN = "tighten"
    """The reserve is short, and more grip is available within the servo, crush and energy limits.
    """
    CERTIFIED = "certified"
    """The grasp has force closure, keeps its reserve, and is within every limit."""


class Limit(Word):
    """The kind of check that decided a verdict, as given in `Certificate.limited_by`.

    A member equals its value as text, and prints as it.

    Examples:
        >>> from grasp_cert import Limit
        >>> Limit.CRUSH == "crush"
        True
    """

    NONE = ""
    """No check failed: the verdict is `certified` or `no_contact`."""
    FRICTION = "friction"
    """The load is near what the contacts can carry, or they are sliding."""
    TRAVEL = "travel"
    """The load is moving the fingers."""
    CLOSURE = "closure"
    """There is no force closure, so a load in some direction would meet no resistance."""
    CRUSH = "crush"
    """A finger's force is past the crush limit, or the grip that is needed would pass it."""
    ENERGY = "energy"
    """The stored energy is past its budget, or the grip that is needed would pass it."""
    STRENGTH = "strength"
    """The grip that is needed is more than the actuators can give before they stall."""
    DAMAGE = "damage"
    """The object has begun to yield or has cracked, or would not bear the grip that is needed."""
    INPUT = "input"
    """The readings cannot be used, so the verdict is `unknown`."""


LIMIT_NAMES = {
    Limit.CRUSH: "crush limit",
    Limit.ENERGY: "energy budget",
    Limit.DAMAGE: "force that the object bears",
    Limit.STRENGTH: "servos' strength",
}


class LoadMethod(Word):
    """How the load factor was found; see docs/explanation/certificate.md."""

    NONE = ""
    CONTACTS = "contacts"
    ASSUMED_LOAD = "assumed_load"
    STATICS = "statics"
    TRAVEL = "travel"


class Unobserved(Word):
    """What a verdict had to assume, because no sensor shows it."""

    SHEAR = "shear"
    COMPLIANCE = "compliance"
    FRICTION = "friction"
    TREND = "trend"
    CONTACTS = "contacts"
    TRANSMISSION = "transmission"
    OBJECT = "object"
    STRENGTH = "strength"


ASSUMPTIONS = {
    Unobserved.SHEAR: "the load is within the declared one (shear is not sensed)",
    Unobserved.COMPLIANCE: "the fingers give no more than their contacts show (no joint angles)",
    Unobserved.FRICTION: "friction is as stated (this grasp has neither proved nor measured it)",
    Unobserved.TREND: "the load is not rising (the readings have no times, or are far apart)",
    Unobserved.CONTACTS: "the fingers wrap the object (where they touch it is not sensed)",
    Unobserved.TRANSMISSION: "the servos' and tendons' own friction is within tension_error",
    Unobserved.STRENGTH: "the servos' strength is in the usual range (no weight has calibrated it, so the bounds are wider)",
    Unobserved.OBJECT: "the real object is the simulated one (nothing senses it)",
}


@dataclass(slots=True, kw_only=True)
class Certificate:
    """One verdict on a grasp, and the numbers behind it.

    You get one from `Certifier.update` or `Controller.certificate`. Units are SI, and directions
    are in the axes of the contacts. When the verdict is `unknown` the numbers mean nothing, and
    most are NaN. Values "by finger" follow the order of the scene's fingers, and values "by
    actuator" follow the order in which the scene first names each actuator.

    Examples:
        Two soft pads press on a block with 3 N each, and carry its weight of 1 N.

        >>> import numpy as np
        >>> from grasp_cert import Certifier, Contacts
        >>> normals = np.array([[1.0, 0, 0], [-1.0, 0, 0]])
        >>> forces = 3 * normals + [0, 0, 0.5]
        >>> contacts = Contacts.from_arrays(-0.022 * normals, normals, forces, mu_torsion=0.003)
        >>> certificate = Certifier().update(contacts, time=0.0)
        >>> print(certificate.verdict, certificate.grip_force, round(certificate.load_factor, 2))
        certified 3.0 0.37
    """

    verdict: Verdict
    """Whether the grasp is safe. A warning stays for `steady_time` after its cause has gone."""
    reason: str
    """The cause of the verdict, in words for a person."""
    basis: str = "measured"
    """What the forces rest on: `measured`, `assumed_load`, `current` or `simulated`."""
    margin: float = nan
    """The friction margin m_c = Σ μ f_n − Σ |f_t|, in N. It ignores twist, so a positive margin
    does not mean that the grasp is safe, and no verdict rests on it.
    """
    stored_energy: float = nan
    """The elastic energy in the contacts, the tendons and the object together, in J."""
    tendon_energy: float = nan
    """The part of `stored_energy` that is in the stretch of the tendons, in J."""
    body_energy: float = nan
    """The part of `stored_energy` that is inside a `deformable` object, in J."""
    quality: float = nan
    """A lower bound on the Ferrari-Canny quality Q, which has no unit."""
    quality_upper: float = nan
    """An upper bound on Q. It meets `quality` unless the setting `facet_budget` ran out."""
    rank: int = 0
    """The number of independent wrenches that the contacts can apply, from 0 to 6."""
    force_closure: bool = False
    """Whether the contacts resist a load in every direction, even at the low end of μ."""
    weakest: str = ""
    """The load that the grasp resists least, in words. Q is measured against it."""
    contacts: int = 0
    """The number of contacts on which the hand presses with more than `min_force`."""
    load: float = nan
    """The size of the net contact force on the object, in N."""
    load_factor: float = nan
    """The share of the grasp's capacity that the load uses. At 1, the grasp is about to slip."""
    load_rate: float = nan
    """How fast `load_factor` is growing at a constant grip, in 1/s."""
    load_method: LoadMethod = LoadMethod.NONE
    """How `load_factor` was found: `contacts`, `statics`, `travel` or `assumed_load`. It is empty
    if there is no load factor.
    """
    finger_travel: float = nan
    """How far the load has moved the fingers, in m."""
    friction_scale: float = nan
    """The multiple of the stated μ that `load_factor` counts on."""
    grip_force: float = nan
    """The largest total normal force of any finger, in N."""
    crush_force: float = nan
    """The limit on `grip_force` that is in force, in N."""
    energy_budget: float = nan
    """The limit on `stored_energy` that is in force, in J."""
    torque_length: float = nan
    """The length L by which torques were divided for Q, in m."""
    cone_edges: int = 0
    """The number of edges that each friction cone had for Q."""
    finger_forces: tuple[float, ...] = ()
    """The normal force by finger, in N. Entries past the last finger are zero."""
    finger_advances: tuple[float, ...] = ()
    """By finger, how far it has moved into the object, in m. It is negative when the finger is
    pried open.
    """
    limited_by: Limit = Limit.NONE
    """The kind of check that decided the verdict. It is empty for `certified` and `no_contact`."""
    unobserved: tuple[Unobserved, ...] = ()
    """What the verdict had to assume because no sensor shows it: any of `shear`, `compliance`,
    `friction`, `trend`, `contacts`, `transmission`, `object` and `strength`.
    """
    momentary: Verdict | None = None
    """This reading's own verdict while an earlier warning outlasts it, and otherwise None. For a
    hand that only a simulated twin senses, it keeps the twin's `certified`.
    """
    points: int = 0
    """The number of points that the sensors reported, whether or not they are loaded."""
    tensions: tuple[float, ...] = ()
    """For a hand that feels by current: by actuator, its tension beyond that of a free finger, in
    N.
    """
    bearable_force: float = inf
    """With `deformable`: the finger force that the object is trusted to bear once it has been seen
    to yield, in N. Until then it is infinite.
    """
    dent: float = 0.0
    """With `deformable`: how far the object has been squeezed permanently, in m."""
    recoverable_work: tuple[float, ...] = ()
    """With `deformable`: the work put into the object that can spring back, in J. There is one
    entry for each finger, and a last one for the palm.
    """
    viscous_work: tuple[float, ...] = ()
    """Like `recoverable_work`, for the work that the material has lost by relaxing, in J."""
    permanent_work: tuple[float, ...] = ()
    """Like `recoverable_work`, for the work that made a permanent dent, in J."""
    free_flexions: tuple[float, ...] = ()
    """By actuator, the flexion at which a free finger would stand where this one does, or 2 if
    nothing can be in its way. A command beyond that presses on something. It needs joints or
    efforts.
    """
    blocked_stiffness: tuple[float, ...] = ()
    """By actuator, the most force that each unit of flexion beyond `free_flexions` adds, in N."""
    friction: str = "stated"
    """The setting in force: whether μ is `stated`, or must be `proved`."""
    proved_mu: float = nan
    """A lower bound on the friction coefficient, from the forces that this grasp has carried."""
    grip_needed: float = nan
    """The `grip_force` that would just keep the reserve, in N, whatever the limits. It is infinite
    if no grip would.
    """
    weakest_wrench: tuple[float, ...] = ()
    """`weakest` as a unit vector of six numbers, [force; torque / L]."""
    shift: tuple[float, ...] = ()
    """The move of the grasp along the object that would take the load's twist off it, as x, y and z
    in m.
    """
    force_gains: tuple[float, ...] = ()
    """For a hand that feels by current: by actuator, the most finger force that each newton of
    `tensions` may mean.
    """
    checks: dict[str, float] = field(default_factory=dict)
    """Each check's usage for this reading alone, by the check's name. A usage above 1 fails."""

    @property
    def latest(self) -> Verdict:
        """The verdict of this reading alone, without any earlier warning that outlasts it."""
        return self.momentary or self.verdict

    @property
    def assumptions(self) -> str:
        """`unobserved` as a sentence. It is empty if nothing was assumed, or nothing is touched."""
        clauses = [ASSUMPTIONS[each] for each in self.unobserved]
        return f"Assumes that {'; '.join(clauses)}." if clauses and self.contacts else ""


def unknown(reason: str, basis: str = "measured") -> Certificate:
    """The certificate for when there are no usable contacts."""
    return Certificate(verdict=Verdict.UNKNOWN, reason=reason, basis=basis, limited_by=Limit.INPUT)


NOT_ARRIVING = unknown("no certificate is arriving", basis="")
SHOWN_FOR = 0.5  # s after which a display no longer shows a certificate


def about_a_twin(certificate: Certificate) -> Certificate:
    """A simulated twin proves nothing of the real object, so its `certified` is given as `unknown`.

    `momentary` keeps the twin's own verdict, and the numbers stay.
    """
    unobserved = (*certificate.unobserved, Unobserved.OBJECT)
    if certificate.verdict is not Verdict.CERTIFIED:
        return replace(certificate, unobserved=unobserved)
    return replace(
        certificate,
        verdict=Verdict.UNKNOWN,
        momentary=Verdict.CERTIFIED,
        limited_by=Limit.INPUT,
        reason="the simulated twin is held, but nothing senses the real object",
        unobserved=unobserved,
    )


def as_simulated(certificate: Certificate) -> Certificate:
    """Undoes `about_a_twin`, for what steers the hand by its twin. Others pass unchanged."""
    if certificate.verdict is Verdict.UNKNOWN and certificate.momentary:
        return replace(certificate, verdict=certificate.momentary, momentary=None)
    return certificate


def silent_fingers(certificate: Certificate, names: Sequence[str]) -> list[str]:
    """The fingers that read nothing while others press without closure. One may be dead."""
    if certificate.force_closure or not any(certificate.finger_forces):
        return []
    faint = SILENT * certificate.grip_force
    forces = zip(names, certificate.finger_forces, strict=False)
    return [name for name, force in forces if force < faint]


def is_one_sided(certificate: Certificate) -> bool:
    """Whether the hand pushes the object, with nothing of its own pressing back."""
    is_sensed = (
        Unobserved.SHEAR not in certificate.unobserved
    )  # otherwise the load is a declared one
    is_pushing = certificate.load > ONE_SIDED * certificate.grip_force
    return is_sensed and is_pushing and not certificate.force_closure
