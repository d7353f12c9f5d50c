"""The load factor of a grasp as it goes on, by the best method that its inputs allow."""

import math
from typing import NamedTuple

import numpy as np

from grasp_cert.certificate import tuning
from grasp_cert.certificate.statics import follow_load, new_statics, static_load_factor
from grasp_cert.certificate.tick import Tick
from grasp_cert.certificate.travel import Travel
from grasp_cert.core.certificate import Limit, LoadMethod
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import MAX_FINGERS
from grasp_cert.core.filters import Trend, sample_weight
from grasp_cert.model.hand_state import HandState
from grasp_cert.wrench.capacity import ROWS, TOLERANCE, load_factor
from grasp_cert.wrench.simplex import new_tableau
from grasp_cert.wrench.vectors import Wrench
from grasp_cert.wrench.worst_case import worst_load_factor

NO_SHEAR = 1e-4  # of the grip; rounding leaves this much in a purely normal force


class Load(NamedTuple):
    factor: float = 0.0  # share of the capacity in use
    rate: float = 0.0  # its growth at constant grip, 1/s
    method: LoadMethod = LoadMethod.CONTACTS
    limited_by: Limit = Limit.FRICTION
    travel: float = 0.0  # m
    advances: tuple[float, ...] = (0.0,) * MAX_FINGERS  # m, by finger index


class LoadGauge:
    """Measures each cloud's load, and follows its trend and the fingers' travel."""

    def __init__(self, settings: CertificateSettings) -> None:
        self._settings = settings
        self._tableau = new_tableau(ROWS)
        self._statics = new_statics()
        self._travel = Travel()
        self._demand = Trend(tuning.TREND_FAST, tuning.TREND_SLOW)
        self._prying = Trend(tuning.TREND_FAST, tuning.TREND_SLOW)
        self._joints_time = math.nan  # of the last reading used; NaN if there was none
        self._moved = 0.0  # m
        self._smooth_load = np.zeros(6)  # about the frame's origin
        self._by_statics = 0.0  # load factor of that load
        self._by_contacts = 0.0  # the same from contacts alone
        self._last_raw = 0.0  # the last cloud's, unsmoothed and from contacts alone

    def measure(self, tick: Tick, friction: float) -> Load:
        """The load, with every μ scaled by `friction`.

        Where only some shear is sensed, it is the worse of the assumed and the measured one.
        """
        totals = tick.totals
        if not totals.contacts:
            self._travel.forget()
            self._demand.restart(0.0)
            self._joints_time = math.nan
            return Load()
        if not totals.unobserved:
            return self._measured(tick, friction)
        assumed = self._assumed(tick, friction)
        if totals.friction_used + totals.twist_used > NO_SHEAR * totals.grip:
            return max(assumed, self._measured(tick, friction))
        return assumed

    def _assumed(self, tick: Tick, friction: float) -> Load:
        settings = self._settings
        factor = worst_load_factor(
            self._tableau,
            tick.survey.cones,
            tick.survey.caps,
            tick.totals.contacts,
            friction,
            settings.assumed_load,
            settings.assumed_torque / settings.torque_length,
        )
        return Load(factor, method=LoadMethod.ASSUMED_LOAD)

    def _measured(self, tick: Tick, friction: float) -> Load:
        factor = self._from_contacts(tick, tuple(tick.survey.net.tolist()), friction)
        # Factor times grip is the grip that the load demands, which tightening leaves alone.
        grip = tick.totals.grip
        demand = min(factor, tuning.TREND_LIMIT) * grip
        rate = self._demand.update(demand, tick.dt) / (grip or math.inf)
        hand = tick.hand
        if hand is None:
            self._joints_time = math.nan
            return Load(factor, rate)
        if hand.has_statics:
            factor = self._with_statics(tick, hand, factor, friction)
        if hand.time != self._joints_time:
            self._moved = self._travel.update(tick, hand, hand.time - self._joints_time)
            self._joints_time = hand.time
        pried = self._moved / self._settings.max_travel
        prying = tuning.PRYING_SPEEDS_UP * self._prying.update(pried, tick.dt)
        if pried + tuning.TRAVEL_HORIZON * prying > factor + tuning.TRAVEL_HORIZON * rate:
            rate = prying
        return Load(
            factor=max(factor, pried),
            rate=rate,
            method=LoadMethod.STATICS if hand.has_statics else LoadMethod.TRAVEL,
            limited_by=Limit.TRAVEL if pried >= factor else Limit.FRICTION,
            travel=self._moved,
            advances=tuple(self._travel.advances.tolist()),
        )

    def _from_contacts(self, tick: Tick, wrench: Wrench, friction: float) -> float:
        survey = tick.survey
        count = tick.totals.contacts
        return load_factor(
            self._tableau, survey.cones, survey.caps, count, friction, wrench, TOLERANCE
        )

    def _with_statics(self, tick: Tick, hand: HandState, raw: float, friction: float) -> float:
        """The load factor by the statics, solved for each reading of the joints on the smoothed load.

        What smoothing hides of a jolt or a vibration is added back from `raw`, the load factor of
        this cloud from contacts alone.
        """
        survey = tick.survey
        length = self._settings.torque_length
        is_first = math.isnan(self._joints_time)
        weight = 1.0 if is_first else sample_weight(tick.dt, tuning.LOAD_SMOOTHING)
        smooth = follow_load(self._smooth_load, survey.net, survey.origin, length, weight)
        if hand.time != self._joints_time:
            by_statics = static_load_factor(
                self._statics, survey, tick.table, hand.linkage, smooth, length, friction
            )
            by_contacts = self._from_contacts(tick, smooth, friction)
            weight = sample_weight(hand.time - self._joints_time, tuning.FACTOR_SMOOTHING)
            self._by_statics += weight * (by_statics - self._by_statics)
            self._by_contacts += weight * (by_contacts - self._by_contacts)
        hidden = min(raw, self._last_raw) - self._by_contacts
        self._last_raw = raw
        return self._by_statics + max(hidden - tuning.SMOOTHING_MAY_HIDE, 0.0)
