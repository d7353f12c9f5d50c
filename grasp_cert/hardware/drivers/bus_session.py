"""One connection to the servos on a bus. Every call here waits for their answers."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import cycle
from typing import Any, NamedTuple, Protocol, TypeVar

from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.servo_entry import Servo
from grasp_cert.hardware.drivers.driver import Report, Setup
from grasp_cert.hardware.drivers.motors import STEP, Motor, Reading

Answer = TypeVar("Answer")

TRIES = 4  # of a packet that no later one replaces
CHECK_EVERY = 3  # exchanges; a check takes as long as a reading on a slow adapter
QUIET = 0.3  # s without a reading, after which that is said
GIVE_UP_AFTER = 0.8  # s; the servos hold meanwhile
FAR_BEHIND = 0.8  # rad, which is more than a servo needs to reach its full torque
BEHIND_FOR = 1.0  # s
RESET = "servo {} reset, most likely because its supply sagged"


class NoAnswerError(GraspCertError):
    """A packet was lost or garbled, which may pass."""


class Identity(NamedTuple):
    """What a servo says of itself."""

    motor: Motor
    volts: float
    limits: tuple[int, int]  # steps, past which it takes no goal
    homing_offset: int  # steps
    leftovers: tuple[str, ...] = ()  # other limits in its EEPROM


class Goal(NamedTuple):
    steps: int
    duty_limit: float


class Bus(Protocol):
    """One maker's control table, by servo ID. Every method may wait, and may raise."""

    def prepare(self, servo: int) -> Identity:
        """Check the model, and let it go limp."""

    def enable(self, servo: int, goal: Goal) -> None: ...

    def disable(self, servo: int) -> None: ...

    def restore(self, servo: int) -> None:
        """Let it go limp, with the settings that `prepare` found."""

    def move(self, goals: Mapping[int, Goal]) -> None: ...

    def read(self, servos: list[int]) -> dict[int, Reading]: ...

    def fault(self, servo: int, is_driven: bool) -> str:
        """What the servo has protected itself from, if anything. It raises if it has reset."""


def attach(handler: Any, port: Any) -> Any:
    """Give an SDK's PortHandler a port that is open already, because ours is exclusive."""
    handler.ser = port
    handler.is_open = True
    handler.tx_time_per_byte = 10_000 / port.baudrate  # ms
    return handler


def persistently(ask: Callable[[], Answer]) -> Answer:
    for _ in range(TRIES - 1):
        with suppress(NoAnswerError):
            return ask()
    return ask()


class BusSession:
    """Speaks to the hand file's IDs and no others, so the bus may carry an arm's servos too."""

    def __init__(self, bus: Bus, servos: Mapping[int, Servo]) -> None:
        self.setups: dict[int, Setup] = {}
        self._bus = bus
        self._servos = servos
        self._identities: dict[int, Identity] = {}
        self._driven: set[int] = set()
        self._speeds = dict.fromkeys(servos, 0.0)  # rad/s
        self._faults: dict[int, str] = {}
        self._kept_up_at: dict[int, float] = {}
        self._answered_at: float | None = None
        self._to_check = cycle(
            each for servo in servos for each in [servo] + [None] * (CHECK_EVERY - 1)
        )

    def prepare(self) -> None:
        for channel, servo in self._servos.items():
            self._identities[channel] = identity = self._bus.prepare(channel)
            identity.motor.check(servo.torque, channel)
            if fault := self._bus.fault(channel, is_driven=False):
                raise GraspCertError(_shut_down(channel, fault))
            least, most = (servo.width_at(steps) for steps in identity.limits)
            self.setups[channel] = Setup((least, most), identity.homing_offset, identity.leftovers)

    def exchange(self, goals: Mapping[int, int], now: float) -> Report:
        """Send these goals in steps, let the other servos go limp, and read them all."""
        if self._answered_at is None:
            self._answered_at = now
        try:
            if (checked := next(self._to_check)) is not None:
                self._faults[checked] = self._bus.fault(checked, checked in self._driven)
            self._follow(goals)
            readings = self._bus.read(list(self._servos))
        except NoAnswerError as error:
            if now - self._answered_at > GIVE_UP_AFTER:
                raise
            return Report(str(error) if now - self._answered_at > QUIET else "")
        self._answered_at = now
        efforts, widths = {}, {}
        for channel, reading in readings.items():
            servo, identity = self._servos[channel], self._identities[channel]
            self._speeds[channel] = reading.speed
            efforts[channel] = identity.motor.torque(reading, identity.volts) / servo.torque
            widths[channel] = servo.width_at(reading.position)
        faults = (_shut_down(channel, fault) for channel, fault in self._faults.items() if fault)
        notes = (*faults, *self._laggards(goals, readings, now))
        speeds = {channel: reading.advance for channel, reading in readings.items()}
        return Report(efforts=efforts, widths=widths, speeds=speeds, notes=notes)

    def close(self) -> None:
        for channel in self._servos:
            with suppress(GraspCertError):  # the others must still let go
                self._bus.restore(channel)

    def _follow(self, wanted: Mapping[int, int]) -> None:
        goals = {channel: self._goal(channel, steps) for channel, steps in wanted.items()}
        for channel in self._driven - goals.keys():
            self._bus.disable(channel)
            self._driven.remove(channel)
        for channel in goals.keys() - self._driven:
            if not self._faults.get(channel):
                self._bus.enable(channel, goals[channel])
                self._driven.add(channel)
        # A new goal would make an overloaded STS3215 pull again.
        if sound := {each: goals[each] for each in self._driven if not self._faults.get(each)}:
            self._bus.move(sound)

    def _goal(self, channel: int, steps: int) -> Goal:
        motor, volts, (least, most), *_ = self._identities[channel]
        limit = motor.duty_limit(self._servos[channel].torque, self._speeds[channel], volts)
        return Goal(min(max(steps, least), most), limit)

    def _laggards(
        self, goals: Mapping[int, int], readings: Mapping[int, Reading], now: float
    ) -> list[str]:
        for channel, reading in readings.items():
            lag = abs(goals.get(channel, reading.position) - reading.position) * STEP
            if lag < FAR_BEHIND or channel not in self._kept_up_at:
                self._kept_up_at[channel] = now
        return [
            f"servo {channel} is far behind its goal, so it is blocked or too weak"
            for channel, time in self._kept_up_at.items()
            if now - time > BEHIND_FOR
        ]


def _shut_down(servo: int, cause: str) -> str:
    return (
        f"servo {servo} has shut down ({cause}); empty the hand, and switch its supply off and on"
    )
