"""From the numbers to what a person, or the gate, should do.

Each check has a name and a usage, and fails above 1. A new reason to refuse a grasp goes here.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from grasp_cert.certificate.pipeline import Numbers
from grasp_cert.core.certificate import LIMIT_NAMES, Certificate, Limit, Verdict, silent_fingers


class Judgement(NamedTuple):
    verdict: Verdict
    limited_by: Limit
    reason: str


FAILED = 2.0  # the usage of a check that is either passed or not
UNDER_BEARABLE = 0.95  # share of the bearable force that a tighter grip could reach
MONITOR = ("displacement", "speed")  # these are limited by travel
SOUND = Judgement(Verdict.CERTIFIED, Limit.NONE, "force closure with the reserve kept")
UNTOUCHED = Judgement(Verdict.NO_CONTACT, Limit.NONE, "the hand presses on nothing")


def reserve_checks(numbers: Numbers, relaxing: float, reserve: float) -> dict[str, float]:
    """The checks that a tighter grip can mend. Each usage is how many times as tight it must be.

    The present load must leave the reserve, and the coming one must be within the capacity.
    `relaxing` is the share of the grip that will be left once the object has relaxed.
    """
    usable, factor = 1 - reserve, numbers.factor / relaxing
    return {
        "load": factor / usable,
        "load_trend": factor + numbers.rise,
        "expected_load": numbers.expected / relaxing / usable,
        "sliding": numbers.gives_way / min(usable, 0.99),
        "displacement": numbers.travel / usable,
        "speed": factor + numbers.yielding if numbers.yielding else 0.0,
    }


def limit_checks(certificate: Certificate, has_closure: bool) -> dict[str, float]:
    return {
        "closure": 0.0 if has_closure else FAILED,
        "crush": certificate.grip_force / certificate.crush_force,
        "energy": certificate.stored_energy / certificate.energy_budget,
        "damage": certificate.grip_force / (certificate.bearable_force or math.ulp(1)),
    }


def past_a_limit(certificate: Certificate) -> Judgement | None:
    if certificate.checks["damage"] > 1:
        reason = f"the object has begun to give; it bears about {certificate.bearable_force:.1f} N"
        return Judgement(Verdict.OVER_LIMIT, Limit.DAMAGE, reason)
    if certificate.checks["crush"] > 1:
        reason = f"a finger presses with more than the crush limit of {certificate.crush_force:g} N"
        return Judgement(Verdict.OVER_LIMIT, Limit.CRUSH, reason)
    if certificate.contacts and certificate.checks["energy"] > 1:
        reason = f"the stored energy is past the budget of {certificate.energy_budget:g} J"
        return Judgement(Verdict.OVER_LIMIT, Limit.ENERGY, reason)
    return None


def without_a_grasp(certificate: Certificate, fingers: Sequence[str]) -> Judgement | None:
    """`fingers` are the scene's names, if it has any."""
    if not certificate.contacts:
        return UNTOUCHED
    if certificate.force_closure:
        return None
    when = " if friction is as low as it may be" if certificate.quality else ""
    reason = f"no force closure{when}; add a contact that resists {certificate.weakest}"
    if silent := silent_fingers(certificate, fingers):
        reason += f"; no force is read from {', '.join(silent)}"
    return Judgement(Verdict.CHANGE_GRASP, Limit.CLOSURE, reason)


def short_of_reserve(
    certificate: Certificate, limit: Limit, growth: float, effort: float, load: str
) -> Judgement:
    """Whether a grip that is `growth` times as tight is to be had, against the `load` in words.

    `effort` is the share of their stall force that the actuators use. Force and effort grow in step
    with the grip, and energy as its square.
    """
    checks = certificate.checks
    used = {
        Limit.CRUSH: checks["crush"],
        Limit.ENERGY: math.sqrt(checks["energy"]),
        Limit.DAMAGE: checks["damage"] / UNDER_BEARABLE,
        Limit.STRENGTH: effort,
    }
    nearest = max(used, key=used.__getitem__)
    if growth * used[nearest] <= 1:
        reason = f"the reserve against {load} is short, and more grip is available"
        return Judgement(Verdict.TIGHTEN, limit, reason)
    if not certificate.weakest:
        reason = f"no grip within the {LIMIT_NAMES[nearest]} is known to hold {load}"
    else:
        reason = f"no grip within the {LIMIT_NAMES[nearest]} holds {load}; the grasp is weakest against {certificate.weakest}"
    return Judgement(Verdict.CHANGE_GRASP, nearest, reason)
