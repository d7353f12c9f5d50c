"""One cloud through every stage, in one compiled call. New joint angles take a second."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grasp_cert.certificate.capacity.force_closure import Closure, measure_closure
from grasp_cert.certificate.capacity.friction_bounds import (
    Friction,
    counted_friction,
    new_friction,
    proved_friction,
    update_friction,
)
from grasp_cert.certificate.capacity.load_factor import (
    Load,
    measure_load,
    new_load,
    solve_statics,
    sum_up_load,
)
from grasp_cert.certificate.capacity.support import discount_support
from grasp_cert.certificate.energy.stored_energy import (
    SHARE_OF_F_DELTA,
    contact_energy,
    tendons_from_forces,
)
from grasp_cert.certificate.monitor.displacement import (
    Displacement,
    follow_links,
    follow_points,
    new_displacement,
    sum_up_motion,
)
from grasp_cert.certificate.pads import Pads, follow_pads
from grasp_cert.certificate.survey import take_survey
from grasp_cert.certificate.tick import Given, Tick
from grasp_cert.certificate.tuning import Tuning
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.filters import LONGEST_GAP
from grasp_cert.jit.compile import helper, kernel
from grasp_cert.jit.records import part
from grasp_cert.jit.vectors import Vector, cross, dot3, norm3, scaled3, vector_at
from grasp_cert.model.hand_state import Linkage
from grasp_cert.wrench import wording

main_parts = helper(wording.main_parts)


class Numbers(NamedTuple):
    """What the pipeline made of a cloud."""

    contacts: int
    basis: int  # index into BASES
    is_assumed: bool  # some shear is not sensed
    grip_force: float
    margin: float
    load: float
    closed: bool
    rank: int
    lower: float  # bound on Q
    upper: float
    weakest: int  # index into PHRASES
    friction: float  # multiple of the stated μ that is counted on
    proved_mu: float
    knows_friction: bool  # a slide has measured it, or the proof covers the load
    method: int  # index into METHODS
    factor: float  # the load factor, if every sensor errs against us
    expected: float  # the same for the load that is still to come
    gives_way: bool  # the grasp slides, or its forces lie well outside their cones
    rate: float  # of the load factor, 1/s
    rise: float
    travel: float  # share of `max_travel`
    travel_rate: float  # 1/s
    yielding: float  # what the grasp's speed adds to the load factor
    shift: Vector  # m
    in_contacts: float  # J
    in_tendons: float  # J, by the cloud's word or else by its forces
    effort: float  # share of the stall tension, by those forces


@dataclass
class Memory:
    """Everything that is remembered of a grasp between clouds, but for its polytope."""

    share_of_f_delta: float
    tick: Tick
    load: Load
    motion: Displacement
    friction: Friction
    no_friction: Friction  # what `friction` is at first
    pads: Pads = part(Pads)
    counted: float = 1.0  # multiple of the stated μ
    needed: float = 0.0  # the multiple that the last load took


def new_memory(settings: CertificateSettings, tuning: Tuning) -> Memory:
    return Memory(
        SHARE_OF_F_DELTA[settings.contact_law],
        Tick(settings, tuning, settings.friction == "proved"),
        new_load(tuning),
        new_displacement(tuning),
        new_friction(tuning),
        new_friction(tuning),
    )


@kernel
def take_cloud(
    memories: Sequence[Memory],
    closures: Sequence[Closure],
    givens: Sequence[Given],
    table: Floats,
    points: Floats,
    pose: Floats,
    dt: float,
    hand_time: float,
    noise_error: float,
) -> Numbers | None:
    """The cloud's numbers, or None if they wait for `take_joints`.

    `table` has every column filled in. It was gathered from `points`, whose frame has this `pose`.
    """
    memory = memories[0]
    tick, load = memory.tick, memory.load
    tick.given, tick.noise_error = givens[0], noise_error
    _begin_tick(tick, table, dt, hand_time)
    follow_pads(memory.pads, tick, table)
    _follow_friction(memory, table)
    measure_load(load, tick, memory.counted)
    measure_closure(closures[0], tick, memory.counted)
    if load.is_measured:
        follow_points(memory.motion, tick, points, pose, load.grip)
    elif not (tick.is_dropout or tick.survey.totals.contacts):
        memory.motion.tracks.count = 0
        memory.motion.is_carried = False
    if load.is_measured and tick.given.hand and hand_time != load.joints_time:
        return None
    return _sum_up(memory, closures[0], table)


@kernel
def take_joints(
    memories: Sequence[Memory],
    closures: Sequence[Closure],
    table: Floats,
    linkage: Linkage,
    rest: Floats,
) -> Numbers:
    """`rest` is memory of the shape of the links' poses."""
    memory = memories[0]
    if memory.tick.given.statics:
        solve_statics(memory.load, memory.tick, table, linkage, memory.counted)
    elapsed = memory.tick.hand_time - memory.load.joints_time
    follow_links(memory.motion, memory.tick, table, linkage, rest, elapsed)
    return _sum_up(memory, closures[0], table)


