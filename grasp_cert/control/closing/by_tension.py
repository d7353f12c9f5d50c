"""Closing a hand that feels only its tendons' tensions.

A finger closes no faster than lets it stop within the tension that it may still add:

    speed ≤ (wanted - tension) / (stiffness · lag)

with the stiffness of a finger that cannot move at all. A grip is never eased, because gear friction
would then hide the tension from the current.
"""

from dataclasses import replace

import numpy as np

from grasp_cert.control import motions, tuning
from grasp_cert.control.closing.policy import ClosingPolicy
from grasp_cert.control.limits.force_forecast import limited
from grasp_cert.control.motions import Move, Situation
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Limit, Verdict
from grasp_cert.core.filters import SPIKE_TIME
from grasp_cert.core.gate_state import Action
from grasp_cert.sensing.sources.tendons import FIRM, Tendons

TOUCH = 1.5  # times the least touch, above which a finger clearly pulls
FRUITLESS = 0.06  # flexion
RESUME = 0.75  # share of the wanted tension, below which a finger that had arrived closes again
LAG = 1.5  # times the latency; the filter's tail comes after it
NEAR = 0.06  # share of the wanted tension within which a finger has arrived
USABLE = 0.92  # share of the crush limit and of the sustained tension; the rest is for noise
FEEL_TIME = 0.2  # s for the certificate to tell a touch from a motor's starting current
WARNED_FOR = 0.4  # s of `tighten` before a hold tightens; a loss shows sooner


