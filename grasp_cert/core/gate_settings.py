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

    gate: bool = option(
        True,
        "Whether the gate is on. When it is off, goals pass unchecked, and `grasp` keeps a fixed grip",
    )
    grip_force: float = number(
        2.0, "N", 0.1, 1e4, "The normal force with which each finger presses after `grasp`"
    )
    grip_tension: float = number(
        5.0,
        "N",
        1,
        1e4,
        "For a hand that feels by current: the tension of each tendon after `grasp`",
    )
    usual_stiffness: float = number(
        1.0,
        "",
        0.01,
        1,
        "The share of the actuators' stated stiffness that the gate expects when it aims for a force",
    )
    clear_flexion: float = number(
        0.0,
        "",
        0,
        1,
        "A flexion up to which the fingers are known to touch nothing, so that they may hurry to it",
    )
    approach_force: float = number(
        0.0,
        "N",
        0,
        1e5,
        "The force to which `grasp` may overshoot in order to close sooner, or 0 for no overshoot",
    )
    stiffest_contact: float = number(
        50000.0,
        "N/m",
        10,
        1e9,
        "Where the scene gives no stiffness: the stiffness of a pad on the hardest object that it may meet",
    )
    seating: float = number(
        0.0,
        "",
        0,
        1,
        "The extra flexion of a brief squeeze at the end of `grasp`. It seats the object, so that later tightening does not move it",
    )
    least_force: float = number(
        1.0,
        "N",
        0.01,
        1e3,
        "The force below which no goal may loosen a finger that holds an object",
    )
    target_load: float = number(
        0.6, "", 0.05, 0.95, "The load factor above which the grip tightens"
    )
    target_proved_load: float = number(
        0.88,
        "",
        0.05,
        0.95,
        "The same with `friction: proved`. It is higher, because the capacity is then only a lower bound",
    )
    max_grip: float = number(
        0.0,
        "N",
        0,
        1e5,
        "The hardest grip to which the gate tightens by itself, or 0 for the crush limit",
    )
    lookahead: float = number(
        0.14, "s", 0, 2, "How far ahead the gate predicts a rising load, when it sets the grip"
    )
    max_speed: float = number(
        3.0,
        "1/s",
        0.01,
        100,
        "The fastest change of flexion. Keep it within what the actuators can follow",
    )
    close_speed: float = number(
        0.8,
        "1/s",
        0.01,
        100,
        "The fastest that `grasp` closes the hand, in flexion per second. Where the scene gives no stiffness, the default may rise to 1.5",
    )
    squeeze_rate: float = number(
        0.0,
        "N/s",
        0,
        1e5,
        "The fastest rise of the grip on a rigid object, or 0 for no limit. A `deformable` scene sets it by itself",
    )
    max_squeeze: float = number(
        0.3,
        "",
        0,
        1,
        "The most flexion that tightening may add to a goal. Keep it short of a servo's stall",
    )
    recoil_budget: float = number(
        2e-4, "J", 1e-8, 10, "The most energy that loosening may set free in one servo frame"
    )
    latency: float = number(
        0.05, "s", 0.001, 1, "The longest time from a command until a certificate shows its effect"
    )
    timeout: float = number(
        0.07, "s", 0.005, 5, "The age at which a certificate is too old to act on"
    )
    patience: float = number(
        20.0,
        "s",
        0.1,
        1e4,
        "The time after which a request is given up, counted beyond one full stroke at its speed",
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
