"""The gate: it moves toward the goal as far as the certificate allows, and further if it must."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from grasp_cert.control.forecast import Forecast
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Certificate, Verdict
from grasp_cert.core.errors import GraspCertError, unknown_name
from grasp_cert.core.gate_settings import GateSettings
from grasp_cert.core.hand import Hand

LONGEST_STEP = 0.02  # s; a late tick does not earn a larger step
TOUCH = 0.1  # N; a finger that presses less is free
RELAX_BELOW = 0.8  # of the target load factor, so that the grip does not hunt
RELAX_DELAY = 0.3  # s after the last tightening
SETTLE_TIME = 0.15  # s without motion that ends a `grasp`
SEATING_TIME = 0.6  # s
PUSHING = 0.001  # m further in than another finger, at which one is tightened no more
LARGEST_SCALE = 3.0
CREEP = 0.03  # of the grip force; the least that a closing finger aims to add
OVERSHOOT = 0.15  # of the grip force; a finger that lands harder backs off
STILL = 1e-6  # flexion


class GateState(NamedTuple):
    """What the gate is doing, in one word, and why."""

    action: str
    reason: str
    repositioning: bool = False  # moving because it was asked to, not because of the load


class Gate:
    """Turns goals and certificates into actuator commands. It is handed the time, in seconds."""

    def __init__(self, hand: Hand, settings: GateSettings) -> None:
        self.hand = hand
        self.settings = settings
        self.stopped = False
        self.state = GateState("idle", "no goal yet")
        self._forecast = Forecast(hand)
        self._certificate = Certificate(
            verdict=Verdict.UNKNOWN, reason="no certificate has arrived"
        )
        self._repositioned = self._arrived = self._stepped = self._tightened = (
            self._closed_at
        ) = -math.inf
        self._asked = ""  # the task of the last request
        self._squeezed = False  # since the last request
        self.start_from(hand.open)

    def start_from(self, commands: Floats, keep_task: bool = False) -> None:
        """Take over a hand that is at rest at these commands, and drop any task unless it is kept."""
        self._flexion: Floats = self.hand.flexion(commands)
        if keep_task and self._asked:  # again from its start, even if it seemed done
            self._task, self._closed_at = self._asked, math.inf
        else:
            self._task, self._goal = "follow", self._flexion.copy()
        self._forecast.restart(self._flexion)

    def set_goal(self, flexions: Mapping[str, float]) -> None:
        """Wanted flexion by finger name. Fingers that share an actuator take their mean."""
        for name, flexion in flexions.items():
            if name not in self.hand.fingers:
                raise unknown_name("finger", name, self.hand.fingers)
            if not 0 <= flexion <= 1:
                raise GraspCertError(f"flexion of {name} must be from 0 to 1, not {flexion}")
        self._accept_request("follow")
        if self._task != "follow":
            self._goal, self._task = self._flexion.copy(), "follow"
        for index, actuator in enumerate(self.hand.actuators):
            names = [self.hand.fingers[finger] for finger in actuator.fingers]
            if wanted := [flexions[name] for name in names if name in flexions]:
                self._goal[index] = sum(wanted) / len(wanted)

    def grasp(self) -> None:
        """Close each finger until it presses with the grip force."""
        self._accept_request("grasp")
        self._task, self._closed_at = "grasp", math.inf

    def release(self) -> None:
        """Unload gently, then open. It is the only way to let go of a held object."""
        self._accept_request("release")
        self._task, self._goal = "release", np.zeros_like(self._goal)

    def stop(self) -> None:
        """Freeze until `resume`, and forget the motion that was under way."""
        self.stopped, self._asked = True, ""
        self._task, self._goal = "follow", self._flexion.copy()

    def resume(self) -> None:
        self.stopped = False

    @property
    def busy(self) -> bool:
        """Whether a `grasp` or a `release` is under way."""
        return self._task != "follow"

    def observe(self, certificate: Certificate, now: float) -> None:
        """Take a certificate that has just arrived."""
        if certificate.verdict is not Verdict.UNKNOWN:
            self._forecast.observe(certificate, now - self._arrived, self.state.repositioning)
        self._certificate, self._arrived = certificate, now

    def step(self, now: float) -> Floats:
        """The next command for each actuator."""
        dt, self._stepped = min(max(now - self._stepped, 0.0), LONGEST_STEP), now
        blind = self._why_blind(now)
        felt = self._forecast.felt(
            max(self._arrived, now - self.settings.timeout) - self.settings.latency
        )
        self._forecast.clear = 0.0 if self._certificate.grip_force else self.settings.clear_flexion
        felt = np.maximum(felt, self._forecast.clear)
        step = np.zeros_like(self._flexion)
        if self.stopped:
            self.state = GateState("stopped", "frozen until resume")
        elif self._task == "release":
            step = self._release(blind, dt)
        elif self._task == "follow" and not self.settings.gate:
            step = _capped(self._goal - self._flexion, self.settings.max_speed * dt)
            self.state = GateState("ungated", "the gate is off; goals pass unchecked")
        elif blind:
            self.state = GateState("stale", f"holding: {blind}")
        elif self._task == "seat":
            step = self._within_limits(self._seat(now, dt))
        elif self._task == "grasp":
            step = self._within_limits(self._close(felt, dt))
            self._end_grasp_if_still(step, now)
        else:
            step = self._within_limits(self._follow(felt, now, dt))
        # The fingers are still catching up for a while after the last step.
        if self.busy or (not self._squeezed and np.abs(step).max() > STILL):
            self._repositioned = now
        if now - self._repositioned < SETTLE_TIME:
            self.state = self.state._replace(repositioning=True)
        self._flexion = self._flexion + step
        self._forecast.record(self._flexion, now)
        return self.hand.commands(self._flexion)

    def _accept_request(self, task: str) -> None:
        if self.stopped:
            raise GraspCertError("the hand is stopped; call resume first")
        self._asked, self._squeezed = task, False

    def _why_blind(self, now: float) -> str:
        if self._certificate.verdict is Verdict.UNKNOWN:
            return self._certificate.reason or "the verdict is unknown"
        if now - self._arrived > self.settings.timeout:
            return f"no certificate for over {self.settings.timeout * 1000:g} ms"
        return ""

    def _release(self, blind: str, dt: float) -> Floats:
        loaded = bool(blind) or self._certificate.grip_force > TOUCH
        self.state = GateState("releasing", "unloading gently" if loaded else "opening")
        if not self._flexion.any():
            self._task = "follow"
        return -np.minimum(
            self._flexion, (self._gentle_speed() if loaded else self.settings.close_speed) * dt
        )

    def _usual_gain(self) -> Floats:
        """Newtons for each unit of flexion. The limits are checked with the worst case instead."""
        return self.settings.usual_stiffness * self._forecast.force_gain

    def _gentle_speed(self) -> float:
        return min(
            self._forecast.gentle_speed(self.settings.recoil_budget), self.settings.close_speed
        )

    def _close(self, felt: Floats, dt: float) -> Floats:
        # Aim for half of what is missing: the opposing finger supplies the other half.
        missing = self.settings.grip_force - self.hand.forces(self._certificate)
        aim = np.maximum(missing / 2, CREEP * self.settings.grip_force) * (
            missing > CREEP * self.settings.grip_force
        )
        too_hard = np.zeros(len(missing), bool)
        if self.settings.approach_force:  # a stiff hand would take too long to feel its way in
            aim = np.where(
                missing > self.settings.grip_force - TOUCH,
                np.maximum(aim, self.settings.approach_force),
                aim,
            )
            too_hard = missing < -OVERSHOOT * self.settings.grip_force
            aim = np.where(too_hard, missing / 2, aim)
        slowest = -self._gentle_speed() * dt * too_hard
        wanted = np.clip(felt + aim / self._usual_gain(), 0.0, 1.0)
        self.state = GateState("closing", f"to a grip of {self.settings.grip_force:g} N")
        return np.clip(wanted - self._flexion, slowest, self.settings.close_speed * dt)

    def _end_grasp_if_still(self, step: Floats, now: float) -> None:
        if np.abs(step).max() > STILL or self._closed_at > now:
            self._closed_at = now
        elif now - self._closed_at > SETTLE_TIME + self.settings.latency:
            self._goal, self._closed_at = self._flexion.copy(), now
            self._task = "seat" if self.settings.seating else "follow"

    def _seat(self, now: float, dt: float) -> Floats:
        """Tendon fingers shift the first time that they pull hard, and friction then keeps them there."""
        self.state = GateState("closing", "seating the object")
        fastest = self.settings.close_speed * dt
        if now - self._closed_at < SEATING_TIME:
            pressing = self.hand.forces(self._certificate) > TOUCH
            return (
                np.clip(
                    np.minimum(self._goal + self.settings.seating, 1.0) - self._flexion,
                    0.0,
                    fastest,
                )
                * pressing
            )
        if (self._flexion <= self._goal + STILL).all():
            self._task = "follow"
        return np.clip(self._goal - self._flexion, -fastest, 0.0)

    def _follow(self, felt: Floats, now: float, dt: float) -> Floats:
        certificate, settings, forces = (
            self._certificate,
            self.settings,
            self.hand.forces(self._certificate),
        )
        pressing = forces > TOUCH
        fastest = settings.max_speed * dt
        to_goal = self._goal - self._flexion
        if not (certificate.contacts >= 2 and pressing.any()):
            moving = np.abs(to_goal).max() > STILL
            self.state = (
                GateState("moving", "to the goal")
                if moving
                else GateState("idle", "nothing is held")
            )
            # At full speed a finger trails its command by more than the latency allows for.
            return np.clip(to_goal, -fastest, fastest / 2)
        coming = certificate.load_factor + settings.lookahead * max(certificate.load_rate, 0.0)
        scale = coming / settings.target_load
        self.state = GateState("holding", certificate.reason)
        if scale > 1 and certificate.verdict in (Verdict.CERTIFIED, Verdict.TIGHTEN):
            self._tightened, self._squeezed = now, True
            self.state = GateState("tightening", "the load is eating into the reserve")
            return _capped(
                np.maximum(
                    self._tighter(felt, forces, scale) - self._flexion, np.maximum(to_goal, 0.0)
                ),
                fastest,
            )
        if self._forecast.is_past_a_limit(certificate):
            to_goal = -self._flexion * pressing
        floor = self._flexion
        if scale < RELAX_BELOW and now - self._tightened > RELAX_DELAY:
            kept = np.maximum(forces * scale / RELAX_BELOW, settings.least_force)
            floor = np.minimum(felt - 0.5 * (forces - kept) / self._usual_gain(), floor)
        slowest = np.where(
            pressing, np.maximum(floor - self._flexion, -self._gentle_speed() * dt), -fastest
        )
        step = np.clip(to_goal, slowest, fastest)
        if step.min() < -STILL:
            self.state = GateState("relaxing", "the reserve allows a lighter grip")
        elif to_goal.min() < -STILL:
            self.state = GateState(
                "holding", "a looser grip would lose the reserve; call release to let go"
            )
        return step

    def _tighter(self, felt: Floats, forces: Floats, scale: float) -> Floats:
        """The flexion that multiplies the grip by `scale`.

        The fingers that press share it evenly, which adds no net force. One that has moved further
        in than the others is pushing the object along, so it gets less, and a pried one gets all.
        """
        pressing, advances = forces > TOUCH, self.hand.advances(self._certificate)
        weights = pressing * np.clip(1 - (advances - advances[pressing].min()) / PUSHING, 0.0, 1.0)
        wanted = (
            felt
            + (min(scale, LARGEST_SCALE) - 1)
            * forces[pressing].mean()
            * weights
            / self._usual_gain()
        )
        return np.minimum(wanted, np.minimum(self._goal + self.settings.max_squeeze, 1.0))

    def _within_limits(self, step: Floats) -> Floats:
        """Shorten the closing part of a step so that it passes neither limit."""
        closing = np.maximum(step, 0.0)
        if closing.max() < 1e-12:
            return step - closing
        share, limit = self._forecast.safe_share(self._certificate, self._flexion, closing)
        if share < 1 and self._certificate.contacts:
            self.state = GateState("limited", f"closing further could pass the {limit}")
        return step - (1 - share) * closing


def _capped(step: Floats, most: float) -> Floats:
    """The step, shortened along its own direction."""
    largest = np.abs(step).max()
    return step * (most / largest) if largest > most else step
