"""What a goal of the standard gripper action asks of the gate, and how it ends."""

import math
from enum import Enum
from typing import NamedTuple

import numpy as np

from grasp_cert.control.link.actuator_link import GateLink
from grasp_cert.core.certificate import Verdict
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.gate_state import Action, Outcome
from grasp_cert.files.scene import Opening

TOLERANCE = 0.02  # flexion within which a position is reached
FAR = 0.5  # strokes past either end; such a goal is in some other unit
VERDICT_WAIT = 1.0  # s for a held grasp to be certified; the gate may first have to tighten


Ending = Enum("Ending", "SUCCEEDED ABORTED")


class Progress(NamedTuple):
    """The fields of the action's feedback and result, and how it has ended, if it has."""

    position: float  # in the goal's units
    effort: float  # N on the finger that presses hardest
    stalled: bool = False
    reached_goal: bool = False
    ending: Ending | None = None
    reason: str = ""


class GripperGoal:
    """A goal that closes is a grasp, and one that opens is a release. Creating it starts it."""

    def __init__(
        self, link: GateLink, opening: Opening, position: float, max_effort: float
    ) -> None:
        """A `max_effort` of zero or less stands for none, as it does for MoveIt."""
        if not math.isfinite(position) or math.isnan(max_effort):
            raise GraspCertError("the position and the effort must be numbers")
        self._gate = gate = link.gate
        self._opening = opening
        wanted = (position - opening.open) / (opening.closed - opening.open)
        if not -FAR <= wanted <= 1 + FAR:
            raise GraspCertError(
                f"the position {position:g} is far outside the gripper's range, where "
                f"{opening.open:.3g} is open and {opening.closed:.3g} is closed; if the goal is in "
                "another unit, give that unit's two ends as the scene's `opening`"
            )
        self._flexion = min(max(wanted, 0.0), 1.0)
        self._opens = self._flexion < max(self._closure() - TOLERANCE, TOLERANCE)
        if self._opens:
            gate.release(self._flexion)
        else:
            link.grasp(self._flexion, max_effort if max_effort > 0 else math.inf)
        self._request = gate.request
        self._held_at = math.inf

    def cancel(self) -> None:
        """Stay where the fingers are. Whatever they hold stays held."""
        if self._gate.request is self._request:
            self._gate.abandon()

    def progress(self, now: float) -> Progress:
        gate = self._gate
        certificate = gate.certificate
        position = self._opening.open + self._closure() * (
            self._opening.closed - self._opening.open
        )
        effort = 0.0 if certificate.verdict is Verdict.UNKNOWN else certificate.grip_force
        going = Progress(position, effort)
        outcome = gate.state.outcome
        if gate.stopped or gate.request is not self._request:
            reason = "the hand was stopped" if gate.stopped else "another request took over"
            return going._replace(ending=Ending.ABORTED, reason=reason)
        if outcome is Outcome.PENDING:
            return going
        if outcome is Outcome.HELD and not self._opens:
            self._held_at = min(self._held_at, now)
            return self._on_object(going._replace(stalled=True), now)
        has_closed = outcome is Outcome.MISSED and gate.flexion.max() > self._flexion - TOLERANCE
        if outcome is Outcome.RELEASED or (has_closed and not self._opens):
            return going._replace(reached_goal=True, ending=Ending.SUCCEEDED)
        return going._replace(ending=Ending.ABORTED, reason=f"{outcome}: {gate.state.reason}")

    def _on_object(self, stalled: Progress, now: float) -> Progress:
        certificate = self._gate.certificate
        is_blind = self._gate.state.action is Action.STALE
        if certificate.verdict is Verdict.CERTIFIED and not is_blind:
            return stalled._replace(ending=Ending.SUCCEEDED)
        if now - self._held_at < VERDICT_WAIT:
            return stalled
        reason = self._gate.state.reason if is_blind else certificate.reason
        return stalled._replace(ending=Ending.ABORTED, reason=f"held, but not certified: {reason}")

    def _closure(self) -> float:
        """The fingers' mean flexion: their commands, less what their springs have taken up."""
        gate = self._gate
        if gate.measured is not None:
            return float(gate.measured.mean())
        taken_up = np.nan_to_num(gate.hand.forces(gate.certificate)) / gate.policy.gain
        return float(np.clip(gate.flexion - taken_up, 0.0, 1.0)[gate.hand.travel != 0].mean())
