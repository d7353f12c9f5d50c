"""The gate: it moves toward the goal as far as the certificate allows, and further if it must."""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from grasp_cert.control import motions, tuning
from grasp_cert.control.closing.policy import ClosingPolicy
from grasp_cert.control.grip_evidence import GripEstimate
from grasp_cert.control.grip_regulator import keeping_the_reserve
from grasp_cert.control.limits import blind_fingers, damage
from grasp_cert.control.link.latency import CommandLog
from grasp_cert.control.motions import Move, Situation
from grasp_cert.control.states import (
    HOLDING,
    NEXT_MOTION,
    UNDER_WAY,
    Event,
    Evidence,
    Grip,
    Motion,
    Request,
    outcome_of,
)
from grasp_cert.core.arrays import Floats, largest, size, smallest
from grasp_cert.core.certificate import Certificate, Limit, Verdict, as_simulated, unknown
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.filters import SpikeWatch
from grasp_cert.core.gate_settings import GateSettings
from grasp_cert.core.gate_state import Action, GateState, Outcome
from grasp_cert.core.hand import OPEN, Hand

FROZEN = "frozen until resume"
HELD_BACK = (Action.LIMITED, Action.HOLDING)
UNEXPLAINED = {
    Grip.UNKNOWN: "it is not yet known whether the hand holds anything",
    Grip.IN_DOUBT: (
        "the contacts vanished with no sign that the object has gone; "
        "is a sensor cut off, or is a second publisher sending empty clouds?"
    ),
}