class TensionPolicy(ClosingPolicy):
    """Stops each finger on touch. When all have stopped, those that touch squeeze together."""

    lag = 0.06  # s; a servo's frame, and the filter on its current
    # The certificate has weighed the evidence of a loss, so a second reading is enough. But gear
    # friction hides an eased grip from it.
    loss_time, eased_loss_time = 0.005, np.inf
    uses_grip_force = False

    def __init__(self, tendons: Tendons) -> None:
        super().__init__(tendons.hand)
        self._tendons = tendons
        self.begin(tendons.fist)

    def begin(self, flexion: Floats) -> None:
        count = len(flexion)
        self._is_squeezing = False
        self._has_touched = np.zeros(count, bool)
        self._has_arrived = np.zeros(count, bool)  # at the wanted tension
        self._highest = np.zeros(count)  # N
        self._highest_at = np.zeros(count)  # flexion
        self._firm_since = np.full(count, np.inf)  # s; the time of a touch's first reading
        self._still_for = self._warned_for = 0.0  # s

    def close(self, now: Situation) -> Move:
        tendons = self._tendons
        if self._is_squeezing:
            step = np.maximum(now.reach - now.flexion, 0.0) * self._has_touched
            step *= ~self._is_giving_way(now)
            # With no sign of an object, they would go on to squeeze each other.
            step *= (now.flexion < tendons.fist) | (now.certificate.contacts > 0)
            reason = f"to a tension of {now.settings.grip_tension:g} N"
        else:
            # A finger stops at a touch that is firm enough for the certificate to count it,
            # but for good only if that lasts.
            is_firm = self.tensions(now) > FIRM * tendons.touch
            read_at = now.time - now.age
            self._firm_since = np.where(is_firm, np.minimum(self._firm_since, read_at), np.inf)
            self._has_touched |= read_at - self._firm_since > SPIKE_TIME
            left = np.maximum(np.minimum(tendons.fist, now.reach) - now.flexion, 0.0)
            step = left * ~self._has_touched * ~is_firm
            reason = "until each finger touches"
        move = self.within_limits(Move(step, Action.CLOSING, reason), now)
        self._still_for = 0.0 if move.step.max() > tuning.STILL else self._still_for + now.dt
        if not self._is_squeezing and self._still_for > now.latency:
            self._has_touched |= self.tensions(now) > tendons.touch
            self._is_squeezing = True
            self._still_for = 0.0
        return move

    def _is_giving_way(self, now: Situation) -> np.ndarray:
        """A finger whose tension has stopped rising is buckling, or rolling off the object."""
        tensions = self.tensions(now)
        is_rising = (tensions > self._highest) | (self._highest < TOUCH * self._tendons.touch)
        self._highest = np.maximum(self._highest, tensions)
        self._highest_at[is_rising] = now.flexion[is_rising]
        return now.flexion > self._highest_at + FRUITLESS

    def is_closed(self, has_settled: bool) -> bool:
        return self._is_squeezing and self._still_for > FEEL_TIME

    def grips(self, now: Situation, was_held: bool) -> bool:
        """One finger on the object keeps a hold, for as long as it clearly pulls."""
        is_kept = was_held and (self.tensions(now) > TOUCH * self._tendons.touch).any()
        return now.certificate.contacts >= (1 if is_kept else min(2, len(now.flexion)))

    def keep_hold(self, now: Situation, deepest: Floats) -> Move:
        """Free fingers follow the goal. Those that pull follow it only inward."""
        is_pulling = self.tensions(now) > self._tendons.touch
        self._warned_for = (self._warned_for + now.dt) * (now.certificate.latest is Verdict.TIGHTEN)
        if self._warned_for > WARNED_FOR:
            step = is_pulling * now.settings.close_speed * now.dt
            reason = "the declared load needs more than the set tension"
            most = min(now.settings.max_grip or np.inf, now.certificate.crush_force)
            now = now._replace(certificate=replace(now.certificate, crush_force=most))
            return self.within_limits(Move(step, Action.TIGHTENING, reason), now, growth=np.inf)
        self._has_arrived &= not self._warned_for  # fingers that have sagged may close again
        step = np.maximum(motions.follow_freely(now).step, np.where(is_pulling, 0.0, -np.inf))
        return self.within_limits(Move(step, Action.HOLDING, now.certificate.reason), now)

    def tensions(self, now: Situation) -> Floats:
        """As they are once sticking gears give. A certificate without them allows no closing."""
        given = now.certificate.tensions
        if len(given) != len(now.flexion):
            return self._tendons.stall_tension
        return np.array(given) + self._tendons.overread

    def within_limits(self, move: Move, now: Situation, growth: float = 1.0) -> Move:
        """Slow the closing part of a move, so that no tension passes `growth` times the set one."""
        tendons = self._tendons
        tensions = self.tensions(now)
        ceilings = self._ceilings(now, tensions)
        wanted = np.minimum.reduce([*ceilings.values()]).clip(
            max=growth * now.settings.grip_tension
        )
        self._has_arrived = tensions > wanted * np.where(self._has_arrived, RESUME, 1 - NEAR)
        lacking = (wanted - tensions) * ~self._has_arrived
        # The baseline was measured at `close_speed`, and holds for no faster one.
        speed = np.minimum(
            lacking / (tendons.stiffness * LAG * now.latency), now.settings.close_speed
        )
        step = np.minimum(move.step, np.clip(tendons.furthest - now.flexion, 0.0, speed * now.dt))
        is_held_back = (move.step > tuning.STILL) & (lacking == 0)
        for limit, ceiling in ceilings.items():
            if (is_held_back & (ceiling <= wanted)).any() and move.action is not Action.CLOSING:
                return limited(step, limit)
        return move._replace(step=step)

    def _ceilings(self, now: Situation, tensions: Floats) -> dict[Limit, Floats]:
        """The tensions at which each limit is reached. Force grows with them, energy as their square."""
        certificate = now.certificate
        hidden = self._tendons.hidden
        largest = max(tensions.max(), self._tendons.touch.max()) + hidden
        force = certificate.grip_force or largest.max()
        energy = max(certificate.stored_energy, 1e-12)
        # That force is smoothed, so while it rises it would allow too much. A sensor may raise it.
        gains = np.maximum(force / largest, certificate.force_gains or 0.0)
        return {
            Limit.CRUSH: USABLE * certificate.crush_force / gains - hidden,
            Limit.ENERGY: largest * np.sqrt(tuning.USABLE * certificate.energy_budget / energy)
            - hidden,
            Limit.STRENGTH: USABLE * self._tendons.sustained_tension(now.flexion),
        }
