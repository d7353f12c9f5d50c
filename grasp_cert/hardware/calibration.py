"""One sitting of calibration: each servo's end stops and baseline, and each sensor's curve."""

import statistics
from typing import Protocol

from pydantic import ValidationError

from grasp_cert.core.board import ANALOG_PINS, FULL_SCALE
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.files.sensor_entry import ForceSensor
from grasp_cert.files.servo_entry import NEUTRAL
from grasp_cert.hardware.bench import SG90_TRAVEL, Bench, Nobody
from grasp_cert.hardware.empty_closing import learn_baselines
from grasp_cert.hardware.end_stops import EndStopFinder
from grasp_cert.hardware.probe import with_shunts_found
from grasp_cert.hardware.strength import weigh

JOG = {"a": -10, "d": 10, "A": -50, "D": 50}  # µs
ENTER = "\n"
LIMP = " "
QUIT = "q"
BACKSPACE = "\x7f"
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

    def __init__(self, config: HandConfig, bench: Bench, operator: Operator) -> None:
        self.config = config
        self._bench = bench
        self._operator = operator
        if isinstance(bench.assistant, Nobody):
            bench.assistant = self

    def hold_fingers(self, is_held: bool) -> None:
        self._ask(
            "Hold all the fingers straight and press Enter. Each will pull hard for a second"
            if is_held
            else "Let go of the fingers, and press Enter"
        )

    def hang(self, name: str, weight: float) -> None:
        self._ask(
            f"Hang {weight / GRAVITY:.0f} g on {name}'s horn, so that closing lifts it, and press Enter"
            if weight
            else "Take the weight off, and press Enter"
        )

    def weigh(self, names: list[str], grams: float) -> None:
        for name in names:
            self.config = weigh(self._bench, self.config, name, grams * GRAVITY)
            scale = self.config.servos[name].tension_scale
            self._operator.say(f"{name} pulls {scale:.2f} times as hard as its rating says.")

    def look_for_shunts(self) -> None:
        self._operator.say("Shaking each servo, to see whether a pin shows its current.")
        self.config = with_shunts_found(self._bench, self.config)

    def servos(self, names: list[str], ask: bool = True) -> None:
        """With `ask`, a hand that senses current first waits for its horns to be fitted."""
        if not self.config.senses_effort:
            for name in names:
                self.servo(name)
            return
        tendons = [name for name in names if self.config.servos[name].linkage == "tendon"]
        if ask and tendons:
            channels = [self.config.servos[name].channel for name in tendons]
            self._bench.arm({channel: self._bench.reach(channel) for channel in channels})
            self._bench.start(dict.fromkeys(channels, NEUTRAL), self.config.limits.stagger)
            self._ask("Fit each horn with its finger half curled, empty the hand, and press Enter")
        self._operator.say("Feeling for the end stops.")
        finder = EndStopFinder(self._bench, self.config, self._operator.say)
        try:
            finder.find(names)
        finally:
            self.config = finder.config

    def baselines(self) -> None:
        self._operator.say("Closing the empty hand, to learn what that takes.")
        self.config = learn_baselines(self._bench, self.config)

    def servo(self, name: str) -> None:
        """By key presses."""
        old = self.config.servos[name]
        self._bench.arm({old.channel: SG90_TRAVEL})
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
        self._bench.widths[old.channel] = closed
        self._bench.glide({old.channel: opened})
        direction = 1 if closed > opened else -1
        self.config = self.config.with_servo(
            name, open_pulse=opened, closed_pulse=closed, direction=direction, baseline=None
        )

    def sensors(self, names: list[str]) -> None:
        """Beside shunts, only as many new ones as there are pins left.

        Every servo is held open meanwhile, because their current shifts the readings.
        """
        servos = self.config.servos.values()
        self._bench.arm({servo.channel: servo.travel for servo in servos})
        opened = {servo.channel: servo.ends[0] for servo in servos}
        self._bench.start(opened, self.config.limits.stagger)
        fingers = self.config.load_scene().hand().fingers
        for name in names:
            taken = {sensor.pin for sensor in self.config.sensors.values()}
            free = sorted({*range(ANALOG_PINS)} - taken - {*self.config.shunt_pins.values()})
            if name in self.config.sensors:
                self.sensor(name, self.config.sensors[name].pin)
            elif free:
                self.sensor(name, fingers.index(name) if fingers.index(name) in free else free[0])
            elif len(names) == 1:
                raise GraspCertError(f"no analogue pin is left for a sensor on {name}")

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
        self._bench.widths[channel] = width
        pressed = self._bench.clock()
        while (key := self._key()) != ENTER:
            if key in JOG:
                width = min(max(width + JOG[key], SG90_TRAVEL[0]), SG90_TRAVEL[1])
                self._bench.widths[channel] = width
                pressed = self._bench.clock()
            elif key == LIMP or self._bench.clock() - pressed > self.config.limits.stall_time:
                self._bench.widths[channel] = 0
            self._operator.show(
                f"{goal}, then Enter: {width} µs{'' if self._bench.widths[channel] else ' (limp)'}"
            )
        self._operator.say(f"{goal}: {width} µs")
        return width

    def _ask(self, prompt: str) -> str:
        text = ""
        while (key := self._key()) != ENTER:
            text = text[:-1] if key == BACKSPACE else text + key
            self._operator.show(f"{prompt}: {text}")
        return text.strip().removesuffix("g")

    def _counts(self, pin: int) -> float:
        samples: list[int] = []
        while len(samples) < SAMPLES:
            samples += self._bench.tick().analog[pin : pin + 1]
        self._operator.say(f"It reads {statistics.median(samples):g}.")
        return statistics.median(samples)

    def _key(self) -> str:
        self._bench.tick()
        key = self._operator.key()
        if key == QUIT:
            raise KeyboardInterrupt
        return key
