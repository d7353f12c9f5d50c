"""A grasp's geometry, on the run-time certificate's own cones."""

from dataclasses import dataclass, replace

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.wrench.capacity import MAX_LOAD_FACTOR, load_factor_of
from grasp_cert.wrench.cones import SECOND, store_cones, usual_references, wrenches_of
from grasp_cert.wrench.least_grip import least_grips
from grasp_cert.wrench.quality import Quality, analyse

PLANAR_AXES = [0, 1, 5]  # fx, fy and mz among the six
UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True)
class Grasp:
    """Vectors are (n, 3); a planar grasp lies in z = 0. Normals are unit length and point inward."""

    positions: Floats
    normals: Floats
    mu: Floats
    mu_torsion: Floats
    origin: Floats
    torque_length: float
    cone_edges: int
    planar: bool

    def cones(self, references: Floats | None = None) -> Floats:
        """Each cone's first edge lies along normal × reference."""
        if references is None:
            references = (
                np.tile(UP, (len(self.normals), 1))
                if self.planar
                else usual_references(self.normals)
            )
        cones = np.empty((len(self.normals), 4, 6))
        twists = self.mu_torsion / self.torque_length * (not self.planar)
        store_cones(
            cones,
            (self.positions - self.origin) / self.torque_length,
            self.normals,
            references,
            self.mu,
            twists,
        )
        if self.planar:
            cones[:, SECOND] = 0.0
        return cones

    def wrenches(self, references: Floats | None = None) -> Floats:
        """The cones' edges: (k, 6), or (k, 3) for a planar grasp."""
        wrenches = wrenches_of(self.cones(references), 2 if self.planar else self.cone_edges)
        return wrenches[:, PLANAR_AXES] if self.planar else wrenches

    def quality(self) -> Quality:
        return analyse(self.wrenches())

    def capacity(self, load: Floats) -> float:
        """How many times this unit load the grasp resists with up to 1 N on each contact."""
        count = len(self.normals)
        cones = self.cones()
        for size in (2.0 * count, 0.03 * count):  # the load factor resolves a range of a hundred
            factor = load_factor_of(cones, np.ones(count), tuple((-size * load).tolist()), 1e-4)
            if factor < MAX_LOAD_FACTOR:
                return size / factor
        return 0.0

    def least_grip(self, load: Floats) -> float:
        """The least largest normal force (N) that carries a force and a torque about the origin."""
        scaled = np.r_[load[:3], load[3:] / self.torque_length]
        return float(least_grips(self.cones()[None], scaled[None])[0])

    def shift(self, load: Floats) -> Floats:
        """From the contacts' centroid to the nearest point on that load's line of action, in m."""
        force = load[:3]
        torque = load[3:] - np.cross(self.positions.mean(axis=0) - self.origin, force)
        return np.cross(force, torque) / (force @ force or 1.0) + 0.0

    def with_contact(self, position: Floats, normal: Floats) -> "Grasp":
        """One more contact, with the least friction of those present."""
        return replace(
            self,
            positions=np.vstack([self.positions, position]),
            normals=np.vstack([self.normals, normal]),
            mu=np.append(self.mu, self.mu.min()),
            mu_torsion=np.append(self.mu_torsion, self.mu_torsion.min()),
        )


def rays_of(grasp: Grasp, centre: Floats) -> Floats:
    """Each contact's direction from the object's centre."""
    rays = grasp.positions - centre
    if not np.linalg.norm(rays, axis=1).all():
        raise GraspCertError("a contact lies at the object's centre")
    return rays / np.linalg.norm(rays, axis=1, keepdims=True)
