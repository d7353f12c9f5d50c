"""What the page's controls ask for, and why a request is refused."""

import math
from typing import Literal, Protocol

import numpy as np
from pydantic import BaseModel, FiniteFloat, ValidationError

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.gate_state import Outcome
from grasp_cert.core.latest import Latest
from grasp_cert.view.snapshot import Snapshot

LARGEST = {"pull": (40.0, "N"), "twist": (0.5, "N m")}  # as the sliders in page/page.js
AXES = ("x", "y", "z")
NOTICE_TIME = 6.0  # s
REPORTED_WITHIN = 1.0  # s from a request until the topics show it
ARRIVED = 0.05  # of flexion from a finger's goal


class Request(BaseModel):
    """One use of a control. `name` is an axis or a finger, and a switch's `value` is 0 or 1."""

    control: Literal[
        "stop", "resume", "grasp", "release", "reset", "gate", "script", "pull", "twist", "finger"
    ]
    name: str = ""
    value: FiniteFloat = 0.0


class Nodes(Protocol):
    """The rest of the graph, as the controls need it."""

    def set_stopped(self, stopped: bool) -> None: ...
    def call(self, service: str) -> None: ...
    def set_load(self, wrench: Floats) -> None: ...
    def set_finger(self, name: str, flexion: float) -> None: ...
    def set_switch(self, name: str, on: bool) -> None: ...


class Controls:
    """Passes requests on, and keeps the notice that says why one was not carried out."""

    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes
        self._notice = Latest[str](NOTICE_TIME)
        self._was_stopped = False
        self.asked_load = Latest[Floats](REPORTED_WITHIN)
        self._finger_goal: Request | None = None
        self._asked_at = -math.inf

    def handle(self, message: str | bytes, seen: Snapshot, now: float) -> None:
        """Take a `Request` as JSON."""
        self.tell("", now)
        self._finger_goal = None
        try:
            self._carry_out(Request.model_validate_json(message), seen, now)
        except ValidationError:
            self.tell("That is not a number that this control can take.", now)
        except GraspCertError as error:
            self.tell(str(error), now)

    def tell(self, notice: str, now: float) -> None:
        self._notice.put(notice, now)

    def notice(self, seen: Snapshot, now: float) -> str:
        """What to say of the last request. A resume from anywhere ends a refusal."""
        if self._was_stopped and not seen.is_stopped:
            self.tell("", now)
        self._was_stopped = seen.is_stopped
        self._check_finger(seen, now)
        return self._notice.get(now) or ""

    def _carry_out(self, request: Request, seen: Snapshot, now: float) -> None:
        control = request.control
        if control in ("stop", "resume"):
            self._nodes.set_stopped(control == "stop")
            return
        if seen.is_stopped:
            self._was_stopped = True
            raise GraspCertError("That was refused, because the hand is stopped. Press Resume.")
        if seen.is_disarmed and control in ("grasp", "release", "finger"):
            raise GraspCertError("That was refused, because the servos are not armed. Press Arm.")
        if control in ("gate", "script"):
            self._nodes.set_switch(control, bool(request.value))
            return
        if seen.is_playing:  # the script would fight a person for the hand
            self._nodes.set_switch("script", False)
        if control in LARGEST:
            self._apply(request, seen, now)
        elif control == "finger":
            self._nodes.set_finger(request.name, min(max(request.value, 0.0), 1.0))
            self._finger_goal, self._asked_at = request, now
        else:
            self.asked_load = Latest(REPORTED_WITHIN)
            self._nodes.call(control)

    def _apply(self, request: Request, seen: Snapshot, now: float) -> None:
        """Change one part of the load. The demo's own pull ends with its script."""
        if request.name not in AXES:
            raise GraspCertError(f"There is no axis {request.name!r}.")
        wrench = self.asked_load.get(now)
        if wrench is None:
            wrench = np.zeros(6) if seen.is_playing or seen.applied is None else seen.applied.copy()
        most, unit = LARGEST[request.control]
        if abs(request.value) > most:
            self.tell(f"The largest {request.control} here is {most:g} {unit}.", now)
        part = AXES.index(request.name) + 3 * (request.control == "twist")
        wrench[part] = np.clip(request.value, -most, most)
        self.asked_load.put(wrench, now)
        self._nodes.set_load(wrench)

    def _check_finger(self, seen: Snapshot, now: float) -> None:
        """A goal gets no answer, so a finger that has ended elsewhere is the only sign of a refusal."""
        goal = self._finger_goal
        is_moving = seen.gate.outcome is Outcome.PENDING or now - self._asked_at < REPORTED_WITHIN
        if goal is None or is_moving:
            return
        self._finger_goal = None
        flexion = (seen.flexions or {}).get(goal.name, goal.value)
        if seen.is_holding and flexion > goal.value + ARRIVED:
            self.tell("The gate will not let a finger drop the object. Press Release.", now)
        elif abs(flexion - goal.value) > ARRIVED:
            self.tell(f"The finger {goal.name} went no further than {flexion:.2f}.", now)
