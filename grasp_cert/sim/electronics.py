"""What stands between the cable and the motors of an emulated hand: an Arduino, or a bus."""

import math
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.files.servo_entry import Servo
from grasp_cert.hardware.drivers.arduino import Arduino
from grasp_cert.hardware.drivers.bus import BusBoard
from grasp_cert.hardware.drivers.bus_session import Bus
from grasp_cert.hardware.drivers.choice import bus_of
from grasp_cert.hardware.drivers.driver import Report
from grasp_cert.hardware.drivers.emulator import EmulatedBoard, Pulse
from grasp_cert.hardware.drivers.pulsed import PulseBoard
from grasp_cert.sim.bus_wire import WIRES, Wire
from grasp_cert.sim.circuit import RATED_SUPPLY, Build, Circuit
from grasp_cert.sim.servo_physics import Drive, Mechanism, ServoState, sg90s, sts3215s, xl330s
from grasp_cert.sim.simulator import Simulator

LIMP_AFTER = 0.06  # s without a pulse
HORN_STOPS = (500, 2400)  # µs
PAST_A_STOP = 10  # steps by which a jaw's position limits pass its stops


class Electronics(Protocol):
    """Arrays are in the order of the hand's actuators."""

    mechanism: Mechanism
    stops: tuple[float, float]  # µs, between which a horn can turn

    @property
    def board(self) -> EmulatedBoard | Wire:
        """The far end of the cable. It keeps the time."""

    def advance(self, duration: float) -> Drive: ...

    def sense(self, state: ServoState, duration: float) -> None: ...

    def driver(self) -> PulseBoard:
        """The real driver, wired straight to the board, on the board's clock."""


def electronics_for(
    config: HandConfig, sim: Simulator, build: Build, rng: np.random.Generator
) -> Electronics:
    refuse_other_boards(config)
    return (BusServos if config.board.is_bus else Sg90s)(config, sim, build, rng)


def refuse_other_boards(config: HandConfig) -> None:
    if config.board.type == "pca9685":
        raise GraspCertError("only the Arduino and bus servos can be emulated")


class Sg90s:
    """The compiled firmware's pulses drive them, and their currents come back as voltages."""

    stops: tuple[float, float] = HORN_STOPS

    def __init__(
        self, config: HandConfig, sim: Simulator, build: Build, rng: np.random.Generator
    ) -> None:
        names = sim.hand.actuator_names
        self._hold_time = config.board.hold_time
        self._servos = [config.servos[name] for name in names]
        self._listeners = {build.channel_of(name, config): names.index(name) for name in names}
        rated = np.array([servo.torque for servo in self._servos])
        self.mechanism = sg90s(rng, rated, build.friction)
        self.circuit = Circuit(config, sim, build, rng)
        self.board = EmulatedBoard()
        self.board.set_supply(self.circuit.reference)
        self.pulses: list[Pulse] = []  # of the last step
        self._targets = np.zeros(len(names))
        self._pulsed_at = np.full(len(names), -1.0)
        self._since_pulse = np.zeros(len(names))

    def advance(self, duration: float) -> Drive:
        began = self.board.time
        self.pulses = self.board.run_until(began + duration)
        for pulse in self.pulses:
            if (servo := self._listeners.get(pulse.channel)) is not None:
                self._targets[servo] = self._servos[servo].wound(pulse.width)
                self._pulsed_at[servo] = began
        self._since_pulse = began - self._pulsed_at
        targets = np.where(self._since_pulse < LIMP_AFTER, self._targets, math.nan)
        return Drive(targets, np.ones(len(targets)), self.circuit.volts / RATED_SUPPLY)

    def sense(self, state: ServoState, duration: float) -> None:
        currents = self.circuit.currents(state.effort, self._since_pulse, duration)
        for pin, volts in self.circuit.pin_voltages(currents, duration).items():
            self.board.set_voltage(pin, volts)

    def driver(self) -> PulseBoard:
        return Arduino(lambda: self.board, self._hold_time)


class BusServos:
    """XL330s or STS3215s. A jaw has the position limits that lerobot's calibration leaves."""

    stops: tuple[float, float] = (-400, 3400)  # they turn all the way round

    def __init__(
        self, config: HandConfig, sim: Simulator, build: Build, rng: np.random.Generator
    ) -> None:
        names = sim.hand.actuator_names
        maker = config.board.type
        self._make_bus, makers_baud = bus_of(maker)
        self._servos = [config.servos[name] for name in names]
        self.mechanism = (xl330s if maker == "dynamixel" else sts3215s)(
            rng, len(names), build.friction
        )
        ids = [servo.channel for servo in self._servos]
        self.board = WIRES[maker](ids, config.board.baud or makers_baud, build.noise_seed)
        self.board.garbled, self.board.latency = build.garbled, build.adapter_latency
        self._tables = [self.board.servos[build.channel_of(name, config)] for name in names]
        self._supply = np.array([float(name != build.dead) for name in names])
        for servo, table in zip(self._servos, self._tables, strict=True):
            table.is_silent = not build.supply
            if servo.linkage == "jaw":
                closed = servo.steps_at(servo.ends[1]) + servo.direction * PAST_A_STOP
                table.limit_positions(*sorted((closed, closed - servo.direction * 1400)))

    def advance(self, duration: float) -> Drive:
        self.board.time += duration
        targets = [
            math.nan if table.goal is None else servo.wound(servo.width_at(table.goal))
            for servo, table in zip(self._servos, self._tables, strict=True)
        ]
        limits = [table.duty_limit for table in self._tables]
        return Drive(np.array(targets), np.array(limits), self._supply)

    def sense(self, state: ServoState, duration: float) -> None:
        for index, (servo, table) in enumerate(zip(self._servos, self._tables, strict=True)):
            table.sense(
                servo.steps_at(servo.ends[0] + state.wound[index] * servo.pulse_per_metre),
                servo.direction * state.speed[index] / servo.horn_radius,
                servo.direction * state.duty[index],
            )

    def driver(self) -> PulseBoard:
        return PacedBus(self.board, self._make_bus, self._servos)


class PacedBus(BusBoard):
    """Has no thread. Each cycle takes as long on the emulated clock as its packets would."""

    def __init__(self, wire: Wire, make_bus: Callable[[Any], Bus], servos: list[Servo]) -> None:
        super().__init__(lambda: wire, make_bus, servos, has_thread=False)
        self._wire = wire
        self._free_at = 0.0
        self._last = Report("looking for the servos")

    def poll(self, now: float) -> Report:
        if now < self._free_at:
            return self._last._replace(lost="", efforts={}, widths={})
        self._last = super().poll(now)
        self._wire.busy = 0.0
        self.cycle(now)
        self._free_at = now + self._wire.busy
        return self._last
