"""What the page says, in plain words. A hint is shown when the pointer rests on its line."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from grasp_cert.core.certificate import Certificate, Verdict
from grasp_cert.core.gate_state import Action, Outcome
from grasp_cert.view.snapshot import Snapshot
from grasp_cert.view.status import tensions_in_words, work_in_words


class Tone(IntEnum):
    """How grave a headline is."""

    GOOD = 0
    PLAIN = 1
    WARNING = 2
    BAD = 3


class Headline(NamedTuple):
    tone: Tone
    title: str
    detail: str


class Fact(NamedTuple):
    label: str
    text: str
    hint: str


SUBJECTS = {
    "unstated": "A hand",
    "simulated": "A simulated hand",
    "emulated": "An emulated servo hand, with no hardware,",
    "real": "A real hand",
}
STEPS = {
    "start": "The demo is about to start.",
    "rest": "Demo: the hand rests before the next grasp.",
    "closing": "Demo, step 1 of 4: the hand closes.",
    "hold": "Demo, step 2 of 4: the hand holds the object lightly.",
    "pull": "Demo, step 3 of 4: a pull on the object grows and fades.",
    "relax": "Demo, step 3 of 4: the pull has ended.",
    "carry": "Demo, step 3 of 4: the arm carries the object.",
    "releasing": "Demo, step 4 of 4: the hand lets go.",
}
VERDICTS = {
    Verdict.UNKNOWN: (Tone.WARNING, "No verdict"),
    Verdict.NO_CONTACT: (Tone.PLAIN, "Nothing in the hand"),
    Verdict.OVER_LIMIT: (Tone.BAD, "Squeezing too hard"),
    Verdict.CHANGE_GRASP: (Tone.BAD, "Needs another grasp"),
    Verdict.TIGHTEN: (Tone.WARNING, "Needs a firmer grip"),
    Verdict.CERTIFIED: (Tone.GOOD, "The grasp holds"),
}
ACTIONS = {
    Action.WAITING: "is waiting for the other nodes",
    Action.DISARMED: "is waiting for you to arm the servos",
    Action.IDLE: "is idle",
    Action.MOVING: "is moving the fingers",
    Action.CLOSING: "is closing the hand",
    Action.HOLDING: "is keeping the grip",
    Action.TIGHTENING: "is tightening the grip",
    Action.RELAXING: "is easing the grip",
    Action.LIMITED: "will close no further: {}",
    Action.RELEASING: "is opening the hand",
    Action.STALE: "is {}",
    Action.STOPPED: "is stopped",
    Action.UNGATED: "is off, so the grip does not follow the load",
}
CHECKS = {
    "load": ("load", "The load against what this grip can carry, less a reserve."),
    "load_trend": ("rising load", "The load that is expected in a moment, if it keeps rising."),
    "expected_load": ("expected load", "A load that a program has said is still to come."),
    "sliding": ("sliding", "How near the load is to one at which the object was seen to slide."),
    "displacement": ("movement in the hand", "How far the load has moved the object in the hand."),
    "speed": ("speed", "How fast the load is moving the object in the hand."),
    "closure": ("force closure", "Whether the contacts can resist a load in every direction."),
    "crush": ("crush limit", "The hardest finger's force against the most that is allowed."),
    "energy": ("stored energy", "The energy that would recoil on release, against its budget."),
    "damage": ("damage", "The grip against the force at which the object began to give way."),
}
SIMULATED_NOTE = "The contacts are simulated, so the verdict says nothing about a real object."


def introduction(hand: str) -> str:
    """What the page shows. `hand` is a key of SUBJECTS."""
    return f"{SUBJECTS[hand]} grips an object just hard enough, while a certificate checks that it will neither slip nor be crushed."


def present_step(seen: Snapshot) -> str:
    if seen.is_playing is None:
        return ""
    if not seen.is_playing:
        return "The demo is paused, and you have the controls."
    if seen.is_stopped:
        return "The demo waits until you resume."
    return STEPS.get(seen.demo_step or "start", "")


def halt(seen: Snapshot) -> str:
    """What the banner says; empty while the hand may move."""
    if seen.is_still and seen.is_disarmed:
        return "STOPPED, and the servos are not armed."
    if seen.is_still:
        return "STOPPED. Nothing moves until you resume."
    if seen.is_stopped:
        return "STOP was sent, but the gate has not confirmed it."
    return "The servos are not armed." if seen.is_disarmed else ""


def headline(seen: Snapshot) -> Headline:
    """A hand that is open, closing or letting go has no grasp yet to find fault with."""
    certificate, gate = seen.certificate, seen.gate
    detail = _sentence(certificate.reason)
    is_reaching = gate.outcome is Outcome.PENDING and not seen.is_holding
    if seen.is_disarmed:
        return Headline(Tone.PLAIN, "Not armed", "The servos are limp. Arming opens the hand.")
    if certificate.verdict is Verdict.CERTIFIED:
        detail = "The grip carries the load, with a reserve to spare."
    elif certificate.verdict not in (Verdict.UNKNOWN, Verdict.OVER_LIMIT):
        if gate.is_open:
            return Headline(Tone.PLAIN, "The hand is open", _next_step(seen, "Nothing is held."))
        if gate.outcome is Outcome.LOST:
            return Headline(Tone.BAD, "Object lost", _next_step(seen, "It has left the hand."))
        if gate.outcome is Outcome.MISSED and certificate.contacts:
            return Headline(Tone.WARNING, "No hold on the object", _next_step(seen, detail))
        if gate.outcome in (Outcome.MISSED, Outcome.RELEASED, Outcome.REACHED):
            return Headline(Tone.PLAIN, "Nothing in the hand", _next_step(seen, ""))
        if gate.action is Action.RELEASING:
            return Headline(Tone.PLAIN, "Letting go", "The hand unloads gently, and then opens.")
        if gate.action is Action.CLOSING or is_reaching:
            return Headline(Tone.PLAIN, "Taking hold", "The grasp is not complete yet.")
    return Headline(*VERDICTS[certificate.verdict], detail)


def facts(seen: Snapshot, dent: float) -> list[Fact]:
    """`dent` is the deepest one (m) since the object was last put back."""
    certificate = seen.certificate
    lines = [
        Fact(
            "Grip",
            _grip(seen),
            "The force of the one finger that presses hardest. All share the load.",
        ),
        Fact("Load", _load(seen), "What the hand must carry: weight, pull and acceleration."),
        Fact("Applied", _applied(seen), "What you or the demo apply at the object's centre."),
        Fact(
            "Tensions",
            tensions_in_words(certificate),
            "The pull in each tendon, as its servo's current shows it.",
        ),
        Fact("Dent", _dent(certificate, dent), "How far the object has given way for good."),
        Fact("Work", work_in_words(certificate), "Where the work of squeezing has gone."),
        Fact(
            "Gate",
            ACTIONS[seen.gate.action].format(seen.gate.reason),
            "The controller that moves the fingers as far as the certificate allows.",
        ),
    ]
    return [line for line in lines if line.text]


def nearest_check(seen: Snapshot) -> tuple[Fact, float]:
    """The check that is nearest its limit, and its usage, where above 1 fails."""
    label, checks = "Nearest limit", seen.certificate.checks
    if not (seen.is_holding and checks):
        return Fact(label, "none", "The check that is nearest to failing."), 0.0
    name = max(checks, key=checks.__getitem__)
    words, hint = CHECKS.get(name, (name, ""))
    usage = min(checks[name], 1.0)
    state = "failed" if checks[name] > 1 else f"{usage:.0%} used"
    return Fact(label, f"{words}, {state}", hint), usage


def caveats(certificate: Certificate) -> str:
    simulated = SIMULATED_NOTE if certificate.basis == "simulated" else ""
    return f"{simulated} {certificate.assumptions}".strip()


def _next_step(seen: Snapshot, news: str) -> str:
    if seen.is_playing:
        advice = "The demo will grasp again."
    elif seen.applied is None:
        advice = "Put an object in the open hand, and press Grasp."
    elif seen.gate.is_open:
        advice = "Press Grasp. If the object has fallen, press Reset first."
    else:
        advice = "Press Reset to put the object back, and then Grasp."
    return f"{news} {advice}".strip()


def _grip(seen: Snapshot) -> str:
    certificate = seen.certificate
    if math.isnan(certificate.grip_force):
        return "unknown"
    limit = min(certificate.crush_force, certificate.bearable_force)
    return f"{certificate.grip_force:.1f} N on one finger, of at most {limit:.1f} N"


def _load(seen: Snapshot) -> str:
    if not seen.is_holding:
        return "none"
    force = f"{seen.certificate.load:.1f} N"
    if seen.certificate.basis in ("assumed_load", "current"):
        return f"{force} as declared, since the hand cannot feel it"
    return _with_twist(force, seen.twist)


def _applied(seen: Snapshot) -> str:
    if seen.applied is None:
        return ""
    pull, twist = np.linalg.norm(seen.applied.reshape(2, 3), axis=1)
    if not pull:
        return f"a twist of {twist:.3f} N m" if twist else "nothing"
    return _with_twist(f"a pull of {pull:.1f} N", twist)


def _with_twist(force: str, twist: float) -> str:
    return f"{force} and a twist of {twist:.3f} N m" if round(twist, 3) else force


def _dent(certificate: Certificate, dent: float) -> str:
    if dent:
        return f"{1000 * dent:.1f} mm deep"
    return "none seen" if certificate.recoverable_work else ""


def _sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}." if clause else ""
