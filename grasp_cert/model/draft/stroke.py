"""Which commands open a bare model's hand and which close it, and where it then holds an object."""

from typing import NamedTuple

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.model.bodies import joints_of, widest_gap
from grasp_cert.model.draft.anatomy import Anatomy, sides
from grasp_cert.model.draft.commands import command_range, settled
from grasp_cert.model.draft.pinch import pinch_poses

WIDEST = 0.1  # m; a jaw that swings further open only makes each grasp slower
USUAL_OPENING = 0.07  # m, to which it is then held
LEVEL = 0.4  # sine of a slope that counts as level
OBJECT_SHARE = 0.45  # of the opening
WIDEST_OBJECT = 0.035  # m


class Stroke(NamedTuple):
    commands: dict[int, tuple[float, float]]  # open and closed, by actuator
    start: mujoco.MjData  # at rest, with the hand open
    opening: float  # m
    ends: Floats  # (2, 3): where the hand touches the two sides of a fitting object
    breadth: Floats  # from the first to the last of the fingers that close side by side
    flexion: float  # at that touch
    shut: Floats  # the model's qpos with the hand closed


def find_stroke(model: mujoco.MjModel, hand: Anatomy, start: mujoco.MjData) -> Stroke:
    """The model must have its contacts switched off."""
    geoms = sides(model, hand)
    breadth = np.zeros(3)
    is_pinch = max(map(len, hand.actuators)) > 1
    if is_pinch:
        pinch = pinch_poses(model, hand, start)
        commands = pinch.commands
        geoms = pinch.sides
        breadth = pinch.breadth
    else:
        commands = {own[0]: _jaw_commands(model, geoms, start, own[0]) for own in hand.actuators}
    opened, closed = (settled(model, start, _at(commands, flexion)) for flexion in (0.0, 1.0))

    def pose(flexion: float) -> Floats:
        return opened.qpos + flexion * (closed.qpos - opened.qpos)

    flexions = np.linspace(0, 0.95, 39)
    gaps = [widest_gap(model, pose(flexion), closed.qpos, geoms) for flexion in flexions]
    widths = np.array([gap.width for gap in gaps])
    if widths[0] < 1e-3:
        raise GraspCertError("the fingers leave no gap between them, even when open")
    first = 0
    if widths[0] > WIDEST and model.actuator_biasprm[list(commands), 1].all():
        first = int(np.argmax(widths < USUAL_OPENING))
        open_commands = _at(commands, flexions[first])
        commands = {index: (open_commands[index], commands[index][1]) for index in commands}
    touch = int(np.argmin(np.abs(widths - min(OBJECT_SHARE * widths[first], WIDEST_OBJECT))))
    flexion = (flexions[touch] - flexions[first]) / (1 - flexions[first])
    opened = settled(model, start, _at(commands, 0.0))
    ends = gaps[touch].ends
    if is_pinch:
        ends = pinch.centred(ends)
    return Stroke(commands, opened, widths[first], ends, breadth, flexion, closed.qpos.copy())


def command_joint(model: mujoco.MjModel, stroke: Stroke) -> int | None:
    """The joint by which a ROS driver would command a gripper of one actuator, if there is one."""
    if len(stroke.commands) > 1:
        return None
    joints, _ = joints_of(model, next(iter(stroke.commands)))
    return next((int(joint) for joint in joints if model.joint(joint).name), None)


def level_wrist(model: mujoco.MjModel, hand: Anatomy, stroke: Stroke, start: mujoco.MjData) -> bool:
    """If the hand closes up and down, turn the arm's last joint in `start`. True if it was turned."""
    closing = (stroke.ends[1] - stroke.ends[0]) / np.linalg.norm(stroke.ends[1] - stroke.ends[0])
    joint = model.body_jntadr[model.body_weldid[hand.palm]]
    drives_it = (model.actuator_trnid[:, 0] == joint) & (
        model.actuator_trntype == mujoco.mjtTrn.mjTRN_JOINT
    )
    is_servo = model.actuator_gainprm[:, 0] == -model.actuator_biasprm[:, 1]
    servos = np.flatnonzero(drives_it & is_servo)
    if (
        abs(closing[2]) < LEVEL
        or not len(servos)
        or model.jnt_type[joint] != mujoco.mjtJoint.mjJNT_HINGE
    ):
        return False
    turns = np.linspace(-np.pi / 2, np.pi / 2, 181)
    turned = Rotation.from_rotvec(np.outer(turns, stroke.start.xaxis[joint])).apply(closing)
    turn = turns[np.argmin(np.abs(turned[:, 2]))]
    start.qpos[model.jnt_qposadr[joint]] += turn
    start.ctrl[servos[0]] += turn
    return True


def _at(commands: dict[int, tuple[float, float]], flexion: float) -> dict[int, float]:
    return {index: first + flexion * (last - first) for index, (first, last) in commands.items()}


def _jaw_commands(
    model: mujoco.MjModel, geoms: list[np.ndarray], start: mujoco.MjData, actuator: int
) -> tuple[float, float]:
    """The ends of the actuator's range; the one that leaves the hand's sides further apart is open."""

    def spread(command: float) -> float:
        data = settled(model, start, {actuator: command})
        centres = np.array([data.geom_xpos[side].mean(axis=0) for side in geoms])
        return float(np.linalg.norm(centres - centres.mean(axis=0), axis=1).mean())

    low, high = command_range(model, actuator)
    return (low, high) if spread(low) > spread(high) else (high, low)
