"""One grasp followed in time: each cloud passes through the gauges, and their numbers are judged."""

import math

from grasp_cert.certificate import tuning
from grasp_cert.certificate.closure import ClosureGauge
from grasp_cert.certificate.friction import FrictionEstimate
from grasp_cert.certificate.intake import ANY_LINK, Intake
from grasp_cert.certificate.ledger import Ledger
from grasp_cert.certificate.load import LoadGauge
from grasp_cert.certificate.pads import Pads
from grasp_cert.certificate.survey import Totals, new_survey, take_survey
from grasp_cert.certificate.tick import Tick
from grasp_cert.certificate.verdict import Strain, judge
from grasp_cert.core.certificate import Certificate, Verdict
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import BASES, OBJECT_FRAME, Contacts
from grasp_cert.model.hand_state import HandState
from grasp_cert.wrench.wording import describe


class Episode:
    """Everything that is remembered of a grasp between clouds."""

    def __init__(self, settings: CertificateSettings) -> None:
        self._settings = settings
        self._intake = Intake(settings)
        self._survey = new_survey()
        self._closure = ClosureGauge(settings)
        self.forget()

    def forget(self) -> None:
        self._time = math.nan
        self._pads = Pads()
        self._friction = FrictionEstimate()
        self._friction_needed = math.nan
        self._load = LoadGauge(self._settings)
        self._ledger = Ledger(self._settings)

    def certify(
        self, contacts: Contacts, time: float, hand: HandState | None, repositioning: bool
    ) -> Certificate:
        """The certificate, or an error that names what is malformed."""
        settings = self._settings
        tick = self._survey_cloud(contacts, time, hand, repositioning)
        totals = tick.totals
        motion = self._pads.follow(tick)
        self._friction.update(tick, motion.slid, self._friction_needed)
        friction = self._friction.scale * (1 - settings.mu_uncertainty)
        about_origin = contacts.frame == OBJECT_FRAME
        closure = self._closure.measure(tick.survey, totals.contacts, friction, about_origin)
        load = self._load.measure(tick, friction)
        self._friction_needed = load.factor * friction if closure.closed else math.nan
        energy = self._ledger.update(tick, motion)

        net = tick.survey.net.tolist()
        assumed_load = settings.assumed_load if totals.unobserved else 0.0
        certificate = Certificate(
            verdict=Verdict.UNKNOWN,
            reason="",
            basis=BASES[totals.basis] if len(contacts) else settings.basis,
            margin=totals.friction_limit - max(totals.friction_used, assumed_load),
            stored_energy=energy.contacts + energy.tendons + energy.body,
            tendon_energy=energy.tendons,
            body_energy=energy.body,
            quality=closure.lower,
            quality_upper=closure.upper,
            rank=closure.rank,
            force_closure=closure.closed,
            weakest=closure.weakest,
            contacts=totals.contacts,
            load=assumed_load if totals.unobserved else math.hypot(*net[:3]),
            load_factor=self._worst_load_factor(load.factor, totals, friction),
            load_rate=load.rate,
            load_method=load.method,
            finger_travel=load.travel,
            friction_scale=friction,
            grip_force=totals.peak,
            crush_force=settings.crush_force,
            energy_budget=settings.energy_budget,
            torque_length=settings.torque_length,
            cone_edges=settings.cone_edges,
            finger_forces=tick.finger_forces,
            finger_advances=load.advances,
        )

        def describe_load() -> str:
            return "the assumed load" if totals.unobserved else describe(net, -1)

        strain = Strain(load.limited_by, energy.effort, describe_load)
        judgement = judge(certificate, settings, strain)
        certificate.verdict = judgement.verdict
        certificate.limited_by = judgement.limited_by
        certificate.reason = judgement.reason
        return certificate

    def _survey_cloud(
        self, contacts: Contacts, time: float, hand: HandState | None, repositioning: bool
    ) -> Tick:
        dt = time - self._time
        self._time = time
        table = self._intake.complete(contacts, len(hand.linkage.link_poses) if hand else ANY_LINK)
        survey = self._survey
        take_survey(survey, table, self._settings.torque_length, self._settings.min_force)
        totals = Totals(*survey.totals.item(0))
        forces = tuple(survey.finger_forces.tolist())
        return Tick(dt, contacts, table, survey, totals, forces, hand, repositioning)

    def _worst_load_factor(self, factor: float, totals: Totals, friction: float) -> float:
        """The load factor if every sensor errs against us, once the object has relaxed.

        (factor + Σ error / (friction · Σ μ f_n)) / lasting share of the force; forces in N.
        It is at least 1 while the grasp slides or its forces lie well outside their cones.
        """
        if totals.error and totals.friction_limit > 0 and not totals.unobserved:
            factor += totals.error / (friction * totals.friction_limit)
        factor /= self._ledger.lasting_share()
        used = max(totals.friction_used, totals.twist_used)
        outside_cones = used > tuning.OUTSIDE_CONES * totals.friction_limit
        if totals.contacts and (outside_cones or self._friction.sliding):
            return max(factor, 1.0)
        return factor
