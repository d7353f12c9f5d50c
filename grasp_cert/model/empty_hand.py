"""A private copy of a scene's hand, moved with nothing to touch and no weight."""

from collections.abc import Sequence
from typing import NamedTuple

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats, Integers
from grasp_cert.core.contacts import PALM
from grasp_cert.files.scene import Scene
from grasp_cert.model.bodies import flex_carriers, put_within_stops, widest_gap
from grasp_cert.model.scene_model import SETTLING, load_model

TICK = 0.01  # s between readings
LOOK_PERIOD = 0.1  # s between looks at whether the fingers have come to rest
AT_REST = 1e-6  # m/s or rad/s
RAMP_TIME = 1.5  # s
UNDER_WAY = 0.15  # share of the stroke, before which a finger may still be springing off its stop
SHORTEST_LEVER = 0.3  # share of the fingertip's; nothing is held nearer to the knuckle
MOVES = 1e-5  # m for a unit of flexion; a geom that moves less stands still
ARRIVED = 0.97  # share of the stroke
FILTERS = (int(mujoco.mjtDyn.mjDYN_FILTER), int(mujoco.mjtDyn.mjDYN_FILTEREXACT))
ALL_BUT_THE_HAND = int(mujoco.mjtDisableBit.mjDSBL_CONTACT) | int(
    mujoco.mjtDisableBit.mjDSBL_GRAVITY
)


class Stroke(NamedTuple):
    """What a unit of flexion does to the free hand."""

    lengths: Floats  # change in each actuator's length, in its own unit
    angles: Floats  # change in each of the hand's joints
    rates: Floats  # m that each geom moves for a unit of flexion, half way
    shifts: Floats  # (geoms, 3): the same with its direction


