"""What the servos' efforts show over time: which fingers have met an object, and if it has gone.

Tension alone proves no object, because a fist has it too. A finger may have met one if its tension
began short of the place where it meets the empty fist. But a crooked fist can form sooner for one
finger, so one of them must have felt something while no two fingers could yet meet.

A hold that was not seen to form, as after a restart, is adopted if one finger pulls harder than it
would in a fist. Its fingers count toward the load held only as far as something vouches for them.
"""

import math
from typing import NamedTuple

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.filters import SpikeWatch
from grasp_cert.core.hand import OPEN
from grasp_cert.sensing.sources.tendons import FIRM, Tendons

IMPOSSIBLE_EFFORT = 1.6  # an open shunt lifts its pin to the supply
NO_EFFORT = 0.25  # share of the free effort, below which a closing servo is not being measured
TAUT_BY = 0.1  # flexion by which any tendon has taken up its slack
SILENT_FOR = 0.12  # flexion that a servo may close by with no effort to be seen
TOUCH_TIME = 0.12  # s; the current that speeds a motor up has faded by then
FAINT_FOR = 0.07  # flexion over which an object's tension becomes firm
PROOF = 1.3  # times the touch tension
PUSHED_ALONG = 0.12  # flexion by which a finger may move a light object before it is gripped
MOVED_ON = 0.03  # flexion
SHORT_OF_FIST = 0.01  # flexion
LET_GO = 0.5  # share of the touch tension, below which a finger is free again
FIST_SHIFT = 0.02  # flexion by which a fist may form sooner than it did in calibration
COLLAPSE = 0.55  # share of its peak, below which the summed tension shows that the object has gone
SAG = 0.8  # likewise, if a fist would explain what is left
SMOOTHING = 0.08  # s
BACKED_OFF = 0.005  # flexion
FIRST_LOOK = 0.2  # s for which a hand that is found closed is only watched


class Feel(NamedTuple):
    """Arrays have one entry for each actuator."""

    tensions: Floats  # N, as read; gear friction hides some once a servo has backed off
    smoothed: Floats  # N, with less noise and more lag
    remembered: Floats  # N, smoothed, with what may be hidden so
    pressed: Floats  # m of tendon wound since the tension began
    met_at: Floats  # the flexion at which it began
    on_object: np.ndarray
    vouched_for: np.ndarray  # those of them that surely are
    has_lost: bool  # the object has gone, and the hand has not opened since


class Adoptable(NamedTuple):
    """What a hold must show, to be adopted."""

    vouched_for: np.ndarray | None  # None while only the tensions can tell
    least_tension: float = 0.0  # N, summed
    flexion: Floats | None = None  # at which the fingers must still be


