"""Sliding, as sensors show it whose points never move: from the forces alone, once it has begun.

Let u be shear over normal force. While a contact sticks, the load sets its shear. While it slides,
friction does, so u stays put as the normal force changes. And as it breaks away, u rises to static
friction and then drops at once to kinetic friction. Either way, u must first have climbed.
"""

import math
from dataclasses import dataclass

from grasp_cert.certificate.tick import Tick
from grasp_cert.certificate.tuning import Tuning
from grasp_cert.core.filters import Trend
from grasp_cert.jit.compile import helper
from grasp_cert.jit.filters import restart_trend, sure_rise, update_trend


@dataclass
class SlipSigns:
    pressing: Trend
    ratio: Trend
    climb: Trend  # the ratio's, more slowly
    fastest_rise: float = 0.0  # 1/s, of late
    peak: float = -math.inf  # log of the ratio when it last rose
    peak_pressing: float = 0.0
    peak_noise: float = 0.0
    since_peak: float = math.inf  # s
    since_climb: float = math.inf  # s
    since_sign: float = math.inf  # s


def new_slip_signs(tuning: Tuning) -> SlipSigns:
    quickly = tuning.instant, tuning.quick
    return SlipSigns(Trend(*quickly), Trend(*quickly), Trend(tuning.steady, tuning.slow))


@helper
def forces_show_sliding(signs: SlipSigns, tick: Tick, ratio: float, pressing: float) -> bool:
    """Whether the grasp slides, given u and the sum of the normal forces (N).

    A gate that follows a load also keeps u steady, so that sign is ignored while it does.
    """
    tuning, dt = tick.tuning, tick.dt
    if not (ratio > tuning.lowest_friction / 2 and pressing > 0 and dt > 0):
        restart_trend(signs.pressing)
        restart_trend(signs.ratio)
        restart_trend(signs.climb)
        signs.since_peak = math.inf
        return False
    if tick.adjusting_for > 0:
        restart_trend(signs.pressing)
    log_ratio = math.log(ratio)
    log_pressing = math.log(pressing)
    update_trend(signs.pressing, log_pressing, dt)
    update_trend(signs.ratio, log_ratio, dt)
    signs.since_climb += dt
    signs.since_sign += dt
    if _has_dropped(signs, log_ratio, log_pressing, dt, tuning) or _is_locked(signs, tuning):
        signs.since_sign = 0.0
    return signs.since_sign <= tuning.evidence  # long enough to be learnt from


@helper
def _is_locked(signs: SlipSigns, tuning: Tuning) -> bool:
    if min(signs.since_climb, signs.since_sign) > tuning.rise_memory:
        return False
    changing = abs(signs.pressing.slope) - tuning.sure * signs.pressing.standard_error
    straying = abs(signs.ratio.slope) + signs.ratio.standard_error
    return changing > tuning.lock_rate and straying < tuning.locked * changing


@helper
def _has_dropped(
    signs: SlipSigns, ratio: float, pressing: float, dt: float, tuning: Tuning
) -> bool:
    """`ratio` and `pressing` are logarithms.

    A vibration also falls after each rise, but no faster than it rose.
    """
    update_trend(signs.climb, ratio, dt)
    signs.since_peak += dt
    faded = signs.fastest_rise * math.exp(-dt / tuning.rise_memory)
    signs.fastest_rise = max(sure_rise(signs.ratio, tuning.sure), faded)
    drop = signs.peak - ratio
    is_recent = signs.since_peak <= tuning.evidence + dt
    if is_recent and drop < tuning.most_drop:
        by_grip = max(pressing - signs.peak_pressing, 0.0)
        by_noise = tuning.sure * signs.peak_noise
        by_swing = tuning.abrupt * signs.fastest_rise * signs.since_peak
        if drop - by_grip > max(tuning.least_drop + by_noise, by_swing):
            signs.since_peak = math.inf
            return True
    if sure_rise(signs.climb, tuning.sure) > tuning.lock_rate:
        signs.since_climb = 0.0
        if drop < 0 or not is_recent:
            signs.peak = ratio
            signs.peak_pressing = pressing
            signs.peak_noise = signs.ratio.noise
            signs.since_peak = 0.0
    return False