@helper
def _begin_tick(tick: Tick, table: Floats, dt: float, hand_time: float) -> None:
    settings, tuning, given = tick.settings, tick.tuning, tick.given
    take_survey(tick.survey, table, settings.torque_length, settings.min_force, tuning)
    tick.net_force = norm3(vector_at(tick.survey.net, 0))
    tick.is_resting = discount_support(tick.survey, table, settings.torque_length, tuning)
    tick.dt, tick.hand_time = dt, hand_time
    tick.period = min(dt, tuning.slowest_period) if dt > 0 else 0.0
    tick.repositioning = tick.is_resting or given.repositioning
    elapsed = dt if dt > 0 else math.inf
    tick.adjusting_for = tuning.command_lag if given.commanded else tick.adjusting_for - elapsed
    tick.untouched_for = 0.0 if tick.survey.totals.contacts else tick.untouched_for + elapsed
    tick.is_dropout = 0 < tick.untouched_for < tuning.dropout


@helper
def _follow_friction(memory: Memory, table: Floats) -> None:
    tick = memory.tick
    totals = tick.survey.totals
    if tick.untouched_for >= tick.tuning.dropout and not tick.given.held:
        memory.friction = memory.no_friction
    if not (0 < tick.dt <= LONGEST_GAP or tick.given.held):  # this may be another object
        memory.friction.proved = 0.0
    memory.friction.sliding = False
    if totals.contacts >= 2 and totals.friction_limit > 0 and not totals.unobserved:
        update_friction(memory.friction, tick, table, memory.pads.all_slide, memory.needed)
    memory.counted = counted_friction(memory.friction, tick)


@helper
def _sum_up(memory: Memory, closure: Closure, table: Floats) -> Numbers:
    tick, load, motion = memory.tick, memory.load, memory.motion
    settings, totals = tick.settings, tick.survey.totals
    sum_up_load(load, tick)
    if load.is_measured:
        sum_up_motion(motion, tick)
    if totals.contacts >= 2:
        memory.needed = load.raw * memory.counted if closure.closed else math.inf
    has_limit = totals.friction_limit > 0 and not totals.unobserved
    by_error = totals.error / (memory.counted * totals.friction_limit) if has_limit else 0.0
    proved = proved_friction(memory.friction, tick)
    needed = (max(load.factor, load.expected) + by_error) * memory.counted
    assumed_load = settings.assumed_load if totals.unobserved else 0.0
    in_tendons, effort = tendons_from_forces(tick)
    if tick.given.tendon_energy and totals.contacts:
        in_tendons = totals.tendon_energy
    # numba takes no conditional expression among so many keywords.
    size = assumed_load if totals.unobserved else tick.net_force
    mu = totals.friction_limit / totals.pressing if has_limit else 0.0
    is_covered = needed < proved * (1 - settings.reserve)
    shift = _shift(tick, tick.expected if load.expected > load.factor else motion.load)
    return Numbers(
        contacts=totals.contacts,
        basis=totals.basis,
        is_assumed=totals.unobserved > 0,
        grip_force=totals.peak,
        margin=totals.friction_limit - max(totals.friction_used, assumed_load),
        load=size,
        closed=closure.closed,
        rank=closure.rank,
        lower=closure.lower,
        upper=closure.upper,
        weakest=main_parts(closure.polytope.weakest, -1.0),
        friction=memory.counted,
        proved_mu=proved * mu,
        knows_friction=is_covered | (memory.friction.learnt < math.inf),
        method=load.method,
        factor=load.factor + by_error,
        expected=load.expected + by_error * (load.expected > 0),
        gives_way=_gives_way(tick, memory.friction),
        rate=load.rate,
        rise=load.rise,
        travel=load.is_measured * motion.share,
        travel_rate=load.is_measured * motion.rate,
        yielding=load.is_measured * motion.yielding,
        shift=shift,
        in_contacts=contact_energy(table, tick, memory.share_of_f_delta),
        in_tendons=in_tendons,
        effort=effort,
    )


@helper
def _gives_way(tick: Tick, friction: Friction) -> bool:
    totals = tick.survey.totals
    used = max(totals.friction_used, totals.twist_used)
    is_outside = used > tick.tuning.outside_cones * totals.friction_limit and not tick.needs_proof
    return totals.contacts > 0 and (is_outside or (friction.sliding and not tick.is_resting))


@helper
def _shift(tick: Tick, wrench: Floats) -> Vector:
    """From the contacts' centroid to the nearest point on the load's line of action: f × τ / |f|²."""
    force = vector_at(wrench, 0)
    if not (tick.survey.totals.contacts and norm3(force) > tick.settings.min_force):
        return 0.0, 0.0, 0.0
    moment = cross(force, vector_at(wrench, 3))
    return scaled3(moment, tick.settings.torque_length / dot3(force, force))
