"""Where the stage's camera starts."""

from collections.abc import Sequence

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.files.scene import CarryStep
from grasp_cert.model.scene_model import OBJECT, SceneModel
from grasp_cert.sim.carry import Carry

FIELD_OF_VIEW = np.radians(40)  # from top to bottom
LOOK_PERIOD = 0.1  # s between looks at a moving arm


def camera_pose(parts: SceneModel, carry: list[CarryStep]) -> tuple[Floats, Floats]:
    """The camera's position and the point that it looks at.

    It takes in the fingers and the object, along the arm's whole path if there is one. It looks in
    the direction of the model's own `<visual><global azimuth elevation>`, as MuJoCo's viewer does.
    """
    model = parts.model
    is_shown = (parts.body_roles >= 0) | (parts.body_roles == OBJECT)
    centre, radius = bounding_ball(model, _poses(parts, carry), is_shown)
    azimuth, elevation = np.radians([model.vis.global_.azimuth, model.vis.global_.elevation])
    level = np.cos(elevation)
    ahead = np.array([level * np.cos(azimuth), level * np.sin(azimuth), np.sin(elevation)])
    return centre - ahead * radius / np.sin(FIELD_OF_VIEW / 2), centre


def bounding_ball(
    model: mujoco.MjModel, poses: Sequence[Floats], bodies: np.ndarray
) -> tuple[Floats, float]:
    """The centre and the radius of a ball that holds these bodies (a mask) in every pose.

    A pose is the place of every geom.
    """
    geoms = bodies[model.geom_bodyid]
    if not geoms.any():
        return model.stat.center.copy(), model.stat.extent / 2
    places = np.concatenate([pose[geoms] for pose in poses])
    radii = np.tile(model.geom_rbound[geoms], len(poses))
    centre = ((places.T - radii).min(axis=1) + (places.T + radii).max(axis=1)) / 2
    return centre, float((np.linalg.norm(places - centre, axis=1) + radii).max())


def _poses(parts: SceneModel, steps: list[CarryStep]) -> list[Floats]:
    model, data = parts.model, mujoco.MjData(parts.model)
    parts.reset(data)
    mujoco.mj_kinematics(model, data)
    poses = [data.geom_xpos.copy()]
    if steps:
        carry = Carry(steps, model, data.ctrl)
        while carry.elapsed < sum(step.duration for step in steps):
            data.ctrl[:] = carry.controls(True, LOOK_PERIOD)
            mujoco.mj_step(model, data, round(LOOK_PERIOD / model.opt.timestep))
            poses.append(data.geom_xpos.copy())
    return poses
