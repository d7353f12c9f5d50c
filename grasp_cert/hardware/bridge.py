"""From tendon lengths to pulses, within the travel, slew and stall limits whatever is asked."""

import math

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Certificate, Verdict
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.hand import Hand
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.hardware.drivers.driver import Backend
from grasp_cert.hardware.stall_guard import StallGuard

LONGEST_STEP = 0.02  # s; a late tick does not earn a larger step
REPEAT = 0.02  # s after which unchanged pulses are sent again, which feeds the board's watchdog
START_TIME = 0.3  # s for the last servo to reach the open position


class Bridge:
    """Starts disarmed, and is disarmed again whenever the board loses hold. It is handed the time."""

    def __init__(self, config: HandConfig, hand: Hand, backend: Backend) -> None:
        self.hand, self.backend = hand, backend
        self.stopped = False
        self.ready = False  # armed, with every servo started
        self.problem = "not connected yet"
        self.disarmed_because = "it starts disarmed"
        self._limits = config.limits
        self._servos = [config.servos[name] for name in hand.actuator_names]
        self._reach = np.minimum(
            [servo.wound(servo.ends[1]) for servo in self._servos], np.abs(hand.travel)
        )
        self._speed = math.radians(config.limits.slew) * np.array(
            [servo.horn_radius for servo in self._servos]
        )
        self._started_for = 0.0
        self._stepped = self._sent_at = -math.inf
        self._sent: dict[int, int] = {}
        self._guard = StallGuard(self._limits, len(self._servos))
        self._wanted = self._wound = np.zeros(len(self._servos))

    @property
    def lengths(self) -> Floats:
        """The tendon lengths that the pulses now ask for."""
        return self.hand.open + np.sign(self.hand.travel) * self._wound

    def condition(self) -> str:
        """Just "armed" when all is well; otherwise what a person needs to know."""
        if self.disarmed_because:
            return f"disarmed ({self.disarmed_because}): {self.problem or 'call resume to open the hand and arm it'}"
        names = self.hand.actuator_names
        stalled = [
            name for name, cap in zip(names, self._guard.caps, strict=True) if cap < math.inf
        ]
        raw = [
            name for name, servo in zip(names, self._servos, strict=True) if not servo.calibrated
        ]
        notes = [
            "armed" if self.ready else "starting the servos one by one",
            self.problem,
            "stopped" if self.stopped else "",
            f"backed off after a stall: {', '.join(stalled)}" if stalled else "",
            f"kept to a narrow range until `grasp-cert calibrate`: {', '.join(raw)}" if raw else "",
        ]
        return "; ".join(filter(None, notes))

    def command(self, lengths: Floats) -> None:
        if not np.isfinite(lengths).all():
            raise GraspCertError("a length is not finite")
        if self.ready and not self.stopped:
            self._wanted = np.clip(
                (lengths - self.hand.open) * np.sign(self.hand.travel), 0.0, self._reach
            )

    def report_forces(self, certificate: Certificate) -> None:
        """Take the fingers' forces, from which the servos' effort is judged."""
        if certificate.verdict is not Verdict.UNKNOWN:
            self._guard.report_forces(self.hand.forces(certificate), self._wound)

    def stop(self) -> None:
        """Freeze, even part-way through a move. Only the stall guard may still loosen a servo."""
        self.stopped, self._wanted = True, self._wound

    def resume(self) -> None:
        """End a stop, and arm if the board is there. Arming opens the hand."""
        self.stopped = False
        if self.disarmed_because and not self.problem:
            self.backend.arm({servo.channel: servo.travel for servo in self._servos})
            self.disarmed_because, self._started_for = "", 0.0

    def step(self, now: float) -> tuple[int, ...]:
        """Listen to the board and send it the pulses. Returns any new analogue reading."""
        dt, self._stepped = min(now - self._stepped, LONGEST_STEP), now
        report = self.backend.poll(now)
        self.problem = report.problem
        if report.lost:
            self.ready, self.disarmed_because = False, f"the grasp is lost: {report.lost}"
            self._guard = StallGuard(self._limits, len(self._servos))
            self._wanted = self._wound = np.zeros(len(self._servos))
        if not self.disarmed_because:
            self._move(dt)
            self._send(now)
        return report.analog

    def _move(self, dt: float) -> None:
        self._started_for += dt * (not self.stopped)
        self.ready = (
            self._started_for >= (len(self._servos) - 1) * self._limits.stagger + START_TIME
        )
        if not self.problem:  # a board that missed some steps would take them all at once
            allowed = self._guard.limit(self._wanted, self._wound, dt)
            self._wound = self._wound + np.clip(
                allowed - self._wound, -self._speed * dt, self._speed * dt
            )

    def _send(self, now: float) -> None:
        widths = {
            servo.channel: servo.pulse(wound)
            for index, (servo, wound) in enumerate(
                zip(self._servos, self._wound.tolist(), strict=True)
            )
            if self._started_for >= index * self._limits.stagger
        }
        if widths != self._sent or now - self._sent_at >= REPEAT:
            self._sent, self._sent_at = widths, now
            self.backend.write(widths)
