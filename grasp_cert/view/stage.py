"""The hand, the object and their contacts in three dimensions."""

from collections.abc import Mapping

import mujoco
import numpy as np
import viser
from mjviser import ViserMujocoScene
from scipy.spatial.transform import Rotation

from grasp_cert.core.arrays import Floats
from grasp_cert.files.scene import Scene
from grasp_cert.model.scene_model import OBJECT, load_model
from grasp_cert.sim.things import Thing, world_edit
from grasp_cert.view.camera import FIELD_OF_VIEW, bounding_ball, camera_pose
from grasp_cert.view.glyphs import pull_arrow, twist_arc

HAND_OPACITY = 0.55  # so that the cones inside the fingers show
OUT_OF_SIGHT = 100.0  # m
LOAD_COLOUR = (124, 58, 237)  # that of the load in the first plot


class Stage:
    """A copy of the scene's model, posed from what the topics say."""

    def __init__(self, server: viser.ViserServer, scene: Scene, thing: Thing | None = None) -> None:
        """An emulated `thing` takes the place of the scene's object."""
        parts = load_model(scene, world_edit(scene, thing) if thing else None)
        self._parts = parts
        self._model = parts.model
        self._data = mujoco.MjData(parts.model)
        joints = np.r_[parts.sensed_joints(), parts.object_joints()]
        self._addresses = dict(
            zip(parts.joint_names(joints), parts.model.jnt_qposadr[joints], strict=True)
        )
        parts.model.geom_rgba[parts.body_roles[parts.model.geom_bodyid] >= 0, 3] *= HAND_OPACITY
        parts.model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT) | int(
            mujoco.mjtDisableBit.mjDSBL_GRAVITY
        )
        self._scene = ViserMujocoScene(server, parts.model, 1)
        self._scene.camera_tracking_enabled = False
        self._frame = server.scene.add_frame("/contacts", show_axes=False)
        # viser builds a line's shader once. Begun with one colour, it would draw many as white.
        no_lines = np.zeros((1, 2, 3))
        self._lines = server.scene.add_line_segments(
            "/contacts/lines", no_lines, no_lines, thickness=2, thickness_units="screen"
        )
        mujoco.mj_kinematics(self._model, self._data)
        self._radius = bounding_ball(
            self._model, [self._data.geom_xpos], parts.body_roles == OBJECT
        )[1]
        self._add_load_glyphs(server.scene)
        camera = server.initial_camera
        camera.position, camera.look_at = camera_pose(parts, scene.carry)
        camera.fov = FIELD_OF_VIEW

    def _add_load_glyphs(self, scene: viser.SceneApi) -> None:
        size = self._radius
        shape = {"shaft_radius": size / 14, "head_radius": size / 5, "head_length": size / 2.5}
        along_x = np.array([[[0.0, 0, 0], [size, 0, 0]]])
        self._load = scene.add_frame("/load", show_axes=False)
        self._pull, self._twist = (
            scene.add_arrows(f"/load/{name}", along_x, LOAD_COLOUR, visible=False, **shape)
            for name in ("pull", "twist")
        )

    def pose_joints(self, angles: Mapping[str, float]) -> None:
        for name in angles.keys() & self._addresses.keys():
            self._data.qpos[self._addresses[name]] = angles[name]

    def pose_by_commands(self, commands: Floats, duration: float) -> None:
        """A hand without joint sensors is shown as it would curl with nothing in it."""
        self._data.ctrl[self._parts.actuators] = commands
        mujoco.mj_step(self._model, self._data, round(duration / self._model.opt.timestep))

    def draw(self, object_pose: Floats | None, stand: Floats | None) -> None:
        """A pose is a position and a quaternion, w first. What has no known place is left out."""
        data = self._data
        body = self._parts.object_body
        if self._parts.stand is not None:
            data.mocap_pos[self._parts.stand] = OUT_OF_SIGHT if stand is None else stand[:3]
        mujoco.mj_kinematics(self._model, data)
        pieces = self._parts.body_roles == OBJECT
        if object_pose is None:
            data.xpos[pieces] = OUT_OF_SIGHT
        else:
            matrix = Rotation.from_quat(np.roll(object_pose[3:], -1)).as_matrix()
            turn = matrix @ data.xmat[body].reshape(3, 3).T
            data.xpos[pieces] = object_pose[:3] + (data.xpos[pieces] - data.xipos[body]) @ turn.T
            data.xmat[pieces] = (turn @ data.xmat[pieces].reshape(-1, 3, 3)).reshape(-1, 9)
        self._scene.update_from_mjdata(data)

    def draw_contacts(self, segments: Floats, colours: Floats, frame_pose: Floats) -> None:
        self._frame.position = frame_pose[:3]
        self._frame.wxyz = frame_pose[3:]
        self._lines.visible = bool(len(segments))
        if len(segments):
            self._lines.points = segments.astype(np.float32)
            self._lines.colors = np.repeat(255 * colours[:, None], 2, axis=1).astype(np.uint8)

    def draw_load(self, applied: Floats | None, object_pose: Floats | None) -> None:
        """Show a pull as an arrow from the object's centre, and a twist as arrows around it."""
        if applied is None or object_pose is None:
            applied = np.zeros(6)
        else:
            self._load.position = object_pose[:3]
        pull, twist = applied.reshape(2, 3)
        self._pull.visible, self._twist.visible = bool(pull.any()), bool(twist.any())
        if pull.any():
            self._pull.points = pull_arrow(pull, self._radius)[None].astype(np.float32)
        if twist.any():
            self._twist.points = twist_arc(twist, self._radius).astype(np.float32)
