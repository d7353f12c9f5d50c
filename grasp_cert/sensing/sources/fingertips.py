"""Where a real hand's fingertip sensors are, according to its model.

A hand without joint sensors is taken to curl along the path that it follows when free. A force on
the tip stretches the tendon, so the finger stops short of its command by that much.
"""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import WORLD_FRAME, Contacts
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.scene import Scene
from grasp_cert.model.scene_model import SceneModel, find, load_model

POSES = 201
FLEXIONS = np.linspace(0, 1, POSES)
SETTLE_TIME = 0.03  # s for each pose
OWN_REACH = 0.0035  # m; a fingertip this near the rest of the hand may be pressing on it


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
        self._parts = load_model(scene)
        self._data = mujoco.MjData(self._parts.model)
        self._sites = [
            find(self._parts.model, "site", str(each.tip)) for each in scene.fingers.values()
        ]
        self._positions, self._axes, self._angles = _free_path(scene, self._parts, self._sites)
        self._first_felt: dict[int, int] = {}  # poses, by finger
        self._actuators = hand.first_actuators
        # By virtual work, the flexion that each newton on the tip holds back.
        advance = (np.gradient(self._positions, FLEXIONS, axis=0) * self._axes[..., 2]).sum(axis=-1)
        springs = (
            np.array([actuator.spring or np.inf for actuator in hand.actuators]) * hand.travel**2
        )
        self._give = np.maximum.accumulate(np.maximum(advance, 0.0)) / springs[self._actuators]

    def place(self, commands: Floats, readings: Mapping[int, Reading], basis: int) -> Contacts:
        """The contacts of the fingers in `readings`, by index, when the actuators have these commands."""
        poses = self._poses(commands, readings)
        positions, normals, forces = np.zeros((3, len(readings), 3))
        for row, (finger, reading) in enumerate(readings.items()):
            pose = poses[finger]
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

    def on_the_hand(self, commands: Floats, readings: Mapping[int, Reading]) -> set[int]:
        """The fingers in `readings` whose tips may be pressing on the palm or on another finger.

        A finger's place is known best when it first feels a force, so that place is tried too.
        """
        told = self._poses(commands, {})
        self._first_felt = {
            finger: self._first_felt.get(finger, told[finger]) for finger in readings
        }
        if not readings:
            return set()
        at_first = [min(self._first_felt.get(finger, at), at) for finger, at in enumerate(told)]
        held_back = self._poses(commands, readings)
        return {*self._meeting(at_first, readings), *self._meeting(held_back, readings)}

    def _meeting(self, poses: Iterable[int], fingers: Iterable[int]) -> list[int]:
        model = self._parts.model
        roles = self._parts.body_roles
        for finger, pose in enumerate(poses):
            own = model.jnt_qposadr[roles[model.jnt_bodyid] == finger]
            self._data.qpos[own] = self._angles[pose, own]
        mujoco.mj_kinematics(model, self._data)
        geoms = self._parts.hand_geoms()
        bodies = model.geom_bodyid[geoms]
        return [
            finger
            for finger in fingers
            if any(
                mujoco.mj_geomDistance(model, self._data, tip, other, OWN_REACH, None) < OWN_REACH
                for tip in geoms[bodies == model.site_bodyid[self._sites[finger]]]
                for other in geoms[roles[bodies] != finger]
            )
        ]

    def _poses(self, commands: Floats, readings: Mapping[int, Reading]) -> list[int]:
        """Each finger's place along its free path."""
        flexion = self._hand.flexion(commands)
        poses = []
        for finger, actuator in enumerate(self._actuators):
            force = max(0.0, readings[finger].force[2]) if finger in readings else 0.0
            needed = FLEXIONS + force * self._give[:, finger]
            poses.append(min(int(np.searchsorted(needed, flexion[actuator])), POSES - 1))
        return poses


def _free_path(scene: Scene, parts: SceneModel, sites: list[int]) -> tuple[Floats, Floats, Floats]:
    """Each tip's position and axes (as columns), and all joints' angles, with nothing to touch."""
    hand = scene.hand()
    model = parts.model
    data = mujoco.MjData(parts.model)
    model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT) | int(
        mujoco.mjtDisableBit.mjDSBL_GRAVITY
    )
    positions = []
    axes = []
    angles = []
    for flexion in FLEXIONS:
        data.ctrl[parts.actuators] = hand.open + flexion * hand.travel
        mujoco.mj_step(model, data, round(SETTLE_TIME / model.opt.timestep))
        positions.append(data.site_xpos[sites])
        axes.append(data.site_xmat[sites].reshape(-1, 3, 3))
        angles.append(data.qpos.copy())
    return np.array(positions), np.array(axes), np.array(angles)
