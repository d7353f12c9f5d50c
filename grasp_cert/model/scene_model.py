"""A scene's MuJoCo model, with the scene's names resolved."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats, Integers
from grasp_cert.core.contacts import ENVIRONMENT, PALM
from grasp_cert.core.errors import GraspCertError, unknown_name
from grasp_cert.files.scene import Scene
from grasp_cert.model.solver import make_sound

OBJECT = -4  # role of the object's own bodies; the others are values of the finger column


@dataclass(frozen=True)
class SceneModel:
    """A compiled model and where the scene's parts are in it."""

    model: mujoco.MjModel
    object_body: int
    body_roles: Integers  # finger index, PALM, ENVIRONMENT or OBJECT
    actuators: Integers  # in the order of the hand's actuators
    stand: int | None = None  # mocap index
    keyframe: int | None = None  # to start from
    corrections: tuple[str, ...] = ()  # that were made to the model's solver settings

    def reset(self, data: mujoco.MjData) -> None:
        """Put everything back where the scene starts."""
        if self.keyframe is None:
            mujoco.mj_resetData(self.model, data)
        else:
            mujoco.mj_resetDataKeyframe(self.model, data, self.keyframe)

    def actuator_give(self) -> Floats:
        """1 / (2 kp): the energy in each actuator's spring for each squared unit of its force."""
        spring = np.abs(self.model.actuator_biasprm[self.actuators, 1])
        return np.divide(0.5, spring, out=np.zeros_like(spring), where=spring > 0)

    def joint_names(self) -> list[str]:
        return [self.model.joint(joint).name or f"joint_{joint}" for joint in self.finger_joints()]

    def are_hinges(self) -> np.ndarray:
        """For each of the hand's joints, whether it turns or slides."""
        return self.model.jnt_type[self.finger_joints()] == int(mujoco.mjtJoint.mjJNT_HINGE)

    def hand_geoms(self) -> Integers:
        """The geoms of the fingers and the palm that can touch anything."""
        model = self.model
        collides = (model.geom_contype | model.geom_conaffinity) > 0
        return np.flatnonzero(collides & (self.body_roles[model.geom_bodyid] >= PALM))

    def finger_joints(self) -> Integers:
        """The hinges and slides of the hand."""
        simple = self.model.jnt_type >= int(mujoco.mjtJoint.mjJNT_SLIDE)
        return np.flatnonzero(simple & (self.body_roles[self.model.jnt_bodyid] >= PALM))


def load_model(scene: Scene, edit: Callable[[mujoco.MjSpec], None] | None = None) -> SceneModel:
    """Compile the scene's model, with sound solver settings. `edit` may change it first."""
    try:
        spec = mujoco.MjSpec.from_file(str(scene.model))
        if edit:
            edit(spec)
        model = spec.compile()
    except ValueError as error:
        raise GraspCertError(f"cannot load {scene.model}: {error}") from None
    stand = None
    if scene.stand:
        stand = int(model.body_mocapid[find(model, "body", scene.stand.body)])
        if stand < 0:
            raise GraspCertError(f'the stand {scene.stand.body!r} must be a body with mocap="true"')
    return replace(
        locate_parts(model, scene),
        stand=stand,
        keyframe=find(model, "key", scene.keyframe) if scene.keyframe else None,
        corrections=tuple(make_sound(model)),
    )


def locate_parts(model: mujoco.MjModel, scene: Scene) -> SceneModel:
    """Find the scene's hand and object in a model, which is left as it is."""
    object_body = find(model, "body", scene.object)
    actuators = [find(model, "actuator", name) for name in scene.hand().actuator_names]
    if model.nu != len(model.actuator_trnid):
        raise GraspCertError("the model has an actuator with several controls; each must have one")
    if not model.body_dofnum[model.body_weldid[object_body]]:
        raise GraspCertError(f"the object {scene.object!r} has no joint, so no hand could move it")
    roles = _body_roles(model, scene, object_body)
    return SceneModel(model, object_body, roles, np.array(actuators))


def find(model: mujoco.MjModel, kind: str, name: str) -> int:
    """The id of a named body, site, key or actuator. MuJoCo's own look-up answers -1, a valid index."""
    count = {
        "body": model.nbody,
        "site": model.nsite,
        "key": model.nkey,
        "actuator": len(model.actuator_trnid),
    }[kind]
    names = [getattr(model, kind)(index).name for index in range(count)]
    if not name or name not in names:
        raise unknown_name(kind, name, filter(None, names))
    return names.index(name)


def _body_roles(model: mujoco.MjModel, scene: Scene, object_body: int) -> Integers:
    """A named body passes its role down its subtree. The rest of the hand's tree is palm."""
    named = {object_body: OBJECT}
    for index, finger in enumerate(scene.fingers.values()):
        for name in finger.bodies:
            if named.setdefault(find(model, "body", name), index) != index:
                raise GraspCertError(f"body {name!r} is given two roles")
    for body, role in list(named.items()):
        if role != OBJECT:
            named.setdefault(int(model.body_rootid[body]), PALM)
    roles = np.full(model.nbody, ENVIRONMENT)
    for body in range(1, model.nbody):
        roles[body] = named.get(body, roles[model.body_parentid[body]])
    return roles
