"""What the certificate says."""

from dataclasses import dataclass
from enum import Enum
from math import nan


class Verdict(str, Enum):
    """The first of these that applies."""

    UNKNOWN = "unknown"
    NO_CONTACT = "no_contact"
    OVER_LIMIT = "over_limit"
    CHANGE_GRASP = "change_grasp"
    TIGHTEN = "tighten"
    CERTIFIED = "certified"

    def __str__(self) -> str:
        return self.value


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
    load_method: str = ""  # contacts, assumed_load, statics (with travel) or travel
    finger_travel: float = nan  # since closing, m
    friction_scale: float = nan  # share of the stated μ that the load factor counts on
    grip_force: float = nan  # the largest normal force of any finger, N
    crush_force: float = nan  # the limit on that, N
    energy_budget: float = nan  # J
    torque_length: float = nan  # L, m
    cone_edges: int = 0
    finger_forces: tuple[float, ...] = ()  # normal force by finger index, N
    finger_advances: tuple[float, ...] = ()  # travel into the object, m; negative when pried open
