"""How far and how fast the load has moved the grasp from its rest position.

The contact points and the joints are two measurements of that one displacement. A grasp that holds
stands still, so one that moves while much of its capacity is in use is about to fail.

The hand's own action is not evidence. While a command is changing the grip and the load is not
rising, the displacement cannot grow. A tighter grip also shrinks it in proportion, as it does the
load factor, so the gate's answer to a displacement ends by itself.
"""

import math
from dataclasses import dataclass

from grasp_cert.certificate.monitor.tracks import (
    Tracks,
    follow_tracks,
    links_moved,
    shrink_links,
    shrink_tracks,
    start_tracks,
)
from grasp_cert.certificate.tick import Tick
from grasp_cert.certificate.tuning import Tuning
from grasp_cert.core.arrays import Floats
from grasp_cert.core.filters import Trend
from grasp_cert.jit.compile import helper
from grasp_cert.jit.filters import apart, blend, jump_to, sample_weight, sure_rise, update_trend
from grasp_cert.jit.records import part, zeros
from grasp_cert.jit.vectors import dot6
from grasp_cert.model.hand_state import Linkage


@dataclass
class Displacement:
    growth: Trend  # of `share`
    rearranging: Trend  # of the points, with their common motion counting for less
    prying: Trend  # of the joints, which are noisier than points once they reach the fingertip
    loading: Trend  # of how far the load is from that at rest
    share: float = 0.0  # of `max_travel`
    rate: float = 0.0  # at which the load is surely making that grow, 1/s
    yielding: float = 0.0  # what the speed adds to the load factor
    by_points: float = 0.0  # m
    by_joints: float = 0.0  # m
    joints_kept: float = 0.0  # share of `by_joints` that is to be left at their next reading
    lasting: float = 0.0  # `share`, without what is sudden
    by_load: float = 0.0  # how surely the load differs from that at rest, from 0 to 1
    old_change: float = 0.0  # N by which it has differed for a while
    has_grown: bool = False  # of late, it has surely gone on beyond that
    back_in: float = 0.0  # s that a load which has been away must still stay back
    is_own: bool = False  # any motion is the doing of a command
    is_carried: bool = False  # the points move with an arm, so only their spread tells anything
    is_placed: bool = False  # the tracks are in the hand's frame
    grip: float = 0.0  # N, smoothed
    rest_grip: float = 0.0
    load: Floats = zeros(6)  # the net wrench, smoothed
    rest_load: Floats = zeros(6)
    tracks: Tracks = part(Tracks)


def new_displacement(tuning: Tuning) -> Displacement:
    return Displacement(
        Trend(tuning.quick, tuning.steady),
        Trend(tuning.instant, tuning.quick),
        Trend(tuning.instant, tuning.slow),
        Trend(tuning.steady, tuning.slow),
    )


@helper
def follow_points(
    motion: Displacement, tick: Tick, points: Floats, pose: Floats, grip: Trend
) -> None:
    """Take each cloud's points before they were gathered, and the pose of their frame.

    `grip` follows the sum of the normal forces. Its noise stands for that of the load's components.
    """
    tuning, tracks, max_travel = tick.tuning, motion.tracks, tick.settings.max_travel
    weight = sample_weight(tick.dt, tuning.steady) if tracks.count else 1.0
    blend(motion.load, tick.survey.net, weight)
    before = motion.grip
    motion.grip += weight * (max(tick.survey.totals.grip, 1e-9) - before)
    # A command that leaves the grip as it is explains nothing.
    changing = abs(grip.slope) - tuning.likely * grip.standard_error
    is_adjusting = tick.adjusting_for > 0 and changing > tuning.softest * motion.grip
    changed = apart(motion.load, motion.rest_load)
    update_trend(motion.loading, apart(tick.survey.net, motion.rest_load), tick.dt)
    is_rising = sure_rise(motion.loading, tuning.likely) > tuning.softest * motion.grip
    motion.is_own = is_adjusting and not is_rising
    tracks.has_tightened |= (
        tick.adjusting_for > 0 and motion.grip > (1 + tuning.regrip) * motion.rest_grip
    )

    was, is_new = tracks.moved, not tracks.count
    has_warned = motion.share > 1 - tick.settings.reserve
    follow_tracks(tracks, points, pose, max_travel, tick.given.hand)
    if not tracks.weight:  # either the grasp has jumped as a whole, or these are other points
        follow_tracks(tracks, points, pose, math.inf, tick.given.hand)
        if not (has_warned or (tracks.weight and tracks.deformed < tuning.idle * max_travel)):
            start_tracks(tracks, points, pose)
    # Speeds are taken before anything is shrunk, so that their noise is measured as it is.
    rearranged = math.hypot(tracks.deformed, tuning.common_speed * tracks.shifted)
    kept = before / motion.grip if is_adjusting and motion.grip > before else 1.0
    motion.joints_kept *= kept
    shrink_tracks(tracks, kept * _not_own(motion, was, tracks.moved))
    # No finger gives by as much as the grasp is wide.
    is_far = tracks.shifted > max(tracks.rest_radius, 3 * max_travel)
    motion.is_carried |= is_far and tick.given.may_be_carried
    motion.by_points = tuning.furthest_point * tracks.moved
    if motion.is_carried:
        motion.by_points = rearranged = max(tracks.radius - tracks.rest_radius, 0.0)

    surely = changed - tuning.sure * grip.noise * math.sqrt(weight / (2 - weight))
    motion.by_load = min(max(surely / (tuning.softest * motion.grip) - 1, 0.0), 1.0)
    motion.old_change += sample_weight(tick.dt, tuning.rise_memory) * (changed - motion.old_change)
    motion.has_grown = surely > motion.old_change
    if _is_at_rest(motion, tick, changed, has_warned) or is_new:
        start_tracks(tracks, points, pose)
        tracks.has_tightened = False
        blend(motion.rest_load, motion.load, 1.0)
        motion.rest_grip, motion.is_placed = motion.grip, tick.given.hand
        motion.by_points = motion.by_joints = motion.joints_kept = rearranged = 0.0
        motion.lasting = motion.by_load = motion.back_in = motion.old_change = 0.0
        jump_to(motion.rearranging, 0.0)
    update_trend(motion.rearranging, rearranged / max_travel, tick.dt)


