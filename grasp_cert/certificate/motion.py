"""How far and how fast the load moves the grasp, by the joint angles and by the contact points.

A grasp that holds stands still. One that moves while much of its capacity is in use is about to
fail, so each speed, in `max_travel` per second, times a horizon is added to the load factor.
"""

import math
from typing import NamedTuple

from grasp_cert.certificate import tuning
from grasp_cert.certificate.give import Give
from grasp_cert.certificate.tick import Tick
from grasp_cert.certificate.travel import Travel
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import MAX_FINGERS
from grasp_cert.core.filters import Trend, blended, sample_weight
from grasp_cert.model.hand_state import HandState


class Motion(NamedTuple):
    travel: float = 0.0  # m since the hand closed
    share: float = 0.0  # of `max_travel`
    rate: float = 0.0  # at which the gate should expect that to grow, 1/s
    coming: float = 0.0  # the share by the time that a warning can be heeded
    yielding: float = 0.0  # what the speed adds to the load factor
    advances: tuple[float, ...] = (0.0,) * MAX_FINGERS  # m, by finger index


class MotionGauge:
    def __init__(self, settings: CertificateSettings) -> None:
        self._max_travel = settings.max_travel
        self._travel = Travel(settings.max_travel)
        self._give = Give(settings.max_travel)
        self._by_joints = Trend(tuning.JOINTS_FAST, tuning.JOINTS_SLOW)
        self._by_points = Trend(tuning.POINTS_FAST, tuning.POINTS_SLOW)
        self._prying = Trend(tuning.TREND_FAST, tuning.TREND_SLOW)
        self.forget()

    def forget(self) -> None:
        self._travel.forget()
        self._give.forget()
        self._load: list[float] = []  # the net wrench, smoothed
        self._joints_time = math.nan
        self._joints_moved = 0.0  # m
        self._advances = Motion().advances

    def update(self, tick: Tick, noise: float) -> Motion:
        """`noise` is the standard deviation of each of the load's components, in N."""
        give = self._give
        weight = sample_weight(tick.dt, tuning.REST_SMOOTHING)
        self._load = blended(self._load, tick.survey.net.tolist(), weight)
        moved = give.update(tick, self._load, noise * math.sqrt(weight / (2 - weight)))
        if give.restarted:
            self._by_points.jump_to(0.0)
        self._by_points.update(give.rearranged / self._max_travel, tick.dt)
        horizon = tuning.POINTS_HORIZON_WITH_JOINTS if tick.hand else tuning.POINTS_HORIZON
        horizon += tuning.POINTS_SAMPLES * tick.period
        yielding = horizon * self._by_points.sure_rise(tuning.POINTS_SIGMAS)
        travel = tuning.FURTHEST_POINT * give.by_load * moved
        if tick.hand:
            yielding = max(yielding, self._follow_joints(tick, tick.hand))
            travel = max(travel, self._joints_moved)
        else:
            self._joints_time = math.nan
            self._advances = Motion().advances
        share = travel / self._max_travel
        self._prying.update(share, tick.dt)
        rate = self._prying.sure_rise(tuning.RATE_SIGMAS)
        coming = share + (tuning.TRAVEL_WARNING + tick.period) * rate
        expected = tuning.PRYING_SPEEDS_UP * rate
        return Motion(travel, share, expected, coming, give.by_load * yielding, self._advances)

    def _follow_joints(self, tick: Tick, hand: HandState) -> float:
        """Take each new reading of the joints. Returns what their speed adds to the load factor."""
        if hand.time != self._joints_time:
            dt = hand.time - self._joints_time
            self._joints_time = hand.time
            self._joints_moved = self._travel.update(tick, hand, self._load, dt)
            self._advances = tuple(self._travel.advances.tolist())
            self._by_joints.update(self._joints_moved / self._max_travel, dt)
        horizon = tuning.JOINTS_HORIZON + tuning.JOINTS_SAMPLES * tick.period
        return horizon * self._by_joints.sure_rise(tuning.JOINTS_SIGMAS)
