"""Where contacts lie relative to the palm, however an arm has moved it."""

from functools import lru_cache

import mujoco

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import WORLD_FRAME, frame_name
from grasp_cert.core.observation import Observation
from grasp_cert.model.hand_state import SAME_FRAME, in_order
from grasp_cert.model.poses import ORIGIN, body_pose, checked_pose, composed, inverted, with_matrix
from grasp_cert.model.scene_model import SceneModel


class Palm:
    """Everything is judged in the model's world, with the palm at home: where the model puts it."""

    def __init__(self, parts: SceneModel) -> None:
        model = parts.model
        self.frame = parts.palm_frame
        self._model = model
        self._body = parts.palm
        self._data = mujoco.MjData(model)
        mujoco.mj_kinematics(model, self._data)
        self._home = body_pose(self._data, parts.palm)
        arm = parts.arm_joints()
        self._arm_names = parts.joint_names(arm)
        self._arm_addresses = model.jnt_qposadr[arm]
        self._floats = parts.palm_floats()
        self._placed = lru_cache(maxsize=1)(self._place)  # a hand that stands still repeats itself

    def cloud_pose(self, observation: Observation) -> Floats | None:
        """The contacts' frame in that world, with a matrix; None if it is unknown or malformed."""
        given = observation.frame_pose
        if given is not None and len(given) != len(ORIGIN):
            return None
        parent = observation.contacts.frame if given is None else observation.pose_frame
        angles = in_order(observation.joints, self._arm_names) if self._arm_names else None
        return self._placed(
            frame_name(parent),
            None if given is None else tuple(map(float, given)),
            None if angles is None else tuple(angles.tolist()),
        )

    def _place(
        self, parent: str, given: tuple[float, ...] | None, arm: tuple[float, ...] | None
    ) -> Floats | None:
        outer = self._pose_of(parent, arm)
        if given is None and outer is ORIGIN:
            return SAME_FRAME
        inner = ORIGIN if given is None else checked_pose(given)
        if outer is None or inner is None:
            return None
        return with_matrix(inner if outer is ORIGIN else composed(outer, inner))

    def _pose_of(self, frame: str, arm: tuple[float, ...] | None) -> Floats | None:
        if self._body and frame == self.frame:
            return self._home
        if frame != WORLD_FRAME or self._floats:
            return None
        if not self._arm_names:
            return ORIGIN
        if arm is None:
            return None
        self._data.qpos[self._arm_addresses] = arm
        mujoco.mj_kinematics(self._model, self._data)
        return composed(self._home, inverted(body_pose(self._data, self._body)))
