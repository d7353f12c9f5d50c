"""A held object's grip: it follows the load, and no request but `release` takes it below that."""

from collections import deque

import numpy as np

from grasp_cert.control import tuning
from grasp_cert.control.friction_search import FrictionSearch
from grasp_cert.control.limits.blind_fingers import blocked_forces
from grasp_cert.control.motions import Move, Situation
from grasp_cert.core.arrays import Floats, capped, clipped, largest, size, smallest
from grasp_cert.core.certificate import Verdict
from grasp_cert.core.gate_state import Action
from grasp_cert.core.hand import Hand

SEARCHING = "keeping a light grip while the rising load proves the friction"
AT_A_LIMIT = "at the crush limit or the energy budget, but a looser grip would lose the reserve"
CALL_RELEASE = "a looser grip would lose the reserve; call release to let go"


class GripRegulator:
    """Keeps the grip at the most that the load has needed of late, so a swing makes no chatter."""

    def __init__(self, hand: Hand) -> None:
        self._hand = hand
        self.forget()

    def forget(self) -> None:
        """The next hold is of another object."""
        self._search = FrictionSearch()
        self._needs: deque[tuple[float, float]] = deque()  # times, and falling grips in N

    def move(self, now: Situation, deepest: Floats) -> Move:
        """`deepest` is the flexion up to which the load may close each actuator."""
        scale, grip = _needed_scale(now), largest(now.forces)
        if self._search.goes_on(now) and scale > 1:
            return _hold(now, 1.0)._replace(reason=SEARCHING)
        most_needed = self._most_needed(scale * grip, now)
        if scale > 1 and now.certificate.latest in (Verdict.CERTIFIED, Verdict.TIGHTEN):
            return _tighten(now, scale, self._hand.advances(now.certificate), deepest)
        return _hold(now, most_needed / grip / tuning.RELAX_BELOW)

    def _most_needed(self, grip: float, now: Situation) -> float:
        needs = self._needs
        # A load that went unseen, as in a dropout or before a restart, may have needed all the grip.
        if not needs or now.time - needs[-1][0] > tuning.RELAX_DELAY:
            grip = max(grip, largest(now.forces))
        while needs and needs[-1][1] <= grip:
            needs.pop()
        needs.append((now.time, grip))
        while needs[0][0] < now.time - tuning.RELAX_DELAY - now.latency:
            needs.popleft()
        return needs[0][1]


def keeping_the_reserve(move: Move, now: Situation, floor: Floats | float) -> Move:
    """Shorten the opening part of a grasp's move, so that it leaves the grip which the load needs."""
    kept = np.maximum(now.forces * _needed_scale(now), tuning.SLACK * now.settings.grip_force)
    needed = _loosest(now, kept) * now.certificate.force_closure
    least = np.minimum(np.maximum(needed, floor) - now.flexion, 0.0)
    is_too_far = (move.step < least - tuning.STILL) & (now.forces > now.touch)
    shortened = Move(np.where(is_too_far, least, move.step), Action.LIMITED, CALL_RELEASE)
    return shortened if is_too_far.any() else move


def _needed_scale(now: Situation) -> float:
    """How many times the present grip the load needs, to be on target `lookahead` later."""
    certificate, settings = now.certificate, now.settings
    factor, target = certificate.load_factor, settings.target_load
    rise = min(settings.lookahead * max(certificate.load_rate, 0.0), tuning.MOST_RISE * factor)
    coming = factor + rise
    if certificate.friction == "proved":
        coming, target = min(coming, tuning.UNPROVED), settings.target_proved_load
    least = tuning.LEAST_SCALE if certificate.latest is Verdict.TIGHTEN else 0.0
    return max(coming / target, least)


def _loosest(now: Situation, kept: Floats) -> Floats:
    """The flexion down to which each finger is sure to keep these forces."""
    return np.minimum(now.felt - tuning.OWN_SHARE * (now.forces - kept) / now.gain, now.flexion)


def _tighten(now: Situation, scale: float, advances: Floats, deepest: Floats) -> Move:
    """Toward `scale` times the present grip, given how far (m) each actuator's fingers have moved in.

    The fingers that press share it evenly, which adds no net force. One that has moved further in
    than the others is pushing the object along, so it gets less, and a pried one gets all.
    """
    pressing = now.forces > now.touch
    lead = advances - smallest(advances[pressing])
    weights = pressing * clipped(1 - lead / tuning.PUSHING, 0.0, 1.0)
    mean_force = float(now.forces @ pressing) / np.count_nonzero(pressing)
    room = (now.settings.max_grip or np.inf) - largest(now.forces)
    to_add = min((min(scale, tuning.LARGEST_SCALE) - 1) * mean_force, room) * weights
    wanted = np.maximum(np.minimum(now.felt + to_add / now.gain, deepest), now.goal)
    step = capped(np.maximum(wanted - now.flexion, 0.0), now.settings.max_speed * now.dt)
    if room < now.touch:
        return Move(step, Action.LIMITED, "the load asks for more than max_grip")
    return Move(step, Action.TIGHTENING, "the load is eating into the reserve")


def _hold(now: Situation, least_scale: float) -> Move:
    """Toward the goal, but never looser than `least_scale` times the present grip."""
    settings, certificate = now.settings, now.certificate
    pressing = now.forces > now.touch
    to_goal = now.goal - now.flexion
    by_energy = certificate.stored_energy / certificate.energy_budget
    why_not_looser = CALL_RELEASE
    if max(certificate.grip_force / certificate.crush_force, by_energy) > tuning.BACK_OFF_ABOVE:
        to_goal, why_not_looser = -now.flexion * pressing, AT_A_LIMIT
    elif least_scale < 1 and largest(now.flexion - now.felt) > tuning.STILL:
        least_scale = 1.0  # no reading has answered the last tightening, so it may yet be needed
    if not size(to_goal):  # the usual case, and quick
        return Move(to_goal, Action.HOLDING, certificate.reason)
    loosest = now.flexion
    if least_scale < 1:
        loosest = _loosest(now, np.maximum(now.forces * least_scale, settings.least_force))
    fastest = settings.max_speed * now.dt
    gently = np.maximum(loosest - now.flexion, -now.gentle_speed * now.dt)
    is_free = blocked_forces(now) < settings.least_force
    step = clipped(to_goal, np.where(pressing, gently, -fastest * is_free), fastest)
    if smallest(step) < -tuning.STILL and not now.is_creep(step):
        return Move(step, Action.RELAXING, "the reserve allows a lighter grip")
    is_held_back = smallest(to_goal) < -tuning.STILL
    return Move(step, Action.HOLDING, why_not_looser if is_held_back else certificate.reason)
