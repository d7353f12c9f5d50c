"""A scene in MuJoCo: actuator commands and a disturbance in, contacts out."""

import copy
import logging
from collections.abc import Callable, Sequence

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import FINGER, OBJECT_FRAME, PALM, WORLD_FRAME, Contacts
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.scene import Scene
from grasp_cert.model.hand_state import SAME_FRAME
from grasp_cert.model.poses import body_pose, composed, inverted
from grasp_cert.model.scene_model import load_model
from grasp_cert.sim.carry import Carry
from grasp_cert.sim.contact_reader import ContactReader
from grasp_cert.sim.servo import Sg90

# MuJoCo's own handler writes a log file into the working folder.
mujoco.set_mju_user_warning(logging.getLogger(__name__).warning)

LARGEST_LOAD = 1e4  # N or N m
STILL = 1e-9  # a command that changes by less has not changed
DIVERGED = int(mujoco.mjtWarning.mjWARN_BADQACC)
STAND_TRAVEL_TIME = 0.15  # s


class Simulator:
    """Steps the physics. `command` and `disturbance` stay in force until they are changed."""

    def __init__(
        self,
        scene: Scene,
        edit: Callable[[mujoco.MjSpec], None] | None = None,
        frame: str = OBJECT_FRAME,
    ) -> None:
        """`edit` may change the model before it is compiled. `frame` is that of the contacts."""
        if scene.gripper_action:  # its commands rely on a force limit that the model does not keep
            raise GraspCertError(
                "a scene with a `gripper_action` cannot be simulated; remove that key"
            )
        self._frame = frame
        self.scene = scene
        self.hand = scene.hand()
        self.parts = load_model(scene, edit)
        self.model = self.parts.model
        self._options = self.model.opt
        self.data = mujoco.MjData(self.model)
        self._reader = ContactReader(self.parts, self.hand)
        joints = self.parts.sensed_joints()
        self.joint_names = self.parts.joint_names(joints)
        self._joint_addresses = self.model.jnt_qposadr[joints]
        self.has_arm = len(self.parts.arm_joints()) > 0 or self.parts.palm_floats()
        self.reset()

    def reset(self) -> None:
        """Open the hand and put the object back on its stand."""
        self.parts.reset(self.data)
        self.command = self.hand.open.copy()
        self.disturbance = np.zeros(6)  # force and torque at the object's centre, in world axes
        self._gripped_for = 0.0
        self.cloud_in_palm: Floats | None = None  # on an arm, the pose of the last contacts' frame
        self.carry = None
        if self.scene.carry:
            self.carry = Carry(self.scene.carry, self.model, self.data.ctrl)
        self._servos = None
        if self.scene.servo == "sg90":
            stall = -self.model.actuator_forcerange[self.parts.actuators, 0]
            self._servos = Sg90(
                self.command, stall / self.model.actuator_gainprm[self.parts.actuators, 0]
            )
        self.data.ctrl[self.parts.actuators] = self.command
        mujoco.mj_forward(self.model, self.data)

    def disturb(self, wrench: Sequence[float]) -> None:
        """Set `disturbance`, or refuse a load that no scene could bear."""
        if not all(abs(part) <= LARGEST_LOAD for part in wrench):
            raise GraspCertError(f"each part must be finite and within {LARGEST_LOAD:g}")
        self.disturbance = np.array(wrench, float)

    def mirror(self, commands: Floats) -> None:
        """Follow a real hand's servos. Each time that they open, the object goes back on its stand."""
        opened = self.hand.open
        if np.array_equal(commands, opened) and not np.array_equal(self.command, opened):
            self.reset()
        self.command = commands

    def whole_steps(self, duration: float) -> float:
        """The nearest duration that is a whole number of the model's steps."""
        return max(round(duration / self.model.opt.timestep), 1) * self.model.opt.timestep

    def step(self, duration: float) -> Contacts:
        """Advance by about `duration` and return the contacts."""
        data = self.data
        body = self.parts.object_body
        timestep = self._options.timestep
        steps = max(round(duration / timestep), 1)
        dt = steps * timestep
        target = self.command
        if self._servos:
            target = self._servos.step(target, data.actuator_length[self.parts.actuators], dt)
        if self.carry:
            is_still = np.allclose(data.ctrl[self.parts.actuators], target, 0, STILL)
            data.ctrl[:] = self.carry.controls(
                is_still and self.carry.elapsed <= 0 and self.is_touched(), dt
            )
        data.ctrl[self.parts.actuators] = target
        data.xfrc_applied[body] = self.disturbance
        expected = data.time + dt
        mujoco.mj_step(self.model, data, steps)
        has_reset_itself = abs(data.time - expected) > 1e-6
        if has_reset_itself or data.warning.number[DIVERGED]:
            raise GraspCertError("the simulation diverged")
        contacts = self._reader.read(data, self.cloud_pose(), self._frame)
        self.cloud_in_palm = self._cloud_in_palm(contacts.frame) if self.has_arm else None
        if not self.stand_clear:
            self._move_stand(contacts, dt)
        return contacts

    @property
    def stand_clear(self) -> bool:
        """Whether the stand, if there is one, has left the object to the hand."""
        return (
            self.scene.stand is None
            or self._gripped_for >= self.scene.stand.delay + STAND_TRAVEL_TIME
        )

    def copy(self) -> "Simulator":
        """A simulator that goes on from the same state, and shares this one's model."""
        twin = copy.copy(self)
        twin.data = copy.copy(self.data)
        twin._servos = copy.deepcopy(self._servos)
        twin.carry = copy.copy(self.carry)
        twin.command = self.command.copy()
        twin.disturbance = self.disturbance.copy()
        return twin

    def cloud_pose(self) -> Floats:
        """The contacts' frame in the world: a position, then a matrix by rows."""
        body = self.parts.object_body
        return (
            np.concatenate((self.data.xipos[body], self.data.xmat[body]))
            if self._frame == OBJECT_FRAME
            else SAME_FRAME
        )

    def object_pose(self) -> tuple[Floats, Floats]:
        """World position of the object's centre of mass, and its quaternion (w first)."""
        body = self.parts.object_body
        return self.data.xipos[body].copy(), self.data.xquat[body].copy()

    def object_in_palm(self) -> Floats:
        """The pose of the object's centre of mass, as seen from the palm."""
        palm = body_pose(self.data, self.parts.palm)
        return composed(inverted(palm), np.concatenate(self.object_pose()))

    def is_touched(self) -> bool:
        """Whether any finger presses on the object."""
        return bool(
            (self._reader.read(self.data, SAME_FRAME, WORLD_FRAME).table[:, FINGER] >= 0).any()
        )

    def joint_positions(self) -> Floats:
        return self.data.qpos[self._joint_addresses]

    def _cloud_in_palm(self, frame: str) -> Floats:
        """The last cloud's frame, from the palm. A step leaves the bodies' poses behind the joints'
        angles, which would misplace a swinging object by millimetres, so they then catch up.
        """
        pose = inverted(body_pose(self.data, self.parts.palm))
        if frame == OBJECT_FRAME:
            pose = self.object_in_palm()
        mujoco.mj_kinematics(self.model, self.data)
        return pose

    def _move_stand(self, contacts: Contacts, dt: float) -> None:
        """Withdraw once two fingers, or a hand's only one and its palm, have touched the object for the stand's delay."""
        assert self.scene.stand
        first = PALM if len(self.hand.fingers) == 1 else 0
        fingers = {finger for finger in contacts.table[:, FINGER].tolist() if finger >= first}
        if len(fingers) >= 2 or self._gripped_for > self.scene.stand.delay:
            self._gripped_for += dt
        away = min(max((self._gripped_for - self.scene.stand.delay) / STAND_TRAVEL_TIME, 0.0), 1.0)
        home = self.model.body(self.scene.stand.body).pos
        self.data.mocap_pos[self.parts.stand] = home + away * np.array(self.scene.stand.withdraw)
