"""From the gate's commands to a driver, within the travel, slew and stall limits whatever is asked."""

import math
from collections.abc import Mapping

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Certificate, Verdict, as_simulated
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.hand import Hand
from grasp_cert.core.health import Level
from grasp_cert.files.hand_file import Limits
from grasp_cert.hardware.drivers.driver import Driver
from grasp_cert.hardware.stall_guard import StallGuard

SHORTEST_STEP = 0.0015  # s; a frame takes 1 ms on the Arduino's wire
LONGEST_STEP = 0.02  # s; a late tick does not earn a larger step
REPEAT = 0.02  # s after which unchanged commands are sent again, which feeds the board's watchdog
START_TIME = 0.3  # s for the last servo to reach the open position


class Bridge:
    """Starts disarmed, and is disarmed again whenever the board loses hold. It is handed the time.

    A position is kept as `wound`: how far each actuator has closed from open, in its own unit.
    """

    def __init__(self, hand: Hand, driver: Driver, limits: Limits) -> None:
        self.hand = hand
        self.driver = driver
        self.stopped = False
        self.ready = False  # armed, with every servo started
        self.efforts: Mapping[str, float] = {}  # shares of stall, if the last step measured them
        self._limits = limits
        self._measures_effort = False
        self._armed = False
        self._problem = "not connected yet"
        self._notes: tuple[str, ...] = ()
        self._lost = ""  # why the last arming ended
        self._closing = np.sign(hand.travel)
        ranges = [driver.ranges[name] for name in hand.actuator_names]
        furthest = np.array([each.furthest for each in ranges])
        self._reach = np.minimum((furthest - hand.open) * self._closing, np.abs(hand.travel))
        self._speed = np.array([each.speed for each in ranges])
        self._started_for = 0.0  # s
        self._stepped_at = -math.inf
        self._sent_at = -math.inf
        self._sent: dict[str, float] = {}
        self._open_again()

    @property
    def lengths(self) -> Floats:
        """The commands that the driver is now given."""
        return self.hand.open + self._closing * self._wound

    def condition(self) -> str:
        """Just "armed" when all is well; otherwise what a person needs to know."""
        if not self._armed:
            cause = f"the grasp is lost: {self._lost}" if self._lost else "it starts disarmed"
            cure = self._problem or "call resume to open the hand and arm it"
            return f"disarmed ({cause}): {cure}"
        names = self.hand.actuator_names
        stalled = [
            name for name, cap in self.hand.by_name(self._guard.caps).items() if cap < np.inf
        ]
        raw = [name for name in names if not self.driver.ranges[name].calibrated]
        notes = [
            "armed" if self.ready else "starting the servos one by one",
            self._problem,
            *self._notes,
            "stopped" if self.stopped else "",
            f"backed off after a stall: {', '.join(stalled)}" if stalled else "",
            f"kept to a narrow range until `grasp-cert calibrate`: {', '.join(raw)}" if raw else "",
        ]
        return "; ".join(filter(None, notes))

    def level(self) -> Level:
        """How serious the `condition` is."""
        if self._problem or self._lost or self._notes:
            return Level.ERROR
        return Level.OK if self.condition() == "armed" else Level.WARN

    def command(self, lengths: Floats) -> None:
        if not np.isfinite(lengths).all():
            raise GraspCertError("a length is not finite")
        if self.ready and not self.stopped:
            self._wanted = np.clip((lengths - self.hand.open) * self._closing, 0.0, self._reach)

    def report_forces(self, certificate: Certificate) -> None:
        """Take the fingers' forces, from which the servos' effort is judged if it is not measured."""
        if not self._measures_effort and as_simulated(certificate).verdict is not Verdict.UNKNOWN:
            self._guard.report(
                self.hand.forces(certificate) / self._limits.stall_force, self._wound
            )

    def stop(self) -> None:
        """Freeze, even part-way through a move. Only the stall guard may still loosen a servo."""
        self.stopped = True
        self._wanted = self._wound

    def resume(self) -> None:
        """End a stop, and arm if the board is there. Arming opens the hand."""
        self.stopped = False
        if not self._armed and not self._problem:
            self.driver.arm()
            self._armed = True
            self._lost = ""
            self._started_for = 0.0

    def step(self, now: float) -> tuple[int, ...]:
        """Listen to the board and send it the commands. Returns any new analogue reading."""
        self.efforts = {}
        if now - self._stepped_at < SHORTEST_STEP:
            return ()
        dt = min(now - self._stepped_at, LONGEST_STEP)
        self._stepped_at = now
        report = self.driver.poll(now)
        self._problem, self._notes = report.problem, report.notes
        if report.lost:
            self.ready = False
            self._armed = False
            self._lost = report.lost
            self._open_again()
        self.efforts = self.driver.efforts(report)
        if len(self.efforts) == len(self.hand.actuators):
            self._measures_effort = True
            shares = [self.efforts[name] for name in self.hand.actuator_names]
            self._guard.report(np.array(shares), self._wound)
        if self._armed:
            self._move(dt)
            self._send(now)
        return report.analog

    def _open_again(self) -> None:
        count = len(self.hand.actuators)
        self._guard = StallGuard(self._limits, count)
        self._wanted = np.zeros(count)
        self._wound = np.zeros(count)

    def _move(self, dt: float) -> None:
        if not self.stopped:
            self._started_for += dt
        last_start = (len(self.hand.actuators) - 1) * self._limits.stagger
        self.ready = self._started_for >= last_start + START_TIME
        if not self._problem:  # a board that missed some steps would take them all at once
            allowed = self._guard.limit(self._wanted, self._wound, dt)
            most = self._speed * dt
            self._wound = self._wound + np.clip(allowed - self._wound, -most, most)

    def _send(self, now: float) -> None:
        """Servos start one after another, so that their inrush does not pull the supply down."""
        commands = {
            name: length
            for index, (name, length) in enumerate(self.hand.by_name(self.lengths).items())
            if self._started_for >= index * self._limits.stagger
        }
        if commands != self._sent or now - self._sent_at >= REPEAT:
            self._sent = commands
            self._sent_at = now
            self.driver.write(commands)
