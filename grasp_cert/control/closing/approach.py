"""A guarded move: each finger closes until it touches, and waits there."""

import math

import numpy as np

from grasp_cert.control import tuning
from grasp_cert.control.motions import Situation
from grasp_cert.core.arrays import Floats
from grasp_cert.core.drives import Drives


class Approach:
    def __init__(self, drives: Drives) -> None:
        self.has_touched = np.zeros(len(drives.moves), bool)
        self.is_over = False
        self._drives = drives
        self._aim = np.where(drives.by_effort, drives.approach, 1.0)
        self._is_alone = drives.moves.sum() == 1
        self._elapsed = 0.0  # s
        self._brushed_at = math.inf  # when a lone actuator first felt the object, however faintly

    @property
    def is_brushing(self) -> bool:
        """Whether to go slowly, so that the object can turn flat between the jaws."""
        return not self.is_over and 0 <= self._elapsed - self._brushed_at < tuning.BRUSH_TIME

    def aim(self, now: Situation, reached: Floats, transport: float) -> Floats:
        """The flexion to move toward. `reached` is where the fingers are, behind their commands."""
        drives = self._drives
        self._elapsed += now.dt
        # A lone actuator has nobody to wait for, and may first have to push the object across.
        firm = tuning.OWN_SHARE * now.settings.grip_force if self._is_alone else now.touch
        touches = (now.forces > firm) & drives.moves & ~self.has_touched
        self.has_touched |= touches
        self._aim[touches] = (drives.unloaded(reached) + now.touch / drives.stiffness)[touches]

        is_late = self._elapsed > tuning.STROKE_SPARE * drives.stroke_time + transport
        has_run_out = np.where(drives.by_effort, is_late, reached > now.reach - tuning.ARRIVED)
        self.is_over = bool((self.has_touched | has_run_out)[drives.moves].all())
        if self.is_over:
            self.has_touched |= (now.forces > now.touch) & drives.moves
            # An object that is met after all must not get the approach's effort.
            gentle = drives.effort_for(now.settings.grip_force)
            return np.where(drives.by_effort, np.minimum(gentle, self._aim), self._aim)
        if self._is_alone and now.certificate.grip_force > 0 and self._brushed_at == math.inf:
            self._brushed_at = self._elapsed
            return np.where(drives.by_effort, self._aim, reached)
        return self._aim
