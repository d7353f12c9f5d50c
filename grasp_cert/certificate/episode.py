"""One grasp followed in time: each cloud passes through the pipeline, and its numbers are checked."""

import copy
import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from grasp_cert.certificate import checks
from grasp_cert.certificate.capacity.force_closure import Closure
from grasp_cert.certificate.capacity.load_factor import METHODS
from grasp_cert.certificate.energy.object_work import ObjectWork
from grasp_cert.certificate.pipeline import Numbers, new_memory, take_cloud, take_joints
from grasp_cert.certificate.tick import Given
from grasp_cert.certificate.tuning import Tuning
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Certificate, Limit, Unobserved, Verdict
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import BASES, MAX_FINGERS, OBJECT_FRAME, SIMULATED, frame_name
from grasp_cert.core.filters import LONGEST_GAP, SpikeWatch
from grasp_cert.core.gate_state import Action, GateState, Outcome
from grasp_cert.core.loads import Load
from grasp_cert.jit.records import packed
from grasp_cert.jit.vectors import turned, turned_back
from grasp_cert.model.hand_state import SAME_FRAME, HandState
from grasp_cert.sensing.baseline import FORCES, NORMALS
from grasp_cert.sensing.pipeline import Sensed
from grasp_cert.wrench.capacity import TOLERANCE
from grasp_cert.wrench.wording import PHRASES, describe

ADJUSTING = (Action.TIGHTENING, Action.RELAXING, Action.LIMITED)
NO_ADVANCES = (0.0,) * MAX_FINGERS
# These shape only the rate that the gate follows, and no verdict.
PRYING_SPEEDS_UP = 1.5  # times, over the gate's lookahead
RATE_HORIZON = 0.1  # s ahead at which the loads and the travel are compared, to report one rate


