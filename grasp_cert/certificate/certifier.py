"""Contacts in, certificate out."""

import math

import numpy as np

from grasp_cert.arrays import Floats
from grasp_cert.certificate.assumed_load import worst_load_factor
from grasp_cert.certificate.bracket import bracket
from grasp_cert.certificate.capacity import (
    ROWS,
    TOLERANCE,
    load_factor,
    stays_closed,
)
from grasp_cert.certificate.cones import store_generators
from grasp_cert.certificate.contacts import (
    ASSUMED_LOAD,
    BASES,
    FIELDS,
    MAX_CONTACTS,
    OBJECT_FRAME,
    OPTIONAL,
    UNLABELLED,
    Contacts,
)
from grasp_cert.certificate.ledger import contact_energy
from grasp_cert.certificate.polytope import new_polytope
from grasp_cert.certificate.result import Certificate, Verdict
from grasp_cert.certificate.settings import CertificateSettings
from grasp_cert.certificate.simplex import new_tableau
from grasp_cert.certificate.survey import FAULTS, complete, new_survey, take_survey
from grasp_cert.certificate.trend import Trend
from grasp_cert.certificate.verdict import judge

MAX_FACETS = 60_000


class Certifier:
    """Certifies one grasp as it goes on. Creating it compiles the kernels, or loads them."""

    def __init__(self, settings: CertificateSettings | None = None) -> None:
        self.settings = settings or CertificateSettings()
        generators = MAX_CONTACTS * (self.settings.cone_edges + 2)
        self._table = np.zeros((MAX_CONTACTS, len(FIELDS)))
        self._wrenches = np.zeros((generators, 6))
        self._polytope = new_polytope(generators, MAX_FACETS)
        self._survey = new_survey()
        self._tableau = new_tableau(ROWS)
        self._defaults: dict[frozenset[str], Floats] = {}
        self._demand = Trend()
        self._time = math.nan
        normals = np.array([[1.0, 0, 0], [-1.0, 0, 0]])
        for basis in range(2):
            self.update(
                Contacts.from_arrays(
                    -0.02 * normals, normals, 1e4 * normals, mu=1, mu_torsion=0.01, basis=basis
                )
            )

    def update(self, contacts: Contacts, time: float = math.nan) -> Certificate:
        """The certificate for these contacts. With `time` (s), a rising load is anticipated.

        Malformed contacts give the verdict `unknown`, never an exception.
        """
        dt, self._time = time - self._time, time
        if len(contacts) > MAX_CONTACTS:
            return self._unknown(
                f"{len(contacts)} contacts are more than the limit of {MAX_CONTACTS}"
            )
        table = self._table[: len(contacts)]
        fault, row, column = complete(table, contacts.table, self._defaults_for(contacts.given))
        if fault:
            return self._unknown(
                f"contact {row}: "
                + FAULTS[fault].format(field=FIELDS[column], value=table[row, column])
            )
        settings, survey = self.settings, self._survey
        take_survey(
            survey,
            table,
            contacts.frame == OBJECT_FRAME,
            settings.torque_length,
            settings.min_force,
        )
        count, basis, friction_limit, friction_used, _, grip, peak = survey.totals.item(0)
        lower, upper, rank = 0.0, 0.0, 0
        closed, factor = False, 0.0
        net = tuple(survey.net.tolist())
        if count:
            generators = store_generators(self._wrenches, survey.cones, count, settings.cone_edges)
            lower, upper, rank = bracket(
                self._polytope, self._wrenches, generators, settings.facet_budget, True
            )
            program = (self._tableau, survey.cones, survey.caps, count, 1 - settings.mu_uncertainty)
            closed = rank == 6 and upper > 0 and stays_closed(*program)
            if basis == ASSUMED_LOAD:
                factor = worst_load_factor(
                    *program,
                    settings.assumed_load,
                    settings.assumed_torque / settings.torque_length,
                )
                net, friction_used = (
                    (settings.assumed_load, 0, 0),
                    max(friction_used, settings.assumed_load),
                )
            else:
                factor = load_factor(*program, net, TOLERANCE)
        rate = self._demand.update(min(factor, 2) * grip, dt)
        forces = survey.finger_forces.tolist()
        certificate = Certificate(
            verdict=Verdict.UNKNOWN,
            reason="",
            basis=BASES[basis],
            margin=friction_limit - friction_used,
            stored_energy=contact_energy(
                table,
                "energy" in contacts.given,
                "depth" in contacts.given,
                settings.contact_stiffness,
            ),
            quality=lower,
            quality_upper=upper,
            rank=rank,
            force_closure=closed,
            contacts=count,
            load=math.hypot(*net[:3]),
            load_factor=factor,
            load_rate=rate / grip if grip else 0.0,
            grip_force=peak,
            crush_force=settings.crush_force,
            energy_budget=settings.energy_budget,
            torque_length=settings.torque_length,
            cone_edges=settings.cone_edges,
            finger_forces=tuple(forces),
        )
        certificate.verdict, certificate.reason = judge(certificate, settings)
        return certificate

    def _unknown(self, reason: str) -> Certificate:
        return Certificate(verdict=Verdict.UNKNOWN, reason=reason, basis=self.settings.basis)

    def _defaults_for(self, given: frozenset[str]) -> Floats:
        """What stands in for each absent field; NaN for those that are given."""
        if given not in self._defaults:
            s = self.settings
            values = {
                "mu": s.mu,
                "mu_torsion": s.mu_torsion,
                "force_error": s.force_error,
                "basis": BASES.index(s.basis),
                "finger": UNLABELLED,
            }
            absent = set(OPTIONAL) - given
            self._defaults[given] = np.array(
                [values.get(name, 0.0) if name in absent else math.nan for name in FIELDS]
            )
        return self._defaults[given]
