"""What a bare model's commands can be, and where they bring its joints."""

from typing import NamedTuple

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.model.bodies import joints_of, put_within_stops
from grasp_cert.model.scene_model import SETTLING

TENDON_SPAN = 2.0  # rad that a tendon's whole range counts for, beside the joints' angles


class ServoMap(NamedTuple):
    """One value for each servo, which is its joint's angle or stands for its tendon's length."""

    limits: Floats  # (servos, 2)
    rest: Floats  # the values in the model's own pose
    base: Floats  # qpos = base + values @ moves
    moves: Floats  # (servos, nq)
    lines: Floats  # (servos, 2): command = first + second · value

    def commands(self, values: Floats) -> Floats:
        return self.lines[:, 0] + self.lines[:, 1] * values


def servo_map(model: mujoco.MjModel, start: mujoco.MjData, actuators: list[int]) -> ServoMap:
    """A tendon's effect is measured from one end of its range to the other, and taken as linear."""
    if not model.actuator_biasprm[actuators, 1].all():
        raise GraspCertError(
            "a finger with several actuators can be drafted only if each is a position servo; "
            "write this scene by hand, as docs/reference/scene-file.md shows"
        )
    is_tendon = model.actuator_trntype[actuators] == mujoco.mjtTrn.mjTRN_TENDON
    ranges = {each: command_range(model, each) for each in np.array(actuators)[is_tendon]}
    middles = {each: (low + high) / 2 for each, (low, high) in ranges.items()}
    middle = settled(model, start, middles).qpos if middles else start.qpos
    count = len(actuators)
    limits, lines = np.zeros((2, count, 2))
    rest, moves, base = np.zeros(count), np.zeros((count, model.nq)), start.qpos.copy()
    for index, actuator in enumerate(actuators):
        if actuator in ranges:
            low, high = ranges[actuator]
            first, last = (settled(model, start, middles | {actuator: x}).qpos for x in (low, high))
            is_moved = np.abs(last - first) > 0.1 * np.abs(last - first).max()
            moves[index] = is_moved * (last - first) / TENDON_SPAN
            base[is_moved] = middle[is_moved]
            limits[index] = -TENDON_SPAN / 2, TENDON_SPAN / 2
            lines[index] = middles[actuator], (high - low) / TENDON_SPAN
            towards = moves[index] @ (start.qpos - middle) / (moves[index] @ moves[index] or 1.0)
            rest[index] = np.clip(towards, *limits[index])
    for index in np.flatnonzero(~is_tendon).tolist():
        joint = model.actuator_trnid[actuators[index], 0]
        address = model.jnt_qposadr[joint]
        moves[:, address] = base[address] = 0.0
        moves[index, address], rest[index] = 1.0, start.qpos[address]
        limits[index] = model.jnt_range[joint] if model.jnt_limited[joint] else (-np.pi, np.pi)
        lines[index, 1] = _command_for_a_unit(model, actuators[index])
    return ServoMap(limits, rest, base, moves, lines)


def settled(
    model: mujoco.MjModel, start: mujoco.MjData, commands: dict[int, float]
) -> mujoco.MjData:
    """The model at rest under these commands, by actuator."""
    data = mujoco.MjData(model)
    data.qpos[:] = start.qpos
    data.ctrl[:] = start.ctrl
    data.ctrl[list(commands)] = list(commands.values())
    mujoco.mj_step(model, data, round(2 * SETTLING / model.opt.timestep))
    if data.warning[mujoco.mjtWarning.mjWARN_BADQACC].number:
        raise GraspCertError("the model's simulation diverges; give its joints damping or armature")
    for joint in np.flatnonzero(model.jnt_type == mujoco.mjtJoint.mjJNT_FREE):  # these have fallen
        place = slice(model.jnt_qposadr[joint], model.jnt_qposadr[joint] + 7)
        data.qpos[place] = start.qpos[place]
    put_within_stops(model, data)
    return data


def command_range(model: mujoco.MjModel, actuator: int) -> tuple[float, float]:
    """Its ctrlrange, but for a position servo no further than its joints can follow."""
    low, high = -np.inf, np.inf
    if model.actuator_ctrllimited[actuator]:
        low, high = model.actuator_ctrlrange[actuator]
    joints, shares = joints_of(model, actuator)
    if model.actuator_biasprm[actuator, 1] and len(joints) and model.jnt_limited[joints].all():
        lengths = np.sort(shares[:, None] * model.jnt_range[joints]).sum(axis=0)
        least, most = np.sort(lengths * _command_for_a_unit(model, actuator))
        low, high = max(low, least), min(high, most)
    if not 0 < high - low < np.inf:
        name = model.actuator(actuator).name
        raise GraspCertError(
            f"actuator {name!r} needs a ctrlrange that its joint can follow, to tell open from closed"
        )
    return low, high


def _command_for_a_unit(model: mujoco.MjModel, actuator: int) -> float:
    spring = -model.actuator_biasprm[actuator, 1]
    return spring * model.actuator_gear[actuator, 0] / model.actuator_gainprm[actuator, 0]
