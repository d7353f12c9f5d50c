"""What a pick's seed stands for, and the hand, the arm and the sensors that carry it out."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import Contacts
from grasp_cert.core.observation import Observation
from grasp_cert.jit.records import packed
from grasp_cert.studies.picks import physics
from grasp_cert.studies.picks.physics import OPEN_RADIUS, PAD_RADIUS, REFERENCE_FORCE, World

GRAVITY = 9.81  # m/s²
FINGERS = ("first", "second", "third")
FIRST_LINK = 2  # the first finger's body in the model
TICK = 0.002  # s between moves of the arm
NOISE_SHARE, NOISE_FLOOR = 0.01, 0.02  # standard deviation of each component: a share, plus N
JOINT_NOISE = 1e-5  # m
MOST_OFF_CENTRE = 0.012  # m


@dataclass(frozen=True)
class Thing:
    """The object. The controller is told none of this, but for `mu` where friction is stated."""

    mass: float  # kg
    mu: float  # static, under 2 N
    mu_exponent: float
    kinetic_drop: float
    stiffness: float  # N/m
    half_width: float  # m
    off_centre: float  # m from the grasp to the centre of mass, along the pads

    @classmethod
    def draw(cls, rng: np.random.Generator, is_centred: bool) -> "Thing":
        return cls(
            mass=rng.uniform(0.03, 0.5),
            mu=rng.uniform(0.2, 1.3),
            mu_exponent=rng.uniform(0, 0.15),
            kinetic_drop=rng.uniform(0, 0.15),
            stiffness=rng.uniform(5e3, 3e4),
            half_width=rng.uniform(0.018, 0.027),
            off_centre=rng.uniform(-MOST_OFF_CENTRE, MOST_OFF_CENTRE) * (not is_centred),
        )

    def friction(self, grip: float) -> float:
        """The static μ under this normal force (N)."""
        return self.mu * max(grip / REFERENCE_FORCE, 1.0) ** -self.mu_exponent

    def least_grip(self, fingers: int) -> float:
        """The least normal force (N) on each pad that bears the weight.

        Two pads also bear its twist, on the usual elliptic limit surface. Three share it unevenly.
        """
        load = self.mass * GRAVITY / fingers
        if fingers == 2:
            load *= math.hypot(1, self.off_centre / PAD_RADIUS)
        else:
            load *= 1 + math.sqrt(3) * abs(self.off_centre) / self.half_width
        return float(brentq(lambda grip: self.friction(grip) * grip - load, 0, 1e4))


@dataclass(frozen=True)
class Sensing:
    """One sensor is fixed on each pad."""

    period: float = 0.01  # s
    delay: float = 0.01  # s
    offset: float = 0.0  # N of shear on each pad, which appears once the hand has closed
    has_joints: bool = True


class Rig:
    """The caller sets the commands and the arm's state, and reads the truth from `world`."""

    def __init__(self, thing: Thing, fingers: int, sensing: Sensing, seed: int) -> None:
        self._memory = packed(
            World(
                fingers,
                thing.mass,
                thing.mu,
                thing.mu_exponent,
                thing.kinetic_drop,
                thing.stiffness,
                thing.half_width,
            )
        )
        self.world = self._memory[0]
        self.world["centre"][1] = thing.off_centre
        self.names = FINGERS[:fingers]
        self.normals = np.array([physics.normal_of(k, fingers) for k in range(fingers)])
        self.time = 0.0
        self._sensing = sensing
        self._feels_twist = bool(thing.off_centre)
        self._rng = np.random.default_rng([seed, 1])
        self._offset = sensing.offset * self._rng.choice([-1.0, 1.0]) * np.array(physics.UP)
        self._ticks = 0
        self._in_transit: deque[Observation | None] = deque([None] * round(sensing.delay / TICK))
        self.move_arm(0.0, np.zeros(3), 0.0)

    @property
    def grips(self) -> Floats:
        """Each pad's true normal force, in N."""
        return (self.world["forces"][: len(self.names), :3] * self.normals).sum(axis=1)

    def command(self, commands: dict[str, float]) -> None:
        self.world["commands"][: len(self.names)] = [commands[name] for name in self.names]

    def move_arm(self, height: float, acceleration: Floats, roll: float) -> None:
        """The palm's height (m), its acceleration (m/s²), and its turn about its y axis (rad)."""
        down = np.array([math.sin(roll), 0.0, -math.cos(roll)])
        self.world["table_height"] = -height
        self.world["gravity"] = GRAVITY * down - acceleration

    def tick(self) -> Observation | None:
        """Advance by TICK. Returns the reading that reaches the controller then, if one does."""
        physics.advance(self._memory, round(TICK / physics.STEP))
        self._ticks += 1
        self.time = self._ticks * TICK
        is_due = self._ticks % round(self._sensing.period / TICK) == 0
        self._in_transit.append(self._read() if is_due else None)
        return self._in_transit.popleft()

    def _read(self) -> Observation:
        count, rng = len(self.names), self._rng
        true = self.world["forces"][:count]
        joints = self.world["joints"][:count] + JOINT_NOISE * rng.normal(size=count)
        noise = (NOISE_SHARE * np.abs(true[:, :3]) + NOISE_FLOOR) * rng.normal(size=(count, 3))
        twist_noise = NOISE_SHARE * np.abs(true[:, 3]) + NOISE_FLOOR * PAD_RADIUS
        torsion = true[:, 3] + twist_noise * rng.normal(size=count)
        contacts = Contacts.from_arrays(
            self.normals * (joints[:, None] - OPEN_RADIUS),
            self.normals,
            true[:, :3] + noise + self._offset * (self.grips > 0)[:, None],
            frame="world",
            finger=np.arange(count),
            link=FIRST_LINK + np.arange(count),
            torsion=torsion * self._feels_twist,
        )
        return Observation(
            self.time,
            contacts,
            dict(zip(self.names, joints.tolist(), strict=True))
            if self._sensing.has_joints
            else None,
            commands=dict(zip(self.names, self.world["commands"].tolist(), strict=False)),
        )
