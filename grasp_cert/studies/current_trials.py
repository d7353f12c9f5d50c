"""One seeded trial of the hand that feels by current, judged by the simulator's own truth."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from grasp_cert.core.certificate import Verdict
from grasp_cert.core.contacts import FINGER
from grasp_cert.core.gate_state import Outcome
from grasp_cert.files.hand_file import HandConfig, load_hand
from grasp_cert.sim.circuit import Build
from grasp_cert.sim.emulated_bench import with_emulated_baselines
from grasp_cert.sim.things import NOTHING
from grasp_cert.sim.truth import margin, quality
from grasp_cert.studies.feeling_hand import LONGEST_MOVE, TICK, FeelingHand

TRIALS_PER_HAND = 10  # seeds that share their servos, and so one calibration
SUPPLY = (4.5, 5.5)  # V; calibration had 5
CRUSH_LIMITS = (3.0, 8.0)  # N; the scene's own is more than these servos can reach
JAW_CRUSH_LIMITS = (12.0, 24.0)  # N
SG90_HAND = "feeling_hand"
REST = 0.4  # s
AVERAGED_FOR = 0.15  # s
NEAR_THE_EDGE = 0.95  # share of the largest load that the hand would certify
LOAD_RAMP = 0.2  # s
LOAD_TIME = 1.0  # s
MOVED = 0.01  # m, beyond which the object has not been held
PULL_RATE = 100.0  # N/s
LONGEST_PULL = 1.0  # s
WATCH = 0.7  # s after the object has gone


@dataclass
class CurrentTrial:
    """None stands for a part that the trial did not reach."""

    seed: int
    thing: str
    friction: float
    outcome: Outcome
    certified: bool  # at any time in an empty hand; otherwise, once the grasp has ended
    force_share: float = 0.0  # the true peak force over the crush limit
    overload: float = 0.0  # the longest true one, over the stall time
    load: float | None = None  # N, certified and then applied
    held_load: bool | None = None
    loss_delay: float | None = None  # s from the last true contact to `lost`
    certified_after_loss: bool | None = None
    hand: str = SG90_HAND
    is_weighed: bool = True
    tension_ratios: tuple[float, ...] = ()  # true over believed, for each finger on the object
    margins: tuple[tuple[float, float], ...] = ()  # m_c and the true one: at rest, and under load
    qualities: tuple[float, float, float] | None = None  # the bracket's ends, and the true Q


@lru_cache(maxsize=1)
def _calibrated(hand: str, servos: int, friction: float, is_weighed: bool) -> HandConfig:
    return with_emulated_baselines(load_hand(hand), Build(servos, friction), is_weighed)


def run_current_trial(
    seed: int, thing: str, friction: float = 1.0, hand: str = SG90_HAND, is_weighed: bool = True
) -> CurrentTrial:
    """`thing` is an object's name, or "random" for that of this seed. `hand` is a hand file."""
    trial = _run(
        seed, thing, friction, _calibrated(hand, seed // TRIALS_PER_HAND, friction, is_weighed)
    )
    return replace(trial, hand=hand, is_weighed=is_weighed)


def _run(seed: int, thing: str, friction: float, config: HandConfig) -> CurrentTrial:
    rng = np.random.default_rng([seed, 1])
    build = Build(seed // TRIALS_PER_HAND, friction, rng.uniform(*SUPPLY), noise_seed=seed)
    if thing == "random":
        is_jaw = len(config.servos) == 1
        thing = f"{'small' if is_jaw else 'random'}-{seed}"
        crush_force = rng.uniform(*(JAW_CRUSH_LIMITS if is_jaw else CRUSH_LIMITS))
        limits = config.certificate | {"crush_force": crush_force}
        config = config.model_copy(update={"certificate": limits})
    rig = FeelingHand(config, thing, build)
    if thing == NOTHING:
        return _close_on_nothing(rig, seed, friction, rng)
    outcome = rig.grasp()
    if outcome is Outcome.HELD and not rig.world.sim.stand_clear:
        rig.run(LONGEST_PULL + REST, lambda: rig.world.sim.stand_clear)
    rig.run(REST)
    trial = CurrentTrial(
        seed, thing, friction, outcome, rig.certificate.verdict is Verdict.CERTIFIED
    )
    trial.force_share = rig.peak_force / rig.certifier.settings.crush_force
    if rig.gate.state.outcome is Outcome.HELD:
        _compare_with_the_truth(rig, trial)
        _apply_the_certified_load(rig, trial, rng)
    if rig.gate.state.outcome is Outcome.HELD and _is_gripped(rig):
        _take_away(rig, trial, rng)
    trial.overload = rig.longest_overload / config.limits.stall_time
    return trial


def _close_on_nothing(
    rig: FeelingHand, seed: int, friction: float, rng: np.random.Generator
) -> CurrentTrial:
    """Even seeds grasp. Odd ones ask for a crooked fist, which calibration never saw."""
    if seed % 2:
        rig.gate.set_goal({name: min(rng.uniform(0.5, 1.3), 1.0) for name in rig.hand.fingers})
        rig.run(LONGEST_MOVE, lambda: rig.gate.state.outcome is not Outcome.PENDING)
    else:
        rig.grasp()
    outcome = rig.gate.state.outcome
    rig.run(REST)
    return CurrentTrial(seed, NOTHING, friction, outcome, Verdict.CERTIFIED in rig.verdicts)


def _compare_with_the_truth(rig: FeelingHand, trial: CurrentTrial) -> None:
    """At rest the load is the weight, so m_c is restated for that."""
    readings = []  # the bounds rest on smoothed tensions, and not on one reading
    rig.run(AVERAGED_FOR, lambda: readings.append(rig.certificate.tensions))
    certificate, sim = rig.certificate, rig.world.sim
    if not certificate.contacts:
        return
    believed = np.mean([each for each in readings if each], axis=0)
    beyond_free = rig.true_tensions() - rig.free_tensions()
    is_firm = believed > 0.5 * believed.max()
    trial.tension_ratios = tuple((beyond_free / np.maximum(believed, 1e-9))[is_firm].tolist())
    weight = sim.model.body_mass[sim.parts.object_body] * np.linalg.norm(sim.model.opt.gravity)
    trial.margins = ((certificate.margin + certificate.load - weight, margin(rig.contacts)),)
    if _is_gripped(rig):
        truth = quality(rig.contacts, rig.certifier.settings)
        trial.qualities = certificate.quality, certificate.quality_upper, truth


def _apply_the_certified_load(
    rig: FeelingHand, trial: CurrentTrial, rng: np.random.Generator
) -> None:
    """Declare nearly the most that the hand will certify. That load then replaces the weight."""
    settings = rig.certifier.settings
    most = (1 - settings.reserve) * settings.assumed_load / rig.certificate.load_factor
    rig.certifier.settings = settings.updated({"assumed_load": NEAR_THE_EDGE * most})
    if not rig.run(REST, lambda: rig.certificate.verdict is Verdict.CERTIFIED):
        return
    sim = rig.world.sim
    trial.load = rig.certificate.load
    weight = sim.model.body_mass[sim.parts.object_body] * sim.model.opt.gravity
    change = trial.load * _direction(rng) - weight
    start = sim.object_pose()[0]
    for tick in range(round((LOAD_RAMP + LOAD_TIME) / TICK)):
        sim.disturbance[:3] = change * min(tick * TICK / LOAD_RAMP, 1.0)
        rig.run(TICK)
    trial.held_load = math.dist(sim.object_pose()[0], start) < MOVED and _is_gripped(rig)
    if rig.certificate.contacts:
        trial.margins += ((rig.certificate.margin, margin(rig.contacts)),)


def _take_away(rig: FeelingHand, trial: CurrentTrial, rng: np.random.Generator) -> None:
    """On even seeds the object vanishes. On odd ones it is dragged out sideways."""
    pull = np.array([0.0, rng.choice([-1.0, 1.0]), 0.0]) * PULL_RATE * TICK
    lost_at = math.inf
    touched_at = rig.time
    began = rig.time
    while rig.time - touched_at < WATCH:
        rig.world.sim.disturbance[:3] += pull * (not rig.world.is_empty)
        is_clear = rig.time - touched_at > REST / 8
        if not trial.seed % 2 or is_clear or rig.time - began > LONGEST_PULL:
            rig.world.take_object()
        rig.run(TICK)
        if _is_gripped(rig):
            touched_at = rig.time
        if rig.gate.state.outcome is Outcome.LOST and math.isinf(lost_at):
            lost_at = rig.time
            rig.verdicts.clear()
    trial.loss_delay = max(lost_at - touched_at, 0.0)
    is_missed = math.isinf(lost_at)
    verdicts = {rig.certificate.verdict} if is_missed else rig.verdicts
    trial.certified_after_loss = Verdict.CERTIFIED in verdicts


def _is_gripped(rig: FeelingHand) -> bool:
    return bool((rig.contacts.table[:, FINGER] >= 0).any())


def _direction(rng: np.random.Generator) -> np.ndarray:
    vector = rng.normal(size=3)
    return vector / np.linalg.norm(vector)
