"""One trial: the same grasp and the same rising load, under each controller."""

import dataclasses
from dataclasses import dataclass
from typing import Any

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Certificate, Verdict
from grasp_cert.core.contacts import MU, Contacts
from grasp_cert.core.errors import GraspCertError
from grasp_cert.sim.servo import FRAME
from grasp_cert.sim.simulator import Simulator
from grasp_cert.sim.truth import grip_force, normal_forces, stored_energy
from grasp_cert.studies.conditions import Conditions, NoisySensors
from grasp_cert.studies.lockstep import TICK, Lockstep
from grasp_cert.studies.ramp import Frozen, displacement, has_failed, ramp, turn_gravity

CONTROLLERS = ("fixed", "crush", "margin", "ours")
PREDICTORS = ("margin", "contacts", "ours")
MARGIN_RESERVE = 1.0  # N; the paper's gate tightens, and its alarm sounds, below this m_c
REST = 0.4  # s at zero load before each ramp
LEAST_WARNING = 0.02  # s
PEAK = 1.1  # the ramp's end, as a multiple of what always-at-crush holds
LONGEST = 1.5  # times the ramp
PROBE_START, PROBE_DOUBLING, PROBE_END = 0.5, 0.2, 200.0  # N, s, N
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
        alarm, frozen = self.warnings[predictor].share, self.holding["fixed"]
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
    """Even seeds use the hand, odd ones the pinch."""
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
    """Draw until the starting grip holds the object still. Only its pose decides that."""
    rng = np.random.default_rng(seed)
    for redraws in range(100):
        conditions = Conditions.draw(rng, hand=seed % 2 == 0)
        loop = Lockstep(conditions.simulator())
        loop.sensors.has_joints = False
        loop.gate.settings = loop.gate.settings.updated({"gate": False})
        try:
            loop.grasp(settle=0.0)
            frozen, start = Frozen(loop.sim), loop.sim.object_pose()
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
    """As tight as the limits and the servos allow, set with perfect sensors."""
    loop = Lockstep(sim.copy())
    loop.gate.set_goal(dict.fromkeys(sim.hand.fingers, 1.0))
    loop.run(1.0)
    return loop.sim


def _probe(sim: Simulator, conditions: Conditions) -> float:
    """About how much this grasp holds, from a load that doubles again and again."""
    frozen, start, size = Frozen(sim), sim.object_pose(), PROBE_START
    while size < PROBE_END and not has_failed(sim, start):
        sim.disturbance = size * np.array(conditions.load)
        frozen.tick()
        size *= 2 ** (TICK / PROBE_DOUBLING)
    return size


def _watch(
    sim: Simulator, conditions: Conditions, seed: int, load: Floats
) -> tuple[dict[str, Alarm], Holding]:
    loop = _loop(sim, conditions, seed)
    loop.gate.stop()
    alone = type(loop.certifier)(loop.certifier.settings)
    warnings = {name: Alarm() for name in PREDICTORS}

    def listen(share: float) -> None:
        sounds = {
            "margin": loop.certificate.margin < MARGIN_RESERVE,
            "ours": loop.certificate.verdict is not Verdict.CERTIFIED,
        }
        if warnings["contacts"].share is None:
            sounds["contacts"] = (
                alone.update(loop.sensed, loop.time).verdict is not Verdict.CERTIFIED
            )
        for name, sounding in sounds.items():
            if sounding and warnings[name].share is None:
                warnings[name] = Alarm(share == 0, share)

    return warnings, _hold(loop, conditions, load, listen)


def _hold_gated(
    sim: Simulator, conditions: Conditions, seed: int, load: Floats, by_margin: bool
) -> Holding:
    """If a limit is passed while closing, a replay without the last commands shows the cause."""
    holding = _hold(_gated(sim, conditions, seed, by_margin), conditions, load)
    if (passed := holding.passed_while_closing) is not None:
        replay = _gated(sim, conditions, seed, by_margin)

        def freeze(share: float) -> None:
            if (passed - share) * conditions.ramp_time <= replay.gate.settings.latency:
                replay.gate.stop()

        anyway = _hold(replay, conditions, load, freeze).passed_limit
        holding.commanded_past_limit = (
            anyway is None or (anyway - passed) * conditions.ramp_time > FRAME
        )
    return holding


def _gated(sim: Simulator, conditions: Conditions, seed: int, by_margin: bool) -> Lockstep:
    loop = _loop(sim, conditions, seed)
    if by_margin:
        loop.sensors.has_joints = False
        loop.restate = lambda certificate: as_margin_gate(
            certificate, loop.sensed, loop.gate.settings.target_load
        )
    return loop


def as_margin_gate(certificate: Certificate, contacts: Contacts, target: float) -> Certificate:
    """The certificate that makes our gate act as the paper's: keep m_c at its reserve."""
    limit = float(normal_forces(contacts) @ contacts.table[:, MU])
    wanted = (limit - certificate.margin + MARGIN_RESERVE) / limit if limit > 0 else 0.0
    return dataclasses.replace(
        certificate, load_factor=target * wanted, load_rate=0.0, force_closure=True
    )


def _hold(
    loop: Lockstep | Frozen, conditions: Conditions, load: Floats, listen: Any = lambda share: None
) -> Holding:
    sim, limits = loop.sim, loop.sim.scene.certificate_settings()
    latency = sim.scene.gate_settings().latency
    resting, loaded = [], []
    for _ in range(round(REST / TICK)):
        loop.tick()
        listen(0.0)
        resting.append(stored_energy(sim, loop.contacts))
    share, since_closing, command = TICK, np.inf, sim.command
    passed, while_closing, was_past = None, None, False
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
        passed, was_past = passed or (share if is_past else None), is_past
    energy = (np.mean(resting) + np.mean(loaded or resting)) / 2
    return Holding(
        share,
        share < LONGEST - TICK / conditions.ramp_time,
        float(energy),
        passed,
        while_closing,
    )
