"""Snapshots as the frames that the page draws, with text that stays long enough to be read."""

import math
from typing import Any

from grasp_cert.view import wording
from grasp_cert.view.snapshot import Snapshot
from grasp_cert.view.wording import Tone

READING_TIME = 1.0  # s


class Readable:
    """A value that is shown for the reading time, unless a graver one arrives."""

    def __init__(self) -> None:
        self._value: Any = None
        self._tone = Tone.GOOD
        self._shown_at = self._grave_at = -math.inf

    def show(self, value: Any, now: float, tone: Tone = Tone.GOOD) -> Any:
        """The value to show now. A calmer one waits until the graver has stopped recurring."""
        if tone >= self._tone:
            self._grave_at = now
        is_read = now - self._shown_at >= READING_TIME
        may_calm = tone == self._tone or now - self._grave_at >= READING_TIME / 2
        if tone > self._tone or (value != self._value and is_read and may_calm):
            self._value, self._tone = value, tone
            self._shown_at = self._grave_at = now
        return self._value


class Frames:
    """Makes each frame, which page/page.js reads as JSON."""

    def __init__(self, hand: str) -> None:
        self._introduction = wording.introduction(hand)
        self._headline, self._step, self._numbers = Readable(), Readable(), Readable()
        self._dent = 0.0
        self._run: str | None = None

    def make(self, seen: Snapshot, notice: str, now: float) -> dict[str, Any]:
        headline = wording.headline(seen)
        verdict = {
            **headline._asdict(),
            "tone": headline.tone.name.lower(),
            "verdict": seen.certificate.verdict,
        }
        nearest, usage = wording.nearest_check(seen)
        facts = [nearest, *wording.facts(seen, self._deepest_dent(seen))]
        numbers = {
            "facts": [fact._asdict() for fact in facts],
            "usage": usage,
            "caveats": wording.caveats(seen.certificate),
        }
        return {
            "time": now,
            "introduction": self._introduction,
            "step": self._step.show(wording.present_step(seen), now),
            **self._headline.show(verdict, now, headline.tone),
            **self._numbers.show(numbers, now),
            "stopped": seen.is_stopped,
            "still": seen.is_still,
            "halt": wording.halt(seen),
            "disarmed": seen.is_disarmed,
            "notice": notice,
            "gate": seen.gate_is_on,
            "script": seen.is_playing,
            "applied": None if seen.applied is None else seen.applied.tolist(),
            "flexions": seen.flexions,
            "sample": _sample(seen),
        }

    def _deepest_dent(self, seen: Snapshot) -> float:
        """A certificate knows only the present grasp's dent, and the object keeps it until a reset."""
        if seen.run not in (None, self._run):
            self._run, self._dent = seen.run, 0.0
        if seen.is_holding or not seen.gate.is_open:
            self._dent = max(self._dent, seen.certificate.dent)
        return self._dent


def _sample(seen: Snapshot) -> dict[str, float]:
    """The numbers for page/plots.js. One that is left out makes a gap in its line."""
    certificate = seen.certificate
    numbers = {
        "grip": certificate.grip_force,
        "load": certificate.load,
        "gripNeeded": certificate.grip_needed,
        "gripLimit": min(certificate.crush_force, certificate.bearable_force),
        "loadFactor": certificate.load_factor,
        "margin": certificate.margin,
        "energy": 1000 * certificate.stored_energy,
        "energyBudget": 1000 * certificate.energy_budget,
        "quality": certificate.quality,
    }
    return {name: x for name, x in numbers.items() if seen.is_holding and math.isfinite(x)}
