"""What the demo does and what it saw, whether over ROS or in lockstep."""

import math
from collections.abc import Callable, Generator, Iterator

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Certificate, Verdict, as_simulated, unknown
from grasp_cert.core.gate_state import Action, GateState
from grasp_cert.files.scene import Scene

REST = 2.0  # s after the pull, and half of that before it
RAMP = 3.0  # s
HOLD = 2.0  # s
EASE = 1.5  # s
LONGEST_MOVE = 30.0  # s
TRIES = 4
LOST_BEYOND = 0.01  # m
LOST_AFTER = 0.3  # s without a contact


class DemoScript:
    """Close, pull or carry, release, and again. The owner fills in what it sees, and applies `pull`."""

    def __init__(self, scene: Scene, call: Callable[[str], None]) -> None:
        self.certificate = unknown("starting")
        self.gate = GateState(Action.WAITING, "")
        self.position = np.zeros(3)
        self.pull = np.zeros(3)
        self.phase = "start"
        self._peak = np.array(scene.pull)
        self._carry_time = sum(step.duration for step in scene.carry)
        self._call = call
        self._now = 0.0  # s that it has played
        self._advanced_at = math.inf
        self._held_load = 0.0
        self._peak_force = 0.0
        self._peak_energy = 0.0
        self._dent = 0.0
        self._grasps = 0
        self._lost = 0
        self._steps: Iterator[None] = self._play()

    def restart(self) -> None:
        """Begin again from an open hand."""
        self.pull = np.zeros(3)
        self._steps = self._play()

    def observe(self, certificate: Certificate) -> None:
        self.certificate = certificate
        if as_simulated(certificate).verdict is not Verdict.UNKNOWN:
            self.note_peaks(certificate.grip_force, certificate.stored_energy)
            self._dent = max(self._dent, certificate.dent)

    def note_peaks(self, grip_force: float, stored_energy: float) -> None:
        """NaN is ignored."""
        self._peak_force = max(self._peak_force, grip_force)
        self._peak_energy = max(self._peak_energy, stored_energy)

    def advance(self, now: float) -> None:
        """Play on to this time. A stopped or disarmed hand pauses the script."""
        elapsed, self._advanced_at = now - min(self._advanced_at, now), now
        if self.gate.action not in (Action.STOPPED, Action.DISARMED):
            self._now += elapsed
            next(self._steps)

    def can_begin(self) -> bool:
        """Whether the certificate and the gate are both at work."""
        is_linked = self.gate.action not in (Action.WAITING, Action.DISARMED, Action.STALE)
        return is_linked and self.certificate.verdict is not Verdict.UNKNOWN

    def summary(self, pulled: bool = True) -> dict[str, str]:
        outcome = (
            f"object lost in {self._lost} of {self._grasps} grasps" if self._lost else "object kept"
        )
        held = f"{self._held_load:.1f} N of {np.linalg.norm(self._peak):.1f} N"
        lines = {
            "load held": f"{held if self._peak.any() and not self._carry_time else 'its weight'} ({outcome if self._grasps else 'no grasp yet'})",
            "peak force": f"{self._peak_force:.1f} N",
            "peak energy": f"{1000 * self._peak_energy:.0f} mJ",
        }
        if self._dent:
            lines["dent"] = f"{1000 * self._dent:.1f} mm"
        return {name: text for name, text in lines.items() if pulled or name != "load held"}

    def _play(self) -> Iterator[None]:
        while True:
            self._call("reset")  # the first time too: an object may drift while the nodes start
            yield from self._wait("rest", 0.5)
            yield from self._move(
                "grasp", Action.CLOSING, (Action.HOLDING, Action.UNGATED, Action.IDLE)
            )
            yield from self._wait("hold", REST / 2)
            self._grasps += bool(self.certificate.contacts)
            start = self.position.copy()
            if self._carry_time:
                yield from self._carry()
            elif self.certificate.contacts and (yield from self._load(start)):
                yield from self._wait("relax", REST)
            yield from self._move("release", Action.RELEASING, (Action.IDLE, Action.UNGATED))
            yield from self._wait("rest", 0.5)

    def _carry(self) -> Iterator[None]:
        """Watch while the simulator's arm carries the object."""
        self.phase = "carry"
        end = self._now + self._carry_time
        empty_since = self._now
        while self._now < end:
            if self.certificate.contacts or self.certificate.verdict is Verdict.UNKNOWN:
                empty_since = self._now
            elif self._now - empty_since > LOST_AFTER:
                self._lost += 1
                return
            yield

    def _load(self, start: Floats) -> Generator[None, None, bool]:
        """Ramp the pull up and down again. False if the object was lost."""
        began = self._now
        self.phase = "pull"
        while (elapsed := self._now - began) < RAMP + HOLD + EASE:
            if math.dist(self.position, start) > LOST_BEYOND:
                self._lost += 1
                break
            if self.certificate.contacts:
                self._held_load = max(self._held_load, float(np.linalg.norm(self.pull)))
            self.pull = self._peak * min(elapsed / RAMP, 1.0, (RAMP + HOLD + EASE - elapsed) / EASE)
            yield
        self.pull = np.zeros(3)
        return elapsed >= RAMP + HOLD + EASE

    def _move(self, service: str, phase: Action, done: tuple[Action, ...]) -> Iterator[None]:
        for _ in range(TRIES):  # a call made while discovery is under way can be lost
            self._call(service)
            yield from self._wait(phase, 0.5, lambda: self.gate.action is phase)
            if self.gate.action is phase:
                break
        yield from self._wait(phase, LONGEST_MOVE, lambda: self.gate.action in done)

    def _wait(
        self, phase: str, duration: float, until: Callable[[], bool] = lambda: False
    ) -> Iterator[None]:
        self.phase = phase
        end = self._now + duration
        while self._now < end and not until():
            yield
