"""The certificate and the gate in one line of text."""

import math

import numpy as np

from grasp_cert.core.certificate import Certificate, Verdict
from grasp_cert.core.gate_state import GateState, Outcome
from grasp_cert.studies.demo_script import DemoScript

TWIN_WARNING = "\nThis verdict is about the simulated object. It says nothing about the real one."


def demo_line(script: DemoScript) -> str:
    pull = np.linalg.norm(script.pull)
    numbers = _numbers(script.certificate, script.gate)
    return f"{script.phase:9} pull {pull:4.1f} N  {numbers}{_further_lines(script.certificate)}"


def hand_line(certificate: Certificate, gate: GateState) -> str:
    """For a hand that a person drives."""
    warning = TWIN_WARNING if certificate.basis == "simulated" else ""
    return f"{_numbers(certificate, gate)} ({gate.outcome}): {gate.reason}{_further_lines(certificate)}{warning}"


def tensions_in_words(certificate: Certificate) -> str:
    """Empty unless the hand feels by current."""
    numbers = ", ".join(f"{tension:.1f}" for tension in certificate.tensions)
    return numbers and f"{numbers} N"


def work_in_words(certificate: Certificate) -> str:
    """Empty unless the object is deformable."""
    if not certificate.recoverable_work:
        return ""
    parts = (certificate.recoverable_work, certificate.viscous_work, certificate.permanent_work)
    recoverable, viscous, permanent = (1000 * sum(part) for part in parts)
    return f"{recoverable:.1f} mJ recoverable, {viscous:.1f} viscous, {permanent:.1f} permanent"


def _further_lines(certificate: Certificate) -> str:
    lines = []
    if tensions := tensions_in_words(certificate):
        lines.append(f"Tensions: {tensions}")
    if work := work_in_words(certificate):
        lines += [_damage(certificate), f"Work: {work}"]
    return "".join(f"\n{line}" for line in (*lines, certificate.assumptions) if line)


def _damage(certificate: Certificate) -> str:
    dent = f"a dent of {1000 * certificate.dent:.1f} mm"
    if certificate.bearable_force < math.inf:
        return f"The object gave: {dent}; it bears {certificate.bearable_force:.1f} N"
    return f"The last grasp left {dent}" if certificate.dent else "No dent from this grasp"


def _numbers(certificate: Certificate, gate: GateState) -> str:
    if certificate.verdict is Verdict.UNKNOWN:
        return f"unknown: {certificate.reason}  gate: {gate.action}"
    is_held = certificate.contacts and gate.outcome is Outcome.HELD
    factor = f"{min(certificate.load_factor, 9.99):4.0%}" if is_held else "   -"
    quality = "" if math.isnan(certificate.quality) else f"Q {certificate.quality:.3f}  "
    return (
        f"{certificate.verdict.value:12} ({certificate.basis})  grip {certificate.grip_force:4.1f} N  "
        f"load factor {factor}  {1000 * certificate.stored_energy:3.0f} mJ  "
        f"{quality}{gate.action}"
    )
