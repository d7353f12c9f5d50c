"""The gate: it moves toward the goal as far as the certificate allows, and further if it must."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from grasp_cert.control import moves, tuning
from grasp_cert.control.feeler import Feeler
from grasp_cert.control.forecast import Forecast
from grasp_cert.control.hold import VANISHED, Hold
from grasp_cert.control.moves import Move, Situation
from grasp_cert.control.request import EventTimes, Request, Task
from grasp_cert.control.unopposed import unless_unopposed, why_unopposed
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import LIMIT_NAMES, Certificate, Verdict, unknown
from grasp_cert.core.drives import Drives
from grasp_cert.core.errors import GraspCertError, unknown_name
from grasp_cert.core.gate_settings import GateSettings
from grasp_cert.core.gate_state import Action, GateState, Outcome
from grasp_cert.core.hand import OPEN, Hand

FROZEN = "frozen until resume"


class Gate:
    """Turns goals and certificates into actuator commands. It is handed the time, in seconds."""

    def __init__(self, hand: Hand, settings: GateSettings, drives: Drives | None = None) -> None:
        """With `drives`, it feels its way instead of trusting a stated stiffness."""
        self.hand = hand
        self.round_trip = math.inf  # s from a command to news of it, if that has been measured
        self._drives = drives
        self._feeler: Feeler | None = None
        self.settings = settings
        self.stopped = False
        self.certificate = unknown("no certificate has arrived")
        self._forecast = Forecast(hand)
        self._hold = Hold()
        self._last = EventTimes()
        self._request = Request(Task.FOLLOW, Outcome.REACHED, abandoned=True)
        self._move = Move(np.zeros(len(hand.actuators)), Action.IDLE, "no goal yet")
        self._repositioning = False
        self._is_open = False
        self.start_from(hand.open)

    @property
    def state(self) -> GateState:
        move = self._move
        outcome = self._request.outcome
        return GateState(move.action, move.reason, self._repositioning, outcome, self._is_open)

    @property
    def feels_its_way(self) -> bool:
        return self._drives is not None

    @property
    def request(self) -> Request:
        return self._request

    @property
    def is_blind(self) -> bool:
        return self._move.action is Action.STALE

    @property
    def closure(self) -> float:
        """The fingers' mean flexion: their commands, less what their springs have taken up."""
        moves = self.hand.travel != 0
        taken_up = np.nan_to_num(self.hand.forces(self.certificate)) / self._gain()
        return float(np.clip(self._flexion - taken_up, 0.0, 1.0)[moves].mean())

    @property
    def flexion(self) -> Floats:
        """As last commanded, for each actuator."""
        return self._flexion

    @property
    def busy(self) -> bool:
        """Whether a `grasp` or a `release` is under way."""
        return self._task is not Task.FOLLOW

    def start_from(self, commands: Floats, repeat_request: bool = False) -> None:
        """Take over a hand that is at rest at these commands.

        With `repeat_request` the last request starts again from there, even if it seemed done.
        """
        self._flexion = self.hand.flexion(commands)
        self._forecast.restart(self._flexion)
        if repeat_request and not self._request.abandoned:
            self._begin(self._request.again())
        else:
            self.abandon()

    def set_goal(self, flexions: Mapping[str, float]) -> None:
        """Wanted flexion by finger name. Fingers that share an actuator take their mean."""
        for name, flexion in flexions.items():
            if name not in self.hand.fingers:
                raise unknown_name("finger", name, self.hand.fingers)
            if not 0 <= flexion <= 1:
                raise GraspCertError(f"flexion of {name} must be from 0 to 1, not {flexion}")
        self._refuse_if_stopped()
        if self.busy:
            self._goal = self._flexion.copy()
        self._begin(Request(Task.FOLLOW))
        for index, actuator in enumerate(self.hand.actuators):
            names = [self.hand.fingers[finger] for finger in actuator.fingers]
            if wanted := [flexions[name] for name in names if name in flexions]:
                self._goal[index] = sum(wanted) / len(wanted)

    def grasp(self, reach: float = 1.0, most_force: float = math.inf) -> None:
        """Close each finger until it presses with the grip force, or up to the flexion `reach`."""
        self._refuse_if_stopped()
        is_firm = self.certificate.grip_force > (1 - tuning.CLOSE_ENOUGH) * self.settings.grip_force
        if self._drives and self._hold.is_on and is_firm and not self.busy:
            # Feeling for the grip force again would loosen a grip that the load needs.
            self._begin(Request(Task.FOLLOW, Outcome.HELD, most_force=most_force))
        else:
            self._begin(Request(Task.GRASP, reach=reach, most_force=most_force))

    def release(self, flexion: float = 0.0) -> None:
        """Unload gently, then open. It is the only way to let go of a held object."""
        self._refuse_if_stopped()
        self._begin(Request(Task.RELEASE))
        self._goal = np.minimum(self._flexion, flexion)

    def stop(self) -> None:
        """Freeze until `resume`, and forget the motion that was under way."""
        self.stopped = True
        self.abandon()

    def resume(self) -> None:
        self.stopped = False

    def abandon(self) -> None:
        """Make the present position the goal. A request that was under way ends here."""
        self._task = Task.FOLLOW
        self._goal = self._flexion.copy()
        if self._request.outcome is Outcome.PENDING:
            self._end_request(Outcome.MISSED)
        self._request.abandoned = True

    def observe(self, certificate: Certificate, now: float) -> None:
        """Take a certificate that has just arrived."""
        if self._request.most_force < certificate.crush_force:
            certificate = replace(certificate, crush_force=self._request.most_force)
        if certificate.verdict is not Verdict.UNKNOWN:
            elapsed = now - self._last.certificate
            self._forecast.observe(certificate, elapsed, self._repositioning)
        self.certificate = certificate
        self._last.certificate = now
        request = self._request
        if self._is_open or (request.task is Task.RELEASE and not request.abandoned):
            self._hold.end()
        elif (
            self._hold.observe(certificate, now, self._touch)
            and request.outcome is not Outcome.PENDING
        ):
            request.outcome = Outcome.LOST
            self._goal = self._flexion.copy()
        elif request.outcome is Outcome.LOST and self._hold.is_on:
            request.outcome = Outcome.HELD

    def step(self, now: float) -> Floats:
        """The next command for each actuator."""
        self.keep_time(now)
        self._move = self._choose_move(self._situation(now), now)
        self._last.step = now
        is_moving = np.abs(self._move.step).max() > tuning.STILL
        if is_moving:
            self._request.moved = now
        if self._move.action is not Action.STALE:
            self._advance_task(now)
        if self.busy or (is_moving and not self._request.tightened):
            self._last.repositioning = now
        self._repositioning = now - self._last.repositioning < tuning.SETTLE_TIME
        self._flexion = self._flexion + self._move.step
        self._is_open = bool(self._flexion.max() < OPEN) and not self._repositioning
        self._forecast.record(self._flexion, now)
        return self.hand.commands(self._flexion)

    def keep_time(self, now: float) -> None:
        """End a request that has run out of time. `step` does this too.

        The time counts from the first certificate, because a first start compiles for a while.
        """
        request = self._request
        if request.outcome is not Outcome.PENDING:
            return
        request.began = min(request.began, now)
        request.moved = min(request.moved, now)
        if self._last.certificate == -math.inf:
            request.began = now
        if now - request.began > self.settings.patience + 1 / self._speed_of(request.task):
            self.abandon()

    def _begin(self, request: Request) -> None:
        self._task = request.task
        self._request = request
        if self._drives and request.task is Task.GRASP:
            self._feeler = Feeler(self._drives, self._flexion, self.hand.travel != 0)

    @property
    def _touch(self) -> float:
        return min(tuning.TOUCH, tuning.LIGHT_TOUCH * self.settings.grip_force)

    def _refuse_if_stopped(self) -> None:
        if self.stopped:
            raise GraspCertError("the hand is stopped; call resume first")

    def _end_request(self, if_empty: Outcome) -> None:
        self._request.outcome = Outcome.HELD if self._hold.is_on else if_empty

    def _speed_of(self, task: Task) -> float:
        """The slowest speed (1/s) at which a task crosses the whole travel."""
        if task is Task.GRASP:
            return self.settings.close_speed
        return min(self._gentle_speed(), tuning.FREE_CLOSING * self.settings.max_speed)

    def _gentle_speed(self) -> float:
        gentle = self._forecast.gentle_speed(self.settings.recoil_budget)
        return min(gentle, self.settings.close_speed)

    def _gain(self) -> Floats:
        """The force (N) to expect from a unit of each actuator's flexion."""
        gain = self._forecast.force_gain
        if self._drives:
            gain = self._feeler.gain if self._feeler else self._drives.stiffness
        return self.settings.usual_stiffness * gain

    def _situation(self, now: float) -> Situation:
        settings = self.settings
        if (most := tuning.UNDER_A_CAP * self._request.most_force) < settings.grip_force:
            settings = settings.updated({"grip_force": max(most, self._touch, tuning.TOUCH)})
        forecast = self._forecast
        goal = self._goal
        if (drives := self._drives) and not self._hold.is_on:
            # A free finger would gather speed under any more effort.
            goal = np.where(drives.by_effort, np.minimum(goal, drives.approach), goal)
        forecast.clear = 0.0 if self.certificate.grip_force else settings.clear_flexion
        certified_at = max(self._last.certificate, now - settings.timeout)
        return Situation(
            settings=settings,
            certificate=self.certificate,
            dt=min(max(now - self._last.step, 0.0), tuning.LONGEST_STEP),
            flexion=self._flexion,
            felt=np.maximum(forecast.felt(certified_at - settings.latency), forecast.clear),
            goal=goal,
            reach=self._request.reach,
            forces=self.hand.forces(self.certificate),
            gain=self._gain(),
            gentle_speed=self._gentle_speed(),
            touch=self._touch,
        )

    def _choose_move(self, situation: Situation, now: float) -> Move:
        why_blind = self._why_blind(situation, now)
        if self.stopped:
            return moves.stay(situation, Action.STOPPED, FROZEN)
        if self._task is Task.RELEASE:
            return moves.release(situation, bool(why_blind))
        if self._task is Task.FOLLOW and not self.settings.gate:
            return moves.follow_unchecked(situation)
        if why_blind:
            return moves.stay(situation, Action.STALE, f"holding: {why_blind}")
        if self._task is Task.SEAT:
            return self._within_limits(moves.seat(situation, self._is_seating(now)))
        if self._task is Task.GRASP:
            return unless_unopposed(self._close(situation), situation, self.hand.fingers)
        if self._hold.is_on and (situation.forces > situation.touch).any():
            return self._within_limits(self._keep_hold(situation, now))
        move = self._within_limits(moves.follow_freely(situation))
        return move._replace(reason=why_unopposed(situation, self.hand.fingers) or move.reason)

    def _why_blind(self, situation: Situation, now: float) -> str:
        if self.certificate.verdict is Verdict.UNKNOWN:
            return self.certificate.reason or "the verdict is unknown"
        if now - self._last.certificate > self.settings.timeout:
            return f"no certificate for over {self.settings.timeout * 1000:g} ms"
        is_forming = (
            self._request.outcome is Outcome.PENDING and not self._hold.last_grip.force_closure
        )
        if self._hold.is_in_doubt and not is_forming:
            return why_unopposed(situation, self.hand.fingers) or VANISHED
        return ""

    def _close(self, situation: Situation) -> Move:
        if not self._feeler:
            return self._within_limits(moves.close(situation))
        move = self._feeler.move(situation, self.round_trip)
        self._forecast.stiffen(self._feeler.stiffening)
        is_free = self.certificate.grip_force < situation.touch
        return move if is_free else self._within_limits(move)

    def _is_seating(self, now: float) -> bool:
        return now - self._last.seating < tuning.SEATING_TIME

    def _keep_hold(self, situation: Situation, now: float) -> Move:
        """Scale the grip so that the load factor, as it will be `lookahead` later, is on target."""
        certificate = self.certificate
        coming = certificate.load_factor + self.settings.lookahead * max(certificate.load_rate, 0.0)
        scale = coming / self.settings.target_load
        if certificate.latest is Verdict.TIGHTEN:
            scale = max(scale, tuning.LEAST_SCALE)
        if scale > 1 and certificate.latest in (Verdict.CERTIFIED, Verdict.TIGHTEN):
            self._last.tightening = now
            self._request.tightened = True
            return moves.tighten(situation, scale, self.hand.advances(certificate))
        return moves.hold(situation, scale, now - self._last.tightening > tuning.RELAX_DELAY)

    def _within_limits(self, move: Move) -> Move:
        """Shorten the closing part of a move so that it passes neither limit."""
        closing = np.maximum(move.step, 0.0)
        if closing.max() < 1e-12:
            return move
        share, limit = self._forecast.safe_share(self.certificate, self._flexion, closing)
        step = move.step - (1 - share) * closing
        if share < 1 and self.certificate.contacts:
            return Move(
                step, Action.LIMITED, f"closing further could pass the {LIMIT_NAMES[limit]}"
            )
        return Move(step, move.action, move.reason)

    def _advance_task(self, now: float) -> None:
        """Go on to the next task, and end the request, once this task is done."""
        has_settled = now - self._request.moved > tuning.SETTLE_TIME + self.settings.latency
        if self._task is Task.RELEASE:
            if (self._flexion <= self._goal * (1 + tuning.STILL)).all():
                self._request.abandoned = bool(self._goal.any())  # it may yet be holding
                self._task = Task.FOLLOW
                self._request.outcome = Outcome.RELEASED
        elif self._task is Task.GRASP and (self._feeler.is_done if self._feeler else has_settled):
            self._goal = self._flexion.copy()
            self._last.seating = now
            self._task = Task.SEAT
            if not self.settings.seating:
                self._end_grasp()
        elif self._task is Task.SEAT and not self._is_seating(now):
            if (self._flexion <= self._goal + tuning.STILL).all():
                self._end_grasp()
        elif self._task is Task.FOLLOW and self._request.outcome is Outcome.PENDING:
            if np.abs(self._goal - self._flexion).max() <= tuning.STILL:
                self._request.outcome = Outcome.REACHED
            elif has_settled:
                self._end_request(Outcome.MISSED)

    def _end_grasp(self) -> None:
        self._task = Task.FOLLOW
        self._end_request(Outcome.MISSED)
