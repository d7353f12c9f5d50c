"""The friction that a grasp may count on, between a lower bound and an upper one.

Any force that a contact has carried was within its friction, whether or not it slid. So what the
grasp has carried proves a lower bound. A slide shows all the friction there is, which is an upper
bound. Both are multiples of the stated μ, and both are forgotten when the object is let go.
"""

import math
from dataclasses import dataclass

from grasp_cert.certificate.monitor.sliding import SlipSigns, forces_show_sliding, new_slip_signs
from grasp_cert.certificate.tick import Tick
from grasp_cert.certificate.tuning import Tuning
from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats
from grasp_cert.core.filters import LONGEST_GAP, Trend
from grasp_cert.jit.compile import helper
from grasp_cert.jit.filters import update_trend
from grasp_cert.jit.records import zeros
from grasp_cert.jit.vectors import norm3, plus3, vector_at
from grasp_cert.sensing.rows import normal_force

HISTORY = 64  # readings; `evidence` spans 50 at 2 kHz
ANY_SPEED = -1.0  # as a threshold, it counts every contact as sliding


@dataclass
class Friction:
    signs: SlipSigns
    in_use: Trend  # by the contacts' forces; it is followed for its noise
    proved: float = 0.0
    proved_under: float = 0.0  # N: the sum of the normal forces at that time
    learnt: float = math.inf  # from a slide
    lasting: float = math.inf  # the same, without the slides of a grasp that is still forming
    stuck_for: float = 0.0  # s, since the fingers were last sent to a goal
    sliding: bool = False  # the object itself, and not just a contact
    last_used: float = 0.0  # by the last cloud's forces
    readings: int = 0
    carried: Floats = zeros(HISTORY)  # by the last readings, as a ring
    slid: float = 0.0  # m, without a break
    slid_for: float = 0.0  # s
    shown_integral: float = 0.0  # over that time


def new_friction(tuning: Tuning) -> Friction:
    return Friction(new_slip_signs(tuning), Trend(tuning.quick, tuning.steady))


@helper
def proved_friction(friction: Friction, tick: Tick) -> float:
    """The lower bound under the present grip. A tighter grip may have a lower μ."""
    pressing = tick.survey.totals.pressing
    looser = friction.proved_under / pressing if pressing > friction.proved_under else 1.0
    return friction.proved * looser**tick.tuning.pressure_exponent


@helper
def counted_friction(friction: Friction, tick: Tick) -> float:
    """The multiple of the stated μ that the verdict counts on.

    `mu_uncertainty` comes off a proof too, because sliding friction is lower than static.
    """
    settings, totals = tick.settings, tick.survey.totals
    kept = 1 - settings.mu_uncertainty
    if not (tick.needs_proof and totals.friction_limit > 0):
        return kept * min(friction.learnt, 1.0)
    least = settings.least_mu * totals.pressing / totals.friction_limit
    return min(max(least, kept * proved_friction(friction, tick)), kept * friction.learnt)


@helper
def update_friction(
    friction: Friction, tick: Tick, table: Floats, pads_slide: bool, needed: float
) -> None:
    """Take a cloud with two or more contacts whose shear is sensed.

    Contacts slide if their `slip` says so. Without it, their points or their forces tell. `needed` is
    the friction that the last cloud's net wrench took, which is infinite without force closure.
    """
    tuning = tick.tuning
    in_use, _, _ = _friction_shown(tick, table, ANY_SPEED)
    shown, share, speed = _friction_shown(tick, table, tuning.sliding)
    if not tick.given.slip:
        before, friction.last_used = friction.last_used, in_use
        by_forces = forces_show_sliding(friction.signs, tick, in_use, tick.survey.totals.pressing)
        is_at_the_limit = tuning.explained * before < needed < before / tuning.explained
        if (by_forces and is_at_the_limit) or (pads_slide and tick.given.object_frame):
            shown, share, speed = in_use, 1.0, tuning.sliding
            friction.slid = max(friction.slid, tuning.least_slide)
    update_trend(friction.in_use, in_use, tick.dt)
    _prove(friction, tick, min(in_use, needed))
    friction.slid = friction.slid + speed * tick.period if share else 0.0
    has_slid = friction.slid >= tuning.least_slide or not tick.period
    friction.sliding = share > tuning.whole_grasp and has_slid
    if share and tick.period and tuning.explained * shown <= needed < math.inf:
        _learn(friction, tick, shown)
    else:
        friction.slid_for = friction.shown_integral = 0.0
    # Closing fingers slide too, and soft contacts then show less friction than they have.
    is_stuck = not share and needed < math.inf
    friction.stuck_for = (friction.stuck_for + tick.period * is_stuck) * (not tick.repositioning)
    is_formed = friction.stuck_for > 2 * tuning.evidence
    if is_formed or (friction.slid >= tick.settings.max_travel and not tick.repositioning):
        friction.lasting = friction.learnt
    elif not share:
        friction.learnt = friction.lasting


