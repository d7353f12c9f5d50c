"""One trial: the same grasp and the same rising load, under each controller."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from grasp_cert.control.controller import Controller
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Verdict
from grasp_cert.core.errors import GraspCertError
from grasp_cert.sim.sensors import TICK, Sensors
from grasp_cert.sim.servo import FRAME
from grasp_cert.sim.simulator import Simulator
from grasp_cert.sim.truth import grip_force, stored_energy
from grasp_cert.studies.bench import Bench
from grasp_cert.studies.conditions import Conditions
from grasp_cert.studies.lockstep import Lockstep
from grasp_cert.studies.margin_gate import MARGIN_RESERVE, MarginController
from grasp_cert.studies.ramp import Frozen, displacement, has_failed, ramp, turn_gravity
from grasp_cert.studies.sensor_kinds import SensorKind

CONTROLLERS = ("fixed", "crush", "margin", "ours")
PREDICTORS = ("margin", "contacts", "ours")
REST = 0.4  # s at zero load before each ramp
LEAST_WARNING = 0.02  # s
PEAK = 1.1  # the ramp's end, as a multiple of what always-at-crush holds
LONGEST = 1.5  # times the ramp
PROBE_START = 0.5  # N
PROBE_DOUBLING = 0.2  # s
PROBE_END = 200.0  # N
STILL = 2e-4  # m that a held object may creep during the rest


@dataclass
class Alarm:
    """When a predictor first sounded, with the servos frozen."""

    at_zero_load: bool = False
    share: float | None = None  # of the ramp
    last_silent: float | None = None  # the last share of the ramp at which it did not sound


@dataclass
class Holding:
    """How one controller did, by the simulator's own figures."""

    held: float  # share of the ramp
    failed: bool
    mean_energy: float  # J, over as much rest as load
    passed_limit: float | None  # share of the ramp, if that was before failure
    passed_while_closing: float | None  # the same, if a closing command was taking effect
    commanded_past_limit: bool = False  # and those last commands were the cause


@dataclass
class Trial:
    seed: int
    redraws: int  # conditions dropped because the object was not held at rest
    conditions: Conditions
    peak: float  # N
    warnings: dict[str, Alarm]
    holding: dict[str, Holding]
    vibration: float = 0.0  # Hz

    def missed(self, predictor: str) -> bool:
        """Whether the frozen grasp failed within 20 ms of a moment without the alarm."""
        silent = self.warnings[predictor].last_silent
        frozen = self.holding["fixed"]
        if silent is None or not frozen.failed:
            return False
        return (frozen.held - silent) * self.conditions.ramp_time < LEAST_WARNING - 1e-9

    def alarm_ratio(self, predictor: str) -> float:
        """Load at the first alarm over load at failure; 1 if there was none."""
        alarm = self.warnings[predictor].share
        return 1.0 if alarm is None else alarm / self.holding["fixed"].held

    def as_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self)


def run_trial(seed: int, sensors: SensorKind = SensorKind.CLEAN, gates: bool = True) -> Trial:
    """The trial of one seed. Even seeds use the hand, odd ones the pinch.

    Without `gates` it scores only the warnings, with the servos frozen.
    """
    redraws, conditions, sim = prepare(seed)
    bench = Bench(sim, conditions, seed, sensors)
    squeezed = squeeze(sim)
    peak = PEAK * probe(squeezed.copy(), conditions)
    load = peak * np.array(conditions.load)
    warnings, fixed = watch(bench, load)
    holding = {"fixed": fixed}
    if gates:
        holding["crush"] = _hold(Frozen(squeezed), bench, load)
        holding["margin"] = _hold_gated(bench, load, lambda: bench.loop(MarginController, False))
        holding["ours"] = _hold_gated(bench, load, bench.loop)
    return Trial(seed, redraws, conditions, peak, warnings, holding, bench.vibration)


def prepare(seed: int) -> tuple[int, Conditions, Simulator]:
    """The number of redraws, the conditions, and a simulator whose hand holds the object still.

    Conditions are drawn until the starting grip does that, judged by the object's pose alone.
    """
    rng = np.random.default_rng(seed)
    for redraws in range(100):
        conditions = Conditions.draw(rng, hand=seed % 2 == 0)
        sim = conditions.simulator()
        ungated = Controller(sim.scene.with_settings(gate={"gate": False}))
        loop = Lockstep(sim, sensors=Sensors(has_joints=False), controller=ungated)
        try:
            loop.grasp(settle=0.0)
            frozen = Frozen(loop.sim)
            start = loop.sim.object_pose()
            turn_gravity(frozen, np.array(conditions.gravity), 0.3)
            frozen.run(0.2)
            turned = loop.sim.object_pose()
            frozen.run(REST)
        except GraspCertError:
            continue
        now = loop.sim.object_pose()
        if displacement(start, now)[0] < 0.002 and displacement(turned, now)[0] < STILL:
            return redraws, conditions, loop.sim
    raise GraspCertError(f"seed {seed} gives no grasp")


