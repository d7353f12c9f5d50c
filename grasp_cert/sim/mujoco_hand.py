"""A hand in a MuJoCo model that someone else owns and steps."""

import math
import warnings
from collections.abc import Mapping

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import FINGER, PALM, SLIP, WORLD_FRAME
from grasp_cert.core.errors import require, require_numbers_by_name
from grasp_cert.core.observation import Observation
from grasp_cert.files.scene import Scene, require_scene
from grasp_cert.model.hand_state import SAME_FRAME
from grasp_cert.model.poses import body_pose, inverted
from grasp_cert.model.scene_model import SceneModel, load_model, locate_parts
from grasp_cert.model.solver import friction_corrections
from grasp_cert.sim.contact_reader import ContactReader

HAND_SIZE = 0.1  # m, by which a turn counts as a motion
MOCAP_WARNING = (
    "a mocap body has no velocity, so the hand slides past what it holds; "
    "give the hand a free joint, and weld it to the mocap body"
)


class MujocoHand:
    """Reads observations from your model and data, and writes commands to the hand's actuators.

    It never steps, and changes nothing else. Your model may hold more than the scene's own does,
    and may place the hand elsewhere or on an arm; the hand's parts are found by their names. The
    object is whatever the fingers touch, other than the robot and the fixed world.
    A solver setting that makes contacts slip early or creep gets a warning, or with
    `correct_solver` is changed.
    """

    def __init__(
        self,
        model: mujoco.MjModel,
        data: mujoco.MjData,
        scene: Scene,
        *,
        correct_solver: bool = False,
    ) -> None:
        require("model", model, mujoco.MjModel, "an MjModel")
        require("data", data, mujoco.MjData, "an MjData")
        require_scene(scene)
        self._data = data
        self._hand = scene.hand()
        self._parts = locate_parts(model, scene)
        scenes_own = load_model(scene)
        links = _matching_bodies(self._parts, scenes_own)
        self._reader = ContactReader(self._parts, self._hand, links)
        joints = self._parts.finger_joints()
        self._joint_names = self._parts.joint_names(joints)
        self._joint_addresses = model.jnt_qposadr[joints]
        self._palm = int(np.argmax(links == scenes_own.palm))
        self._palm_frame = scenes_own.palm_frame
        self._mocap = int(model.body_mocapid[model.body_rootid[self._palm]])
        self._last_place: tuple[float, Floats] | None = None
        for each in friction_corrections(model):
            if correct_solver:
                each.apply(model)
            else:
                advice = f"{each.setting} should be {each.value}, because {each.reason}"
                warnings.warn(f"in the model, {advice}; or pass correct_solver=True", stacklevel=2)

    def read(self) -> Observation:
        """What the hand's sensors would say after the last step. Contacts are in frame "world"."""
        data = self._data
        actuators = self._parts.actuators
        angles = data.qpos[self._joint_addresses].tolist()
        contacts = self._reader.read(data, SAME_FRAME, WORLD_FRAME)
        if self._mocap >= 0 and (speed := self._mocap_speed()):
            is_hands = contacts.table[:, FINGER] >= PALM
            contacts.table[is_hands, SLIP] += speed
            if is_hands.any():
                warnings.warn(MOCAP_WARNING, stacklevel=2)
        return Observation(
            time=data.time,
            contacts=contacts,
            joints=dict(zip(self._joint_names, angles, strict=True)),
            efforts=self._hand.by_name(data.actuator_force[actuators]),
            commands=self._hand.by_name(data.ctrl[actuators]),
            frame_pose=inverted(body_pose(data, self._palm)).tolist(),
            pose_frame=self._palm_frame,
        )

    def write(self, commands: Mapping[str, float]) -> None:
        """Set the controls of the named actuators, which must be the hand's."""
        require_numbers_by_name("commands", commands)
        actuators = self._parts.actuators
        self._data.ctrl[actuators] = self._hand.updated(self._data.ctrl[actuators], commands)

    def _mocap_speed(self) -> float:
        """How fast a hand on a mocap body moves past the object. Its friction cannot carry that along."""
        data = self._data
        place = np.r_[data.mocap_pos[self._mocap], HAND_SIZE * 2 * data.mocap_quat[self._mocap]]
        then, before = self._last_place or (data.time, place)
        self._last_place = (data.time, place)
        return math.dist(place, before) / (data.time - then) if data.time > then else 0.0


def _matching_bodies(theirs: SceneModel, ours: SceneModel) -> np.ndarray:
    """For each body of their model, its id in ours, or 0.

    A body without a name is matched by its place among its parent's children.
    """

    def keys(model: mujoco.MjModel) -> list[str]:
        found = ["world"]
        for body in range(1, model.nbody):
            parent = model.body_parentid[body]
            place = np.count_nonzero(model.body_parentid[1:body] == parent)
            found.append(model.body(body).name or f"{found[parent]}/{place}")
        return found

    ids = {key: body for body, key in enumerate(keys(ours.model))}
    return np.array([ids.get(key, 0) for key in keys(theirs.model)])