class Episode:
    """Keeps the pipeline's memory, and makes a certificate of its numbers."""

    def __init__(
        self, settings: CertificateSettings, tuning: Tuning, fingers: Sequence[str]
    ) -> None:
        self._settings, self._tuning, self._fingers = settings, tuning, fingers
        self._closure = packed(Closure())
        self._weakest = self._closure["polytope"]["weakest"][0]
        self._rest_poses: Floats = np.zeros((0, len(SAME_FRAME)))
        self.forget()

    def forget(self) -> None:
        self._memory = memory = packed(new_memory(self._settings, self._tuning))
        self._net = memory["tick"]["survey"]["net"][0]
        self._expected = memory["tick"]["expected"][0]
        self._finger_forces = memory["tick"]["survey"]["finger_forces"][0]
        self._advances = memory["motion"]["tracks"]["advances"][0]
        self._work = ObjectWork(self._settings, self._tuning, len(self._fingers), memory)
        self._spikes = SpikeWatch()
        self._is_new = True

    def certify(self, sensed: Sensed, gate: GateState | None, expected: Load | None) -> Certificate:
        """The certificate of this reading alone.

        A spike is judged, but teaches nothing of friction, trends or damage. The books of energy do
        take it, because those may never read low. A leap that follows a command is no spike, except
        to the damage watch, which learns only then.
        """
        if self._is_new:
            self._is_new, sensed = False, sensed._replace(dt=math.nan)
        pressing = float(np.vdot(sensed.table[:, FORCES], sensed.table[:, NORMALS]))
        if not self._spikes.is_spike(pressing, sensed.dt, 2 * self._settings.max_drift):
            return self._certify(sensed, gate, expected)
        is_commanded = self._memory["tick"]["adjusting_for"][0] > 0 or sensed.commands_changed
        learners = () if is_commanded else ("friction", "load", "motion")
        saved = {name: self._memory[name].copy() for name in learners}
        rest_poses, watch = self._rest_poses.copy(), copy.deepcopy(self._work.watch)
        certificate = self._certify(sensed, gate, expected)
        for name, record in saved.items():
            self._memory[name] = record
        self._rest_poses, self._work.watch = rest_poses, watch
        return certificate

    def _certify(
        self, sensed: Sensed, gate: GateState | None, expected: Load | None
    ) -> Certificate:
        settings = self._settings
        self._expected[:] = 0.0
        if expected:
            self._expected[:3] = turned(sensed.pose, expected.force)
            self._expected[3:] = turned(sensed.pose, expected.torque)
            self._expected /= [-1.0] * 3 + [-settings.torque_length] * 3
        numbers = self._measure(sensed, gate)
        certificate = self._of_numbers(numbers, sensed)
        relaxing = self._add_the_objects_books(certificate) if settings.deformable else 1.0
        sensed_factor = max(numbers.factor / relaxing, float(numbers.gives_way))
        coming = (
            (sensed_factor, numbers.rate),
            (numbers.expected / relaxing, 0.0),
            (numbers.travel, PRYING_SPEEDS_UP * numbers.travel_rate),
        )
        certificate.load_factor = max(coming)[0]
        certificate.load_rate = max(coming, key=lambda each: each[0] + RATE_HORIZON * each[1])[1]
        reserve = checks.reserve_checks(numbers, relaxing, settings.reserve)
        certificate.checks = reserve | checks.limit_checks(certificate, numbers.closed)
        worst = max(reserve, key=reserve.__getitem__)
        growth = self._growth(worst, reserve[worst], sensed.dt > 0)
        if numbers.closed and numbers.grip_force:
            certificate.grip_needed = numbers.grip_force * growth * (1 + 2 * TOLERANCE)
        judgement = checks.past_a_limit(certificate) or checks.without_a_grasp(
            certificate, self._fingers
        )
        if not judgement and reserve[worst] > 1:
            limit = Limit.TRAVEL if worst in checks.MONITOR else Limit.FRICTION
            load = describe(
                (self._expected if worst == "expected_load" else self._net).tolist(), -1
            )
            is_assumed = numbers.is_assumed and worst != "expected_load"
            effort = _effort(certificate, numbers, sensed.hand)
            judgement = checks.short_of_reserve(
                certificate, limit, growth, effort, "the assumed load" if is_assumed else load
            )
        certificate.verdict, certificate.limited_by, certificate.reason = judgement or checks.SOUND
        return certificate

    def _growth(self, check: str, usage: float, is_timed: bool) -> float:
        """How many times as tight the grip must be, to bring this check's usage to 1."""
        if check in checks.MONITOR:  # these are no bounds, so they ask for one step at a time
            return min(usage, 1 / (1 - self._settings.reserve))
        if self._settings.friction == "stated" or usage <= 1:
            return usage
        if is_timed and check != "expected_load":  # what is being carried now is about to be proved
            usage = min(
                usage, 1 / (1 - self._settings.mu_uncertainty) / (1 - self._settings.reserve)
            )
        return usage ** (1 / (1 - self._tuning.pressure_exponent))

    def _measure(self, sensed: Sensed, gate: GateState | None) -> Numbers:
        hand, table = sensed.hand, sensed.table
        is_commanded = sensed.commands_changed
        if is_commanded is None:
            is_commanded = gate is not None and (gate.repositioning or gate.action in ADJUSTING)
        given = _given(
            sensed.given,
            sensed.frame,
            hand is not None,
            hand is not None and hand.has_statics,
            gate is not None and gate.repositioning,
            is_commanded,
            gate is not None and gate.outcome is Outcome.HELD,
        )
        pose = hand.linkage.cloud_pose if hand else SAME_FRAME
        hand_time = float(hand.time) if hand else math.nan
        numbers = take_cloud(
            self._memory,
            self._closure,
            given,
            table,
            sensed.loaded,
            pose,
            sensed.dt,
            hand_time,
            sensed.noise_error,
        )
        if numbers is not None:
            return numbers
        assert hand
        if self._rest_poses.shape != hand.linkage.link_poses.shape:
            self._rest_poses = hand.linkage.link_poses.copy()
        return take_joints(self._memory, self._closure, table, hand.linkage, self._rest_poses)

    def _of_numbers(self, numbers: Numbers, sensed: Sensed) -> Certificate:
        """All that needs no check. Directions are given in the axes that the contacts came in."""
        settings, hand = self._settings, sensed.hand
        in_tendons = numbers.in_tendons
        if hand and hand.tendons and not (numbers.contacts and "tendon_energy" in sensed.given):
            in_tendons = hand.tendons.energy
        is_simulated = numbers.basis == SIMULATED and "mu" in sensed.given
        knows_friction = numbers.knows_friction or (is_simulated and settings.friction == "stated")
        weakest, shift = (-self._weakest).tolist(), numbers.shift
        if sensed.pose is not SAME_FRAME:
            pose = sensed.pose.tolist()  # whose entries plain Python reads far more quickly
            weakest = turned_back(pose, weakest[:3]) + turned_back(pose, weakest[3:])
            shift = turned_back(pose, shift)
        return Certificate(
            verdict=Verdict.UNKNOWN,
            reason="",
            basis=BASES[numbers.basis] if len(sensed.table) else settings.basis,
            margin=numbers.margin,
            stored_energy=numbers.in_contacts + in_tendons,
            tendon_energy=in_tendons,
            body_energy=0.0,
            quality=numbers.lower,
            quality_upper=numbers.upper,
            rank=numbers.rank,
            force_closure=numbers.closed,
            weakest=PHRASES[6][numbers.weakest] if numbers.contacts else "",
            contacts=numbers.contacts,
            load=numbers.load,
            load_method=METHODS[numbers.method],
            finger_travel=numbers.travel * settings.max_travel,
            friction_scale=numbers.friction,
            grip_force=numbers.grip_force,
            crush_force=settings.crush_force,
            energy_budget=settings.energy_budget,
            torque_length=settings.torque_length,
            cone_edges=settings.cone_edges,
            finger_forces=tuple(self._finger_forces.tolist()),
            finger_advances=tuple(self._advances.tolist())
            if hand and numbers.contacts
            else NO_ADVANCES,
            unobserved=_unobserved(
                numbers.is_assumed,
                hand is None,
                numbers.contacts > 0 and not knows_friction,
                numbers.contacts > 0 and (not sensed.is_timed or sensed.dt > LONGEST_GAP),
            ),
            points=sensed.points,
            friction=settings.friction,
            proved_mu=numbers.proved_mu,
            grip_needed=math.inf,
            weakest_wrench=tuple(weakest) if numbers.contacts else (),
            shift=shift,
        )

    def _add_the_objects_books(self, certificate: Certificate) -> float:
        """Returns the share of the grip that will be left once the object has relaxed."""
        work = self._work
        work.update()
        certificate.body_energy = work.body.energy
        certificate.stored_energy += work.body.energy
        certificate.bearable_force, certificate.dent = work.bearable, work.watch.dent
        certificate.recoverable_work, certificate.viscous_work, certificate.permanent_work = (
            work.split()
        )
        return work.body.lasting_share()


