"""Sensors as slow, noisy and drifting as real ones: one on each link, or a skin over all of them."""

from dataclasses import replace

import numpy as np

from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import FIELDS, PALM, Contacts
from grasp_cert.core.observation import NO_CONTACTS, Observation
from grasp_cert.sim.sensors import TICK, Sensors
from grasp_cert.sim.simulator import Simulator
from grasp_cert.sim.taxels import TaxelSkin

RATE = 60.0  # Hz
DELAY = 0.02  # s, which whoever runs the loop adds
LOST = 0.02  # share of the samples
NOISE_SHARE = 0.03  # standard deviation of each force component, as a share of the force
NOISE_FLOOR = 0.03  # N, added to that
JITTER = 7e-5  # m, on each coordinate
DRIFT = 0.3  # N on each link, one way or the other, by the time that the controller starts
DRIFT_RATE = 0.005  # N/s from then on
ANGLE_NOISE = 0.002  # rad; a 12-bit encoder's step is 0.0015
SLIDE_NOISE = 5e-5  # m
GIVEN = frozenset({"torsion", "finger", "link"})
FORCES = slice(column.FORCE, column.FORCE + 3)


def angle_noise(sim: Simulator) -> Floats:
    """The standard deviation of each joint's reading."""
    return np.where(sim.parts.are_hinges(sim.parts.sensed_joints()), ANGLE_NOISE, SLIDE_NOISE)


class LinkSensors(Sensors):
    """A sensor on each link, which reports its contacts, or its own drift when nothing touches it.

    It gives no friction, depth, energy or sliding speed.
    """

    def __init__(self, sim: Simulator, seed: int, has_joints: bool = True) -> None:
        super().__init__(has_joints)
        self._rng = np.random.default_rng(seed)
        self._angle_noise = angle_noise(sim)
        self._links = np.unique(sim.model.geom_bodyid[sim.parts.hand_geoms()])
        self._drift_signs = self._rng.choice([-1.0, 1.0], sim.model.nbody)
        self._due = 0.0

    def angles(self, true: Floats) -> Floats:
        return true + self._angle_noise * self._rng.normal(size=len(true))

    def observe(self, sim: Simulator, true: Contacts, time: float) -> Observation | None:
        if time + TICK / 2 < self._due:
            return None
        self._due = max(self._due, time - TICK) + 1 / RATE
        seen = super().observe(sim, true, time)
        if seen is None or self._rng.random() < LOST:
            return None
        return self._read(sim, seen, self._drift_signs * (DRIFT + DRIFT_RATE * time))

    def _read(self, sim: Simulator, seen: Observation, drifts: Floats) -> Observation:
        touched = seen.contacts.table[seen.contacts.table[:, column.FINGER] >= PALM]
        idle = np.setdiff1d(self._links, touched[:, column.LINK].astype(int))
        resting = np.zeros((len(idle), len(FIELDS)))
        resting[:, column.POSITION : column.POSITION + 3] = sim.data.xipos[idle]
        resting[:, column.NORMAL : column.NORMAL + 3] = sim.data.xmat[idle][:, 2::3]
        resting[:, column.FINGER] = sim.parts.body_roles[idle]
        resting[:, column.LINK] = idle
        table = np.vstack([touched, resting])
        contacts = Contacts(table, GIVEN, seen.contacts.frame)
        table[:, FORCES] = self._noisy(contacts.forces)
        table[:, column.TORSION] *= 1 + NOISE_SHARE * self._rng.normal(size=len(table))
        contacts.positions[:] += JITTER * self._rng.normal(size=(len(table), 3))
        links, firsts = np.unique(table[:, column.LINK].astype(int), return_index=True)
        table[firsts, FORCES] += drifts[links, None] * contacts.normals[firsts]
        return replace(seen, contacts=contacts)

    def _noisy(self, forces: Floats) -> Floats:
        sizes = np.linalg.norm(forces, axis=1, keepdims=True)
        return forces + (NOISE_SHARE * sizes + NOISE_FLOOR) * self._rng.normal(size=forces.shape)


class SkinSensors(LinkSensors):
    """Three-axis taxels all over each link. Each has the noise, and they share the link's drift."""

    def __init__(self, sim: Simulator, seed: int, skin: TaxelSkin) -> None:
        super().__init__(sim, seed)
        self._skin = skin

    def _read(self, sim: Simulator, seen: Observation, drifts: Floats) -> Observation:
        readings = {}
        for name, (link, forces) in self._skin.feel(sim, seen.contacts).items():
            readings[name] = self._noisy(forces)
            readings[name][:, 2] += drifts[link] / len(forces)
        return replace(seen, contacts=NO_CONTACTS, skins=readings)
