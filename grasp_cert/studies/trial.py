"""One trial: the same grasp and the same rising load, under each controller."""

import dataclasses
from dataclasses import dataclass
from typing import Any

import numpy as np

from grasp_cert.certificate.certifier import Certifier
from grasp_cert.control.controller import Controller
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Verdict
from grasp_cert.core.errors import GraspCertError
from grasp_cert.sim.sensors import TICK, Sensors
from grasp_cert.sim.servo import FRAME
from grasp_cert.sim.simulator import Simulator
from grasp_cert.sim.truth import grip_force, stored_energy
from grasp_cert.studies.conditions import Conditions, NoisySensors
from grasp_cert.studies.lockstep import Lockstep
from grasp_cert.studies.margin_gate import MARGIN_RESERVE, MarginController
from grasp_cert.studies.ramp import Frozen, displacement, has_failed, ramp, turn_gravity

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

    def missed(self, predictor: str) -> bool:
        """Whether the frozen grasp failed with no alarm 20 ms before."""
        alarm = self.warnings[predictor].share
        frozen = self.holding["fixed"]
        return frozen.failed and (
            alarm is None
            or (frozen.held - alarm) * self.conditions.ramp_time + TICK < LEAST_WARNING - 1e-9
        )

    def alarm_ratio(self, predictor: str) -> float:
        """Load at the first alarm over load at failure; 1 if there was none."""
        alarm = self.warnings[predictor].share
        return 1.0 if alarm is None else alarm / self.holding["fixed"].held

    def as_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self)


def run_trial(seed: int) -> Trial:
    """The trial of one seed. Even seeds use the hand, odd ones the pinch."""
    redraws, conditions, sim = prepare(seed)
    squeezed = _squeezed(sim, conditions, seed)
    peak = PEAK * _probe(squeezed.copy(), conditions)
    load = peak * np.array(conditions.load)
    warnings, fixed = _watch(sim, conditions, seed, load)
    holding = {
        "fixed": fixed,
        "crush": _hold(Frozen(squeezed), conditions, load),
        "margin": _hold_gated(sim, conditions, seed, load, by_margin=True),
        "ours": _hold_gated(sim, conditions, seed, load, by_margin=False),
    }
    return Trial(seed, redraws, conditions, peak, warnings, holding)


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


def _loop(sim: Simulator, conditions: Conditions, seed: int) -> Lockstep:
    return Lockstep(sim.copy(), conditions.delay, NoisySensors(conditions, seed, has_joints=True))


def _squeezed(sim: Simulator, conditions: Conditions, seed: int) -> Simulator:
    """A copy whose grip is as tight as the limits and the servos allow, set with perfect sensors."""
    loop = Lockstep(sim.copy())
    loop.controller.set_goal(dict.fromkeys(sim.hand.fingers, 1.0))
    loop.run(1.0)
    return loop.sim


def _probe(sim: Simulator, conditions: Conditions) -> float:
    """About how much this grasp holds, from a load that doubles again and again."""
    frozen = Frozen(sim)
    start = sim.object_pose()
    size = PROBE_START
    while size < PROBE_END and not has_failed(sim, start):
        sim.disturbance = size * np.array(conditions.load)
        frozen.tick()
        size *= 2 ** (TICK / PROBE_DOUBLING)
    return size


def _watch(
    sim: Simulator, conditions: Conditions, seed: int, load: Floats
) -> tuple[dict[str, Alarm], Holding]:
    loop = _loop(sim, conditions, seed)
    loop.controller.stop()
    alone = Certifier(sim.scene.certificate_settings())
    warnings = {name: Alarm() for name in PREDICTORS}

    def listen(share: float) -> None:
        sounds = {
            "margin": loop.certificate.margin < MARGIN_RESERVE,
            "ours": loop.certificate.verdict is not Verdict.CERTIFIED,
        }
        if warnings["contacts"].share is None:
            sounds["contacts"] = alone.observe(loop.sensed).verdict is not Verdict.CERTIFIED
        for name, sounding in sounds.items():
            if sounding and warnings[name].share is None:
                warnings[name] = Alarm(share == 0, share)

    return warnings, _hold(loop, conditions, load, listen)


def _hold_gated(
    sim: Simulator, conditions: Conditions, seed: int, load: Floats, by_margin: bool
) -> Holding:
    """How a gate holds the ramp.

    If a limit is passed while it closes, a replay without its last commands shows the cause.
    """
    holding = _hold(_gated(sim, conditions, seed, by_margin), conditions, load)
    if (passed := holding.passed_while_closing) is not None:
        replay = _gated(sim, conditions, seed, by_margin)

        def freeze(share: float) -> None:
            if (passed - share) * conditions.ramp_time <= sim.scene.gate_settings().latency:
                replay.controller.stop()

        anyway = _hold(replay, conditions, load, freeze).passed_limit
        holding.commanded_past_limit = (
            anyway is None or (anyway - passed) * conditions.ramp_time > FRAME
        )
    return holding


def _gated(sim: Simulator, conditions: Conditions, seed: int, by_margin: bool) -> Lockstep:
    if not by_margin:
        return _loop(sim, conditions, seed)
    sensors = NoisySensors(conditions, seed, has_joints=False)
    return Lockstep(sim.copy(), conditions.delay, sensors, MarginController(sim.scene))


def _hold(
    loop: Lockstep | Frozen, conditions: Conditions, load: Floats, listen: Any = lambda share: None
) -> Holding:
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
    for share in ramp(loop, load, conditions.ramp_time, LONGEST):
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
