"""The load factor of a grasp as it goes on, by the best method that its inputs allow."""

import math
from typing import NamedTuple

import numpy as np

from grasp_cert.certificate import tuning
from grasp_cert.certificate.motion import Motion, MotionGauge
from grasp_cert.certificate.statics import follow_load, new_statics, static_load_factor
from grasp_cert.certificate.tick import Tick
from grasp_cert.core.certificate import LoadMethod
from grasp_cert.core.certificate_settings import CertificateSettings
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
    rise: float = 0.0  # what the load will surely add to the factor before a warning can be heeded
    motion: Motion = Motion()


class LoadGauge:
    """Measures each cloud's load, and follows its trend and the fingers' travel."""

    def __init__(self, settings: CertificateSettings) -> None:
        self._settings = settings
        self._tableau = new_tableau(ROWS)
        self._statics = new_statics()
        self._motion = MotionGauge(settings)
        self._demand = Trend(tuning.TREND_FAST, tuning.TREND_SLOW)
        self._grip = Trend(tuning.TREND_FAST, tuning.TREND_SLOW)  # for its noise alone
        self._joints_time = math.nan  # of the last reading used; NaN if there was none
        self._smooth_load = np.zeros(6)  # about the frame's origin
        self._by_statics = 0.0  # load factor of that load
        self._by_contacts = 0.0  # the same from contacts alone
        self._last_raw = 0.0  # the last cloud's, unsmoothed and from contacts alone

    def measure(self, tick: Tick, friction: float) -> Load:
        """The load, with every μ scaled by `friction`.

        Where only some shear is sensed, it is the worse of the assumed and the measured one.
        """
        totals = tick.totals
        if tick.is_dropout:
            return Load()
        if not totals.contacts:
            self._motion.forget()
            self._demand.restart()
            self._grip.restart()
            self._joints_time = math.nan
            return Load()
        if not totals.unobserved:
            return self._measured(tick, friction)
        assumed = self._assumed(tick, friction)
        if totals.friction_used + totals.twist_used > NO_SHEAR * totals.grip:
            measured = self._measured(tick, friction)
            if assumed.factor > max(measured.factor, measured.motion.share):
                return assumed
            return measured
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
        grip = tick.totals.grip or math.inf
        demand = self._demand
        demand.update(min(factor, tuning.TREND_LIMIT) * tick.totals.grip, tick.dt)
        sure = max(abs(demand.slope) - tuning.RATE_SIGMAS * demand.doubt, 0.0)
        rate = math.copysign(sure, demand.slope) / grip
        horizon = self._settings.warning_time + tuning.RISE_SAMPLES * tick.period
        rise = horizon * demand.sure_rise(tuning.RISE_SIGMAS) / grip
        self._grip.update(tick.totals.grip, tick.dt)
        method = LoadMethod.CONTACTS
        if hand := tick.hand:
            method = LoadMethod.STATICS if hand.has_statics else LoadMethod.TRAVEL
            if hand.has_statics:
                factor = self._with_statics(tick, hand, factor, friction)
        self._joints_time = hand.time if hand else math.nan
        motion = self._motion.update(tick, self._grip.noise)
        if (
            motion.share + tuning.TRAVEL_HORIZON * motion.rate
            > factor + tuning.TRAVEL_HORIZON * rate
        ):
            rate = motion.rate
        return Load(factor, rate, method, rise, motion)

    def _from_contacts(self, tick: Tick, wrench: Wrench, friction: float) -> float:
        survey = tick.survey
        count = tick.totals.contacts
        return load_factor(
            self._tableau, survey.cones, survey.caps, count, friction, wrench, TOLERANCE
        )

    def _with_statics(self, tick: Tick, hand: HandState, raw: float, friction: float) -> float:
        """The load factor by the statics, solved for each reading of the joints on the smoothed load.

        What smoothing hides of a jolt or a vibration is added back from `raw`, the load factor of
        this cloud from contacts alone. The grip's noise tells how much of it may be the sensors'.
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
        by_noise = tuning.NOISE_MAY_HIDE * self._grip.noise / (tick.totals.grip or math.inf)
        lasting = min(raw, self._last_raw) - tuning.SMOOTHING_MAY_HIDE
        peak = raw - by_noise
        self._last_raw = raw
        return self._by_statics + max(max(lasting, peak) - self._by_contacts, 0.0)
