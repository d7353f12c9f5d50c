"""A scene's MuJoCo model, with the scene's names resolved."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats, Integers
from grasp_cert.core.contacts import ENVIRONMENT, PALM, WORLD_FRAME, frame_name
from grasp_cert.core.errors import GraspCertError, unknown_name
from grasp_cert.files.scene import Scene
from grasp_cert.model.bodies import ancestors, common_ancestor, flex_vertices
from grasp_cert.model.solver import make_sound

OBJECT = -4  # role of the object's own bodies; the others are values of the finger column
SETTLING = 1.5  # s for a hand to open, and for its arm to come to rest
SLIDE = int(mujoco.mjtJoint.mjJNT_SLIDE)  # free and ball joints come before it, and hinges after


@dataclass(frozen=True)
class SceneModel:
    """A compiled model and where the scene's parts are in it."""

    model: mujoco.MjModel
    object_body: int  # the scene's own, or else the first loose body; 0 if there is none
    palm: int  # 0 if the fingers stand on the world itself
    body_roles: Integers  # finger index, PALM, ENVIRONMENT or OBJECT
    actuators: Integers  # in the order of the hand's actuators
    things: Integers  # for each body, the first body of the loose thing that it is part of, or -1
    stand: int | None = None  # mocap index
    keyframe: int | None = None  # to start from
    corrections: tuple[str, ...] = ()  # that were made to the model's solver settings

    @property
    def palm_frame(self) -> str:
        return frame_name(self.model.body(self.palm).name or "palm") if self.palm else WORLD_FRAME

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

    def stall_forces(self) -> Floats:
        """Each actuator's greatest force, by its own range or that of the joint which it drives."""
        model = self.model
        stalls = np.full(len(self.actuators), np.inf)
        for index, actuator in enumerate(self.actuators):
            if model.actuator_forcelimited[actuator]:
                stalls[index] = np.abs(model.actuator_forcerange[actuator]).max()
            joint = model.actuator_trnid[actuator, 0]
            drives_joint = model.actuator_trntype[actuator] == mujoco.mjtTrn.mjTRN_JOINT
            if drives_joint and model.jnt_actfrclimited[joint]:
                most = np.abs(model.jnt_actfrcrange[joint]).max()
                stalls[index] = min(stalls[index], most / abs(model.actuator_gear[actuator, 0]))
        return stalls

    def joint_names(self, joints: Integers) -> list[str]:
        return [self.model.joint(joint).name or f"joint_{joint}" for joint in joints]

    def are_hinges(self, joints: Integers) -> np.ndarray:
        return self.model.jnt_type[joints] > SLIDE

    def hand_geoms(self) -> Integers:
        """The geoms of the fingers and the palm that can touch anything."""
        model = self.model
        collides = (model.geom_contype | model.geom_conaffinity) > 0
        return np.flatnonzero(collides & (self.body_roles[model.geom_bodyid] >= PALM))

    def finger_joints(self) -> Integers:
        """The hinges and slides below the palm, but for those inside a soft pad."""
        model = self.model
        is_hands = (self.body_roles >= PALM) & ~flex_vertices(model)
        is_hands[ancestors(model, self.palm)] = False
        return np.flatnonzero((model.jnt_type >= SLIDE) & is_hands[model.jnt_bodyid])

    def arm_joints(self) -> Integers:
        """The hinges and slides that move the palm."""
        model = self.model
        is_above = np.isin(model.jnt_bodyid, ancestors(model, self.palm))
        return np.flatnonzero((model.jnt_type >= SLIDE) & is_above)

    def object_joints(self) -> Integers:
        """The hinges and slides inside the object, such as the panels of a cup that dents."""
        model = self.model
        is_inside = (self.body_roles == OBJECT) & ~flex_vertices(model)
        is_inside[self.object_body] = False
        return np.flatnonzero((model.jnt_type >= SLIDE) & is_inside[model.jnt_bodyid])

    def sensed_joints(self) -> Integers:
        """Those that `joint_states` carries: the hand's, then the arm's."""
        return np.r_[self.finger_joints(), self.arm_joints()]

    def palm_floats(self) -> bool:
        """Whether the palm can move in a way that no joint angle tells."""
        model = self.model
        above = ancestors(model, self.palm)
        is_loose = (model.jnt_type < SLIDE) & np.isin(model.jnt_bodyid, above)
        return bool(is_loose.any() or (model.body_mocapid[above] >= 0).any())


def read_spec(path: object) -> mujoco.MjSpec:
    try:
        return mujoco.MjSpec.from_file(str(path))
    except ValueError as error:
        raise GraspCertError(f"cannot load {path}: {error}") from None


