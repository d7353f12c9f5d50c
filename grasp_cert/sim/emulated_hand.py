"""A servo hand with no hardware: emulated servos move MuJoCo, and feel its forces."""

import numpy as np

from grasp_cert.core.contacts import Contacts
from grasp_cert.core.hand import OPEN
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.files.servo_entry import NEUTRAL
from grasp_cert.sim.circuit import Build
from grasp_cert.sim.electronics import HORN_STOPS, electronics_for
from grasp_cert.sim.servo_physics import GUIDE_FRICTION, Loads, Rigging, ServoState, turn_servos
from grasp_cert.sim.world import World

TAUT_FROM_STOP = 110  # µs, where the hand file does not say
HELD_STIFFNESS = 800.0  # N/m of tendon, with a person holding its finger straight


class EmulatedHand:
    """Wired as the hand file says, but for the `build`'s faults. Its servos are the build's own."""

    def __init__(self, config: HandConfig, world: World, build: Build | None = None) -> None:
        build = build or Build()
        self.world = world
        self.sim = world.sim
        hand = self.sim.hand
        for name, length in hand.by_name(np.abs(hand.travel)).items():
            if not config.servos[name].calibrated:
                config = _with_horn_fitted(config, name, length)
        servos = [config.servos[name] for name in hand.actuator_names]
        rng = np.random.default_rng(build.seed)
        self.electronics = electronics_for(config, self.sim, build, rng)
        self.board = self.electronics.board
        has_tendon = np.array([servo.linkage == "tendon" for servo in servos])
        self._rigging = Rigging(
            np.array([servo.horn_radius for servo in servos]),
            build.friction * rng.uniform(*GUIDE_FRICTION, len(servos)) * has_tendon,
            np.sort([[servo.wound(end) for end in self.electronics.stops] for servo in servos]),
        )
        self.state = ServoState(*np.zeros((len(ServoState._fields), len(servos))))
        self._targets = np.full(len(servos), np.nan)
        self._weights = np.zeros(len(servos))
        self._is_held = False

    @property
    def pulsed(self) -> int:
        """How many servos are being driven."""
        return int(np.isfinite(self._targets).sum())

    @property
    def is_open(self) -> bool:
        """Whether every servo is told to stand at its open end, or is told nothing."""
        return not (self._targets >= OPEN * np.abs(self.sim.hand.travel)).any()

    def hold_fingers(self, is_held: bool) -> None:
        """Keep them straight, as a person does for calibration."""
        self._is_held = is_held

    def hang(self, name: str, weight: float) -> None:
        """Hang a weight (N) on this servo's horn, and on no other."""
        self._weights = weight * (np.array(self.sim.hand.actuator_names) == name)

    def step(self, duration: float) -> Contacts:
        """Advance the electronics and the physics together. Returns the true contacts."""
        sim, hand, state = self.sim, self.sim.hand, self.state
        closing = np.sign(hand.travel)
        drive = self.electronics.advance(duration)
        self._targets = drive.targets
        tensions = closing * sim.data.actuator_force[sim.parts.actuators]
        if self._is_held:
            tensions = HELD_STIFFNESS * np.maximum(state.wound, 0.0)
        flexions = hand.flexion(sim.data.actuator_length[sim.parts.actuators])
        loads = Loads(tensions, flexions, self._weights)
        turn_servos(self.electronics.mechanism, self._rigging, drive, loads, state, duration)
        sim.command = hand.open + closing * state.wound * (not self._is_held)
        contacts = self.world.step(duration)
        self.electronics.sense(state, duration)
        return contacts


def _with_horn_fitted(config: HandConfig, name: str, length: float) -> HandConfig:
    """A tendon is just taut near one of the servo's stops. A jaw is shut at mid-turn."""
    servo = config.servos[name]
    if servo.linkage == "jaw":
        opened = round(NEUTRAL - length * servo.pulse_per_metre)
        return config.with_servo(name, open_pulse=opened, closed_pulse=NEUTRAL)
    first, last = HORN_STOPS[:: servo.direction]
    opened = first + servo.direction * TAUT_FROM_STOP
    return config.with_servo(name, open_pulse=opened, closed_pulse=last)
