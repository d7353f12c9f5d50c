"""A hand's geometry and efforts at given joint angles, from its model. The palm is taken as fixed."""

import mujoco
import numpy as np

from grasp_cert.certificate.statics import HINGE, MAX_ACTUATORS, MAX_JOINTS, STOP
from grasp_cert.core.arrays import Floats
from grasp_cert.core.hand import Hand
from grasp_cert.model.hand_state import HandState, Linkage
from grasp_cert.model.scene_model import SceneModel

SAME_FRAME = np.r_[0.0, 0.0, 0.0, np.eye(3).ravel()]
AT_STOP = 1e-3  # of a joint's range


class HandModel:
    """It is told joint angles and commands, and never where the object is."""

    def __init__(self, parts: SceneModel, hand: Hand) -> None:
        self._model = model = parts.model
        self._data = mujoco.MjData(model)
        self._actuators, self._joints = parts.actuators, parts.finger_joints()
        self.joint_names = parts.joint_names()
        self._dofs, self._addresses = (
            model.jnt_dofadr[self._joints],
            model.jnt_qposadr[self._joints],
        )
        self._hinges = model.jnt_type[self._joints] == int(mujoco.mjtJoint.mjJNT_HINGE)
        low, high = model.jnt_range[self._joints].T
        gap = np.where(model.jnt_limited[self._joints], AT_STOP * (high - low), -np.inf)
        self._lowest, self._highest = low + gap, high - gap
        self._moved_by = np.zeros((model.nbody, len(self._joints)))
        for body in range(1, model.nbody):
            self._moved_by[body] = self._moved_by[model.body_parentid[body]] + (
                model.jnt_bodyid[self._joints] == body
            )
        self._closing = np.sign(hand.travel * model.actuator_gainprm[self._actuators, 0])[:, None]
        self._arm_places = np.add.outer(model.nv * np.asarray(self._actuators), self._dofs)
        self._give = parts.actuator_give()
        stall = np.abs(model.actuator_forcerange[self._actuators]).max(axis=1)
        self._stall = np.where(model.actuator_forcelimited[self._actuators], stall, np.inf)
        self._driver = np.array(
            [
                next(k for k, a in enumerate(hand.actuators) if finger in a.fingers)
                for finger in range(len(hand.fingers))
            ]
        )
        self._moments = np.zeros((len(model.actuator_trnid), model.nv))
        simple = not model.neq and not model.tendon_limited.any()
        self._has_statics = (
            simple and len(self._joints) <= MAX_JOINTS and len(self._actuators) <= MAX_ACTUATORS
        )

    @staticmethod
    def pose(*position_and_quaternion: float) -> Floats:
        """A pose as `state` takes it. The quaternion has w first."""
        pose = np.empty(12)
        pose[:3] = position_and_quaternion[:3]
        mujoco.mju_quat2Mat(pose[3:], np.array(position_and_quaternion[3:]))
        return pose

    def state(
        self, angles: Floats, commands: Floats, repositioning: bool, cloud_pose: Floats = SAME_FRAME
    ) -> HandState:
        """`cloud_pose` places the contacts' frame in the model's world."""
        model, data = self._model, self._data
        data.qpos[self._addresses], data.ctrl[self._actuators] = angles, commands
        for stage in (
            mujoco.mj_kinematics,
            mujoco.mj_comPos,
            mujoco.mj_tendon,
            mujoco.mj_transmission,
            mujoco.mj_fwdActuation,
        ):
            stage(model, data)
        mujoco.mju_sparse2dense(
            self._moments,
            data.actuator_moment,
            data.moment_rownnz,
            data.moment_rowadr,
            data.moment_colind,
        )
        joints = np.empty((len(angles), 8))
        joints[:, :3], joints[:, 3:6] = (
            data.xanchor.take(self._joints, 0),
            data.xaxis.take(self._joints, 0),
        )
        joints[:, HINGE] = self._hinges
        joints[:, STOP] = 1.0 * (angles >= self._highest) - (angles <= self._lowest)
        linkage = Linkage(
            cloud_pose,
            np.concatenate((data.xpos, data.xmat), axis=1),
            joints,
            self._moved_by,
            self._closing * self._moments.take(self._arm_places),
        )
        pulls = data.actuator_force[self._actuators]
        efforts = tuple((np.abs(pulls) / self._stall)[self._driver].tolist())
        return HandState(
            linkage, self._has_statics, float(self._give @ pulls**2), efforts, repositioning
        )
