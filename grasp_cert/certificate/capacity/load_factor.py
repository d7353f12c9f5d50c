"""The load factor of a grasp as it goes on, by the best method that its inputs allow."""

import math
from dataclasses import dataclass, field

from grasp_cert.certificate.capacity.hand_statics import Statics, follow_load, static_load_factor
from grasp_cert.certificate.tick import Tick
from grasp_cert.certificate.tuning import Tuning
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import LoadMethod
from grasp_cert.core.filters import Trend
from grasp_cert.jit.compile import helper
from grasp_cert.jit.filters import restart_trend, sample_weight, sure_rise, update_trend
from grasp_cert.jit.records import part, zeros
from grasp_cert.jit.vectors import Wrench, store6, wrench_at
from grasp_cert.model.hand_state import Linkage
from grasp_cert.wrench.capacity import ROWS, TOLERANCE, load_factor
from grasp_cert.wrench.simplex import Tableau, new_tableau
from grasp_cert.wrench.worst_case import worst_load_factor

NO_SHEAR = 1e-4  # of the grip; rounding leaves this much in a purely normal force
METHODS = (LoadMethod.CONTACTS, LoadMethod.ASSUMED_LOAD, LoadMethod.STATICS, LoadMethod.TRAVEL)
BY_CONTACTS, BY_ASSUMPTION, BY_STATICS, BY_TRAVEL = range(len(METHODS))


@dataclass
class Load:
    """Each cloud passes through `measure_load`, `solve_statics` if joints are new, and `sum_up_load`."""

    demand: Trend  # the friction force that the load takes, which tightening leaves alone
    grip: Trend  # for its noise alone
    factor: float = 0.0  # share of the capacity in use
    rate: float = 0.0  # its growth at constant grip, 1/s
    rise: float = 0.0  # what the load will surely add to the factor before a warning can be heeded
    method: int = BY_CONTACTS
    is_measured: bool = False  # some shear is sensed
    assumed: float = 0.0  # load factor of `assumed_load`, where shear is unobserved
    expected: float = 0.0  # that of the load which is still to come
    raw: float = 0.0  # that of this cloud, unsmoothed and from contacts alone
    last_raw: float = 0.0
    joints_time: float = math.nan  # of the last reading used; NaN if there was none
    by_statics: float = 0.0  # load factor of the smoothed load
    by_contacts: float = 0.0  # the same from contacts alone
    smooth: Floats = zeros(6)  # that load, about the contacts' centroid
    smooth_at_origin: Floats = zeros(6)
    tableau: Tableau = field(default_factory=lambda: new_tableau(ROWS))
    statics: Statics = part(Statics)


def new_load(tuning: Tuning) -> Load:
    return Load(Trend(tuning.quick, tuning.steady), Trend(tuning.quick, tuning.steady))


@helper
def measure_load(load: Load, tick: Tick, friction: float) -> None:
    """The load from the contacts alone, with every μ scaled by `friction`."""
    totals = tick.survey.totals
    load.raw = load.assumed = load.expected = load.rate = load.rise = 0.0
    has_shear = totals.friction_used + totals.twist_used > NO_SHEAR * totals.grip
    load.is_measured = totals.contacts > 0 and (has_shear or not totals.unobserved)
    if totals.contacts:
        load.expected = _from_contacts(load, tick, wrench_at(tick.expected), friction)
        load.assumed = _assumed(load, tick, friction) if totals.unobserved else 0.0
    elif not tick.is_dropout:
        restart_trend(load.demand)
        restart_trend(load.grip)
        load.joints_time = math.nan
    if load.is_measured:
        load.raw = _from_contacts(load, tick, wrench_at(tick.survey.net), friction)
        _follow_trend(load, tick, friction)
        if tick.given.statics:
            _smooth(load, tick)


@helper
def solve_statics(load: Load, tick: Tick, table: Floats, linkage: Linkage, friction: float) -> None:
    """The statics are solved for each new pose of the hand, on the smoothed load."""
    smooth = wrench_at(load.smooth)
    by_statics = static_load_factor(load.statics, tick, table, linkage, smooth, friction)
    weight = sample_weight(tick.hand_time - load.joints_time, tick.tuning.quick)
    load.by_statics += weight * (by_statics - load.by_statics)
    load.by_contacts += weight * (_from_contacts(load, tick, smooth, friction) - load.by_contacts)


@helper
def sum_up_load(load: Load, tick: Tick) -> None:
    """Where only some shear is sensed, the load is the worse of the assumed and the measured one."""
    load.factor, load.method = load.raw, BY_CONTACTS
    if load.is_measured and tick.given.hand:
        load.joints_time = tick.hand_time
        load.method = BY_STATICS if tick.given.statics else BY_TRAVEL
        if tick.given.statics:
            load.factor = _with_statics(load, tick)
    if (
        tick.survey.totals.unobserved
        and tick.survey.totals.contacts
        and load.assumed >= load.factor
    ):
        load.factor, load.method = load.assumed, BY_ASSUMPTION
        load.rate = load.rise = 0.0


@helper
def _assumed(load: Load, tick: Tick, friction: float) -> float:
    survey = tick.survey
    settings = tick.settings
    return worst_load_factor(
        load.tableau,
        survey.cones,
        survey.caps,
        survey.totals.contacts,
        friction,
        settings.assumed_load,
        settings.assumed_torque / settings.torque_length,
    )


@helper
def _from_contacts(load: Load, tick: Tick, wrench: Wrench, friction: float) -> float:
    survey = tick.survey
    count = survey.totals.contacts
    return load_factor(load.tableau, survey.cones, survey.caps, count, friction, wrench, TOLERANCE)


@helper
def _follow_trend(load: Load, tick: Tick, friction: float) -> None:
    grip = tick.survey.totals.grip
    divisor = grip * friction if grip else math.inf
    demand = load.demand
    update_trend(demand, min(load.raw, tick.tuning.trend_limit) * grip * friction, tick.dt)
    sure = max(abs(demand.slope) - tick.tuning.likely * demand.standard_error, 0.0)
    load.rate = math.copysign(sure, demand.slope) / divisor
    horizon = tick.settings.warning_time + tick.tuning.rise_samples * tick.period
    load.rise = horizon * sure_rise(demand, tick.tuning.sure) / divisor
    update_trend(load.grip, grip, tick.dt)


@helper
def _smooth(load: Load, tick: Tick) -> None:
    survey = tick.survey
    length = tick.settings.torque_length
    weight = (
        1.0 if math.isnan(load.joints_time) else sample_weight(tick.dt, tick.tuning.load_smoothing)
    )
    store6(
        load.smooth, follow_load(load.smooth_at_origin, survey.net, survey.origin, length, weight)
    )


@helper
def _with_statics(load: Load, tick: Tick) -> float:
    """The load factor by the statics, and what smoothing hides of a jolt or a vibration.

    That is added back from the load factor of this cloud from contacts alone. The grip's
    noise tells how much of it may be the sensors'.
    """
    grip, raw = tick.survey.totals.grip, load.raw
    by_noise = tick.tuning.noise_may_hide * load.grip.noise / grip if grip else 0.0
    lasting = min(raw, load.last_raw) - tick.tuning.smoothing_may_hide
    load.last_raw = raw
    return load.by_statics + max(max(lasting, raw - by_noise) - load.by_contacts, 0.0)