@helper
def _prove(friction: Friction, tick: Tick, carried: float) -> None:
    """Raise both bounds to what has been carried throughout the last `evidence` seconds.

    The proof is taken as low as the sensors' stated error allows. Their noise counts once, because
    the least of several readings is already low.
    """
    totals = tick.survey.totals
    friction.readings = friction.readings + 1 if 0 < tick.dt <= LONGEST_GAP else 0
    friction.carried[friction.readings % HISTORY] = carried
    span = min(math.ceil(tick.tuning.evidence / tick.period), HISTORY - 1) if tick.period else 1
    if friction.readings < span:
        return
    for back in range(1, span + 1):
        carried = min(carried, friction.carried[(friction.readings - back) % HISTORY])
    offset = max(totals.error - tick.noise_error, 0.0)
    surely = carried - friction.in_use.noise - offset / totals.friction_limit
    surely *= totals.pressing / (totals.pressing + offset)
    if surely > proved_friction(friction, tick):
        friction.proved, friction.proved_under = surely, totals.pressing
    friction.learnt = max(friction.learnt, carried)


@helper
def _learn(friction: Friction, tick: Tick, shown: float) -> None:
    """Lower both bounds to what a slide shows.

    Far less friction than was proved is most likely a wobble, unless the slide goes on for as far
    as `max_travel`. Then the surface has changed.
    """
    tuning = tick.tuning
    friction.slid_for += tick.dt
    friction.shown_integral += shown * tick.dt
    mean = friction.shown_integral / friction.slid_for
    is_plausible = mean > tuning.explained * proved_friction(friction, tick)
    far_enough = tuning.least_slide if is_plausible else tick.settings.max_travel
    if friction.slid_for > max(tuning.evidence / 2, tick.dt) and friction.slid >= far_enough:
        friction.learnt = min(friction.learnt, max(mean, tuning.lowest_friction))
        friction.proved = min(friction.proved, mean)
        friction.slid_for = friction.shown_integral = 0.0


@helper
def _friction_shown(tick: Tick, table: Floats, faster_than: float) -> tuple[float, float, float]:
    """Σ √((|f_t| / μ)² + (torsion / μ_torsion)²) / Σ f_n over the contacts that slide so fast.

    Also returns their share of the normal force, and their mean speed. All are 0 if there are none.
    """
    survey = tick.survey
    used = sliding = speed = total = 0.0
    for contact in range(survey.totals.contacts):
        row = table[survey.rows[contact]]
        pressing = normal_force(row)
        total += pressing
        if row[column.SLIP] > faster_than and row[column.MU] > 0:
            drag = plus3(vector_at(row, column.FORCE), -pressing, vector_at(row, column.NORMAL))
            twist = row[column.TORSION] / row[column.MU_TORSION] if row[column.MU_TORSION] else 0.0
            used += math.hypot(norm3(drag) / row[column.MU], twist)
            sliding += pressing
            speed += pressing * row[column.SLIP]
    return (used / sliding, sliding / total, speed / sliding) if sliding else (0.0, 0.0, 0.0)
