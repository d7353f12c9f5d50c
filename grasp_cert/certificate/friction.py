"""Friction that turns out lower than assumed. A sliding contact shows what it really has.

Only sliding that the load causes counts. Closing fingers also slide, and soft contacts then show
less friction than they have, so until the grasp has settled a brief slide counts only while it lasts.
"""

import math

from grasp_cert.certificate import tuning
from grasp_cert.certificate.slip_signs import SlipSigns
from grasp_cert.certificate.survey import Survey
from grasp_cert.certificate.tick import Tick
from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import OBJECT_FRAME
from grasp_cert.sensing.rows import normal_force
from grasp_cert.wrench.jit import kernel
from grasp_cert.wrench.vectors import norm3, plus3, vector_at

ANY_SPEED = -1.0  # as a threshold, it counts every contact as sliding


class FrictionEstimate:
    """The share of the stated μ that this grasp has. It is forgotten when the hand lets go."""

    def __init__(self) -> None:
        self._learnt = 1.0
        self._least_shown = 1.0
        self._used = 0.0
        self._forget()

    def update(self, tick: Tick, pads_slide: bool, needed: float) -> None:
        """Contacts slide if their `slip` says so. Without it, their points or their forces tell.

        `needed` is the share of the stated μ that the load takes; NaN without force closure.
        """
        if tick.is_dropout:
            return
        if tick.totals.contacts < 2:
            self._forget()
        elif not tick.totals.unobserved:
            all_slide = "slip" not in tick.contacts.given and self._all_slide(
                tick, pads_slide, needed
            )
            speed = ANY_SPEED if all_slide else tuning.SLIDING
            shown, self.sliding = _friction_shown(tick.survey, tick.table, speed)
            self._learn(shown, needed, tick.dt)
            if self.is_learnt:
                self._recover(tick)
        if tick.repositioning:
            self._stuck_for = 0.0

    @property
    def is_learnt(self) -> bool:
        return self._learnt < 1

    def _all_slide(self, tick: Tick, pads_slide: bool, needed: float) -> bool:
        totals = tick.totals
        used = math.hypot(totals.friction_used, totals.twist_used) / (
            totals.friction_limit or math.inf
        )
        by_forces = self._signs.update(used, totals.friction_limit, tick.dt, tick.gate_is_adjusting)
        before = self._used  # `needed` is from the last cloud too
        self._used = used
        if by_forces and abs(needed - before) < tuning.AT_THE_LIMIT * before:
            return True
        return pads_slide and tick.contacts.frame_name == OBJECT_FRAME

    def _recover(self, tick: Tick) -> None:
        """No force lies outside its cone, so friction is at least what the contacts keep showing."""
        shown, _ = _friction_shown(tick.survey, tick.table, ANY_SPEED)
        if not (shown > self._learnt and tick.dt > 0):
            self._end_recovery()
            return
        self._more_for += tick.dt
        self._least_shown = min(self._least_shown, shown)
        if self._more_for >= tuning.RECOVERY:
            self._learnt = self._least_shown
            self._end_recovery()

    def _end_recovery(self) -> None:
        self._more_for = 0.0
        self._least_shown = 1.0

    def _forget(self) -> None:
        self._signs = SlipSigns()
        self._used = 0.0
        self._end_recovery()
        self.scale = 1.0
        self.sliding = False  # the object itself, not just a contact
        self._learnt = 1.0
        self._stuck_for = 0.0
        self._end_slide()

    def _end_slide(self) -> None:
        self._slid_for = 0.0
        self._shown_integral = 0.0

    def _learn(self, shown: float, needed: float, dt: float) -> None:
        is_timed = 0 < dt < 1
        is_settled = self._stuck_for >= tuning.SETTLED
        if not is_settled:
            is_stuck = is_timed and math.isnan(shown) and not math.isnan(needed)
            self._stuck_for = self._stuck_for + dt if is_stuck else 0.0
        if not (is_timed and needed >= tuning.EXPLAINED * shown):
            self._end_slide()
            self.scale = self._learnt
            return
        self._slid_for += dt
        self._shown_integral += shown * dt
        if self._slid_for >= tuning.EVIDENCE:
            mean = self._shown_integral / self._slid_for
            self.scale = min(self._learnt, max(mean, tuning.LOWEST_FRICTION))
            if is_settled or self._slid_for >= tuning.LASTING_SLIDE:
                self._learnt = self.scale
                self._end_slide()


@kernel
def _friction_shown(survey: Survey, table: Floats, speed: float) -> tuple[float, bool]:
    """Σ √((|f_t| / μ)² + (torsion / μ_torsion)²) / Σ f_n over contacts that slide faster than `speed`.

    It is NaN if there are none. Also returns whether they carry nearly all of the normal force.
    """
    totals = survey.totals[0]
    firm = tuning.FIRM_FOR_FRICTION * totals.grip / totals.contacts
    used = 0.0
    sliding = 0.0
    total = 0.0
    for contact in range(totals.contacts):
        row = table[survey.rows[contact]]
        pressing = normal_force(row)
        total += pressing
        if row[column.SLIP] > speed and row[column.MU] > 0 and pressing > firm:
            drag = plus3(vector_at(row, column.FORCE), -pressing, vector_at(row, column.NORMAL))
            twist = row[column.TORSION] / row[column.MU_TORSION] if row[column.MU_TORSION] else 0.0
            used += math.hypot(norm3(drag) / row[column.MU], twist)
            sliding += pressing
    return used / sliding if sliding else math.nan, sliding > tuning.WHOLE_GRASP * total
