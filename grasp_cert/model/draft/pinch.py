"""For fingers with several servos each: an open and a closed pose that make them work as two jaws.

The thumb and the two fingers nearest to it make a tripod, and the others stay put. Least squares finds
poses between which those tips move straight at each other, level, with their last links across that line.
"""

from typing import NamedTuple

import mujoco
import numpy as np
from scipy.optimize import least_squares

from grasp_cert.core.arrays import Floats
from grasp_cert.model.draft.anatomy import Anatomy, touching_geoms
from grasp_cert.model.draft.commands import ServoMap, servo_map

OPENING = 0.7  # of the fingers' length, between the open tips' centres
ACROSS = 0.25  # weight of a last link's slant, against errors in units of the fingers' length
AT_REST = 0.02  # the same for a radian from the model's own pose
STILL = 0.05  # the same for a radian of motion
LEAST_MOTION = 0.02  # rad; an actuator that would move less is held still
TRIES = 6


class Pinch(NamedTuple):
    commands: dict[int, tuple[float, float]]  # open and closed, by actuator
    sides: list[np.ndarray]  # the geoms of the thumb's tip, and of the others'
    breadth: Floats  # from the first of the others' tips to the last
    axis: Floats  # (2, 3): the thumb's open tip, and the mean of the others'

    def centred(self, ends: Floats) -> Floats:
        """Two points of contact, moved onto the line along which the hand closes."""
        direction = (self.axis[1] - self.axis[0]) / np.linalg.norm(self.axis[1] - self.axis[0])
        return self.axis[0] + np.outer((ends - self.axis[0]) @ direction, direction)


def pinch_poses(model: mujoco.MjModel, hand: Anatomy, start: mujoco.MjData) -> Pinch:
    actuators = sorted({each for own in hand.actuators for each in own})
    servos = servo_map(model, start, actuators)
    tips, limits = _Tips(model, hand, start, servos), servos.limits
    low, high = np.tile(limits.T, 2)
    rng = np.random.default_rng(0)
    guesses = rng.uniform(0.3, 0.7, (TRIES, len(limits))) * np.ptp(limits, axis=1) + limits[:, 0]
    fits = (
        least_squares(tips.errors, np.tile(guess, 2), bounds=(low, high), max_nfev=60)
        for guess in guesses
    )
    opened, closed = np.split(min(fits, key=lambda fit: fit.cost).x, 2)
    closed = np.where(np.abs(closed - opened) < LEAST_MOTION, opened, closed)
    used = [each for finger in (tips.thumb, *tips.others) for each in hand.actuators[finger]]
    is_idle = ~np.isin(actuators, used)
    opened[is_idle] = closed[is_idle] = np.clip(tips.rest, *limits.T)[is_idle]
    ends = zip(servos.commands(opened), servos.commands(closed), strict=True)
    commands = dict(zip(actuators, ends, strict=True))
    points, _ = tips.at(opened)
    others = points[tips.others]
    thumb_geoms = np.array([tips.geoms[tips.thumb]])
    other_geoms = np.array(tips.geoms)[tips.others]
    axis = np.array([points[tips.thumb], others.mean(axis=0)])
    return Pinch(commands, [thumb_geoms, other_geoms], others[-1] - others[0], axis)


class _Tips:
    def __init__(
        self, model: mujoco.MjModel, hand: Anatomy, start: mujoco.MjData, servos: ServoMap
    ) -> None:
        self._model = model
        self._data = mujoco.MjData(model)
        self._data.qpos[:] = start.qpos
        self._servos = servos
        self.rest = servos.rest
        mujoco.mj_kinematics(model, self._data)
        self.geoms = []  # the outermost of each finger's last link
        for finger in hand.fingers:
            geoms = touching_geoms(model, finger)
            links = model.body_weldid[model.geom_bodyid[geoms]]
            reaches = np.linalg.norm(self._data.geom_xpos[geoms] - self._data.xpos[links], axis=1)
            self.geoms.append(geoms[np.argmax(reaches + (links == links.max()))])
        self._links = model.body_weldid[model.geom_bodyid[self.geoms]]
        points, _ = self.at(self.rest)
        self.thumb = int(np.linalg.norm(points - np.median(points, axis=0), axis=1).argmax())
        roots = self._data.xpos[[finger[0] for finger in hand.fingers]]
        nearest = np.argsort(np.linalg.norm(points - points[self.thumb], axis=1))
        self.others = sorted(nearest[1:3].tolist())
        self._length = float(np.linalg.norm(points - roots, axis=1).mean())
        sideways = roots[self.others[-1]] - roots[self.others[0]]
        self._sideways = sideways / (np.linalg.norm(sideways) or 1.0)
        self._lanes = points[self.others] @ self._sideways  # in which those fingers stay

    def at(self, angles: Floats) -> tuple[Floats, Floats]:
        """Each fingertip, and the direction in which its link points."""
        self._data.qpos[:] = self._servos.base + angles @ self._servos.moves
        mujoco.mj_kinematics(self._model, self._data)
        points = self._data.geom_xpos[self.geoms]
        pointing = points - self._data.xpos[self._links]
        return points, pointing / np.maximum(np.linalg.norm(pointing, axis=1, keepdims=True), 1e-9)

    def errors(self, both: Floats) -> Floats:
        opened, closed = np.split(both, 2)
        first, _ = self.at(opened)
        last, _ = self.at(closed)
        middle, pointing = self.at((opened + closed) / 2)
        gap = first[self.thumb] - first[self.others].mean(axis=0)
        direction = gap / np.linalg.norm(gap)
        strokes = np.tile(gap / 2, (len(first), 1))
        strokes[self.thumb] *= -1
        others = middle[self.others] - middle[self.others].mean(axis=0)
        used = [self.thumb, *self.others]
        lengths = np.r_[
            np.linalg.norm(gap) - OPENING * self._length,
            gap[2],
            gap @ self._sideways,
            (last - first - strokes)[used].ravel(),
            (middle - first - strokes / 2)[used].ravel(),
            others @ direction,
            others[:, 2],
            middle[self.others] @ self._sideways - self._lanes,
        ]
        return np.r_[
            lengths / self._length,
            ACROSS * pointing[used] @ direction,
            AT_REST * ((opened + closed) / 2 - self.rest),
            STILL * (closed - opened),
        ]
