"""The two phases of a grasp on an object of unknown stiffness: approach, and then squeeze."""

import math

import numpy as np

from grasp_cert.control import tuning
from grasp_cert.control.motions import Situation
from grasp_cert.core.arrays import Floats, size
from grasp_cert.core.certificate import is_one_sided
from grasp_cert.core.drives import Drives
from grasp_cert.core.filters import Trend


class Approach:
    """Each finger closes until it touches, and waits there."""

    def __init__(self, drives: Drives) -> None:
        self.has_touched = np.zeros(len(drives.moves), bool)
        self.is_over = False
        self._drives = drives
        self._aim = np.where(drives.by_effort, drives.approach, 1.0)
        self._is_alone = drives.moves.sum() == 1
        self._is_coupled = self._is_alone and not drives.by_effort.any()
        self._elapsed = 0.0  # s
        self._knocked_at = math.inf  # when the first of two coupled jaws met the object

    def aim(self, now: Situation, reached: Floats, transport: float) -> Floats:
        """The flexion to move toward. `reached` is where the fingers are, behind their commands."""
        drives = self._drives
        self._elapsed += now.dt
        if self._is_coupled and is_one_sided(now.certificate):
            self._knocked_at = min(self._knocked_at, self._elapsed)
        # That blow is no grip. Starting again from rest lets the object turn flat between the jaws.
        if 0 <= self._elapsed - self._knocked_at < transport + tuning.TURN_TIME:
            return np.minimum(reached, now.flexion)
        # A lone actuator has nobody to wait for, and may first have to push the object across.
        firm = tuning.OWN_SHARE * now.settings.grip_force if self._is_alone else now.touch
        touches = (now.forces > firm) & drives.moves & ~self.has_touched
        self.has_touched |= touches
        self._aim[touches] = (drives.unloaded(reached) + now.touch / drives.stiffness)[touches]

        is_late = self._elapsed > tuning.STROKE_SPARE * drives.stroke_time + transport
        has_run_out = np.where(drives.by_effort, is_late, reached > now.reach - tuning.ARRIVED)
        self.is_over = bool((self.has_touched | has_run_out)[drives.moves].all())
        if self.is_over:
            self.has_touched |= (now.forces > now.touch) & drives.moves
            # An object that is met after all must not get the approach's effort.
            gentle = drives.effort_for(now.settings.grip_force)
            return np.where(drives.by_effort, np.minimum(gentle, self._aim), self._aim)
        return self._aim


