"""A grasp that feels its way, for a hand whose stiffness nobody has stated.

First each finger closes until it touches, no faster than lets it stop within the crush limit, and
there it waits for the others. Then all squeeze together in short steps. Each step aims at a share
of the force that is lacking, and what it brings corrects the estimate of the stiffness.
"""

import math

import numpy as np

from grasp_cert.control import tuning
from grasp_cert.control.moves import Move, Situation
from grasp_cert.core.arrays import Floats
from grasp_cert.core.drives import Drives
from grasp_cert.core.filters import Trend
from grasp_cert.core.gate_state import Action


class Feeler:
    """One grasp. Afterwards `gain` is the stiffness that it found, in N for each unit of flexion."""

    def __init__(self, drives: Drives, flexion: Floats, moves: np.ndarray) -> None:
        """`moves` tells which actuators close at all."""
        self.is_done = False
        self._drives = drives
        self._moves = moves
        self._reached = flexion.copy()  # where each free finger is, behind its command
        self._has_touched = np.zeros(len(flexion), bool)
        self._is_squeezing = False
        self._brushed_at = math.inf  # when a lone actuator first felt the object, however faintly
        self._elapsed = 0.0  # s of this phase, or of this step of the squeeze
        self.stiffening = 1.0  # the stiffness found, over that expected on the stiffest object
        self._aim = flexion.copy()
        self._shares = np.ones(len(flexion))
        self._step_from = flexion.copy()
        self._force_before = math.nan  # N when this step began
        self._steady_for = 0.0  # s
        self._force = Trend(tuning.FEEL_FAST, tuning.FEEL_SLOW)

    @property
    def gain(self) -> Floats:
        return self.stiffening * self._drives.stiffness

    def move(self, now: Situation, round_trip: float) -> Move:
        """`round_trip` is the time from a command to news of it (s), if less than the settings allow."""
        allowed = now.settings.latency - float(self._drives.lag.max())
        transport = min(max(allowed, tuning.LONGEST_STEP / 2), round_trip + self._drives.dead_time)
        self._elapsed += now.dt
        if now.dt > 0:
            self._force.update(now.certificate.grip_force, now.dt)
        self._reached += self._drives.followed(now.flexion - self._reached, now.dt)
        if not self._is_squeezing:
            self._approach(now, transport)
        if self._is_squeezing:
            self._squeeze(now, transport)
        fastest = np.where(self._drives.by_effort, np.inf, self._speeds(now, transport) * now.dt)
        # Taking back a command that the finger has not yet followed sets no energy free.
        loosest = np.minimum(self._reached, now.flexion - now.gentle_speed * now.dt)
        loosest = np.where(self._drives.by_effort, 0.0, loosest)
        wanted = np.clip(np.minimum(self._aim, self._furthest(now)), loosest, now.flexion + fastest)
        reason = f"to a grip of {now.settings.grip_force:g} N"
        return Move((wanted - now.flexion) * self._moves, Action.CLOSING, reason)

    def _furthest(self, now: Situation) -> Floats:
        """An effort is never raised far past the one that should do, lest it wind up."""
        drives = self._drives
        enough = drives.neutral + tuning.EFFORT_SPARE * now.settings.grip_force / drives.stiffness
        by_effort = np.minimum(np.maximum(drives.approach, enough), 1.0)
        return np.where(drives.by_effort, by_effort, now.reach)

    def _speeds(self, now: Situation, transport: float) -> Floats:
        """The flexion per second from which each finger can stop on the stiffest object."""
        drives = self._drives
        driven = drives.stiffness * (transport + tuning.LAG_LEFT * drives.lag)
        allowed = tuning.STRIKE * now.certificate.crush_force
        is_brushing = (
            not self._is_squeezing and 0 <= self._elapsed - self._brushed_at < tuning.BRUSH_TIME
        )
        fastest = now.settings.close_speed * (tuning.BRUSHING if is_brushing else 1.0)
        return np.minimum(allowed / (driven + drives.impact), fastest)

    def _approach(self, now: Situation, transport: float) -> None:
        drives = self._drives
        # A lone actuator has nobody to wait for, and may first have to push the object across.
        is_alone = self._moves.sum() == 1
        firm = tuning.OWN_SHARE * now.settings.grip_force if is_alone else now.touch
        touches = (now.forces > firm) & ~self._has_touched
        resting = (
            np.where(drives.by_effort, drives.neutral, self._reached) + now.touch / drives.stiffness
        )
        self._has_touched |= touches
        self._aim = np.where(touches, resting, self._aim)
        self._aim = np.where(
            self._has_touched, self._aim, np.where(drives.by_effort, drives.approach, 1.0)
        )
        if is_alone and now.certificate.grip_force > 0 and self._brushed_at == math.inf:
            self._brushed_at = self._elapsed
            self._aim = np.where(drives.by_effort, self._aim, self._reached)
        has_run_out = np.where(
            drives.by_effort,
            self._elapsed > tuning.STROKE_SPARE * drives.stroke_time + transport,
            self._reached > now.reach - tuning.ARRIVED,
        )
        if not (self._has_touched | has_run_out)[self._moves].all():
            return
        self.is_done = not (self._has_touched.any() or now.certificate.grip_force > now.touch)
        self._has_touched |= now.forces > now.touch
        self._is_squeezing = not self.is_done
        # Fingers on the same side share what one finger opposite them presses with.
        directions = drives.directions * self._has_touched[:, None]
        fingers = np.unique(directions, axis=0)
        company = np.maximum(np.maximum(directions @ fingers.T, 0.0).sum(axis=1), 1.0)
        shares = self._has_touched / company
        self._shares = shares / (shares.max() or 1.0)
        if self._is_squeezing:
            self._stop_short(now)

    def _squeeze(self, now: Situation, transport: float) -> None:
        target = now.settings.grip_force
        lag = float(self._drives.lag.max())
        force = self._force.level
        missing = target - force
        is_moving = (
            abs(self._force.slope) * lag > tuning.GOOD_ENOUGH * target + self._force.doubt * lag
        )
        is_near = abs(missing) < tuning.CLOSE_ENOUGH * target + self._force.noise / 2
        at_end = self._reached > self._furthest(now) - tuning.ARRIVED
        is_spent = missing > 0 and at_end[self._shares > 0].all()
        is_steady = (is_near and not is_moving) or is_spent
        self._steady_for = max(
            self._steady_for + (now.dt if is_steady else -tuning.UNSTEADY * now.dt), 0.0
        )
        has_settled = self._steady_for > tuning.SETTLE_TIME + transport
        # A warning from the first touch should have passed, so that the outcome comes with a verdict.
        is_clear = now.certificate.momentary is None or self._steady_for > tuning.LONGEST_WAIT
        self.is_done = has_settled and is_clear

        is_closing = (self._aim > self._reached + tuning.STILL)[self._shares > 0].any()
        overshoot = now.certificate.grip_force - target - tuning.NOISE_ROOM * self._force.noise
        step_time = transport + tuning.STEP_TIME + tuning.STEP_LAGS * lag
        if is_closing and self._force_before < target and overshoot > tuning.OVERSHOOT * target:
            self._stop_short(now)
        elif self._elapsed > step_time + is_moving * lag:
            self._learn(now, force)
            to_add = tuning.STEP_SHARE * missing * (abs(missing) > tuning.GOOD_ENOUGH * target)
            self._aim = np.clip(now.flexion + self._shares * to_add / self.gain, 0.0, 1.0)
            self._begin_step(now, force)

    def _stop_short(self, now: Situation) -> None:
        """The object has met something firm. Keep only the command that the grip surely needs."""
        drives = self._drives
        needed = tuning.OWN_SHARE * self._shares * now.settings.grip_force / drives.stiffness
        self._aim = np.where(drives.by_effort, drives.neutral, self._reached) + needed
        self._aim = np.where(self._shares > 0, self._aim, now.flexion)
        self.stiffening = 1.0
        self._begin_step(now, math.nan)

    def _learn(self, now: Situation, force: float) -> None:
        """A stiffer object is believed at once, and a softer one by halves."""
        moved = (now.flexion - self._step_from) * self._drives.stiffness
        expected = moved[np.argmax(np.abs(moved))]
        if abs(expected) * self.stiffening > tuning.CREEP * now.settings.grip_force / 2:
            found = (force - self._force_before) / expected
            if not math.isnan(found):
                least = max(tuning.SOFTENING * self.stiffening, tuning.SOFTEST)
                self.stiffening = min(max(found, least), tuning.STIFFEST)

    def _begin_step(self, now: Situation, force: float) -> None:
        self._step_from = now.flexion
        self._force_before = force
        self._elapsed = 0.0