def squeeze(sim: Simulator) -> Simulator:
    """A copy whose grip is as tight as the limits and the servos allow, set with perfect sensors."""
    loop = Lockstep(sim.copy())
    loop.controller.set_goal(dict.fromkeys(sim.hand.fingers, 1.0))
    loop.run(1.0)
    return loop.sim


def probe(sim: Simulator, conditions: Conditions) -> float:
    """About how much this grasp holds, from a load that doubles again and again."""
    frozen = Frozen(sim)
    start = sim.object_pose()
    size = PROBE_START
    while size < PROBE_END and not has_failed(sim, start):
        sim.disturbance = size * np.array(conditions.load)
        frozen.tick()
        size *= 2 ** (TICK / PROBE_DOUBLING)
    return size


def watch(bench: Bench, load: Floats) -> tuple[dict[str, Alarm], Holding]:
    """Each predictor's alarm, and how the grasp held, with the servos frozen."""
    loop = bench.loop()
    loop.controller.stop()
    alone = bench.contacts_alone()
    warnings = {name: Alarm() for name in PREDICTORS}
    if bench.kind is SensorKind.SKIN:  # without joint angles, nothing tells where its taxels are
        del warnings["contacts"]
    sounds = dict.fromkeys(PREDICTORS, False)

    def listen(share: float) -> None:
        if sensed := loop.sensed:
            sounds["margin"] = loop.certificate.margin < MARGIN_RESERVE
            if "contacts" in warnings:
                verdict = alone.update(sensed.contacts, sensed.time).verdict
                sounds["contacts"] = verdict != Verdict.CERTIFIED
            sounds["ours"] = loop.certificate.verdict != Verdict.CERTIFIED
        for name, alarm in warnings.items():
            if not sounds[name]:
                alarm.last_silent = share
            elif alarm.share is None:
                alarm.at_zero_load = share == 0
                alarm.share = share

    return warnings, _hold(loop, bench, load, listen)


def _hold_gated(bench: Bench, load: Floats, start: Callable[[], Lockstep]) -> Holding:
    """How a gate holds the ramp.

    If a limit is passed while it closes, a replay without its last commands shows the cause.
    """
    ramp_time = bench.conditions.ramp_time
    holding = _hold(start(), bench, load)
    if (passed := holding.passed_while_closing) is not None:
        replay = start()

        def freeze(share: float) -> None:
            if (passed - share) * ramp_time <= bench.scene.gate_settings().latency:
                replay.controller.stop()

        anyway = _hold(replay, bench, load, freeze).passed_limit
        holding.commanded_past_limit = anyway is None or (anyway - passed) * ramp_time > FRAME
    return holding


def _hold(
    loop: Lockstep | Frozen,
    bench: Bench,
    load: Floats,
    listen: Callable[[float], None] = lambda share: None,
) -> Holding:
    conditions = bench.conditions
    sim = loop.sim
    limits = loop.sim.scene.certificate_settings()
    latency = sim.scene.gate_settings().latency
    resting = []
    loaded = []
    for _ in range(round(REST / TICK)):
        loop.tick()
        listen(0.0)
        resting.append(stored_energy(sim, loop.contacts))
    share = TICK
    since_closing = np.inf
    command = sim.command
    passed = None
    while_closing = None
    was_past = False
    for share in ramp(loop, load, conditions.ramp_time, LONGEST, bench.vibration):
        listen(share)
        loaded.append(stored_energy(sim, loop.contacts))
        since_closing = (
            0.0
            if ((sim.command - command) * sim.hand.travel).max() > 1e-9
            else since_closing + TICK
        )
        command = sim.command
        is_past = (
            grip_force(loop.contacts) > limits.crush_force or loaded[-1] > limits.energy_budget
        )
        if is_past and not was_past and since_closing < latency:
            while_closing = while_closing or share
        passed = passed or (share if is_past else None)
        was_past = is_past
    energy = (np.mean(resting) + np.mean(loaded or resting)) / 2
    return Holding(
        share,
        share < LONGEST - TICK / conditions.ramp_time,
        float(energy),
        passed,
        while_closing,
    )
