"""From the numbers to what a person, or the gate, should do."""

import math
from collections.abc import Callable

from grasp_cert.core.certificate import Certificate, Verdict
from grasp_cert.core.certificate_settings import CertificateSettings


def judge(
    numbers: Certificate, settings: CertificateSettings, effort: float, load: Callable[[], str]
) -> tuple[Verdict, str]:
    """The first verdict that applies, and why.

    `effort` is the share of their stall that the servos use; `load` puts the present load in words.
    """
    if not numbers.contacts and not numbers.grip_force > settings.crush_force:
        return Verdict.NO_CONTACT, "the hand presses on nothing"
    if numbers.grip_force > settings.crush_force:
        return (
            Verdict.OVER_LIMIT,
            f"a finger presses with more than the crush limit of {settings.crush_force:g} N",
        )
    if numbers.stored_energy > settings.energy_budget:
        return (
            Verdict.OVER_LIMIT,
            f"the stored energy is past the budget of {settings.energy_budget:g} J",
        )
    if not numbers.force_closure:
        when = " if friction is as low as it may be" if numbers.quality else ""
        return (
            Verdict.CHANGE_GRASP,
            f"no force closure{when}; add a contact that resists {numbers.weakest}",
        )
    coming = numbers.load_factor + settings.warning_time * max(numbers.load_rate, 0.0)
    needed = coming / (1 - settings.reserve)  # times the present grip
    if needed <= 1:
        return Verdict.CERTIFIED, "force closure with the reserve kept"
    used, limit = max(
        (numbers.grip_force / settings.crush_force, "crush limit"),
        (math.sqrt(numbers.stored_energy / settings.energy_budget), "energy budget"),
        (effort, "servos' strength"),
    )
    # Travel does not shrink as the grip grows, so it asks for whatever grip is left.
    if numbers.load_factor == numbers.finger_travel / settings.max_travel:
        needed = min(needed, 1 / (1 - settings.reserve))
    if needed * used > 1:
        return (
            Verdict.CHANGE_GRASP,
            f"no grip within the {limit} holds {load()}; the grasp is weakest against {numbers.weakest}",
        )
    return Verdict.TIGHTEN, f"the reserve against {load()} is short, and more grip is available"
