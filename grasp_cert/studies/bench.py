"""A trial's held grasp, with its sensors: it starts closed loops that know only what those say."""

from functools import cached_property

import numpy as np

from grasp_cert.certificate.certifier import Certifier
from grasp_cert.control.controller import Controller
from grasp_cert.core.observation import NO_CONTACTS, Observation
from grasp_cert.files.scene import Scene
from grasp_cert.sim import cheap_sensors
from grasp_cert.sim.cheap_sensors import LinkSensors, SkinSensors
from grasp_cert.sim.sensors import TICK, Sensors
from grasp_cert.sim.simulator import Simulator
from grasp_cert.sim.taxels import TaxelSkin
from grasp_cert.studies.conditions import CleanSensors, Conditions
from grasp_cert.studies.lockstep import Lockstep
from grasp_cert.studies.sensor_kinds import SensorKind

OPEN_TIME = 0.7  # s for which cheap sensors report the open hand first
CLOSING_TIME = 3.0  # s from then until the trial takes up the grasp
VIBRATING = 0.1  # share of the trials with cheap sensors
VIBRATIONS = (10.0, 30.0)  # Hz


class WatchfulController(Controller):
    """It can be shown the open hand before it takes over a grasp."""

    def watch(self, observation: Observation) -> None:
        self._certifier.observe(observation)


class Bench:
    """Every loop starts from a copy of the same simulator, and meets the same noise."""

    def __init__(self, sim: Simulator, conditions: Conditions, seed: int, kind: SensorKind) -> None:
        self.sim = sim
        self.conditions = conditions
        self.kind = kind
        self._seed = seed
        rng = np.random.default_rng([seed, 1])
        vibrates = kind is not SensorKind.CLEAN and rng.random() < VIBRATING
        self.vibration = rng.uniform(*VIBRATIONS) if vibrates else 0.0  # Hz

    @cached_property
    def scene(self) -> Scene:
        """What the controller is told: the stated μ, and where the skins are."""
        scene = self.sim.scene.with_settings({"mu": self.conditions.stated_mu})
        if self.kind is SensorKind.SKIN:
            return scene.model_copy(update={"skins": self._skin.entries})
        return scene

    def loop(
        self, controller: type[WatchfulController] = WatchfulController, has_joints: bool = True
    ) -> Lockstep:
        sensors = self.sensors(has_joints)
        running = controller(self.scene)
        if self.kind is SensorKind.CLEAN:
            return Lockstep(self.sim.copy(), self.conditions.delay, sensors, running)
        for observation in self.open_hand(sensors):
            running.watch(observation)
        started = OPEN_TIME + CLOSING_TIME
        return Lockstep(self.sim.copy(), cheap_sensors.DELAY, sensors, running, started)

    def contacts_alone(self) -> Certifier:
        """A certifier with no scene, zeroed by `tare` while the hand was open."""
        certifier = Certifier(self.scene.certificate_settings())
        if self.kind is SensorKind.NOISY:
            for observation in self.open_hand(self.sensors(has_joints=False)):
                certifier.update(observation.contacts, observation.time)
            certifier.tare()
        return certifier

    @cached_property
    def _skin(self) -> TaxelSkin:
        return TaxelSkin(self.sim.parts)

    def sensors(self, has_joints: bool) -> Sensors:
        if self.kind is SensorKind.SKIN:
            return SkinSensors(self.sim, self._seed, self._skin)
        if self.kind is SensorKind.NOISY:
            return LinkSensors(self.sim, self._seed, has_joints)
        return CleanSensors(self.sim, self.conditions, self._seed, has_joints)

    def open_hand(self, sensors: Sensors) -> list[Observation]:
        sim = self.sim.copy()
        sim.reset()
        seen = (sensors.observe(sim, NO_CONTACTS, time) for time in np.arange(0, OPEN_TIME, TICK))
        return [observation for observation in seen if observation]
