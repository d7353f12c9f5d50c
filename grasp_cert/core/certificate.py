"""What the certificate says."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import inf, nan

from grasp_cert.core.words import Word

SILENT = 0.05  # share of the hardest finger's force, below which another reads nothing
ONE_SIDED = 0.8  # net force over the hardest finger's, above which nothing presses back


class Verdict(Word):
    """Whether the grasp is safe. The first of these that applies is given."""

    UNKNOWN = "unknown"
    NO_CONTACT = "no_contact"
    OVER_LIMIT = "over_limit"
    CHANGE_GRASP = "change_grasp"
    TIGHTEN = "tighten"
    CERTIFIED = "certified"


class Limit(Word):
    """The check that decided a verdict."""

    NONE = ""  # the verdict is certified or no_contact
    FRICTION = "friction"  # the load is near what the contacts can carry
    TRAVEL = "travel"  # the load is moving the fingers
    CLOSURE = "closure"  # some load would meet no resistance
    CRUSH = "crush"  # a finger's force
    ENERGY = "energy"  # the stored energy
    STRENGTH = "strength"  # the actuators' stall force
    DAMAGE = "damage"  # the object has begun to yield, or has cracked
    INPUT = "input"  # the contacts cannot be used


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
    """One verdict and the numbers behind it. Numbers are NaN when the verdict is unknown."""

    verdict: Verdict
    reason: str
    basis: str = "measured"
    margin: float = nan  # m_c = Σ μ f_n - Σ |f_t|, N
    stored_energy: float = nan  # J, in all
    tendon_energy: float = nan  # the part in the tendons' stretch
    body_energy: float = nan  # the part inside a deformable object
    quality: float = nan  # never above the true Q
    quality_upper: float = nan  # never below it
    rank: int = 0
    force_closure: bool = False  # even at the low end of μ
    weakest: str = ""  # the load that Q is measured against, in words
    contacts: int = 0  # that the hand loads
    load: float = nan  # size of the net contact force, N
    load_factor: float = nan  # share of the capacity in use
    load_rate: float = nan  # its growth at constant grip, 1/s
    load_method: LoadMethod = LoadMethod.NONE
    finger_travel: float = nan  # that the load has caused, m
    friction_scale: float = nan  # share of the stated μ that the load factor counts on
    grip_force: float = nan  # the largest normal force of any finger, N
    crush_force: float = nan  # the limit on that, N
    energy_budget: float = nan  # J
    torque_length: float = nan  # L, m
    cone_edges: int = 0
    finger_forces: tuple[float, ...] = ()  # normal force by finger index, N
    finger_advances: tuple[float, ...] = ()  # travel into the object, m; negative when pried open
    limited_by: Limit = Limit.NONE
    unobserved: tuple[Unobserved, ...] = ()
    momentary: Verdict | None = None  # this reading's own verdict, while a warning outlasts it
    points: int = 0  # that the sensors reported, loaded or not
    tensions: tuple[float, ...] = ()  # by actuator, as its current shows them, N
    bearable_force: float = inf  # on a finger, once the object has been seen to give, N
    dent: float = 0.0  # the closure that was permanent, m
    # With `deformable`, the work put into the object: for each finger, and last for the palm, J.
    recoverable_work: tuple[float, ...] = ()
    viscous_work: tuple[float, ...] = ()
    permanent_work: tuple[float, ...] = ()
    # By actuator, from joints or efforts: the flexion at which a free finger would stand where this
    # one does, and the most force (N) that each unit of flexion beyond that adds.
    free_flexions: tuple[float, ...] = ()
    blocked_stiffness: tuple[float, ...] = ()
    friction: str = "stated"  # the setting: whether μ is `stated`, or must be `proved`
    proved_mu: float = nan  # the friction that this grasp has been seen to have, at least
    grip_needed: float = nan  # the `grip_force` that would just keep the reserve; inf if none, N
    weakest_wrench: tuple[float, ...] = ()  # `weakest` as a unit vector [force; torque / L]
    shift: tuple[
        float, ...
    ] = ()  # the move of the grasp that would take the load's twist off it, m
    force_gains: tuple[float, ...] = ()  # by actuator: the force bound for each newton of tension
    checks: dict[str, float] = field(default_factory=dict)  # this reading's usages; above 1 fails

    @property
    def latest(self) -> Verdict:
        """The verdict of this reading alone."""
        return self.momentary or self.verdict

    @property
    def assumptions(self) -> str:
        """`unobserved` as a sentence; empty if nothing was assumed, or nothing is touched."""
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
