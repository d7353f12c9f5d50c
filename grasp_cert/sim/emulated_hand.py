"""A servo hand with no hardware: the firmware's pulses move MuJoCo, whose forces it then reads."""

import math

import numpy as np

from grasp_cert.core.contacts import Contacts
from grasp_cert.core.hand import OPEN
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.hardware.drivers.emulator import EmulatedBoard, Pulse
from grasp_cert.sim.circuit import Build, Circuit
from grasp_cert.sim.servo_physics import ServoState, draw_servos, turn_servos
from grasp_cert.sim.things import World

LIMP_AFTER = 0.06  # s without a pulse
HORN_STOPS = (500, 2400)  # µs
TAUT_FROM_STOP = 110  # µs, where the hand file does not say


class EmulatedHand:
    """Wired as the hand file says, but for the `build`'s faults."""

    def __init__(self, config: HandConfig, world: World, build: Build | None = None) -> None:
        build = build or Build()
        self.world = world
        self.sim = world.sim
        self.board = EmulatedBoard()
        self.pulses: list[Pulse] = []  # of the last step
        names = self.sim.hand.actuator_names
        for name in names:
            if not config.servos[name].calibrated:
                config = _with_horn_fitted(config, name)
        self._servos = [config.servos[name] for name in names]
        self._listeners = {build.channel_of(name, config): names.index(name) for name in names}
        rng = np.random.default_rng(build.seed)
        radius, torque, current = np.transpose(
            [(servo.horn_radius, servo.torque, servo.stall_current) for servo in self._servos]
        ).copy()
        self._traits = draw_servos(rng, radius, torque, current, build.friction)
        self.state = ServoState(*np.zeros((len(ServoState._fields), len(names))))
        self.circuit = Circuit(config, self.sim, build, rng)
        self._stops = np.sort([[servo.wound(end) for end in HORN_STOPS] for servo in self._servos])
        self._targets = np.zeros(len(names))
        self._pulsed_at = np.full(len(names), -1.0)

    @property
    def pulsed(self) -> int:
        """How many servos are getting pulses."""
        return int((self.board.time - self._pulsed_at < LIMP_AFTER).sum())

    @property
    def is_open(self) -> bool:
        """Whether every servo is told to stand at its open end, or is told nothing."""
        return not self.pulsed or bool((self._targets < OPEN * np.abs(self.sim.hand.travel)).all())

    def step(self, duration: float) -> Contacts:
        """Advance the board and the physics together. Returns the true contacts."""
        sim = self.sim
        hand = sim.hand
        self.pulses = self.board.run_until(self.board.time + duration)
        for pulse in self.pulses:
            if (servo := self._listeners.get(pulse.channel)) is not None:
                self._targets[servo] = self._servos[servo].wound(pulse.width)
                self._pulsed_at[servo] = self.board.time - duration
        since_pulse = self.board.time - duration - self._pulsed_at
        closing = np.sign(hand.travel)
        turn_servos(
            self._traits,
            self.state,
            np.where(since_pulse < LIMP_AFTER, self._targets, math.nan),
            since_pulse,
            self._stops,
            np.maximum(closing * sim.data.actuator_force[sim.parts.actuators], 0.0),
            hand.flexion(sim.data.actuator_length[sim.parts.actuators]),
            self.circuit.volts,
            duration,
        )
        sim.command = hand.open + closing * self.state.wound
        contacts = self.world.step(duration)
        for pin, volts in self.circuit.pin_voltages(self.state.current, duration).items():
            self.board.set_voltage(pin, volts)
        return contacts


def _with_horn_fitted(config: HandConfig, name: str) -> HandConfig:
    """With the tendon just taut near one of the servo's stops, as a maker would fit it."""
    direction = config.servos[name].direction
    first, last = HORN_STOPS[::direction]
    return config.with_servo(name, open_pulse=first + direction * TAUT_FROM_STOP, closed_pulse=last)
