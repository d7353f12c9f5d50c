"""Contacts in, certificate out."""

import math

import numpy as np

from grasp_cert.certificate.body_strain import BodyStrain
from grasp_cert.certificate.friction import SLIDING, FrictionEstimate
from grasp_cert.certificate.ledger import contact_energy, tendons_from_forces
from grasp_cert.certificate.load import Load, LoadGauge
from grasp_cert.certificate.pads import PRESSING, follow_pads, new_pads
from grasp_cert.certificate.survey import FAULTS, Totals, complete, new_survey, take_survey
from grasp_cert.certificate.verdict import judge
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Certificate, Verdict
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import (
    BASES,
    FIELDS,
    MAX_CONTACTS,
    OBJECT_FRAME,
    OPTIONAL,
    TENDON_ENERGY,
    UNLABELLED,
    Contacts,
)
from grasp_cert.core.errors import GraspCertError
from grasp_cert.model.hand_state import HandState, Linkage
from grasp_cert.wrench.bracket import bracket, span_rank
from grasp_cert.wrench.cones import move_torque_origin, store_generators
from grasp_cert.wrench.polytope import new_polytope
from grasp_cert.wrench.wording import describe

MAX_FACETS = 60_000
OUTSIDE_CONES = 1.15  # Σ|f_t| over Σ μ f_n that neither noise nor a higher μ explains


