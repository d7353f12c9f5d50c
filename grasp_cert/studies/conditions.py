"""What one trial's seed stands for: a rig, an object, a load and imperfect sensors."""

import math
from dataclasses import dataclass

import mujoco
import numpy as np

from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import WORLD_FRAME, Contacts
from grasp_cert.files.scene import load_scene
from grasp_cert.sim.cheap_sensors import angle_noise
from grasp_cert.sim.sensors import Sensors
from grasp_cert.sim.simulator import Simulator

SHAPES = ("cylinder", "box", "sphere")
RADII = {"cylinder": 0.025, "box": 0.022, "sphere": 0.03}  # m, of the hand's objects
# m, as in urdf_mjcf/fork.xml
ROD_HEIGHT = 0.0097
ROD_RADIUS = 0.0012
ROD_SPACING = 0.011
PINCH_HEIGHT = 0.022  # m, half
MOST_NOISE = 0.05  # share of the force


@dataclass(frozen=True)
class Conditions:
    rig: str
    shape: str
    size: float  # times the usual
    mass: float  # kg
    mu: float  # true
    stated_mu: float  # what the sensors say
    offset: tuple[float, float]  # m
    gravity: tuple[float, ...]
    load: tuple[float, ...]  # N and N m for each unit of load
    ramp_time: float  # s
    noise: float  # standard deviation of each force component, as a share of the force
    delay: float  # s

    @classmethod
    def draw(cls, rng: np.random.Generator, hand: bool) -> "Conditions":
        mu = rng.uniform(0.6, 1.0) if hand else rng.uniform(0.4, 0.8)
        gravity = rng.normal(size=3)
        load = rng.normal(size=6)
        load[3:] *= rng.uniform()
        load *= np.repeat([1, 0.03 if hand else 0.01], 3) / np.linalg.norm(load)
        return cls(
            rig="hand" if hand else "pinch",
            shape=SHAPES[rng.integers(3)],
            size=rng.uniform(0.9, 1.1),
            mass=rng.uniform(0.04, 0.12) if hand else rng.uniform(0.02, 0.06),
            mu=mu,
            stated_mu=mu * rng.uniform(0.92, 1.08),
            offset=(rng.uniform(-0.003, 0.003), rng.uniform(-0.003, 0.003)),
            gravity=tuple((gravity / np.linalg.norm(gravity)).tolist()),
            load=tuple(load.tolist()),
            ramp_time=rng.uniform(0.25, 3.0),
            noise=rng.uniform(0, MOST_NOISE),
            delay=rng.uniform(0, 0.02),
        )

    def simulator(self) -> Simulator:
        """Contacts come in the palm's frame, so that they do not give away the object's pose."""
        scene = load_scene(self.shape if self.rig == "hand" else "pinch")
        return Simulator(scene, self._shape_object, WORLD_FRAME)

    def _shape_object(self, spec: mujoco.MjSpec) -> None:
        body = spec.body("object")
        geom = body.geoms[0]
        geom.mass = self.mass
        for each in spec.geoms:
            if not each.priority:  # all but the stand
                each.friction[0] = self.mu
        if self.rig == "hand":
            radius = self.size * RADII[self.shape]
            geom.size = [radius, 0.06 if self.shape == "cylinder" else radius, radius]
            cradled = math.sqrt((radius + ROD_RADIUS) ** 2 - ROD_SPACING**2)
            body.pos[2] = max(
                ROD_HEIGHT + (radius + ROD_RADIUS if self.shape == "box" else cradled),
                0.008 + radius,
            )
            spec.body("stand").pos[0] += self.offset[0]
            body.pos[:2] += self.offset
        else:
            geom.type = getattr(mujoco.mjtGeom, f"mjGEOM_{self.shape.upper()}")
            width = PINCH_HEIGHT * (1 if self.shape == "sphere" else self.size)
            geom.size = [width, PINCH_HEIGHT, PINCH_HEIGHT]
            body.pos[:2] += self.offset


class CleanSensors(Sensors):
    """At every tick, with up to 5% of noise, a μ that is a little off, and no speeds or tendon energy."""

    def __init__(self, sim: Simulator, conditions: Conditions, seed: int, has_joints: bool) -> None:
        super().__init__(has_joints)
        self._conditions = conditions
        self._rng = np.random.default_rng(seed)
        self._angle_noise = conditions.noise / MOST_NOISE * angle_noise(sim)

    def contacts(self, true: Contacts) -> Contacts:
        table = true.table.copy()
        forces = table[:, column.FORCE : column.FORCE + 3]
        noise = self._conditions.noise * self._rng.normal(size=(len(table), 4))
        forces += noise[:, :3] * np.sqrt((forces**2).sum(axis=1, keepdims=True))
        table[:, column.TORSION] *= 1 + noise[:, 3]
        table[:, column.MU] = self._conditions.stated_mu
        table[:, column.BASIS] = column.MEASURED
        return Contacts(table, true.given - {"slip", "tendon_energy"}, true.frame)

    def angles(self, true: Floats) -> Floats:
        return true + self._angle_noise * self._rng.normal(size=len(true))
