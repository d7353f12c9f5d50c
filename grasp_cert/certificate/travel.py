"""How far the load has moved the fingers. Prying shows here before it shows in any force."""

import math

import numpy as np

from grasp_cert.certificate import tuning
from grasp_cert.certificate.survey import Survey
from grasp_cert.certificate.tick import Tick
from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats
from grasp_cert.model.hand_state import HandState, Linkage
from grasp_cert.sensing.rows import normal_force
from grasp_cert.wrench.jit import kernel
from grasp_cert.wrench.vectors import (
    dot3,
    into_frame,
    norm3,
    out_of_frame,
    plus3,
    turned_back,
    vector_at,
)


class Travel:
    """Measures from where the links were when the hand last closed.

    Once the load is back to what it was then, a shift that remains is the new rest position.
    """

    def __init__(self) -> None:
        self._rest: Floats | None = None
        self._rest_load: tuple[float, ...] = ()
        self.advances = np.zeros(column.MAX_FINGERS)  # each finger's mean travel along its normals

    def forget(self) -> None:
        self._rest = None

    def update(self, tick: Tick, hand: HandState, dt: float) -> float:
        """The largest displacement of a contact's point on its link, in metres."""
        load = tuple(tick.survey.net.tolist())
        poses = hand.linkage.link_poses
        if self._rest is None or tick.repositioning:
            self._rest = poses.copy()
            self._rest_load = load
        is_at_rest = math.dist(load, self._rest_load) < tuning.SAME_LOAD * tick.totals.grip
        if is_at_rest and 0 < dt < tuning.FORGETTING:
            self._rest += dt / tuning.FORGETTING * (poses - self._rest)
        return _furthest_moved(hand.linkage, self._rest, tick.survey, tick.table, self.advances)


@kernel
def _furthest_moved(
    linkage: Linkage, rest: Floats, survey: Survey, table: Floats, advances: Floats
) -> float:
    furthest = 0.0
    firm = tuning.FIRM_FOR_TRAVEL * survey.totals[0].grip / survey.totals[0].contacts
    for finger in range(len(advances)):
        advances[finger] = 0.0
    for contact in range(survey.totals[0].contacts):
        row = table[survey.rows[contact]]
        link = int(row[column.LINK])
        now = out_of_frame(linkage.cloud_pose, vector_at(row, column.POSITION))
        then = out_of_frame(rest[link], into_frame(linkage.link_poses[link], now))
        moved = turned_back(linkage.cloud_pose, plus3(now, -1.0, then))
        finger = int(row[column.FINGER])
        furthest = max(furthest, norm3(moved) * min(normal_force(row) / firm, 1.0))
        if finger >= 0:
            share = normal_force(row) / survey.finger_forces[finger]
            advances[finger] += share * dot3(moved, vector_at(row, column.NORMAL))
    return furthest
