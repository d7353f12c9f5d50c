"""One grasp followed in time: each cloud passes through the gauges, and their numbers are judged."""

import copy
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

import numpy as np

from grasp_cert.certificate.closure import Closure
from grasp_cert.certificate.gauges import Gauges, Numbers, take_cloud, take_joints
from grasp_cert.certificate.ledger import SHARE_OF_F_DELTA
from grasp_cert.certificate.load import METHODS
from grasp_cert.certificate.squeeze_work import SqueezeWork
from grasp_cert.certificate.tick import Given, Tick
from grasp_cert.certificate.verdict import Strain, judge, judge_shortfall
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Certificate, Unobserved, Verdict
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import BASES, MAX_FINGERS, OBJECT_FRAME, SIMULATED, frame_name
from grasp_cert.core.gate_state import Action, GateState
from grasp_cert.model.hand_state import SAME_FRAME, HandState
from grasp_cert.sensing.stage import Sensed
from grasp_cert.wrench.records import packed
from grasp_cert.wrench.wording import PHRASES, describe

ADJUSTING = (Action.TIGHTENING, Action.RELAXING, Action.LIMITED)
NO_ADVANCES = (0.0,) * MAX_FINGERS


class Episode:
    """Keeps the gauges' records, and makes a certificate of their numbers."""

    def __init__(self, settings: CertificateSettings, fingers: Sequence[str]) -> None:
        self._settings = settings
        self._fingers = fingers
        self._closure = packed(Closure())
        self._rest_poses: Floats = np.zeros((0, len(SAME_FRAME)))
        self.forget()

    def forget(self) -> None:
        settings = self._settings
        gauges = packed(Gauges(SHARE_OF_F_DELTA[settings.contact_law], Tick(settings)))
        self._gauges = gauges
        self._net = gauges["tick"]["survey"]["net"][0]
        self._finger_forces = gauges["tick"]["survey"]["finger_forces"][0]
        self._advances = gauges["load"]["motion"]["links"]["advances"][0]
        self._work = SqueezeWork(settings, len(self._fingers), gauges)

    @contextmanager
    def learning_nothing(self) -> Iterator[None]:
        """Readings that are certified inside this teach nothing of friction, trends or damage.

        The books of energy do take them, because those may never read low.
        """
        saved = {name: self._gauges[name].copy() for name in ("friction", "load")}
        rest_poses, watch = self._rest_poses.copy(), copy.deepcopy(self._work.watch)
        try:
            yield
        finally:
            for name, record in saved.items():
                self._gauges[name] = record
            self._rest_poses, self._work.watch = rest_poses, watch

    def certify(self, sensed: Sensed, gate: GateState | None) -> Certificate:
        """The certificate of this reading alone."""
        settings = self._settings
        hand = sensed.hand
        numbers = self._measure(sensed, gate)
        factor = numbers.factor
        in_body = 0.0
        if settings.deformable:
            self._work.update()
            factor /= self._work.body.lasting_share()  # once the object has relaxed
            in_body = self._work.body.energy
        if numbers.gives_way:
            factor = max(factor, 1.0)
        in_tendons = numbers.in_tendons
        if hand and hand.tendons and not (numbers.contacts and "tendon_energy" in sensed.given):
            in_tendons = hand.tendons.energy
        knows_friction = numbers.basis == SIMULATED and "mu" in sensed.given

        # Assigning takes half the time that so many keywords would.
        certificate = Certificate(verdict=Verdict.UNKNOWN, reason="")
        certificate.basis = BASES[numbers.basis] if len(sensed.table) else settings.basis
        certificate.margin = numbers.margin
        certificate.stored_energy = numbers.in_contacts + in_tendons + in_body
        certificate.tendon_energy = in_tendons
        certificate.body_energy = in_body
        certificate.quality = numbers.lower
        certificate.quality_upper = numbers.upper
        certificate.rank = numbers.rank
        certificate.force_closure = numbers.closed
        certificate.weakest = PHRASES[6][numbers.weakest] if numbers.contacts else ""
        certificate.contacts = numbers.contacts
        certificate.load = numbers.load
        certificate.load_factor = max(factor, numbers.travel_share)
        certificate.load_rate = numbers.rate
        certificate.load_method = METHODS[numbers.method]
        certificate.finger_travel = numbers.travel
        certificate.friction_scale = numbers.friction
        certificate.grip_force = numbers.grip_force
        certificate.crush_force = settings.crush_force
        certificate.energy_budget = settings.energy_budget
        certificate.torque_length = settings.torque_length
        certificate.cone_edges = settings.cone_edges
        certificate.finger_forces = tuple(self._finger_forces.tolist())
        certificate.finger_advances = (
            tuple(self._advances.tolist()) if numbers.has_advances else NO_ADVANCES
        )
        certificate.unobserved = _unobserved(
            numbers.is_assumed,
            hand is None,
            numbers.contacts > 0 and not (knows_friction or numbers.friction_is_learnt),
            numbers.contacts > 0 and not sensed.is_timed,
        )
        certificate.points = sensed.points
        if settings.deformable:
            self._add_the_objects_books(certificate)

        judgement = judge(certificate, settings, numbers, factor, self._fingers)
        if judgement is None:
            load = "the assumed load" if numbers.is_assumed else describe(self._net.tolist(), -1)
            strain = Strain(factor, _effort(certificate, numbers, hand), load)
            judgement = judge_shortfall(certificate, settings, numbers, strain)
        certificate.verdict, certificate.limited_by, certificate.reason = judgement
        return certificate

    def _measure(self, sensed: Sensed, gate: GateState | None) -> Numbers:
        hand = sensed.hand
        repositioning = gate is not None and gate.repositioning
        given = _given(
            sensed.given,
            sensed.frame,
            sensed.points > 0,
            hand is not None,
            hand is not None and hand.has_statics,
            repositioning,
            repositioning or (gate is not None and gate.action in ADJUSTING),
        )
        pose = hand.linkage.cloud_pose if hand else SAME_FRAME
        hand_time = float(hand.time) if hand else math.nan
        table = sensed.table
        numbers = take_cloud(
            self._gauges, self._closure, given, table, sensed.loaded, pose, sensed.dt, hand_time
        )
        if numbers is not None:
            return numbers
        assert hand
        if self._rest_poses.shape != hand.linkage.link_poses.shape:
            self._rest_poses = np.zeros(hand.linkage.link_poses.shape)
        return take_joints(self._gauges, self._closure, table, hand.linkage, self._rest_poses)

    def _add_the_objects_books(self, certificate: Certificate) -> None:
        work = self._work
        split = work.split()
        certificate.bearable_force = work.bearable
        certificate.dent = work.watch.dent
        certificate.recoverable_work = split.recoverable
        certificate.viscous_work = split.viscous
        certificate.permanent_work = split.permanent


@lru_cache(maxsize=256)
def _given(fields: frozenset[str], frame: str, *facts: bool) -> Sequence[Given]:
    has_field = (name in fields for name in ("slip", "energy", "depth", "tendon_energy"))
    return packed(Given(*map(bool, (*has_field, frame_name(frame) == OBJECT_FRAME, *facts))))


@lru_cache
def _unobserved(
    shear: bool, compliance: bool, friction: bool, trend: bool
) -> tuple[Unobserved, ...]:
    assumed = {
        Unobserved.SHEAR: shear,
        Unobserved.COMPLIANCE: compliance,
        Unobserved.FRICTION: friction,
        Unobserved.TREND: trend,
    }
    return tuple(name for name, is_assumed in assumed.items() if is_assumed)


def _effort(certificate: Certificate, numbers: Numbers, hand: HandState | None) -> float:
    """Share of their stall force that the actuators use, as a mean weighted by the fingers' forces."""
    if not (hand and hand.tendons):
        return numbers.effort
    efforts = hand.tendons.efforts
    forces = certificate.finger_forces
    if not any(forces):  # unlabelled, so it could be any finger
        return max(efforts, default=0.0)
    return sum(map(float.__mul__, efforts, forces)) / sum(forces)