class Squeeze:
    """The fingers that touch squeeze together in steps.

    Each step aims at a share of the force that is lacking, and what it brings corrects the estimate of
    the stiffness. All follow the finger that presses hardest, so none fights another and walks the object.
    """

    def __init__(
        self, drives: Drives, touching: np.ndarray, now: Situation, reached: Floats
    ) -> None:
        self.is_done = False
        self.stiffening = 1.0  # the stiffness found, over that expected on the stiffest object
        self._drives = drives
        self._touching = touching
        self._shares = drives.balanced_shares(touching)
        self._force = Trend(tuning.FEEL_FAST, tuning.FEEL_SLOW)
        self._steady_for = self._elapsed = 0.0  # s
        self._push = 1.0  # times the grip force; 0 once pushing has been given up
        self._flexion = now.flexion
        self._stop_short(now, reached)

    def aim(self, now: Situation, reached: Floats, furthest: Floats, transport: float) -> Floats:
        """The flexion to move toward. `reached` is where the fingers are, behind their commands."""
        target = self._target(now)
        force, lag = self._force, float(self._drives.lag.max())
        # A step's effect is awaited from when its command has stopped moving.
        self._elapsed = (self._elapsed + now.dt) * (
            size(now.flexion - self._flexion) < tuning.STILL
        )
        self._flexion = now.flexion
        if now.dt > 0:
            force.update(now.certificate.grip_force, now.dt)
        missing = target - force.level
        is_changing = (abs(force.slope) - force.standard_error) * lag > tuning.GOOD_ENOUGH * target
        is_near = abs(missing) < tuning.CLOSE_ENOUGH * target + force.noise / 2
        is_spent = missing > 0 and (reached > furthest - tuning.ARRIVED)[self._touching].all()
        self._note_steadiness(now, (is_near and not is_changing) or bool(is_spent), transport)

        is_closing = (self._aim > reached + tuning.STILL)[self._touching].any()
        overshoot = now.certificate.grip_force - target - tuning.NOISE_ROOM * force.noise
        # A force that creeps toward the target is worth waiting for. One that creeps away is not.
        is_coming = is_changing and force.slope * missing > 0
        step_time = transport + tuning.STEP_TIME + (tuning.STEP_LAGS + is_coming) * lag
        if is_closing and self._force_before < target and overshoot > tuning.OVERSHOOT * target:
            self._stop_short(now, reached)
        elif self._elapsed > step_time:
            self._learn(now)
            to_add = tuning.STEP_SHARE * missing * (abs(missing) > tuning.GOOD_ENOUGH * target)
            step = self._shares * to_add / (self.stiffening * self._drives.stiffness)
            self._begin_step(now.flexion + step, force.level)
        return self._aim

    def _target(self, now: Situation) -> float:
        """The grip force, or more while a heavy object has yet to be pushed to the other fingers."""
        grip = now.settings.grip_force
        if not (self._push and is_one_sided(now.certificate)):
            return grip
        most = max(tuning.HARDEST_PUSH * now.certificate.crush_force / grip, 1.0)
        if self._force.level > (1 - tuning.CLOSE_ENOUGH) * self._push * grip:
            self._push = min(tuning.PUSH_GROWTH * self._push, most) if self._push < most else 0.0
        return grip * max(self._push, 1.0)

    def _note_steadiness(self, now: Situation, is_steady: bool, transport: float) -> None:
        change = now.dt if is_steady else -tuning.UNSTEADY * now.dt
        self._steady_for = max(self._steady_for + change, 0.0)
        # A warning from the first touch should have passed, so that the outcome comes with a verdict.
        is_clear = now.certificate.momentary is None or self._steady_for > tuning.LONGEST_WAIT
        self.is_done = is_clear and self._steady_for > tuning.SETTLE_TIME + transport

    def _stop_short(self, now: Situation, reached: Floats) -> None:
        """The object has met something firm. Keep only the command that the grip surely needs."""
        drives = self._drives
        needed = self._shares * now.settings.grip_force / drives.stiffness
        aim = drives.unloaded(reached) + needed * np.where(drives.by_effort, 1.0, tuning.OWN_SHARE)
        self.stiffening = 1.0
        self._begin_step(np.where(self._touching, aim, now.flexion), math.nan)

    def _learn(self, now: Situation) -> None:
        """A stiffer object is believed at once, and a softer one by degrees.

        A finger that presses stands still, so its force follows the command and not `reached`.
        """
        moved = (now.flexion - self._step_from) * self._drives.stiffness
        expected = moved[np.argmax(np.abs(moved))]
        is_telling = abs(expected) * self.stiffening > tuning.CREEP * now.settings.grip_force / 2
        if is_telling and not math.isnan(self._force_before):
            found = (self._force.level - self._force_before) / expected
            # An effort gives the same force on any object, once it has settled.
            softest = 1.0 if self._drives.by_effort.any() else tuning.SOFTEST
            least = max(tuning.SOFTENING * self.stiffening, softest)
            self.stiffening = min(max(found, least), tuning.STIFFEST)

    def _begin_step(self, aim: Floats, force: float) -> None:
        self._aim = np.clip(aim, 0.0, 1.0)
        self._step_from = self._flexion
        self._force_before = force  # N; NaN if this step will teach nothing
        self._elapsed = 0.0  # s