@lru_cache(maxsize=256)
def _given(fields: frozenset[str], frame: str, has_hand: bool, *facts: bool) -> Sequence[Given]:
    has_field = (name in fields for name in ("slip", "energy", "depth", "tendon_energy"))
    may_be_carried = not has_hand and frame_name(frame) not in (OBJECT_FRAME, "palm")
    is_on_object = frame_name(frame) == OBJECT_FRAME
    return packed(Given(*map(bool, (*has_field, is_on_object, may_be_carried, has_hand, *facts))))


@lru_cache
def _unobserved(*is_assumed: bool) -> tuple[Unobserved, ...]:
    words = (Unobserved.SHEAR, Unobserved.COMPLIANCE, Unobserved.FRICTION, Unobserved.TREND)
    return tuple(word for word, is_so in zip(words, is_assumed, strict=True) if is_so)


def _effort(certificate: Certificate, numbers: Numbers, hand: HandState | None) -> float:
    """Share of their stall force that the actuators use, as a mean weighted by the fingers' forces."""
    if not (hand and hand.tendons):
        return numbers.effort
    efforts, forces = hand.tendons.efforts, certificate.finger_forces
    if not any(forces):  # unlabelled, so it could be any finger
        return max(efforts, default=0.0)
    return sum(map(float.__mul__, efforts, forces)) / sum(forces)
