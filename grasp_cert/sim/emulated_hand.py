"""A servo hand with no hardware: the firmware's pulses move MuJoCo, whose forces it then reads."""

import numpy as np

from grasp_cert.core.contacts import FINGER, FORCE, LINK, NORMAL, Contacts
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.hardware.drivers.emulator import EmulatedBoard, Pulse
from grasp_cert.model.scene_model import find
from grasp_cert.sim.simulator import Simulator

LIMP_AFTER = 0.06  # s without a pulse
SUPPLY = 5.0  # V
# Ω: the divider in docs/bring-up.md, and the sensor.
PULL_DOWN = 10e3
ACROSS = 470e3
AT_ONE_NEWTON = 10e3


class EmulatedHand:
    """Wired as the hand file says. Each sensor feels its own fingertip link and nothing else."""

    def __init__(self, config: HandConfig, sim: Simulator) -> None:
        self.sim = sim
        self.board = EmulatedBoard()
        self.pulses: list[Pulse] = []  # of the last step
        self._servos = [config.servos[name] for name in sim.hand.actuator_names]
        self._last = dict.fromkeys(
            (servo.channel for servo in self._servos), Pulse(0, -np.inf, 0.0)
        )
        self._sensors = []
        for name, sensor in config.sensors.items():
            if tip := sim.scene.fingers[name].tip:
                link = sim.model.site_bodyid[find(sim.model, "site", tip)]
                self._sensors.append((sensor.pin, link))

    def step(self, duration: float) -> Contacts:
        """Advance the board and the physics together. Returns the true contacts."""
        self.pulses = self.board.run_until(self.board.time + duration)
        self._last |= {pulse.channel: pulse for pulse in self.pulses}
        last = [self._last[servo.channel] for servo in self._servos]
        wound = [
            servo.wound(pulse.width) if self.board.time - pulse.start < LIMP_AFTER else 0.0
            for servo, pulse in zip(self._servos, last, strict=True)
        ]
        self.sim.command = self.sim.hand.open + np.sign(self.sim.hand.travel) * wound
        contacts = self.sim.step(duration)
        table = contacts.table[contacts.table[:, FINGER] >= 0]
        pressing = (table[:, NORMAL : NORMAL + 3] * table[:, FORCE : FORCE + 3]).sum(axis=1)
        for pin, link in self._sensors:
            conductance = pressing[table[:, LINK] == link].sum() / AT_ONE_NEWTON + 1 / ACROSS
            self.board.set_voltage(pin, SUPPLY * conductance / (conductance + 1 / PULL_DOWN))
        return contacts