class Touch:
    def __init__(self, tendons: Tendons) -> None:
        count = len(tendons.fist)
        self._tendons = tendons
        self.needed = min(2, count)  # fingers that make a hold
        self._flexion = np.zeros(count)
        self._began_at = np.zeros(count)  # the flexion at which the tension began
        self._is_touching = np.zeros(count, bool)
        self._pulled_at = np.zeros(count)  # the flexion at which it was last seen
        self._pulled_since = np.zeros(count)  # s
        self._began_clear = np.zeros(count, bool)  # whether no fist could explain it
        self._was_firm = np.zeros(count, bool)
        self._proved_at = np.full(count, -math.inf)  # flexion
        self._tightest = np.zeros(count)  # flexion
        self._at_tightest = np.zeros(count)  # N
        self._closed_unseen = np.zeros(count)  # flexion
        self._smoothed = np.zeros(count)
        self._time = -math.inf
        self._peaks = np.zeros(count)  # N, when the grip was at its firmest
        self._has_lost = False
        self._spikes = SpikeWatch()
        self._was_pulling = np.zeros(count, bool)  # firmly, at the last believable reading
        self._found_closed_at = math.inf  # s
        self._adoptable: Adoptable | None = None
        self._vouched_for = np.ones(count, bool)

    def feel(self, flexion: Floats, efforts: Floats, time: float, was_held: bool) -> Feel:
        """Take the commanded flexions and the efforts. It raises if a reading cannot be true.

        `was_held` is the gate's word, which counts only for a hand that is found closed.
        """
        tendons = self._tendons
        if self._time == -math.inf and flexion.max() > TAUT_BY:
            self._flexion, self._found_closed_at = flexion, time
            self._adoptable = Adoptable(np.zeros(len(flexion), bool))
        moved = flexion - self._flexion
        self._flexion = flexion
        self._check(efforts, moved)
        # A motor that starts leaps too, so before a hold such a reading is used, but not remembered.
        is_spike = self._spikes.is_spike(efforts.max(), time - self._time)
        if is_spike and self._peaks.any():
            raise GraspCertError(
                "a current has leapt, and the next readings will tell if that is real"
            )
        tensions = tendons.tension(efforts, flexion)
        blend = 0.0 if is_spike else -math.expm1(-max(time - self._time, 0.0) / SMOOTHING)
        self._smoothed = self._smoothed + blend * (tensions - self._smoothed)
        self._time = time
        self._note_beginnings(tensions, moved, time)
        lasting = np.minimum(tensions, self._smoothed)  # slow to rise, and quick to fall
        self._was_pulling = lasting > FIRM * tendons.touch
        if 0 <= time - self._found_closed_at < FIRST_LOOK:
            self._adoptable = Adoptable(None) if was_held else self._adoptable
            raise GraspCertError("the hand was found closed, and its tensions are being read")
        self._adopt(lasting, time)
        remembered = self._remember(self._smoothed)
        on_object = self._began_clear & self._was_firm & (time - self._pulled_since >= TOUCH_TIME)
        on_object &= self._is_proved(tensions, moved)
        self._note_loss(tensions, on_object)
        pressed = np.maximum(flexion - self._began_at, 0.0) * np.abs(tendons.hand.travel)
        on_object &= not self._has_lost
        sure = on_object & self._vouched_for
        return Feel(
            tensions,
            self._smoothed,
            remembered,
            pressed,
            self._began_at.copy(),
            on_object,
            sure,
            self._has_lost,
        )

    def _adopt(self, tensions: Floats, time: float) -> None:
        """`tensions` must not lag a fall, or a hold that is collapsing would be adopted again."""
        tendons, flexion = self._tendons, self._flexion
        wanted = self._adoptable
        if flexion.max() < TAUT_BY:
            self._adoptable = None
            self._vouched_for = np.ones(len(flexion), bool)
        elif not wanted and self._closed_unseen.max() > MOVED_ON and not self._peaks.any():
            # A touch may have been missed while that finger read nothing.
            self._adoptable = Adoptable(np.zeros(len(flexion), bool))
        is_seen_to_form = self._began_clear.sum() >= self.needed and self._proved_at.max() > 0
        if not wanted or is_seen_to_form:
            return
        if wanted.flexion is not None and np.abs(flexion - wanted.flexion).max() > MOVED_ON:
            self._adoptable = None
            return
        firm = FIRM * tendons.touch
        is_pulling = self._was_pulling
        is_held_open = is_pulling & (
            tensions > tendons.tension_in_a_fist(flexion + FIST_SHIFT) + firm
        )
        if (
            is_pulling.sum() < self.needed
            or not is_held_open.any()
            or tensions.sum() < wanted.least_tension
        ):
            return
        self._adoptable, self._has_lost = None, False
        self._vouched_for = is_held_open if wanted.vouched_for is None else wanted.vouched_for
        for flags in (self._is_touching, self._began_clear, self._was_firm):
            flags |= is_pulling
        latest = np.minimum(
            flexion - tensions / tendons.stiffness, tendons.fist - 2 * SHORT_OF_FIST
        )
        self._began_at[is_pulling] = self._proved_at[is_pulling] = latest[is_pulling]
        self._pulled_since[is_pulling] = time - 2 * TOUCH_TIME

    def _check(self, efforts: Floats, moved: Floats) -> None:
        flexion = self._flexion
        is_silent = efforts < NO_EFFORT * self._tendons.free_effort(flexion)
        is_silent &= self._tendons.has_shunts  # a bus servo's zero is a true reading
        self._closed_unseen += np.maximum(moved, 0.0) * (flexion > TAUT_BY)
        self._closed_unseen[~is_silent | (flexion < OPEN)] = 0.0
        for faulty, cause in (
            (~(efforts < IMPOSSIBLE_EFFORT), "reads more than a servo can draw"),
            (
                is_silent & self._was_pulling & (flexion > self._tightest - BACKED_OFF),
                "fell to zero while it pulled",
            ),
            (self._closed_unseen > SILENT_FOR, "stayed at zero while it closed"),
        ):
            if faulty.any():
                names = ", ".join(np.array(self._tendons.hand.actuator_names)[faulty])
                raise GraspCertError(f"the current of {names} {cause}; run `grasp-cert doctor`")

    def _note_beginnings(self, tensions: Floats, moved: Floats, time: float) -> None:
        """A servo draws less once it stops, so a touch ends only if the finger moves on freely."""
        tendons = self._tendons
        flexion = self._flexion
        is_pulling = tensions > LET_GO * tendons.touch
        self._pulled_at[is_pulling] = flexion[is_pulling]
        self._pulled_since[~is_pulling] = time
        has_moved_on = flexion > self._pulled_at + MOVED_ON
        # A motor that unwinds draws current too.
        has_unwound = (moved < 0) & (flexion <= self._began_at)
        self._is_touching &= ~(has_moved_on | has_unwound)
        begins = ~self._is_touching & (tensions > tendons.touch) & (moved >= 0)
        self._began_clear &= self._is_touching
        # A finger that has passed its own place in the fist may be in any other's way.
        may_be_in_the_way = (flexion > tendons.fist + FIST_SHIFT) & ~self._began_clear
        is_clear = (flexion < tendons.fist - SHORT_OF_FIST) & ~may_be_in_the_way.any()
        self._is_touching |= begins
        self._began_clear |= begins & is_clear
        self._began_at[begins] = flexion[begins]
        self._pulled_since[begins] = time
        # Friction that drifts can pass for a faint touch over a long way.
        self._was_firm = self._is_touching & (
            self._was_firm | (self._smoothed > FIRM * tendons.touch)
        )
        is_faint = self._is_touching & ~self._was_firm
        self._began_at[is_faint] = np.maximum(self._began_at, flexion - FAINT_FOR)[is_faint]
        self._began_clear &= self._began_at < tendons.fist - SHORT_OF_FIST

    def _is_proved(self, tensions: Floats, moved: Floats) -> bool:
        """Whether a finger is still about where it felt something that no other could have been."""
        tendons = self._tendons
        self._proved_at[(moved < 0) & ~self._is_touching] = -math.inf
        if self._flexion.max() < tendons.fist.min():
            is_felt = (tensions > PROOF * tendons.touch) & (moved >= 0)
            self._proved_at[is_felt] = self._flexion[is_felt]
        is_near = self._began_at < self._proved_at + PUSHED_ALONG
        return bool((self._is_touching & is_near).any())

    def _remember(self, tensions: Floats) -> Floats:
        """A servo that backs off stops drawing current long before its tendon is slack."""
        flexion = self._flexion
        unloaded_at = np.maximum(self._began_at - TAUT_BY, 0.0)
        is_current = (flexion > self._tightest - BACKED_OFF) | (flexion <= unloaded_at)
        self._tightest[flexion <= unloaded_at] = 0.0
        self._tightest = np.maximum(self._tightest, flexion)
        self._at_tightest[is_current] = tensions[is_current]
        left = (flexion - unloaded_at) / np.maximum(self._tightest - unloaded_at, BACKED_OFF)
        return np.maximum(tensions, self._at_tightest * np.clip(left, 0.0, 1.0))

    def _note_loss(self, tensions: Floats, on_object: np.ndarray) -> None:
        """Once lost, fingers that snap shut on each other must not pass for a new hold."""
        tendons = self._tendons
        if self._has_lost:
            self._has_lost = bool((tensions > LET_GO * tendons.touch).any())
            self._began_clear[:] = False
            return
        if (on_object & (self._flexion < self._tightest - BACKED_OFF)).any():
            self._peaks = np.zeros(len(tensions))  # the hand's own easing hides the tension
            return
        in_a_fist = tendons.tension_in_a_fist(self._flexion + FIST_SHIFT)
        is_shown = (tensions > in_a_fist + tendons.touch).any()
        least = (COLLAPSE if is_shown else SAG) * self._peaks.sum()
        # Fingers that buckle on a box lose tension too, but then another is still held far open.
        is_held_open = tensions > np.maximum(SAG * self._peaks, in_a_fist + FIRM * tendons.touch)
        is_held_open &= on_object
        is_firm = on_object.sum() >= self.needed and tensions.sum() > FIRM * tendons.touch.sum()
        if tensions.sum() < least and not is_held_open.any():
            self._has_lost = True
            vouched_for = self._began_clear & self._was_firm & self._vouched_for
            self._adoptable = Adoptable(vouched_for, SAG * self._peaks.sum(), self._flexion)
            self._began_clear[:] = False
            self._peaks = np.zeros(len(tensions))
        elif is_firm and self._smoothed.sum() > self._peaks.sum():
            self._peaks = self._smoothed
