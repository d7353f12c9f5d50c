"""A hand with `contacts: current` in lockstep: gate, bridge, driver, emulated servos and physics."""

from collections.abc import Callable

import mujoco
import numpy as np

from grasp_cert.control.controller import Controller
from grasp_cert.core.arrays import Floats
from grasp_cert.core.gate_state import Outcome
from grasp_cert.core.observation import Observation
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.hardware.bridge import Bridge
from grasp_cert.hardware.drivers.pulsed import PulsedServos
from grasp_cert.sim.circuit import Build
from grasp_cert.sim.emulated_hand import EmulatedHand
from grasp_cert.sim.truth import grip_force
from grasp_cert.sim.world import World

TICK = 0.01  # s, as often as the board reports
LONGEST_MOVE = 12.0  # s


class FeelingHand:
    """Armed and open when built. The controller sees only what the driver reports."""

    def __init__(self, config: HandConfig, thing: str, build: Build | None = None) -> None:
        scene = config.load_scene()
        self.world = World(scene, thing)
        self.emulated = EmulatedHand(config, self.world, build)
        self.hand = scene.hand()
        board = self.emulated.electronics.driver()
        self.bridge = Bridge(self.hand, PulsedServos(board, config, self.hand), config.limits)
        self.controller = Controller(config)
        self.certifier, self.gate = self.controller._certifier, self.controller._gate
        self.certificate = self.gate.certificate
        self.verdicts: set[str] = set()  # that have been given
        self.peak_force = 0.0  # N, the true one of any finger on the object
        self.longest_overload = 0.0  # s for which a servo truly passed its sustained effort
        self._config = config
        self._overloaded_for = np.zeros(len(self.hand.actuators))
        self.run(LONGEST_MOVE, lambda: self.bridge.efforts)
        self.bridge.resume()
        self.run(LONGEST_MOVE, lambda: self.bridge.ready)

    @property
    def time(self) -> float:
        return self.emulated.board.time

    def run(self, duration: float, until: Callable[[], object] = lambda: False) -> bool:
        """Whether `until` came true within the duration."""
        for _ in range(round(duration / TICK)):
            self._tick()
            if until():
                return True
        return False

    def grasp(self) -> Outcome:
        self.gate.grasp()
        self.run(LONGEST_MOVE, lambda: self.gate.state.outcome is not Outcome.PENDING)
        return self.gate.state.outcome

    def true_tensions(self) -> Floats:
        sim = self.world.sim
        return np.sign(self.hand.travel) * sim.data.actuator_force[sim.parts.actuators]

    def free_tensions(self) -> Floats:
        """What the fingers' own springs take of that, by virtual work along each tendon."""
        sim = self.world.sim
        model, data = sim.model, sim.data
        moments = np.zeros((model.nu, model.nv))
        mujoco.mju_sparse2dense(
            moments,
            data.actuator_moment,
            data.moment_rownnz,
            data.moment_rowadr,
            data.moment_colind,
        )
        moments = moments[sim.parts.actuators]
        return np.abs(moments @ data.qfrc_spring) / (moments**2).sum(axis=1)

    def _tick(self) -> None:
        self.contacts = self.emulated.step(TICK)
        self._note_the_truth()
        analog = self.bridge.step(self.time)
        if self.bridge.efforts:
            counts = {name: analog[sensor.pin] for name, sensor in self._config.sensors.items()}
            commands = self.hand.by_name(self.bridge.lengths)
            seen = Observation(
                self.time, efforts=self.bridge.efforts, commands=commands, sensor_counts=counts
            )
            self.bridge.command(self.hand.updated(self.hand.open, self.controller.step(seen)))
            self.certificate = self.controller.certificate
            self.verdicts.add(self.certificate.verdict)

    def _note_the_truth(self) -> None:
        self.peak_force = max(self.peak_force, grip_force(self.contacts))
        is_overloaded = self.emulated.state.effort > self._config.limits.sustained_effort
        self._overloaded_for = (self._overloaded_for + TICK) * is_overloaded
        self.longest_overload = max(self.longest_overload, float(self._overloaded_for.max()))
