"""Where a real hand's fingertip sensors are, according to its model.

A hand without joint sensors is taken to curl along the path that it follows when free. A force on
the tip stretches the tendon, so the finger stops short of its command by that much.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import WORLD_FRAME, Contacts
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.scene import Scene
from grasp_cert.model.scene_model import find, load_model

POSES = 201
SETTLE_TIME = 0.03  # s for each pose


class Reading(NamedTuple):
    """One sensor's force on the object, in its site's axes; NaN if the sensor has failed."""

    force: tuple[float, float, float]
    torsion: float = 0.0
    error: float = 0.0


FAILED = Reading((math.nan, math.nan, math.nan))


class Fingertips:
    """Turns fingertip readings into contacts."""

    def __init__(self, scene: Scene) -> None:
        hand = scene.hand()
        self._hand = hand
        if missing := [name for name, finger in scene.fingers.items() if not finger.tip]:
            raise GraspCertError(
                f"fingertip sensors need a `tip` site in the scene for {', '.join(missing)}"
            )
        self._flexions = np.linspace(0, 1, POSES)
        self._positions, self._axes = _free_path(scene, self._flexions)
        self._actuators = hand.first_actuators
        # By virtual work, the flexion that each newton on the tip holds back.
        advance = (np.gradient(self._positions, self._flexions, axis=0) * self._axes[..., 2]).sum(
            axis=-1
        )
        springs = (
            np.array([actuator.spring or np.inf for actuator in hand.actuators]) * hand.travel**2
        )
        self._give = np.maximum.accumulate(np.maximum(advance, 0.0)) / springs[self._actuators]

    def place(self, commands: Floats, readings: Mapping[int, Reading], basis: int) -> Contacts:
        """The contacts of the fingers in `readings`, by index, when the actuators have these commands."""
        flexion = self._hand.flexion(commands)
        positions, normals, forces = np.zeros((3, len(readings), 3))
        for row, (finger, reading) in enumerate(readings.items()):
            needed = self._flexions + max(0.0, reading.force[2]) * self._give[:, finger]
            pose = min(int(np.searchsorted(needed, flexion[self._actuators[finger]])), POSES - 1)
            axes = self._axes[pose, finger]
            positions[row] = self._positions[pose, finger]
            normals[row] = axes[:, 2]
            forces[row] = axes @ reading.force
        return Contacts.from_arrays(
            positions,
            normals,
            forces,
            frame=WORLD_FRAME,
            basis=basis,
            finger=list(readings),
            torsion=[reading.torsion for reading in readings.values()],
            force_error=[reading.error for reading in readings.values()],
        )


def _free_path(scene: Scene, flexions: Floats) -> tuple[Floats, Floats]:
    """Each tip's position and axes (as columns) at each flexion, with nothing to touch."""
    parts = load_model(scene)
    hand = scene.hand()
    model = parts.model
    data = mujoco.MjData(parts.model)
    model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT) | int(
        mujoco.mjtDisableBit.mjDSBL_GRAVITY
    )
    sites = [find(model, "site", str(finger.tip)) for finger in scene.fingers.values()]
    positions = []
    axes = []
    for flexion in flexions:
        data.ctrl[parts.actuators] = hand.open + flexion * hand.travel
        mujoco.mj_step(model, data, round(SETTLE_TIME / model.opt.timestep))
        positions.append(data.site_xpos[sites])
        axes.append(data.site_xmat[sites].reshape(-1, 3, 3))
    return np.array(positions), np.array(axes)
