"""The load factor of a grasp as it goes on, by the best method that its inputs allow."""

import math
from typing import NamedTuple

import numpy as np

from grasp_cert.certificate.statics import follow_load, new_statics, static_load_factor
from grasp_cert.certificate.survey import Survey
from grasp_cert.certificate.travel import Travel
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import MAX_FINGERS
from grasp_cert.core.filters import Trend, sample_weight
from grasp_cert.model.hand_state import HandState
from grasp_cert.wrench.capacity import ROWS, TOLERANCE, load_factor, stays_closed
from grasp_cert.wrench.simplex import new_tableau
from grasp_cert.wrench.vectors import Wrench
from grasp_cert.wrench.worst_case import worst_load_factor

LOAD_SMOOTHING, FACTOR_SMOOTHING = 0.012, 0.006  # s, before and after the statics
NOISE = 0.15  # of the load factor; the most that smoothing may hide for two ticks running
PRYING_SPEEDS_UP = 1.5  # over the warning time, as tuned on the trials
HORIZON = 0.1  # s at which load and travel are compared, to report the rate that matters
TREND_LIMIT = 2.0  # a load factor beyond this says nothing more about the trend


class Load(NamedTuple):
    factor: float = 0.0
    rate: float = 0.0  # 1/s, at constant grip
    method: str = "contacts"
    travel: float = 0.0  # m
    advances: tuple[float, ...] = (0.0,) * MAX_FINGERS


class LoadGauge:
    def __init__(self, settings: CertificateSettings, survey: Survey) -> None:
        self._settings, self._survey = settings, survey
        self._tableau, self._statics = new_tableau(ROWS), new_statics()
        self._travel = Travel()
        self._demand, self._moving = Trend(), Trend()
        self._hand: HandState | None = None
        self._since_hand = self._moved = 0.0
        self._by_statics = 0.0
        self._smooth_load = np.zeros(6)  # about the frame's origin
        self._last_factor = self._smoothed = 0.0  # from contacts alone; the second of that load

    def is_closed(self, count: int, friction: float, quality: float) -> bool:
        survey = self._survey
        return stays_closed(self._tableau, survey.cones, survey.caps, count, friction, quality)

    def let_go(self) -> Load:
        self._travel.forget()
        self._demand.update(0.0, math.nan)
        self._hand = None
        return Load()

    def assumed(self, count: int, friction: float) -> Load:
        settings, survey = self._settings, self._survey
        torque = settings.assumed_torque / settings.torque_length
        factor = worst_load_factor(
            self._tableau, survey.cones, survey.caps, count, friction, settings.assumed_load, torque
        )
        return Load(factor, method="assumed_load")

    def measured(
        self,
        table: Floats,
        count: int,
        grip: float,
        friction: float,
        hand: HandState | None,
        dt: float,
    ) -> Load:
        factor = self._by_contacts(tuple(self._survey.net.tolist()), count, friction)
        # Factor times grip is the grip that the load demands, which tightening leaves alone.
        rate = self._demand.update(min(factor, TREND_LIMIT) * grip, dt) / (grip or math.inf)
        if hand is None:
            self._hand = None
            return Load(factor, rate)
        self._since_hand += dt
        elapsed = self._since_hand if self._hand and self._since_hand > 0 else math.inf
        if hand.has_statics:
            factor = self._with_statics(factor, hand, table, count, friction, dt, elapsed)
        if hand is not self._hand:
            self._moved = self._travel.update(hand, self._survey, table, grip, elapsed)
            self._hand, self._since_hand = hand, 0.0
        pried = self._moved / self._settings.max_travel
        prying = PRYING_SPEEDS_UP * self._moving.update(pried, dt)
        if pried + HORIZON * prying > factor + HORIZON * rate:
            rate = prying
        return Load(
            max(factor, pried),
            rate,
            "statics" if hand.has_statics else "travel",
            self._moved,
            tuple(self._travel.advances.tolist()),
        )

    def _by_contacts(self, wrench: Wrench, count: int, friction: float) -> float:
        cones, caps = self._survey.cones, self._survey.caps
        return load_factor(self._tableau, cones, caps, count, friction, wrench, TOLERANCE)

    def _with_statics(
        self,
        factor: float,
        hand: HandState,
        table: Floats,
        count: int,
        friction: float,
        dt: float,
        elapsed: float,
    ) -> float:
        """The statics are solved for each joint state, on the smoothed load.

        What that hides of a jolt or a vibration is added back from the contacts' own `factor`.
        """
        survey, length = self._survey, self._settings.torque_length
        blend = sample_weight(dt, LOAD_SMOOTHING) if self._hand else 1.0
        smooth = follow_load(self._smooth_load, survey.net, survey.origin, length, blend)
        if hand is not self._hand:
            by_statics = static_load_factor(
                self._statics, survey, table, hand.linkage, smooth, length, friction
            )
            blend = sample_weight(elapsed, FACTOR_SMOOTHING)
            self._by_statics += blend * (by_statics - self._by_statics)
            self._smoothed += blend * (self._by_contacts(smooth, count, friction) - self._smoothed)
        twice, self._last_factor = min(factor, self._last_factor), factor
        return self._by_statics + max(twice - self._smoothed - NOISE, 0.0)
