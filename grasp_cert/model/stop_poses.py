"""Where a finger may be touching, given only the flexion at which it met the object."""

from typing import NamedTuple

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import PALM
from grasp_cert.files.scene import Scene
from grasp_cert.model.scene_model import load_model

FLEXIONS = np.linspace(0, 1, 41)
SETTLE_TIME = 0.04  # s for each pose


class Faces(NamedTuple):
    """Points on the hand, and the directions in which they press. Both are (n, 3)."""

    positions: Floats
    normals: Floats


class StopPoses:
    """Until it touches, a finger curls along the path that it follows when free."""

    def __init__(self, scene: Scene) -> None:
        parts, hand = load_model(scene), scene.hand()
        self._model = model = parts.model
        self._data = data = mujoco.MjData(model)
        model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)
        model.opt.gravity[:] = 0.0
        parts.reset(data)
        path = []
        for flexion in FLEXIONS:
            data.ctrl[parts.actuators] = hand.open + flexion * hand.travel
            mujoco.mj_step(model, data, round(SETTLE_TIME / model.opt.timestep))
            path.append(data.geom_xpos.copy())
        self._centres = np.array(path)
        self._motions = np.gradient(self._centres, axis=0)
        geoms = parts.hand_geoms()
        roles = parts.body_roles[model.geom_bodyid[geoms]]
        self._links = [geoms[np.isin(roles, each.fingers)] for each in hand.actuators]
        self._palm = geoms[roles == PALM]
        self._thickness = model.geom_aabb[:, 3:].min(axis=1)
        # Of the widest link, in m. A link's longest side is its length.
        self.half_width = float(np.median(model.geom_aabb[geoms[roles >= 0], 3:], axis=1).max())

    def links(self, actuator: int, flexion: float) -> Faces:
        """The middle of each link's inner face, from the knuckle outward."""
        pose, geoms = int(np.abs(FLEXIONS - flexion).argmin()), self._links[actuator]
        motions = self._motions[pose, geoms]
        normals = motions / np.maximum(np.linalg.norm(motions, axis=1, keepdims=True), 1e-12)
        moves = normals.any(axis=1)
        positions = self._centres[pose, geoms] + self._thickness[geoms, None] * normals
        return Faces(positions[moves], normals[moves])

    def palm(self, near: Floats) -> Faces:
        """The palm's nearest point, with each of its geoms taken as a box; none if it has no geom."""
        nearest = []
        for geom in self._palm:
            axes = self._data.geom_xmat[geom].reshape(3, 3)
            centre, half = self._model.geom_aabb[geom].reshape(2, 3)
            local = (near - self._data.geom_xpos[geom]) @ axes
            nearest.append(near + axes @ (local.clip(centre - half, centre + half) - local))
        points = np.reshape(nearest, (-1, 3))
        distances = np.linalg.norm(near - points, axis=1, keepdims=True)
        chosen = [index for index in np.argsort(distances[:, 0])[:1] if distances[index, 0] > 0]
        return Faces(points[chosen], (near - points[chosen]) / distances[chosen])