class Certifier:
    """Certifies one grasp as it goes on. Creating it compiles the kernels, or loads them."""

    def __init__(self, settings: CertificateSettings | None = None) -> None:
        self.settings = settings or CertificateSettings()
        generators = MAX_CONTACTS * (self.settings.cone_edges + 2)
        self._table = np.zeros((MAX_CONTACTS, len(FIELDS)))
        self._wrenches = np.zeros((generators, 6))
        self._polytope = new_polytope(generators, MAX_FACETS)
        self._survey = new_survey()
        self._defaults: dict[frozenset[str], Floats] = {}
        self.reset()
        self._warm_up()
        self.reset()

    def reset(self) -> None:
        """Forget the grasp so far: its load trend, friction estimate and the object's strain."""
        self._gauge = LoadGauge(self.settings, self._survey)
        self._friction = FrictionEstimate()
        self._body = BodyStrain(self.settings)
        self._pads, self._pads_before = new_pads(), new_pads()
        self._time = self._friction_needed = math.nan

    def update(
        self, contacts: Contacts, time: float = math.nan, _hand: HandState | None = None
    ) -> Certificate:
        """The certificate for these contacts. With `time` (s), changes between calls count too.

        Malformed contacts give the verdict `unknown`, never an exception.
        """
        dt, self._time = time - self._time, time
        hand = _hand if "link" in contacts.given else None
        try:
            table = self._completed(contacts, hand)
        except GraspCertError as error:
            return self.unknown(str(error))
        settings, survey = self.settings, self._survey
        take_survey(survey, table, settings.torque_length, settings.min_force)
        totals = Totals(*survey.totals.item(0))
        count, assumed = totals.contacts, totals.unobserved > 0
        self._follow(contacts, table, count, assumed, dt)
        friction = self._friction.scale * (1 - settings.mu_uncertainty)
        lower, upper, rank, central = self._quality(count, contacts.frame == OBJECT_FRAME)
        closed = rank == 6 and self._gauge.is_closed(count, friction, central)
        load = self._load(table, totals, friction, hand, dt)
        self._friction_needed = load.factor * friction if closed else math.nan
        if hand and hand.repositioning:
            self._friction.disturb()
        forces = tuple(survey.finger_forces.tolist())
        tendons, effort = self._tendons(totals, forces, hand)
        if "tendon_energy" in contacts.given:
            tendons = sum(table[:, TENDON_ENERGY].tolist())
        contact = contact_energy(table, contacts.given, settings)
        net = survey.net.tolist()
        certificate = Certificate(
            verdict=Verdict.UNKNOWN,
            reason="",
            basis=BASES[totals.basis] if len(table) else settings.basis,
            margin=totals.friction_limit
            - max(totals.friction_used, settings.assumed_load * assumed),
            stored_energy=contact + tendons + self._body.energy,
            tendon_energy=tendons,
            body_energy=self._body.energy,
            quality=lower,
            quality_upper=upper,
            rank=rank,
            force_closure=closed,
            weakest=describe(self._polytope.weakest.tolist(), -1) if count else "",
            contacts=count,
            load=settings.assumed_load if assumed else math.hypot(*net[:3]),
            load_factor=self._at_worst(load.factor, totals, friction),
            load_rate=load.rate,
            load_method=load.method,
            finger_travel=load.travel,
            friction_scale=friction,
            grip_force=totals.peak,
            crush_force=settings.crush_force,
            energy_budget=settings.energy_budget,
            torque_length=settings.torque_length,
            cone_edges=settings.cone_edges,
            finger_forces=forces,
            finger_advances=load.advances,
        )
        certificate.verdict, certificate.reason = judge(
            certificate,
            settings,
            effort,
            lambda: "the assumed load" if assumed else describe(net, -1),
        )
        return certificate

    def unknown(self, reason: str) -> Certificate:
        """The certificate for when there are no usable contacts to give."""
        return Certificate(verdict=Verdict.UNKNOWN, reason=reason, basis=self.settings.basis)

    def _completed(self, contacts: Contacts, hand: HandState | None) -> Floats:
        if len(contacts) > MAX_CONTACTS:
            raise GraspCertError(
                f"{len(contacts)} contacts are more than the limit of {MAX_CONTACTS}"
            )
        table = self._table[: len(contacts)]
        links = len(hand.linkage.link_poses) if hand else 1 << 30
        fault, row, column = complete(
            table, contacts.table, self._defaults_for(contacts.given), links
        )
        if fault:
            raise GraspCertError(
                f"contact {row}: "
                + FAULTS[fault].format(field=FIELDS[column], value=table[row, column])
            )
        return table

    def _defaults_for(self, given: frozenset[str]) -> Floats:
        """What stands in for each absent field; NaN for those that are given."""
        if given not in self._defaults:
            values = {
                name: getattr(self.settings, name) for name in ("mu", "mu_torsion", "force_error")
            }
            values |= {"basis": BASES.index(self.settings.basis), "finger": UNLABELLED}
            absent = set(OPTIONAL) - given
            self._defaults[given] = np.array(
                [values.get(name, 0.0) if name in absent else math.nan for name in FIELDS]
            )
        return self._defaults[given]

    def _follow(
        self, contacts: Contacts, table: Floats, count: int, assumed: bool, dt: float
    ) -> None:
        """Learn from the contacts' motion: the work put into the object, and its true friction."""
        work, slid = follow_pads(self._pads, self._pads_before, self._survey, table)
        if self.settings.deformable:
            self._body.update(float(self._pads[:, PRESSING].sum()) / 2, work, dt)
        if count < 2:
            self._friction.forget()
        elif not assumed:
            by_position = contacts.frame == OBJECT_FRAME and "slip" not in contacts.given
            all_slide = by_position and slid > SLIDING * dt > 0
            self._friction.update(self._survey, table, all_slide, self._friction_needed, dt)

    def _quality(self, count: int, about_origin: bool) -> tuple[float, float, int, float]:
        """Bounds on Q, the rank, and a lower bound on Q about the centroid."""
        if not count:
            return 0.0, 0.0, 0, 0.0
        settings, wrenches = self.settings, self._wrenches
        generators = store_generators(wrenches, self._survey.cones, count, settings.cone_edges)
        rank = span_rank(wrenches, generators, self._polytope.matrix)
        arm = self._survey.origin * about_origin / settings.torque_length
        move_torque_origin(wrenches, generators, tuple(arm.tolist()))
        lower, upper, _ = bracket(self._polytope, wrenches, generators, settings.facet_budget, True)
        return lower, upper, rank, lower / (1 + math.hypot(*arm))

    def _load(
        self, table: Floats, totals: Totals, friction: float, hand: HandState | None, dt: float
    ) -> Load:
        """Where only some shear is sensed, the worse of the assumed and the measured load."""
        if not totals.contacts:
            return self._gauge.let_go()
        loads = [self._gauge.assumed(totals.contacts, friction)] if totals.unobserved else []
        if not totals.unobserved or totals.friction_used + totals.twist_used > 1e-4 * totals.grip:
            loads.append(
                self._gauge.measured(table, totals.contacts, totals.grip, friction, hand, dt)
            )
        return max(loads)

    def _tendons(
        self, totals: Totals, forces: tuple[float, ...], hand: HandState | None
    ) -> tuple[float, float]:
        """The energy of their stretch, and the share of the servos' stall that the grip uses."""
        bounds = self._survey.finger_bounds.tolist()
        if totals.peak and not any(forces):  # unlabelled: as few fingers as the peak allows
            bounds = [totals.peak] * min(math.ceil(totals.grip / totals.peak - 1e-9), MAX_CONTACTS)
        energy, efforts = (
            (hand.tendon_energy, hand.efforts)
            if hand
            else tendons_from_forces(bounds, self.settings)
        )
        weights = forces if any(forces) else bounds
        return energy, sum(map(float.__mul__, efforts, weights)) / (sum(weights) or 1.0)

    def _at_worst(self, factor: float, totals: Totals, friction: float) -> float:
        """With the sensors' error as shear, and at the relaxed force. A sliding grasp has no capacity left."""
        if totals.error and totals.friction_limit > 0 and not totals.unobserved:
            factor += totals.error / (friction * totals.friction_limit)
        factor /= self._body.lasting_share()
        outside = (
            max(totals.friction_used, totals.twist_used) > OUTSIDE_CONES * totals.friction_limit
        )
        return (
            max(factor, 1.0) if totals.contacts and (outside or self._friction.sliding) else factor
        )

    def _warm_up(self) -> None:
        normals, pose = np.array([[1.0, 0, 0], [-1.0, 0, 0]]), np.r_[0, 0, 0, np.eye(3).ravel()]
        linkage = Linkage(
            pose, np.array([pose]), np.zeros((1, 8)), np.zeros((1, 1)), np.zeros((1, 1))
        )
        forces = 1e4 * (normals + [0, 0.5, 0])
        for basis in range(2):
            contacts = Contacts.from_arrays(
                -0.02 * normals, normals, forces, mu=1, mu_torsion=0.01, basis=basis, link=0
            )
            self.update(contacts, basis, HandState(linkage, True, 0.0, (), False))