def compiled(spec: mujoco.MjSpec, path: object) -> mujoco.MjModel:
    try:
        model = spec.compile()
        model.names.decode()
    except UnicodeDecodeError:
        raise GraspCertError(f"cannot load {path}: a name in it is not UTF-8") from None
    except ValueError as error:
        raise GraspCertError(f"cannot load {path}: {error}") from None
    return model


def load_model(scene: Scene, edit: Callable[[mujoco.MjSpec], None] | None = None) -> SceneModel:
    """Compile the scene's model, with sound solver settings. `edit` may change it first."""
    if not scene.model:
        raise GraspCertError("this needs a scene with a `model`; `grasp-cert init` drafts one")
    spec = read_spec(scene.model)
    if edit:
        edit(spec)
    model = compiled(spec, scene.model)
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


def palm_frame(scene: Scene) -> str:
    """The name by which tf knows the scene's palm."""
    if scene.palm or not scene.model:
        return frame_name(scene.palm or "palm")
    return load_model(scene).palm_frame


def locate_parts(model: mujoco.MjModel, scene: Scene) -> SceneModel:
    """Find the scene's hand and object in a model, which is left as it is."""
    object_body = find(model, "body", scene.object) if scene.object else 0
    actuators = [find(model, "actuator", name) for name in scene.hand().actuator_names]
    if model.nu != len(model.actuator_trnid):
        raise GraspCertError("the model has an actuator with several controls; each must have one")
    palm, roles = _body_roles(model, scene, object_body)
    if scene.object and not model.body_dofnum[model.body_weldid[roles == OBJECT]].any():
        raise GraspCertError(f"the object {scene.object!r} has no joint, so no hand could move it")
    _refuse_adhesion(model, roles)
    things = _loose_things(model, roles, object_body)
    if not scene.object and (things > 0).any():
        object_body = int(things[things > 0][0])
        roles[things == object_body] = OBJECT
    return SceneModel(model, object_body, palm, roles, np.array(actuators), things)


def _loose_things(model: mujoco.MjModel, roles: Integers, object_body: int) -> Integers:
    """A thing is a tree of bodies that can move, other than the robot's. The scene's object is one."""
    trees = model.body_treeid
    is_loose = (trees >= 0) & ~np.isin(trees, trees[roles >= PALM])
    things = np.where(is_loose, np.argmax(trees[:, None] == trees, axis=1), -1)
    things[roles == OBJECT] = object_body
    return things


def _refuse_adhesion(model: mujoco.MjModel, roles: Integers) -> None:
    """A contact that pulls lies outside every friction cone."""
    sticky = list(model.actuator_trnid[model.actuator_trntype == mujoco.mjtTrn.mjTRN_BODY, 0])
    if hasattr(model, "geom_adhesion"):  # newer MuJoCo
        sticky += list(model.geom_bodyid[model.geom_adhesion > 0])
    for body in sticky:
        if roles[body] != ENVIRONMENT:
            name = model.body(body).name
            raise GraspCertError(f"body {name!r} has adhesion, which the certificate cannot judge")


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


def _body_roles(model: mujoco.MjModel, scene: Scene, object_body: int) -> tuple[int, Integers]:
    """The palm, and each body's role. A named body passes its role down its subtree.

    The palm is all that is rigid with it. What moves it is environment.
    """
    named = {object_body: OBJECT} if object_body else {}
    for index, finger in enumerate(scene.fingers.values()):
        for name in finger.bodies:
            if named.setdefault(find(model, "body", name), index) != index:
                raise GraspCertError(f"body {name!r} is given two roles")
    fingers = [body for body, role in named.items() if role != OBJECT]
    # A finger that carries another is a fixed jaw, and its own joint belongs to the arm.
    fixed = {
        above
        for body in fingers
        for above in ancestors(model, body)
        if named.get(above, named[body]) != named[body]
    }
    palm = common_ancestor(
        model, [body if body in fixed else model.body_parentid[body] for body in fingers]
    )
    if scene.palm:
        palm = find(model, "body", scene.palm)
        if any(palm not in ancestors(model, body) for body in fingers):
            raise GraspCertError(f"the palm {scene.palm!r} must carry every finger")
    rigid = [
        body
        for body in ancestors(model, palm)
        if model.body_weldid[body] == model.body_weldid[palm]
    ]
    for body in rigid[-1:] or model.body_rootid[fingers].tolist():
        named.setdefault(body, PALM)
    roles = np.full(model.nbody, ENVIRONMENT)
    for body in range(1, model.nbody):
        roles[body] = named.get(body, roles[model.body_parentid[body]])
    return palm, roles
