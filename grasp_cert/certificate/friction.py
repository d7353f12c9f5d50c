"""Friction that turns out lower than assumed. A sliding contact shows what it really has.

Only sliding that the load causes counts. Closing fingers also slide, and soft contacts then show
less friction than they have, so until the grasp has settled a brief slide counts only while it lasts.
"""

import math

from grasp_cert.certificate.survey import Survey, normal_force
from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats
from grasp_cert.wrench.jit import kernel
from grasp_cert.wrench.vectors import norm3, plus3, vector_at

SLIDING = 0.005  # m/s; slower is creep
FIRM = 0.25  # of the mean normal force; lighter contacts are mostly noise
EVIDENCE = 0.012  # s of unbroken sliding
LOWEST = 0.2
SETTLED = 0.05  # s without sliding, after which the grasp is formed
LASTING = 0.1  # s of unbroken sliding that is remembered even before then
EXPLAINED = 0.7  # load factor, at the friction shown, from which the load can be the cause


class FrictionEstimate:
    """The share of the stated μ that this grasp has. What is learnt stays until the hand lets go."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self.scale = self._learnt = 1.0
        self.sliding = False
        self._slid_for = self._used = self._stuck_for = 0.0

    def disturb(self) -> None:
        """The hand is moving its fingers, so the grasp has yet to settle."""
        self._stuck_for = 0.0

    def update(
        self, survey: Survey, table: Floats, all_slide: bool, needed: float, dt: float
    ) -> None:
        """Contacts slide if their `slip` says so, or if `all_slide`.

        `needed` is the share of the stated μ that the load takes; NaN without force closure.
        """
        used, self.sliding = _friction_used(survey, table, -1.0 if all_slide else SLIDING)
        settled, timed = self._stuck_for >= SETTLED, 0 < dt < 1
        if not settled:
            stuck = timed and math.isnan(used) and not math.isnan(needed)
            self._stuck_for = self._stuck_for + dt if stuck else 0.0
        if not (timed and needed >= EXPLAINED * used):
            self._slid_for = self._used = 0.0
            self.scale = self._learnt
            return
        self._slid_for += dt
        self._used += used * dt
        if self._slid_for >= EVIDENCE:
            self.scale = min(self._learnt, max(self._used / self._slid_for, LOWEST))
            if settled or self._slid_for >= LASTING:
                self._learnt, self._slid_for, self._used = self.scale, 0.0, 0.0


@kernel
def _friction_used(survey: Survey, table: Floats, sliding: float) -> tuple[float, bool]:
    """How far out in their stated cones the sliding contacts are; NaN if there are none.

    Also whether nearly all of the normal force is on them, so that the object itself is moving.
    """
    totals = survey.totals[0]
    used = available = total = 0.0
    for contact in range(totals.contacts):
        row = table[survey.rows[contact]]
        pressing = normal_force(row)
        total += pressing
        if (
            row[column.SLIP] > sliding
            and row[column.MU] > 0
            and pressing * totals.contacts > FIRM * totals.grip
        ):
            drag = norm3(
                plus3(vector_at(row, column.FORCE), -pressing, vector_at(row, column.NORMAL))
            )
            twist = row[column.TORSION] / row[column.MU_TORSION] if row[column.MU_TORSION] else 0.0
            used += math.hypot(drag / row[column.MU], twist)
            available += pressing
    return used / available if available else math.nan, available > 0.9 * total