@helper
def _is_at_rest(motion: Displacement, tick: Tick, changed: float, has_warned: bool) -> bool:
    """Whether this is a new rest position, given how far (N) the load is from that at the last one.

    Time alone never makes one, so creep adds up. Nor does more motion, once it has raised a warning.
    """
    tuning = tick.tuning
    is_new = motion.is_placed != tick.given.hand or not tick.period
    sudden = max(motion.by_points, motion.by_joints) / tick.settings.max_travel - motion.lasting
    # Where an arm may move the points, only a change in the load tells of a slide.
    load = (
        changed
        if tick.given.may_be_carried
        else max(changed, math.sqrt(dot6(motion.load, motion.load)))
    )
    is_idle = sudden > tuning.idle and load < tuning.softest * motion.grip * sudden
    squeezed = abs(motion.grip - motion.rest_grip) - tuning.regrip * motion.grip
    is_squeezed = squeezed > tuning.wedging * changed and not motion.tracks.has_tightened
    was_away = motion.back_in > 0
    motion.back_in = tuning.settling if motion.by_load else motion.back_in - tick.period
    is_back = was_away and motion.back_in <= 0
    return is_new or tick.repositioning or (is_idle and not has_warned) or is_squeezed or is_back


@helper
def follow_links(
    motion: Displacement, tick: Tick, table: Floats, linkage: Linkage, rest: Floats, dt: float
) -> None:
    """Take each new reading of the joints, `dt` after the last. `rest` keeps the links' poses at rest."""
    shrink_links(rest, linkage, motion.joints_kept)
    moved = links_moved(motion.tracks, tick, table, linkage, rest)
    update_trend(motion.prying, moved / tick.settings.max_travel, dt)
    motion.joints_kept = _not_own(motion, motion.by_joints * motion.joints_kept, moved)
    motion.by_joints = moved * motion.joints_kept
    shrink_links(rest, linkage, motion.joints_kept)
    motion.joints_kept = 1.0


@helper
def _not_own(motion: Displacement, before: float, now: float) -> float:
    """The share of a displacement that counts, if it has grown from `before` to `now`."""
    return before / now if motion.is_own and now > before else 1.0


@helper
def sum_up_motion(motion: Displacement, tick: Tick) -> None:
    """Fill in `share`, `rate` and `yielding`. A speed counts only as far as the load explains it.

    Under a steady load there are endless chances for jitter to look like speed, so it must be sure.
    """
    tuning = tick.tuning
    motion.share = max(motion.by_points, motion.by_joints) / tick.settings.max_travel
    motion.lasting += sample_weight(tick.dt, tuning.settling) * (motion.share - motion.lasting)
    update_trend(motion.growth, motion.share, tick.dt)
    by_load = 0.0 if motion.is_own else motion.by_load
    sigmas = tuning.likely if motion.has_grown else tuning.sure
    points_sigmas = tuning.points_sigmas if motion.has_grown else tuning.sure
    motion.rate = by_load * sure_rise(motion.growth, sigmas)
    horizon = tuning.points_horizon_with_joints if tick.given.hand else tuning.points_horizon
    horizon += tuning.points_samples * tick.period
    by_points = horizon * sure_rise(motion.rearranging, points_sigmas)
    horizon = tuning.joints_samples * tick.period * tick.given.hand
    motion.yielding = by_load * max(by_points, horizon * sure_rise(motion.prying, sigmas))
