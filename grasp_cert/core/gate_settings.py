"""How the gate moves."""

from dataclasses import dataclass
from typing import Protocol

from grasp_cert.core.hand import Hand
from grasp_cert.core.settings import Settings, number, option

LATE = 1.2  # times `latency`, past which a loop is said to be slower than that


class Limits(Protocol):
    """A certificate, or its settings."""

    @property
    def crush_force(self) -> float: ...

    @property
    def energy_budget(self) -> float: ...


@dataclass(frozen=True, kw_only=True)
class GateSettings(Settings):
    """The gripper node's parameters, under the same names. The certificate brings the limits."""

    gate: bool = option(True, "Off: goals pass unchecked, and `grasp` keeps a fixed grip")
    grip_force: float = number(2.0, "N", 0.1, 1e4, "Each finger's normal force after `grasp`")
    grip_tension: float = number(
        5.0, "N", 1, 1e4, "With servo current: each tendon's tension after `grasp`"
    )
    usual_stiffness: float = number(
        1.0,
        "",
        0.01,
        1,
        "Share of the actuators' stated stiffness to expect when aiming for a force",
    )
    clear_flexion: float = number(
        0.0, "", 0, 1, "Flexion that is known to touch nothing, so the hand may hurry to it"
    )
    approach_force: float = number(
        0.0, "N", 0, 1e5, "Force that `grasp` may overshoot to, for speed; 0 for none"
    )
    stiffest_contact: float = number(
        50000.0,
        "N/m",
        10,
        1e9,
        "Where the scene gives no stiffness: that of the hardest pad and object",
    )
    seating: float = number(
        0.0,
        "",
        0,
        1,
        "Flexion of a brief squeeze that ends `grasp`, so that later tightening moves nothing",
    )
    least_force: float = number(1.0, "N", 0.01, 1e3, "No goal loosens a holding finger below this")
    target_load: float = number(0.6, "", 0.05, 0.95, "Load factor above which the grip tightens")
    target_proved_load: float = number(
        0.88,
        "",
        0.05,
        0.95,
        "The same with `friction: proved`, whose capacity is only a lower bound",
    )
    max_grip: float = number(
        0.0, "N", 0, 1e5, "Most that the gate tightens to by itself; 0 for the crush limit"
    )
    lookahead: float = number(0.14, "s", 0, 2, "The grip is set for the load this far ahead")
    max_speed: float = number(
        3.0, "1/s", 0.01, 100, "Fastest flexion; at most what the actuators follow"
    )
    close_speed: float = number(0.8, "1/s", 0.01, 100, "Flexion speed of `grasp`")
    squeeze_rate: float = number(
        0.0,
        "N/s",
        0,
        1e5,
        "Fastest squeeze of a rigid object; 0 for any. A `deformable` scene sets it",
    )
    max_squeeze: float = number(
        0.3, "", 0, 1, "Most flexion added to a goal, short of a servo's stall"
    )
    recoil_budget: float = number(
        2e-4, "J", 1e-8, 10, "Most energy set free by one frame of loosening"
    )
    latency: float = number(
        0.05, "s", 0.001, 1, "Longest time from a command to its effect in a certificate"
    )
    timeout: float = number(0.07, "s", 0.005, 5, "A certificate older than this is stale")
    patience: float = number(
        20.0, "s", 0.1, 1e4, "A request ends within this, plus one stroke at its speed"
    )

    def conflict(self, hand: Hand, limits: Limits) -> str:
        """Why this hand cannot reach `grip_force` within these limits; empty if it may."""
        if self.grip_force > limits.crush_force:
            excess = f"is past the crush limit of {limits.crush_force:g} N"
        elif hand.least_energy * self.grip_force**2 > limits.energy_budget:
            excess = f"needs more than the energy budget of {limits.energy_budget:g} J"
        else:
            return ""
        return f"a grip_force of {self.grip_force:g} N {excess}"

    def lateness(self, latency: float) -> str:
        """What to say of a loop that was measured to take this long (s); empty if `latency` covers it."""
        if latency <= LATE * self.latency:
            return ""
        return (
            f"the loop's delay of {latency:.2f} s is past `latency`, so the hand moves more slowly"
        )
