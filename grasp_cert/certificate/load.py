"""The load factor of a grasp as it goes on, by the best method that its inputs allow."""

import math
from typing import NamedTuple

from grasp_cert.arrays import Floats
from grasp_cert.certificate.assumed_load import worst_load_factor
from grasp_cert.certificate.capacity import ROWS, TOLERANCE, load_factor, stays_closed
from grasp_cert.certificate.contacts import MAX_FINGERS
from grasp_cert.certificate.hand_state import HandState
from grasp_cert.certificate.settings import CertificateSettings
from grasp_cert.certificate.simplex import new_tableau
from grasp_cert.certificate.statics import follow_load, new_statics, static_load_factor
from grasp_cert.certificate.survey import Survey
from grasp_cert.certificate.travel import Travel
from grasp_cert.certificate.trend import Trend

LOAD_SMOOTHING, FACTOR_SMOOTHING = 0.012, 0.006  # s, before and after the statics
# A jolt counts at once, ahead of the smoothing, by what it adds to the contacts' own factor.
JOLT, JOLT_NOISE = 0.2, 0.15  # of the total grip; of that factor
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
        self._lagging = self._by_contacts = 0.0  # the contacts' factor, smoothed as the statics are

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
        survey = self._survey
        factor = load_factor(
            self._tableau,
            survey.cones,
            survey.caps,
            count,
            friction,
            tuple(survey.net.tolist()),
            TOLERANCE,
        )
        # Factor times grip is the grip that the load demands, which tightening leaves alone.
        rate = self._demand.update(min(factor, TREND_LIMIT) * grip, dt) / (grip or math.inf)
        if hand is None:
            self._hand = None
            return Load(factor, rate)
        self._since_hand += dt
        if hand.has_statics:
            blend = _blend(dt, LOAD_SMOOTHING) if self._hand else 1.0
            ahead = follow_load(
                self._statics.load, survey.net, survey.origin, self._settings.torque_length, blend
            )
            self._lagging += blend * (factor - self._lagging)
        if hand is not self._hand:
            self._take(hand, table, grip, friction)
        if hand.has_statics:
            jolt = max(factor - self._by_contacts - JOLT_NOISE, 0.0) if ahead > JOLT * grip else 0.0
            factor = self._by_statics + jolt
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

    def _take(self, hand: HandState, table: Floats, grip: float, friction: float) -> None:
        """The statics are solved for each joint state, not each tick, and smoothed against noise."""
        elapsed = self._since_hand if self._hand and self._since_hand > 0 else math.inf
        self._moved = self._travel.update(hand, self._survey, table, grip, elapsed)
        self._hand, self._since_hand = hand, 0.0
        if hand.has_statics:
            length = self._settings.torque_length
            by_statics = static_load_factor(
                self._statics, self._survey, table, hand.linkage, length, friction
            )
            blend = _blend(elapsed, FACTOR_SMOOTHING)
            self._by_statics += blend * (by_statics - self._by_statics)
            self._by_contacts += blend * (self._lagging - self._by_contacts)


def _blend(dt: float, time_constant: float) -> float:
    """A new sample's weight. All of it, if `dt` makes no sense."""
    return -math.expm1(-dt / time_constant) if dt > 0 else 1.0
