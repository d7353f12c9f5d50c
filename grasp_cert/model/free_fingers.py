"""Which command would put a free finger where each finger is seen to be.

An actuator's force is gain · command + bias + spring · length. A free finger needs only the force that
overcomes its own springs, friction and damping, and solving for the command gives the answer. Any command
beyond it presses on something, whether or not a contact sensor says so.
"""

import math

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import PALM
from grasp_cert.core.filters import sample_weight
from grasp_cert.core.observation import STALE_JOINTS, Observation
from grasp_cert.files.scene import Scene
from grasp_cert.model.empty_hand import EmptyHand
from grasp_cert.model.hand_state import SOLVE_PERIOD, in_order

UNHINDERED = 2.0  # flexion past any command, for a finger that no object can be holding back
AT_THE_END = 0.99  # share of the stroke
RESOLUTION = 0.01  # flexion by which a command may always lead the joints, however stiff the hand
TOUCHING = 0.00025  # m of margin on each geom, within which the hand counts as touching itself
ADVANCE = 0.005  # share of the stroke that shows a finger driven by effort to be moving
REOPENED = 0.05  # share of the stroke by which it must open, for its next closing to count anew
LARGEST_OFFSET = 0.05  # flexion by which joints may read too open, and be zeroed
STILL_AFTER = 0.1  # s without such an advance
SMOOTHING = 0.015  # s, for a finger's speed


