"""Hands with an object each, stepped by the test. They tell the truth; the faults come later."""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from grasp_cert import Observation, load_hand, load_scene
from grasp_cert.core.contacts import ENVIRONMENT, FINGER
from grasp_cert.hardware.bridge import Bridge
from grasp_cert.hardware.drivers.arduino import Arduino
from grasp_cert.hardware.drivers.pulsed import PulsedServos
from grasp_cert.sim.emulated_bench import with_emulated_baselines
from grasp_cert.sim.emulated_hand import EmulatedHand
from grasp_cert.sim.sensors import Sensors
from grasp_cert.sim.simulator import Simulator
from grasp_cert.sim.world import World
from support.boards import needs_emulator
from support.hands import HANDS, drafted

STIFF_JAW = HANDS["weak"].replace('kp="100"', 'kp="12000" kv="60"')
NOISE = 0.02  # standard deviation of a noisy force, as a share of it


@cache
def _folder():
    return tempfile.TemporaryDirectory()


@cache
def description(name):
    """`pinch`, `cup`, `arm`, `stiff`, `current`, or one of HANDS."""
    if name == "current":
        needs_emulator()
        hand = load_hand("feeling_hand")
        hand = hand.model_copy(update={"certificate": hand.certificate | {"crush_force": 5}})
        return with_emulated_baselines(hand)
    if name in ("pinch", "cup", "arm", "cylinder"):
        return load_scene(name).model_copy(update={"carry": []})
    folder = Path(_folder().name, name)
    folder.mkdir()
    if name != "stiff":
        return drafted(name, folder)
    (folder / "hand.xml").write_text(STIFF_JAW)
    return drafted(folder / "hand.xml", folder).with_settings({"crush_force": 16})


class Jaws:
    """A simulated hand that senses contacts, joints and efforts."""

    def __init__(self, scene, period, noise_seed=None, senses=("joints", "efforts")):
        def finer(spec):
            spec.option.timestep = min(spec.option.timestep, period)

        self.sim = Simulator(scene, finer, frame="world")
        self.tick = self.sim.whole_steps(min(period, 0.005))
        self.crush_force = scene.certificate_settings().crush_force
        self._sensors = Sensors("joints" in senses)
        self._has_efforts = "efforts" in senses
        self._rng = None if noise_seed is None else np.random.default_rng(noise_seed)
        self._is_gone = False
        self._friction = self.sim.model.geom_friction[self.sim.parts.hand_geoms(), 0].max()

    @property
    def commands(self):
        return self.sim.command

    def command(self, commands):
        self.sim.command = commands

    def step(self):
        if self._is_gone:
            joint = self.sim.data.joint(self.sim.model.body_jntadr[self.sim.parts.object_body])
            joint.qpos[:3], joint.qvel[:] = 100.0, 0.0
        self.contacts = self.sim.step(self.tick)

    def observe(self, time):
        sim = self.sim
        contacts = self.contacts
        if self._rng:
            contacts = type(contacts)(contacts.table.copy(), contacts.given, contacts.frame)
            contacts.forces[:] *= 1 + NOISE * self._rng.normal(size=(len(contacts.table), 1))
        seen = self._sensors.observe(sim, contacts, time)
        seen.joints = seen.joints or {}
        if self._has_efforts:
            seen.efforts = sim.hand.by_name(sim.data.actuator_force[sim.parts.actuators])
        return seen

    def take_object(self):
        self._is_gone = True

    def put_back(self):
        self._is_gone = False
        self.sim.reset()

    def needed_grip(self, _firmest):
        """|load| / 2μ, where the load is what the surroundings do not bear."""
        sim, table = self.sim, self.contacts.table
        load = (
            sim.disturbance[:3] + sim.model.body_mass[sim.parts.object_body] * sim.model.opt.gravity
        )
        load = load + self.contacts.forces[table[:, FINGER] == ENVIRONMENT].sum(axis=0)
        return float(np.linalg.norm(load)) / (2 * self._friction)

    def largest_pull(self):
        """Along the pads and up, with about half of what the crush limit holds."""
        size = self._friction * self.crush_force
        return np.array([0.0, 0.0, size])


class FeelingServos:
    """Five servos behind the bridge and the compiled firmware. It senses only their currents."""

    tick = 0.01  # s, as often as the board reports

    def __init__(self, config, thing):
        self._world = World(config.load_scene(), thing)
        self.sim = self._world.sim
        self.crush_force = config.certificate["crush_force"]
        self.emulated = EmulatedHand(config, self._world)
        board = Arduino(lambda: self.emulated.board, config.board.hold_time)
        self.bridge = Bridge(
            self.sim.hand, PulsedServos(board, config, self.sim.hand), config.limits
        )
        self._efforts = {}
        self.arm()

    @property
    def commands(self):
        return self.bridge.lengths

    def arm(self):
        while not self.bridge.ready:
            self.step()
            self.bridge.resume()

    def command(self, commands):
        self.bridge.command(commands)

    def step(self):
        self.contacts = self.emulated.step(self.tick)
        self.bridge.step(self.emulated.board.time)
        self._efforts = self.bridge.efforts or self._efforts

    def observe(self, time):
        return Observation(
            time, efforts=self._efforts, commands=self.sim.hand.by_name(self.commands)
        )

    def take_object(self):
        self._world.take_object()

    def put_back(self):
        self._world.reset()

    def needed_grip(self, firmest):
        """A wrapped object has no closed form. This hand never eases, so half its grip must stay."""
        return firmest / 2

    def largest_pull(self):
        return np.array([0.0, 0.3, 0.0])
