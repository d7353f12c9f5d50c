"""From the numbers to what a person, or the gate, should do."""

from grasp_cert.certificate.result import Certificate, Verdict
from grasp_cert.certificate.settings import CertificateSettings


def judge(numbers: Certificate, settings: CertificateSettings) -> tuple[Verdict, str]:
    """The first verdict that applies, and why."""
    if not numbers.contacts:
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
        return Verdict.CHANGE_GRASP, "no force closure"
    coming = numbers.load_factor + settings.warning_time * max(numbers.load_rate, 0.0)
    shortfall = coming / (1 - settings.reserve)
    if shortfall <= 1:
        return Verdict.CERTIFIED, "force closure with the reserve kept"
    if (
        numbers.grip_force * shortfall > settings.crush_force
        or numbers.stored_energy * shortfall**2 > settings.energy_budget
    ):
        return Verdict.CHANGE_GRASP, "no allowed grip restores the reserve"
    return Verdict.TIGHTEN, "the reserve is short"
