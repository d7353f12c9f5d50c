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

    def __init__(self, max_travel: float) -> None:
        self._max_travel = max_travel
        self._rest: Floats | None = None
        self._rest_load: list[float] = []
        self._was_loaded = False
        self.advances = np.zeros(column.MAX_FINGERS)  # each finger's mean travel along its normals

    def forget(self) -> None:
        self._rest = None

    def update(self, tick: Tick, hand: HandState, load: list[float], dt: float) -> float:
        """The largest displacement of a contact's point on its link, in metres."""
        poses = hand.linkage.link_poses
        if self._rest is None or tick.repositioning:
            self._rest = poses.copy()
            self._rest_load = load
            self._was_loaded = False
        moved = _furthest_moved(hand.linkage, self._rest, tick.survey, tick.table, self.advances)
        share = moved / self._max_travel
        changed = math.dist(load, self._rest_load) / (tick.totals.grip or math.inf)
        is_back = changed < tuning.SAME_LOAD
        is_loaded = changed > 2 * tuning.SAME_LOAD
        self._was_loaded = is_loaded or (self._was_loaded and share > tuning.IDLE_GIVE)
        # Soft fingers go far under a load that has only begun to grow, and that travel counts.
        is_left_over = is_back and (self._was_loaded or changed < tuning.SOFTEST * share)
        if is_left_over and 0 < dt < tuning.FORGETTING:
            self._rest += dt / tuning.FORGETTING * (poses - self._rest)
        return moved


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
