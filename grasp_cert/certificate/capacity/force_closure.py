"""Force closure and Q of the contacts that the hand loads, followed from cloud to cloud."""

import math
from dataclasses import dataclass, field

from grasp_cert.certificate.tick import Tick
from grasp_cert.core.arrays import Floats
from grasp_cert.jit.compile import helper
from grasp_cert.jit.records import zeros
from grasp_cert.jit.vectors import dot3, scaled3, vector_at
from grasp_cert.wrench.bracket import bracket
from grasp_cert.wrench.capacity import ROWS, stays_closed
from grasp_cert.wrench.cones import move_torque_origin, store_generators
from grasp_cert.wrench.polytope import DIM, MAX_POINTS, Polytope, new_polytope
from grasp_cert.wrench.simplex import Tableau, new_tableau
from grasp_cert.wrench.start_simplex import rank

PLAINLY_CLOSED = 1e-5  # Q from which the rank needs no test


@dataclass
class Closure:
    """Keeps the last polytope, which usually settles the next cloud's Q at little cost."""

    polytope: Polytope = field(default_factory=new_polytope)
    closed: bool = False  # even at the low end of μ
    rank: int = 0
    lower: float = 0.0  # bound on Q
    upper: float = 0.0
    tableau: Tableau = field(default_factory=lambda: new_tableau(ROWS))
    wrenches: Floats = zeros(MAX_POINTS, DIM)


@helper
def measure_closure(closure: Closure, tick: Tick, friction: float) -> None:
    """Closure of the survey's cones, with every μ scaled by `friction`.

    Q is about the frame's origin in a cloud that moves with the object, and all else about the centroid. Moving
    the origin by a torque lengths changes Q by a factor of at most 1 + a.
    """
    survey = tick.survey
    settings = tick.settings
    count = survey.totals.contacts
    closure.closed = False
    closure.rank = 0
    closure.lower = closure.upper = 0.0
    if not count:
        return
    wrenches = closure.wrenches
    polytope = closure.polytope
    generators = store_generators(wrenches, survey.cones, count, settings.cone_edges)
    arm = scaled3(vector_at(survey.origin, 0), tick.given.object_frame / settings.torque_length)
    move_torque_origin(wrenches, generators, arm)
    closure.lower, closure.upper = bracket(
        polytope, wrenches, generators, settings.facet_budget, True
    )
    about_centroid = closure.lower / (1 + math.sqrt(dot3(arm, arm)))
    closure.rank = DIM
    if about_centroid < PLAINLY_CLOSED:
        store_generators(wrenches, survey.cones, count, settings.cone_edges)
        closure.rank = rank(polytope, wrenches, generators)
    closure.closed = closure.rank == DIM and stays_closed(
        closure.tableau, survey.cones, survey.caps, count, friction, about_centroid
    )
