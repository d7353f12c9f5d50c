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
    """Connects a `Controller` to a hand in a MuJoCo model that you own and step.

    It reads observations from your model and data, and writes commands to the hand's actuators. It
    never steps, and changes nothing else. Your model may hold more than the scene's own does, and
    may place the hand elsewhere or on an arm, because the hand's parts are found by their names.
    The object is whatever the fingers touch, other than the robot and the fixed world. Use it from
    one thread.

    With MuJoCo's default pyramidal friction cone, it counts on the round cone inside the pyramid.
    That is 0.71 of μ, or 0.58 for a contact with torsion. Under a heavy load such contacts also
    creep, whatever the grip, so that the object can slide out. To prevent both, set
    `cone="elliptic" impratio="100"` in your model, or pass `correct_solver=True`.

    Args:
        model: Your model, which must contain the scene's hand.
        data: The data that you step.
        scene: The result of `load_scene`, which names the hand's bodies and actuators.
        correct_solver: Whether to change the solver settings in `model` that make contacts slip
            early or creep. By default they are left as they are.

    Raises:
        GraspCertError: If the model lacks a part that the scene names, or uses a feature that cannot
            be certified, such as adhesion.

    Warns:
        UserWarning: For each such solver setting that is left as it is.

    Examples:
        >>> import mujoco
        >>> from grasp_cert import MujocoHand, load_scene
        >>> scene = load_scene("pinch")
        >>> model = mujoco.MjModel.from_xml_path(str(scene.model))
        >>> hand = MujocoHand(model, mujoco.MjData(model), scene)
        >>> hand.write({"thumb": 0.1, "index": 0.09})  # tendon lengths, in m
        >>> hand.read().commands
        {'thumb': 0.1, 'index': 0.09}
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
        """Read what the hand's sensors would say after the last step of the simulation.

        Returns:
            An observation with the simulation's time, the contacts in the frame "world", and the
                hand's joints, efforts and commands.

        Warns:
            UserWarning: If the hand is on a mocap body that moves while it touches the object. Such
                a body has no velocity in MuJoCo, so the hand slides past what it holds.
        """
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
        """Set the controls of the hand's actuators in `data.ctrl`.

        Args:
            commands: Controls by actuator name, as `Controller.step` returns them. An actuator that
                is not named keeps its control.

        Raises:
            GraspCertError: If a name is not that of one of the hand's actuators.
        """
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
