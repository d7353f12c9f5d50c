"""Finding each servo's end stops by key presses, and each sensor's curve by known weights."""

import statistics
import time
from collections.abc import Callable
from typing import Protocol

from pydantic import ValidationError

from grasp_cert.core.board import FULL_SCALE
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.files.sensor_entry import ForceSensor
from grasp_cert.files.servo_entry import NEUTRAL, Servo
from grasp_cert.hardware.drivers.pulsed import PulseBoard

SG90_TRAVEL = (500, 2400)  # µs
JOG = {"a": -10, "d": 10, "A": -50, "D": 50}  # µs
ENTER = "\n"
LIMP = " "
QUIT = "q"
BACKSPACE = "\x7f"
TICK = 0.01  # s
SPEED = 1000.0  # µs/s
CONNECT_TIME = 8.0  # s
LEAST_TRAVEL = 100  # µs
SAMPLES = 30
GRAVITY = 9.80665e-3  # N/g


class Operator(Protocol):
    """The person at the keyboard."""

    def key(self) -> str:
        """The next key pressed; empty if there is none yet."""

    def say(self, text: str) -> None:
        """A line that stays."""

    def show(self, line: str) -> None:
        """A line that replaces the last one shown."""


class Calibration:
    """One sitting. `config` holds everything finished so far, so an interruption loses none of it."""

    def __init__(
        self,
        config: HandConfig,
        board: PulseBoard,
        operator: Operator,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.config = config
        self._board = board
        self._operator = operator
        self._clock = clock
        self._sleep = sleep
        self._widths: dict[int, int] = {}

    def connect(self) -> None:
        deadline = self._clock() + CONNECT_TIME
        while problem := self._board.poll(self._clock()).problem:
            if self._clock() > deadline:
                raise GraspCertError(problem)
            self._operator.show(problem)
            self._sleep(TICK)

    def servo(self, name: str) -> None:
        old = self.config.servos[name]
        self._widths = {}
        self._board.arm({old.channel: SG90_TRAVEL})
        self._operator.say(
            f"\n{name}, on channel {old.channel}. a and d move it, A and D further; space lets it go limp; q quits."
        )
        opened = self._jog(
            old.channel, old.open_pulse or NEUTRAL, "Finger straight and the tendon just taut"
        )
        closed = self._jog(old.channel, opened, "Finger curled, just short of its end stop")
        while abs(closed - opened) < LEAST_TRAVEL:
            closed = self._jog(
                old.channel, closed, f"That is within {LEAST_TRAVEL} µs of open. Curl it further"
            )
        self._glide(old.channel, closed, opened)
        found = {
            "open_pulse": opened,
            "closed_pulse": closed,
            "direction": 1 if closed > opened else -1,
        }
        self.config = self.config.model_copy(
            update={
                "servos": self.config.servos
                | {name: Servo.model_validate(old.model_dump() | found)}
            }
        )

    def power_servos(self) -> None:
        """Hold every servo open, because their current shifts the analogue readings."""
        self._widths = {}
        self._board.arm({servo.channel: servo.travel for servo in self.config.servos.values()})
        for servo in self.config.servos.values():
            self._widths[servo.channel] = servo.ends[0]
            for _ in range(round(self.config.limits.stagger / TICK)):
                self._tick()

    def sensor(self, name: str, pin: int) -> None:
        old = self.config.sensors.get(name) or ForceSensor(pin=pin)
        self._operator.say(
            f"\n{name} sensor, on A{old.pin}. The heaviest weight should press harder than the crush limit."
        )
        self._ask("Take everything off it, then press Enter")
        curve = {0.0: self._counts(old.pin)}
        while (
            text := self._ask("Put a weight on it and type its grams; Enter alone when done")
        ) or len(curve) < 2:
            try:
                weight = round(float(text.replace(",", ".")) * GRAVITY, 4)
            except ValueError:
                self._operator.say("Type a number of grams. At least one weight is needed.")
                continue
            trial = curve | {weight: self._counts(old.pin)}
            try:
                points = [(counts, newtons) for newtons, counts in sorted(trial.items())]
                sensor = ForceSensor.model_validate(old.model_dump() | {"curve": points})
                curve = trial
            except ValidationError:
                self._operator.say(
                    f"Not kept: a heavier weight must read higher, and below {FULL_SCALE}. Check the wiring."
                )
        self.config = self.config.model_copy(
            update={"sensors": self.config.sensors | {name: sensor}}
        )

    def _jog(self, channel: int, width: int, goal: str) -> int:
        """The width (µs) at which the operator presses Enter.

        A servo left alone goes limp, in case it is pressing on an end stop.
        """
        self._widths[channel] = width
        pressed = self._clock()
        while (key := self._key()) != ENTER:
            if key in JOG:
                width = min(max(width + JOG[key], SG90_TRAVEL[0]), SG90_TRAVEL[1])
                self._widths[channel] = width
                pressed = self._clock()
            elif key == LIMP or self._clock() - pressed > self.config.limits.stall_time:
                self._widths[channel] = 0
            self._operator.show(
                f"{goal}, then Enter: {width} µs{'' if self._widths[channel] else ' (limp)'}"
            )
        self._operator.say(f"{goal}: {width} µs")
        return width

    def _glide(self, channel: int, start: int, end: int) -> None:
        steps = max(round(abs(end - start) / SPEED / TICK), 1)
        for step in range(1, steps + 1):
            self._widths[channel] = round(start + (end - start) * step / steps)
            self._tick()

    def _ask(self, prompt: str) -> str:
        text = ""
        while (key := self._key()) != ENTER:
            text = text[:-1] if key == BACKSPACE else text + key
            self._operator.show(f"{prompt}: {text}")
        return text.strip().removesuffix("g")

    def _counts(self, pin: int) -> float:
        samples: list[int] = []
        while len(samples) < SAMPLES:
            samples += self._tick()[pin : pin + 1]
        self._operator.say(f"It reads {statistics.median(samples):g}.")
        return statistics.median(samples)

    def _key(self) -> str:
        self._tick()
        key = self._operator.key()
        if key == QUIT:
            raise KeyboardInterrupt
        return key

    def _tick(self) -> tuple[int, ...]:
        self._board.write(self._widths)
        self._sleep(TICK)
        report = self._board.poll(self._clock())
        if report.lost or report.problem:
            raise GraspCertError(report.lost or report.problem)
        return report.analog