class EmptyHand:
    def __init__(self, scene: Scene) -> None:
        self.parts = parts = load_model(scene)
        self._model = model = parts.model
        model.opt.disableflags |= ALL_BUT_THE_HAND
        self._hand = scene.hand()
        self._data = mujoco.MjData(model)
        self._joints = parts.finger_joints()
        self._addresses = model.jnt_qposadr[self._joints]
        actuators = parts.actuators
        self.gains = model.actuator_gainprm[actuators, 0]
        self.springs = np.abs(model.actuator_biasprm[actuators, 1])
        is_filtered = np.isin(model.actuator_dyntype[actuators], FILTERS)
        self.filter_times = model.actuator_dynprm[actuators, 0] * is_filtered  # s
        self.delay = float(getattr(model, "actuator_delay", np.zeros(model.nu))[actuators].max())
        parts.reset(self._data)
        self._settle(0.0, SETTLING)
        put_within_stops(model, self._data)
        self.open = self._data.qpos.copy()
        self.open_lengths = self._lengths()
        self._settle(1.0, 2 * SETTLING)
        put_within_stops(model, self._data)
        self.closed = self._data.qpos.copy()
        self.strokes = self._lengths() - self.open_lengths
        self.followed = self._measure_reach()
        self._reach = float(np.clip(self.followed.min(), 1e-9, 1.0))

    def half_closed(self) -> Floats:
        """The model's qpos, at rest half way from `open` to `closed`."""
        self._start_open()
        self._settle(self._reach / 2, 2 * SETTLING)
        return self._data.qpos.copy()

    def geoms_of(self, fingers: Sequence[int]) -> Integers:
        """The geoms with which these fingers touch, or that carry their soft pads."""
        model = self._model
        touches = np.isin(np.arange(model.ngeom), self.parts.hand_geoms())
        touches |= np.isin(model.geom_bodyid, flex_carriers(model))
        return np.flatnonzero(touches & np.isin(self.parts.body_roles[model.geom_bodyid], fingers))

    def stroke(self) -> Stroke:
        before = self._geoms_at(0.45)
        shifts = 10 * (self._geoms_at(0.55) - before) / self._reach
        angles = (self.closed - self.open)[self._addresses] / self._reach
        return Stroke(self.strokes / self._reach, angles, np.linalg.norm(shifts, axis=1), shifts)

    def levers(self, stroke: Stroke, fingers: Sequence[int]) -> tuple[float, float, int]:
        """How far (m) a unit of flexion moves a contact on these fingers, at least and at most.

        Last comes the number of these fingers that move at all.
        """
        rates = stroke.rates[self.geoms_of(fingers)]
        longest = rates.max(initial=0.0)
        moving = sum(
            stroke.rates[self.geoms_of([each])].max(initial=0.0) > MOVES for each in fingers
        )
        return max(rates.min(initial=longest), SHORTEST_LEVER * longest), longest, int(moving)

    def inertia(self, stroke: Stroke, fingers: Sequence[int]) -> float:
        """Twice the kinetic energy (J) of these fingers, closing at one flexion per second."""
        model = self._model
        is_theirs = np.isin(self.parts.body_roles[model.jnt_bodyid[self._joints]], fingers)
        speeds = np.zeros(model.nv)
        speeds[model.jnt_dofadr[self._joints]] = stroke.angles * is_theirs
        momenta = np.zeros(model.nv)
        self._geoms_at(0.5)
        mujoco.mj_forward(model, self._data)
        mujoco.mj_mulM(model, self._data, momenta, speeds)
        return float(speeds @ momenta)

    def opening(self) -> float:
        """The widest gap (m) that the open hand leaves between parts which meet when it closes."""
        sides = [self.geoms_of((finger,)) for finger in range(len(self._hand.fingers))]
        if len(sides) == 1:
            sides.append(self.geoms_of((PALM,)))
        return widest_gap(self._model, self.open, self.closed, sides).width

    def trailing(self, stroke: Stroke, speed: float) -> Floats:
        """The flexion by which each geom trails a ramp at this speed, half way through the stroke."""
        middle = self._reach / 2
        first = max(middle - RAMP_TIME * speed, 0.0)
        self._start_open()
        self._hold(first, SETTLING)
        for flexion in np.arange(first + TICK * speed / 2, middle, TICK * speed):
            self._hold(flexion, TICK)
        moving = self._data.geom_xpos.copy()
        self._hold(middle, 2 * SETTLING)
        behind = ((self._data.geom_xpos - moving) * stroke.shifts).sum(axis=1)
        return behind / np.maximum(stroke.rates**2, 1e-12) - self.delay * speed

    def coast(self, flexion: Floats, longest: float) -> tuple[float, float]:
        """Under these steady commands: the greatest speed (strokes/s), and the time to close."""
        self._start_open()
        is_driven = (self.springs == 0) & (self.strokes != 0)
        progress = self._progress()[is_driven]
        fastest = 0.0
        for elapsed in np.arange(TICK, longest, TICK).tolist():
            self._hold(flexion, TICK)
            before = progress
            progress = self._progress()[is_driven]
            fastest = max(fastest, ((progress - before) * (before > UNDER_WAY)).max() / TICK)
            if progress.min() > ARRIVED:
                return fastest, elapsed
        return fastest, longest

    def _measure_reach(self) -> Floats:
        """The share of each command's travel that the hand follows before a stop or a range ends it."""
        asked = np.abs(self.gains * self._hand.travel)
        is_servo = (self.springs > 0) & (asked > 0)
        return np.where(
            is_servo, self.springs * np.abs(self.strokes) / np.where(asked, asked, 1), 1
        )

    def _start_open(self) -> None:
        self._data.qpos[:] = self.open
        self._data.qvel[:] = 0.0
        self._hold(0.0, SETTLING / 3)

    def _hold(self, flexion: Floats | float, duration: float) -> None:
        self._data.ctrl[self.parts.actuators] = self._hand.open + flexion * self._hand.travel
        mujoco.mj_step(self._model, self._data, round(duration / self._model.opt.timestep))

    def _settle(self, flexion: float, longest: float) -> None:
        """Hold a command until the fingers have come to rest."""
        dofs = self._model.jnt_dofadr[self._joints]
        for elapsed in np.arange(LOOK_PERIOD, longest + LOOK_PERIOD / 2, LOOK_PERIOD):
            self._hold(flexion, LOOK_PERIOD)
            is_still = np.abs(self._data.qvel[dofs]).max(initial=0.0) < AT_REST
            if is_still and elapsed > self.delay + LOOK_PERIOD:
                return

    def _lengths(self) -> Floats:
        return self._data.actuator_length[self.parts.actuators]

    def _progress(self) -> Floats:
        strokes = np.where(np.abs(self.strokes) > 1e-9, self.strokes, np.inf)
        return (self._lengths() - self.open_lengths) / strokes

    def _geoms_at(self, flexion: float) -> Floats:
        self._data.qpos[:] = self.open
        self._data.qpos[self._addresses] += flexion * (self.closed - self.open)[self._addresses]
        mujoco.mj_kinematics(self._model, self._data)
        return self._data.geom_xpos.copy()
