"""Force closure and Q of the contacts that the hand loads, followed from cloud to cloud."""

import math
from typing import NamedTuple

import numpy as np

from grasp_cert.certificate.survey import Survey
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import MAX_CONTACTS
from grasp_cert.wrench.bracket import bracket, span_rank
from grasp_cert.wrench.capacity import ROWS, stays_closed
from grasp_cert.wrench.cones import move_torque_origin, store_generators
from grasp_cert.wrench.polytope import DIM, new_polytope
from grasp_cert.wrench.simplex import new_tableau
from grasp_cert.wrench.wording import describe

MAX_FACETS = 60_000


class Closure(NamedTuple):
    closed: bool = False  # even at the low end of μ
    rank: int = 0
    lower: float = 0.0  # bound on Q
    upper: float = 0.0
    weakest: str = ""  # the load that Q is measured against, in words


class ClosureGauge:
    """Keeps the last polytope, which usually settles the next cloud's Q at little cost."""

    def __init__(self, settings: CertificateSettings) -> None:
        self._settings = settings
        most_generators = MAX_CONTACTS * (settings.cone_edges + 2)
        self._wrenches = np.zeros((most_generators, DIM))
        self._polytope = new_polytope(most_generators, MAX_FACETS)
        self._tableau = new_tableau(ROWS)

    def measure(self, survey: Survey, count: int, friction: float, about_origin: bool) -> Closure:
        """Closure of the survey's `count` cones, with every μ scaled by `friction`.

        Q is about the frame's origin if `about_origin`, and all else about the centroid. Moving
        the origin by a torque lengths changes Q by a factor of at most 1 + a.
        """
        if not count:
            return Closure()
        settings = self._settings
        wrenches = self._wrenches
        generators = store_generators(wrenches, survey.cones, count, settings.cone_edges)
        rank = span_rank(wrenches, generators, self._polytope.matrix)
        shift = 0.0
        if about_origin:
            x, y, z = (part / settings.torque_length for part in survey.origin.tolist())
            move_torque_origin(wrenches, generators, (x, y, z))
            shift = math.hypot(x, y, z)
        lower, upper, _ = bracket(self._polytope, wrenches, generators, settings.facet_budget, True)
        closed = rank == DIM and stays_closed(
            self._tableau, survey.cones, survey.caps, count, friction, lower / (1 + shift)
        )
        return Closure(closed, rank, lower, upper, describe(self._polytope.weakest.tolist(), -1))
