"""The emulated hand's electrics, as docs/how-to/servo-hand.md wires them: supply, shunts and force resistors."""

import math
from typing import NamedTuple

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError, unknown_name
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.model.scene_model import find
from grasp_cert.sim.simulator import Simulator

RATED_SUPPLY = 5.0  # V
STALL_CURRENTS = (0.35, 0.9)  # A
IDLE_CURRENT = 0.006  # A
FRAME = 0.02  # s between pulses
REFERENCES = (4.5, 5.25)  # V that USB leaves the board with
SHARED_GROUND = 0.02  # Ω at most, as on a breadboard
SOURCE_RESISTANCE = 0.15  # Ω of the supply and its leads
FILTER_TIME = 0.05  # s
PART_TOLERANCE = 0.05  # of a shunt
NOISE = 0.005  # V, about one count
# Ω: the force resistor's divider, and the sensor itself.
PULL_DOWN = 10e3
ACROSS = 470e3
AT_ONE_NEWTON = 10e3


class Build(NamedTuple):
    """What the hand file cannot know of one emulated hand. Faults name servos."""

    seed: int = 0
    friction: float = 1.0  # times the usual friction of the gears and the tendons
    supply: float = 5.0  # V with no load
    noise_seed: int = 0
    dead: str = ""
    swapped: tuple[str, ...] = ()  # two whose signal leads are exchanged
    open_shunt: str = ""
    garbled: float = 0.0  # share of a bus's packets
    adapter_latency: float = 0.001  # s for which a bus's USB adapter holds an answer back

    def channel_of(self, name: str, config: HandConfig) -> int:
        other = dict(zip(self.swapped, reversed(self.swapped), strict=True)).get(name, name)
        return config.servos[other].channel


def build_with(fault: str, servos: list[str]) -> Build:
    """A hand with one fault, such as `dead:ring`, or with none if that is empty."""
    kind, _, named = fault.partition(":")
    names = named.split(",") if named else []
    for name in names:
        if name not in servos:
            raise unknown_name("servo", name, servos)
    match kind, names:
        case "", []:
            return Build()
        case "no-supply", []:
            return Build(supply=0.0)
        case "poor-bus", []:
            return Build(garbled=0.02, adapter_latency=0.035)
        case "dead", [name]:
            return Build(dead=name)
        case "open-shunt", [name]:
            return Build(open_shunt=name)
        case "swapped", [first, second]:
            return Build(swapped=(first, second))
    raise GraspCertError(
        f"a fault is dead:NAME, swapped:NAME,NAME, open-shunt:NAME, no-supply or poor-bus, not {fault!r}"
    )


class Circuit:
    """A force resistor feels its own fingertip link, whatever touches that."""

    def __init__(
        self, config: HandConfig, sim: Simulator, build: Build, rng: np.random.Generator
    ) -> None:
        names = sim.hand.actuator_names
        self.supply = build.supply
        self._sim = sim
        self._rng = np.random.default_rng(build.noise_seed)
        self._pins = {names.index(name): pin for name, pin in config.shunt_pins.items()}
        has_shunt = np.array([name in config.shunt_pins for name in names])
        spread = 1 + rng.uniform(-PART_TOLERANCE, PART_TOLERANCE, len(names))
        self._shunts = config.board.shunt * spread * has_shunt
        self.stall_currents = rng.uniform(*STALL_CURRENTS, len(names))
        self.reference = rng.uniform(*REFERENCES)
        self.shared_ground = rng.uniform(0.0, SHARED_GROUND)
        self._is_open = np.array([name == build.open_shunt for name in names])
        self._is_live = np.array([name != build.dead for name in names]) & ~self._is_open
        self._filtered = np.zeros(len(names))
        self.volts = self.supply * self._is_live  # across each servo
        self._tips = {
            sensor.pin: sim.model.site_bodyid[find(sim.model, "site", tip)]
            for name, sensor in config.sensors.items()
            if (tip := sim.scene.fingers[name].tip)
        }

    def currents(self, efforts: Floats, since_pulse: Floats, dt: float) -> Floats:
        """What each SG90 draws (A) over `dt`. It drives its motor in one burst after each pulse."""
        volts = self.volts / RATED_SUPPLY
        peaks = np.maximum(np.maximum(volts, efforts), 1e-9)
        share_on = ((FRAME * efforts / peaks - since_pulse % FRAME) / dt).clip(0.0, 1.0)
        return IDLE_CURRENT * volts + share_on * peaks * self.stall_currents

    def pin_voltages(self, currents: Floats, dt: float) -> dict[int, float]:
        """Advance by `dt` with the servos drawing these currents (A)."""
        rail = max(self.supply - SOURCE_RESISTANCE * currents.sum(), 0.0)
        in_ground = self.shared_ground * currents.sum()
        drops = np.where(self._is_open, rail, self._shunts * currents + in_ground)
        self.volts = np.maximum(rail - drops, 0.0) * self._is_live
        self._filtered += (1 - math.exp(-dt / FILTER_TIME)) * (drops - self._filtered)
        voltages = {pin: self._filtered[servo] for servo, pin in self._pins.items()}
        for pin, link in self._tips.items():
            conductance = self._force_on(link) / AT_ONE_NEWTON + 1 / ACROSS
            voltages[pin] = self.reference * conductance / (conductance + 1 / PULL_DOWN)
        noisy = self._rng.normal(list(voltages.values()), NOISE).clip(0.0, self.reference)
        return dict(zip(voltages, noisy.tolist(), strict=True))

    def _force_on(self, link: int) -> float:
        model = self._sim.model
        data = self._sim.data
        wrench = np.zeros(6)
        total = 0.0
        for contact in np.flatnonzero((model.geom_bodyid[data.contact.geom] == link).any(axis=1)):
            mujoco.mj_contactForce(model, data, contact, wrench)
            total += wrench[0]
        return total
