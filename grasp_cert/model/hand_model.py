"""A hand's geometry and efforts at given joint angles, from its model."""

import math

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import OBJECT_FRAME
from grasp_cert.core.observation import STALE_JOINTS, Observation
from grasp_cert.files.scene import Scene
from grasp_cert.model.hand_state import (
    ANCHOR,
    HINGE,
    JOINT_AXIS,
    MAX_ACTUATORS,
    MAX_JOINTS,
    SAME_FRAME,
    SOLVE_PERIOD,
    STOP,
    HandState,
    Linkage,
    Tendons,
    in_order,
)
from grasp_cert.model.palm import Palm
from grasp_cert.model.scene_model import load_model

AT_STOP = 1e-3  # of a joint's range
AT_START = 0.05  # of a joint's range from where the scene starts, which is with an open hand


class HandModel:
    """It is told joint angles and commands, and never where the object is."""

    def __init__(self, scene: Scene) -> None:
        self.parts = parts = load_model(scene)
        model = parts.model
        self.palm = Palm(parts)
        self._model = model
        self._data = mujoco.MjData(model)
        self._hand = scene.hand()
        self.forget()

        joints = parts.finger_joints()
        self._joints = joints
        self._joint_names = parts.joint_names(joints)
        self._addresses = model.jnt_qposadr[joints]
        self._hinges = parts.are_hinges(joints)
        low, high = model.jnt_range[joints].T
        gap = np.where(model.jnt_limited[joints], AT_STOP * (high - low), -np.inf)
        self._lower_stops = low + gap
        self._upper_stops = high - gap
        self._moved_by = np.zeros((model.nbody, len(joints)))
        for body in range(1, model.nbody):
            own_joints = model.jnt_bodyid[joints] == body
            self._moved_by[body] = self._moved_by[model.body_parentid[body]] + own_joints

        actuators = parts.actuators
        self._actuators = actuators
        self._closing = np.sign(self._hand.travel * model.actuator_gainprm[actuators, 0])[:, None]
        self._moments = np.zeros((len(model.actuator_trnid), model.nv))
        self._arm_places = np.add.outer(model.nv * actuators, model.jnt_dofadr[joints])
        self._give = parts.actuator_give().tolist()
        parts.reset(self._data)
        self._open_angles = self._data.qpos[self._addresses].copy()
        self._open_within = np.where(model.jnt_limited[joints], AT_START * (high - low), AT_STOP)
        mujoco.mj_resetData(model, self._data)
        self._stall = parts.stall_forces().tolist()

        has_loops = model.neq or model.tendon_limited.any()
        is_small = len(joints) <= MAX_JOINTS and len(actuators) <= MAX_ACTUATORS
        self._has_statics = is_small and not has_loops and bool(self._hand.travel.all())

    def forget(self) -> None:
        self._latest: HandState | None = None
        self._latest_frame = ""
        self._read_at = math.nan

    def state(self, observation: Observation, is_timed: bool) -> HandState | None:
        """The hand at the observation's joint angles, solved at most once in SOLVE_PERIOD.

        The tendons' pull follows every reading, because a limit rests on it.

        None if the angles are missing, stale or malformed, or the contacts cannot be placed.
        Where times tell nothing, each reading counts as a new one.
        """
        time = observation.time if observation.joints_time is None else observation.joints_time
        if observation.joints is None or abs(observation.time - time) >= STALE_JOINTS:
            return None
        if not is_timed:
            time = math.nan
        latest, frame = self._latest, observation.contacts.frame
        if not (latest and 0 <= time - latest.time < SOLVE_PERIOD and frame == self._latest_frame):
            self._latest, self._latest_frame = self._solve(observation, time), frame
        elif time != self._read_at:
            self._latest = latest._replace(tendons=self._tendons(observation))
        self._read_at = time
        return self._latest

    def _solve(self, observation: Observation, time: float) -> HandState | None:
        angles = in_order(observation.joints, self._joint_names)
        cloud_pose: Floats | None = SAME_FRAME  # the sensing stage moves most clouds into it
        if observation.contacts.frame_name == OBJECT_FRAME:
            cloud_pose = self.palm.cloud_pose(observation)
        if angles is None or cloud_pose is None:
            return None
        linkage = self._linkage(angles, cloud_pose)
        is_open = all((np.abs(angles - self._open_angles) < self._open_within).tolist())
        return HandState(time, linkage, self._has_statics, self._tendons(observation), is_open)

    def _linkage(self, angles: Floats, cloud_pose: Floats) -> Linkage:
        model = self._model
        data = self._data
        data.qpos[self._addresses] = angles
        mujoco.mj_kinematics(model, data)
        mujoco.mj_comPos(model, data)
        mujoco.mj_tendon(model, data)
        mujoco.mj_transmission(model, data)
        mujoco.mju_sparse2dense(
            self._moments,
            data.actuator_moment,
            data.moment_rownnz,
            data.moment_rowadr,
            data.moment_colind,
        )
        joints = np.empty((len(angles), STOP + 1))
        joints[:, ANCHOR : ANCHOR + 3] = data.xanchor.take(self._joints, 0)
        joints[:, JOINT_AXIS : JOINT_AXIS + 3] = data.xaxis.take(self._joints, 0)
        joints[:, HINGE] = self._hinges
        joints[:, STOP] = 1.0 * (angles >= self._upper_stops) - (angles <= self._lower_stops)
        return Linkage(
            cloud_pose=cloud_pose,
            link_poses=np.concatenate((data.xpos, data.xmat), axis=1),
            joints=joints,
            moved_by=self._moved_by,
            moment_arms=self._closing * self._moments.take(self._arm_places),
        )

    def _tendons(self, observation: Observation) -> Tendons | None:
        """From the measured efforts, or else from the commands at the pose just solved."""
        names = self._hand.actuator_names
        pulls = in_order(observation.efforts, names)
        if pulls is None:
            commands = in_order(observation.commands, names)
            if commands is None:
                return None
            self._data.ctrl[self._actuators] = commands
            mujoco.mj_fwdActuation(self._model, self._data)
            pulls = self._data.actuator_force[self._actuators]
        sizes = list(map(min, map(abs, pulls.tolist()), self._stall))
        energy = sum([give * size * size for give, size in zip(self._give, sizes, strict=True)])
        efforts = [sizes[each] / self._stall[each] for each in self._hand.first_actuators]
        return Tendons(energy, tuple(efforts))