class FreeFingers:
    """Arrays have one entry for each actuator. It never sees the object."""

    def __init__(self, scene: Scene, empty: EmptyHand) -> None:
        self._hand = hand = scene.hand()
        self._empty = empty
        self._model = model = empty.parts.model
        self._data = mujoco.MjData(model)
        actuators = empty.parts.actuators
        joints = empty.parts.finger_joints()
        self._joint_names = empty.parts.joint_names(joints)
        self._addresses = model.jnt_qposadr[joints]
        self._dofs = model.jnt_dofadr[joints]
        self._bias, self._spring = model.actuator_biasprm[actuators, :2].T
        self._pulls = np.abs(empty.gains * hand.travel)  # force for a unit of flexion
        self._closing = np.sign(empty.gains * hand.travel)
        self._strokes = np.where(np.abs(empty.strokes) > 1e-9, empty.strokes, np.inf)
        self._stiffness, self._shares, self._means = self._by_virtual_work()
        self.stiffness = tuple(np.where(self._stiffness, self._stiffness, 1.0).tolist())
        self._is_blind = (self._stiffness == 0) | (
            model.actuator_dyntype[actuators] == mujoco.mjtDyn.mjDYN_INTEGRATOR
        )
        # Flexion by which a free finger trails its command, for each stroke per second. An effort
        # shows only the part that the joints' damping causes, and not the actuator's own.
        self._per_pull = per_pull = 1 / np.where(self._pulls, self._pulls, 1.0)
        turns = (empty.closed - empty.open)[self._addresses]
        own_drag = np.abs(model.actuator_biasprm[actuators, 2] * empty.strokes)
        self._trailing = per_pull * (self._shares @ (model.dof_damping[self._dofs] * turns))
        self._own_trailing = per_pull * own_drag + empty.filter_times
        self._has_groups = np.count_nonzero(self._means) > len(self._means)
        self._friction = np.abs(self._shares) @ model.dof_frictionloss[self._dofs]
        self._moves = np.array(
            [
                [finger in each.fingers for each in hand.actuators]
                for finger in range(len(hand.fingers))
            ]
        )
        self._collide_with_itself()
        self.forget()

    def forget(self) -> None:
        self._answer: tuple[float, ...] = ()
        self._answered_at = math.nan
        self._progress: Floats | None = None  # share of each stroke
        self._offsets = np.zeros(len(self._pulls))  # flexion that the joints show for an open hand
        self._speeds = np.zeros(len(self._pulls))  # of that, 1/s
        self._marks = np.full(len(self._pulls), np.nan)  # the progress at each last advance
        self._still_for = np.full(len(self._pulls), np.inf)  # s

    def flexions(self, observation: Observation, crush_force: float) -> tuple[float, ...]:
        """Empty if the observation has neither fresh joints, nor efforts with their commands.

        An answer is used again for SOLVE_PERIOD, because an older one errs on the safe side.
        """
        time = observation.time if observation.joints_time is None else observation.joints_time
        has_joints = bool(observation.joints) and abs(observation.time - time) < STALE_JOINTS
        if observation.efforts or not has_joints:
            time = observation.time
        elapsed = time - self._answered_at
        is_same_reading = elapsed == 0 and time != observation.time
        if not (0 < elapsed < SOLVE_PERIOD or is_same_reading):
            angles = in_order(observation.joints, self._joint_names) if has_joints else None
            self._answer = self._solve(
                observation, angles, crush_force, elapsed if elapsed > 0 else SOLVE_PERIOD
            )
            self._answered_at = time
        return self._answer

    def _solve(
        self, seen: Observation, angles: Floats | None, crush_force: float, elapsed: float
    ) -> tuple[float, ...]:
        empty, data = self._empty, self._data
        lengths = self._lengths_by_efforts(seen)
        if angles is not None:
            self._pose(angles)
            progress = (
                data.actuator_length[empty.parts.actuators] - empty.open_lengths
            ) / self._strokes
        elif lengths is not None:
            progress = (lengths - empty.open_lengths) / self._strokes
            share = np.clip(progress[self._strokes < np.inf].mean(), 0.0, 1.0)
            self._pose((empty.open + share * (empty.closed - empty.open))[self._addresses])
        else:
            return ()
        speeds = 0.0 if self._progress is None else (progress - self._progress) / elapsed
        self._progress = progress
        self._speeds += sample_weight(elapsed, SMOOTHING) * (speeds - self._speeds)
        speeds = np.maximum(self._speeds, 0.0)
        # Either source can be off, so a finger is blocked only as far as each one shows it.
        flexions = np.full(len(progress), -np.inf)
        if angles is not None:
            flexions = self._by_joints(seen) + self._means @ (self._own_trailing * speeds)
        if lengths is None:
            flexions += np.maximum(RESOLUTION - crush_force / np.array(self.stiffness), 0.0)
        else:
            flexions = np.maximum(flexions, self._flexions_at(lengths, seen))
        flexions += self._means @ (self._trailing * speeds)
        is_unhindered = self._is_blind | (self._means @ progress > AT_THE_END)
        if not empty.springs.all():
            is_unhindered |= self._is_advancing(progress, elapsed) & (empty.springs == 0)
        for finger, _ in self._touching_itself() - self._joined:
            is_unhindered |= self._moves[finger]
        return tuple(np.where(is_unhindered, UNHINDERED, flexions).tolist())

    def _by_joints(self, seen: Observation) -> Floats:
        """At the pose just set, less what the joints showed while the hand was open."""
        flexions = self._flexions_at(self._data.actuator_length[self._empty.parts.actuators], seen)
        if not seen.commands or self._hand.is_open(seen.commands, within=1e-6):
            self._offsets = np.clip(flexions, -LARGEST_OFFSET, 0.0)
        return flexions - self._offsets

    def _lengths_by_efforts(self, seen: Observation) -> Floats | None:
        """None if an actuator has no spring, because its effort then only repeats its command.

        Efforts that are all zero have not been measured.
        """
        efforts = in_order(seen.efforts, self._hand.actuator_names)
        commands = None if efforts is None else in_order(seen.commands, self._hand.actuator_names)
        if efforts is None or commands is None or not (self._spring.all() and efforts.any()):
            return None
        by_spring = efforts - self._empty.gains * commands - self._bias
        return by_spring / self._spring

    def _pose(self, angles: Floats) -> None:
        self._data.qpos[self._addresses] = angles
        for stage in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_tendon):
            stage(self._model, self._data)
        for stage in (mujoco.mj_transmission, mujoco.mj_passive, mujoco.mj_collision):
            stage(self._model, self._data)

    def _flexions_at(self, lengths: Floats, seen: Observation) -> Floats:
        """Actuators that move the same fingers all lead them by their mean lead."""
        needed = self._friction - self._shares @ self._data.qfrc_spring[self._dofs]
        at_open = self._empty.gains * self._hand.open + self._bias + self._spring * lengths
        own = (needed - self._closing * at_open) * self._per_pull
        commanded = self._hand.reported_flexion(seen.commands) if self._has_groups else None
        if commanded is None:
            return self._means @ own
        return commanded - self._means @ (commanded - own)

    def _is_advancing(self, progress: Floats, elapsed: float) -> np.ndarray:
        """The marks only ratchet forward while the hand closes, so that noise soon stops moving them."""
        has_moved = progress > self._marks + ADVANCE
        has_opened = ~(progress > self._marks - REOPENED)
        self._marks = np.where(has_moved | has_opened, progress, self._marks)
        self._still_for = np.where(has_moved, 0.0, self._still_for + elapsed)
        return self._still_for < STILL_AFTER

    def _by_virtual_work(self) -> tuple[Floats, Floats, Floats]:
        """The finger force (N) for each unit of flexion on a finger that cannot move, the effort
        that each unit of a joint's torque costs, and the weights of a mean over the actuators that
        move the same fingers.
        """
        empty, hand = self._empty, self._hand
        stroke = empty.stroke()
        roles = empty.parts.body_roles[self._model.dof_bodyid[self._dofs]]
        stiffness = np.zeros(len(hand.actuators))
        shares = np.zeros((len(hand.actuators), len(self._dofs)))
        means = np.eye(len(hand.actuators))
        for index, actuator in enumerate(hand.actuators):
            group = np.array([each.fingers == actuator.fingers for each in hand.actuators])
            lengths = np.abs(stroke.lengths) * group
            shortest, _, moving = empty.levers(stroke, actuator.fingers)
            if moving and self._pulls[index] and self._pulls @ lengths:
                stiffness[index] = self._pulls @ lengths / (moving * shortest)
                shares[index] = stroke.angles * np.isin(roles, actuator.fingers) / lengths.sum()
                means[index] = self._pulls * lengths / (self._pulls @ lengths)
        return stiffness, shares, means

    def _collide_with_itself(self) -> None:
        """Only the hand's own geoms collide in this copy of the model."""
        model, parts = self._model, self._empty.parts
        is_other = parts.body_roles[model.geom_bodyid] < PALM
        model.geom_contype[is_other] = model.geom_conaffinity[is_other] = 0
        model.flex_contype[:] = model.flex_conaffinity[:] = 0
        model.geom_margin[:] = model.body_margin[:] = TOUCHING
        model.opt.disableflags &= ~int(mujoco.mjtDisableBit.mjDSBL_CONTACT)
        self._roles = parts.body_roles[model.geom_bodyid]
        self._pose(self._empty.open[self._addresses])
        self._joined = self._touching_itself()

    def _touching_itself(self) -> set[tuple[int, int]]:
        """Each finger that touches another part of the hand, with the geom that it touches."""
        if not self._data.ncon:
            return set()
        roles = self._roles
        return {
            (int(roles[own]), other)
            for pair in self._data.contact.geom.tolist()
            for own, other in (pair, pair[::-1])
            if roles[own] >= 0 and roles[own] != roles[other]
        }
