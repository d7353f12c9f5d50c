"""How far the load has moved the fingers. Prying shows here before it shows in any force."""

import math

from grasp_cert.arrays import Floats
from grasp_cert.certificate import contacts as column
from grasp_cert.certificate.hand_state import HandState, Linkage
from grasp_cert.certificate.jit import kernel
from grasp_cert.certificate.survey import Survey
from grasp_cert.certificate.vectors import into_frame, norm3, out_of_frame, plus3, vector_at

SAME_LOAD = 0.06  # of the total grip
FORGETTING = 0.5  # s


class Travel:
    """Measures from where the links were when the hand last closed.

    Once the load is back to what it was then, a shift that remains is the new rest position.
    """

    def __init__(self) -> None:
        self._rest: Floats | None = None
        self._rest_load: tuple[float, ...] = ()

    def forget(self) -> None:
        self._rest = None

    def update(
        self, hand: HandState, survey: Survey, table: Floats, grip: float, dt: float
    ) -> float:
        """The largest displacement of a contact's point on its link, in metres."""
        load, poses = tuple(survey.net.tolist()), hand.linkage.link_poses
        if self._rest is None or hand.repositioning:
            self._rest, self._rest_load = poses.copy(), load
        elif dt < FORGETTING and math.dist(load, self._rest_load) < SAME_LOAD * grip:
            self._rest += dt / FORGETTING * (poses - self._rest)
        return _furthest_moved(hand.linkage, self._rest, survey, table)


@kernel
def _furthest_moved(linkage: Linkage, rest: Floats, survey: Survey, table: Floats) -> float:
    furthest = 0.0
    for contact in range(survey.totals[0].count):
        row = table[survey.rows[contact]]
        link = int(row[column.LINK])
        now = out_of_frame(linkage.cloud_pose, vector_at(row, column.POSITION))
        then = out_of_frame(rest[link], into_frame(linkage.link_poses[link], now))
        furthest = max(furthest, norm3(plus3(now, -1.0, then)))
    return furthest