class Gate:
    """Turns requests and certificates into actuator commands. It is handed the time, in seconds."""

    def __init__(self, hand: Hand, settings: GateSettings, policy: ClosingPolicy) -> None:
        self.hand, self.settings, self.policy = hand, settings, policy
        self.certificate = unknown("no certificate has arrived")
        self.motion = Motion.RESTING
        self.grip = GripEstimate(policy)
        self.request = Request(Event.GOAL, if_empty=Outcome.REACHED, abandoned=True)
        self.advice = ""  # about settings that do not suit this hand or this loop
        self.measured: Floats | None = None  # flexion of a gripper whose command leads it far
        self._move = Move(np.zeros(len(hand.actuators)), Action.IDLE, "no goal yet")
        self._spikes = SpikeWatch()
        self._fault = self.certificate.reason  # why the last certificate cannot be used
        self._repositioning = self._follows_goal = False
        # When each thing last happened. A reading is fresh unless it repeats the last one's forces.
        self._certified_at = self._fresh_at = self._stepped_at = self._moved_at = -math.inf
        self._eased_at = self._repositioned_at = self._closed_at = -math.inf
        self._periods = deque([0.0] * tuning.USUAL_STEPS, tuning.USUAL_STEPS)  # s between steps
        self.start_from(hand.open)

    @property
    def state(self) -> GateState:
        reason = f"{self._move.reason}; {self.advice}" if self.advice else self._move.reason
        outcome = outcome_of(self.motion, self.grip.state, self.request.if_empty)
        is_open = largest(self.flexion) < OPEN and not (self._repositioning or self._holds)
        return GateState(self._move.action, reason, self._repositioning, outcome, is_open)

    @property
    def stopped(self) -> bool:
        return self.motion is Motion.STOPPED

    @property
    def busy(self) -> bool:
        """Whether a `grasp` or a `release` is under way."""
        return self.motion in UNDER_WAY and self.request.kind is not Event.GOAL

    def start_from(self, commands: Floats, repeat_request: bool = False) -> None:
        """Take over a hand that is at rest at these commands.

        With `repeat_request` the last request starts again from there, even if it seemed done.
        """
        self.flexion = self._gripped_at = self._rest_goal = self.hand.flexion(commands)
        self.sent = CommandLog(self.flexion)
        self._take(Evidence.TAKEN_OVER)
        if not repeat_request or self.request.abandoned:
            self.abandon()
        elif self.request.kind is Event.GRASP:
            self.grasp(self.request.reach, self.request.most_force, self.request.hurry_to)
        else:
            self._begin(Request(self.request.kind), self._goal)

    def set_goal(self, flexions: Mapping[str, float]) -> None:
        """Wanted flexion by finger name. Fingers that share an actuator take their mean."""
        others = self.flexion if self.busy else self._goal
        self._begin(Request(Event.GOAL), self.hand.goal(flexions, others))

    def grasp(
        self, reach: float = 1.0, most_force: float = math.inf, hurry_to: float = 0.0
    ) -> None:
        """Close each finger until it presses with the grip force, or up to the flexion `reach`."""
        floor = self.flexion * (self.grip.state is not Grip.EMPTY)
        self._begin(Request(Event.GRASP, reach, most_force, hurry_to, floor), self.flexion)
        self.policy.begin(self.flexion)

    def release(self, flexion: float = 0.0) -> None:
        """Unload gently, then open. It is the only way to let go of a held object."""
        self._begin(Request(Event.RELEASE), np.minimum(self.flexion, flexion))

    def stop(self) -> None:
        """Freeze until `resume`, and forget the motion that was under way."""
        self.abandon()
        self._happen(Event.STOP)

    def resume(self) -> None:
        self._happen(Event.RESUME)

    def abandon(self) -> None:
        """Make the present position the goal. A request that was under way ends here."""
        self._goal = self._standstill()
        self.request.abandoned = True
        self._happen(Event.ENDED)

    def observe(self, certificate: Certificate, time: float) -> None:
        """Take a certificate that has just arrived."""
        certificate = as_simulated(certificate)
        if self.policy.command_leads:
            certificate = replace(certificate, free_flexions=(), blocked_stiffness=())
        bearable = certificate.bearable_force if self.settings.gate else math.inf
        if (most := min(self.request.most_force, bearable)) < certificate.crush_force:
            certificate = replace(certificate, crush_force=most)
        reading = sum(certificate.finger_forces, certificate.grip_force)
        last = sum(self.certificate.finger_forces, self.certificate.grip_force)
        if not (reading and math.isclose(reading, last)):
            self._fresh_at = time
        elapsed = time - self._certified_at
        slack = tuning.SLACK * self.settings.least_force
        if (loosest := self.sent.loosest()) is not self.flexion:
            slack += float(self.policy.gain @ (self.flexion - loosest))
        self.certificate, self._certified_at, self._fault = certificate, time, ""
        if certificate.verdict is Verdict.UNKNOWN:
            self._fault = certificate.reason or "the verdict is unknown"
        elif self._spikes.is_spike(certificate.grip_force, elapsed, slack) and self._holds:
            self._fault = "the force has leapt, and the next readings will tell if that is real"
        else:
            self.policy.forecast.observe(certificate, elapsed, self._repositioning)

    def step(self, time: float) -> Floats:
        """The next command for each actuator."""
        now = self.take_stock(time)
        self._move = move = self._choose_move(now)
        self._periods.append(time - self._stepped_at)
        self._stepped_at = time
        if size(move.step):
            self.flexion = self.flexion + move.step
            self.sent.record(self.flexion, time)
        if not self._holds or self.motion is Motion.GRASPING:
            self._gripped_at = self.flexion
        self._note_motion(move, now)
        if self.motion in UNDER_WAY:
            self._advance(now)
        return self.hand.commands(self.flexion)

    def take_stock(self, time: float) -> Situation:
        """Weigh the last certificate, and end a request that has run out of time, without moving.

        That time counts from the first certificate, because a first start compiles for a while.
        """
        now, before = self._situation(time), (self.grip.state, self.motion)
        is_easing = time - self._eased_at < now.latency + tuning.SETTLE_TIME
        evidence = self.grip.weigh(now, not self._fault, is_easing, self.motion is Motion.RELEASING)
        conflict = self.policy.uses_grip_force and now.settings.conflict(self.hand, now.certificate)
        self.advice = conflict or self.settings.lateness(now.latency)
        self._take(evidence, self._certified_at)
        if self.motion in UNDER_WAY and self._certified_at > -math.inf:
            self.request.began = min(self.request.began, time)
            free = min(self._gentle_speed(), tuning.FREE_CLOSING * self.settings.max_speed)
            speed = self.settings.close_speed if self.request.kind is Event.GRASP else free
            if time - self.request.began > self.settings.patience + 1 / speed:
                self.abandon()
        return now if before == (self.grip.state, self.motion) else self._situation(time)

    @property
    def _holds(self) -> bool:
        return self.grip.state in HOLDING

    def _happen(self, event: Event) -> None:
        self.motion = NEXT_MOTION.get((self.motion, event), self.motion)

    def _begin(self, request: Request, goal: Floats) -> None:
        if self.stopped:
            raise GraspCertError("the hand is stopped; call resume first")
        self.request, self._goal = request, goal
        self._happen(request.kind)
        # A goal that is only repeated, as from teleoperation, starts no new motion.
        if self.busy or not self._holds or size(goal - self._rest_goal) > tuning.SAME_GOAL:
            self._rest_goal, self._follows_goal, self._moved_at = goal, True, math.inf

    def _end(self, if_empty: Outcome) -> None:
        if self.request.if_empty is not Outcome.LOST:
            self.request.if_empty = if_empty
        self._follows_goal = False
        self._happen(Event.ENDED)

    def _take(self, evidence: Evidence, time: float = math.inf) -> None:
        """Move the grip's state on. If that loses the object, the hand opens no further.

        Evidence without a time is certain, and counts at once.
        """
        was_holding, policy = self._holds, self.policy
        is_eased = smallest(self._gripped_at - self.flexion) > 0 and not self.busy
        if largest(self.flexion) <= tuning.STILL:
            evidence, time = Evidence.OPENED, math.inf
        self.grip.take(evidence, time, policy.eased_loss_time if is_eased else policy.loss_time)
        if not self._holds:
            policy.regulator.forget()
        is_let_go = self.busy or self.request.if_empty is Outcome.RELEASED
        if was_holding and not (self._holds or is_let_go):
            self.request.if_empty = Outcome.LOST
            self._goal = np.maximum(self._goal * (self.motion is Motion.MOVING), self.flexion)

    def _gentle_speed(self) -> float:
        return min(
            self.hand.max_release_speed(self.settings.recoil_budget), self.settings.close_speed
        )

    def _standstill(self) -> Floats:
        """The commands under which the hand stays where it is. Only an empty one sheds its effort."""
        if self.grip.state is not Grip.EMPTY:
            return np.minimum(self.flexion, 1.0)
        return np.minimum(
            self.flexion, self.policy.neutral if self.measured is None else self.measured
        )

    def _situation(self, time: float) -> Situation:
        settings, certificate = self.settings, self.certificate
        bearable = certificate.bearable_force if settings.gate else math.inf
        most = min(tuning.UNDER_A_CAP * self.request.most_force, tuning.UNDER_BEARABLE * bearable)
        if most < settings.grip_force:
            settings = settings.updated({"grip_force": max(most, tuning.TOUCH)})
        # A loop that is slow at every tick takes longer steps, each of which is a delay too.
        longest_step = min(max(min(self._periods), tuning.LONGEST_STEP), tuning.SLOWEST_LOOP)
        slowness = longest_step - tuning.LONGEST_STEP
        delay = max(self.sent.delay, longest_step * (slowness > 0))
        latency = max(settings.latency, delay + slowness + self.policy.lag * (delay > 0))
        return Situation(
            settings=settings,
            certificate=certificate,
            time=time,
            dt=min(max(time - self._stepped_at, 0.0), longest_step),
            age=time - self._certified_at,
            latency=latency,
            sent=self.sent,
            flexion=self.flexion,
            felt=self.sent.felt(self._fresh_at - latency),
            goal=self._goal
            if self._holds and certificate.force_closure
            else self.policy.free_goal(self._goal, self.flexion, certificate.crush_force),
            reach=self.request.reach,
            hurry_to=self.request.hurry_to,
            forces=self.hand.forces(certificate),
            gain=settings.usual_stiffness * self.policy.gain,
            gentle_speed=self._gentle_speed(),
            touch=min(tuning.TOUCH, tuning.LIGHT_TOUCH * self.settings.grip_force),
        )

    def _choose_move(self, now: Situation) -> Move:
        if self.stopped:
            return Move(self._standstill() - self.flexion, Action.STOPPED, FROZEN)
        why_frozen = self._why_frozen(now)
        if self.motion is Motion.RELEASING:
            return motions.release(now, bool(why_frozen))
        if not (self.busy or now.settings.gate):
            return motions.follow_unchecked(now)
        if why_frozen:
            return Move(self._standstill() - self.flexion, Action.STALE, f"holding: {why_frozen}")
        if not now.settings.gate:
            return self._grasp(now)
        if (
            now.certificate.latest is Verdict.OVER_LIMIT
            and now.certificate.limited_by is Limit.DAMAGE
        ):
            move = damage.back_off(now)
            self._goal = np.minimum(self._goal, self.flexion + move.step)
            return move
        move = self._grasp(now) if self.busy else self._follow(now)
        return damage.slowed(blind_fingers.within_reach(move, now, self.hand, self._holds), now)

    def _why_frozen(self, now: Situation) -> str:
        """Why no command may loosen or close further; empty if they may."""
        if self._fault or now.has_timed_out:
            return self._fault or f"no certificate for over {now.settings.timeout * 1000:g} ms"
        grip = self.grip.state
        is_forming = self.motion is Motion.GRASPING and not self.grip.last_grip.force_closure
        if grip not in UNEXPLAINED or (grip is Grip.IN_DOUBT and is_forming):
            return ""
        named = blind_fingers.why_blind(now, self.hand, 2 * now.touch)
        return f"{UNEXPLAINED[grip]}: {named}" if named else UNEXPLAINED[grip]

    def _grasp(self, now: Situation) -> Move:
        if self.motion is Motion.GRASPING:
            move = self.policy.close(now)
        else:
            move = self.policy.within_limits(motions.seat(now, self._is_squeezing(now)), now)
        is_gripping = self._holds and now.settings.gate
        return keeping_the_reserve(move, now, self.request.floor) if is_gripping else move

    def _is_squeezing(self, now: Situation) -> bool:
        return now.settings.seating > 0 and now.time - self._closed_at < tuning.SEATING_TIME

    def _follow(self, now: Situation) -> Move:
        if self._holds and largest(now.forces) > now.touch:
            deepest = np.maximum(now.goal, self._gripped_at) + now.settings.max_squeeze
            return self.policy.keep_hold(now, np.minimum(deepest, 1.0))
        move = self.policy.within_limits(motions.follow_freely(now), now)
        return move._replace(reason=blind_fingers.why_blind(now, self.hand) or move.reason)

    def _note_motion(self, move: Move, now: Situation) -> None:
        """Keep the times from which settling, easing and repositioning are told."""
        is_moving = size(move.step) > tuning.STILL
        is_progress = is_moving and not (move.action in HELD_BACK and now.is_creep(move.step))
        has_news = self.grip.evidence in (Evidence.BLOCKED, Evidence.FREE) and not now.has_timed_out
        is_waiting = move.action is Action.STALE and not has_news
        if is_waiting or is_progress or self._moved_at == math.inf:
            self._moved_at = now.time
        if smallest(move.step) < -tuning.STILL:
            self._eased_at = now.time
        self._follows_goal &= move.action is not Action.TIGHTENING
        if self.busy or (is_moving and (self._follows_goal or not self._holds)):
            self._repositioned_at = now.time
        self._repositioning = now.time - self._repositioned_at < tuning.SETTLE_TIME + now.sent.delay

    def _advance(self, now: Situation) -> None:
        """Go on to the next motion, or end the request, once this motion is done."""
        is_opening = self.motion is Motion.RELEASING and self.measured is not None
        coasting = 0.0 if self._holds and not is_opening else self.policy.coasting_time
        has_settled = now.time - self._moved_at > tuning.SETTLE_TIME + now.latency + coasting
        has_arrived = size(self._goal - self.flexion) <= tuning.STILL
        action = self._move.action
        is_closed = self.policy.is_closed(has_settled) or (has_settled and action is Action.LIMITED)
        if self.motion is Motion.RELEASING:
            is_behind = self.measured is not None and largest(self.measured - self._goal) > OPEN
            if has_arrived and (has_settled or not (self._holds or is_behind)):
                self.request.abandoned = bool(self._goal.any())  # it may yet be holding
                self._end(Outcome.RELEASED)
        elif has_settled and action is Action.STALE:
            self.abandon()
        elif self.motion is Motion.MOVING and action is not Action.STALE:
            if has_arrived or has_settled or (self._holds and not self._follows_goal):
                self._end(Outcome.REACHED if has_arrived else Outcome.MISSED)
        elif self.motion is Motion.GRASPING and action is not Action.STALE and is_closed:
            self._goal = self._rest_goal = self.flexion
            self._closed_at = now.time
            self._happen(Event.CLOSED)
        is_back = has_settled or largest(self.flexion - self._goal) <= tuning.STILL
        if self.motion is Motion.SEATING and is_back and not self._is_squeezing(now):
            self._end(Outcome.MISSED)
