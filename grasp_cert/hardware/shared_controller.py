"""A position controller that drives other joints beside the gripper's, such as a whole arm."""

import math
from collections.abc import Mapping, Sequence

from grasp_cert.core.errors import GraspCertError, unknown_name


class SharedController:
    """Each of its messages must name a position for every joint, in its own order."""

    def __init__(self, joints: Sequence[str], grippers: Sequence[str]) -> None:
        if len(set(joints)) < len(joints):
            raise GraspCertError("`joints` names a joint twice")
        for name in grippers:
            if name not in joints:
                raise unknown_name("joint of the controller", name, joints)
        self._grippers = grippers
        self._positions = dict.fromkeys(joints, math.nan)
        self._is_commanding = False

    @property
    def unknown(self) -> list[str]:
        return [name for name, position in self._positions.items() if not math.isfinite(position)]

    def hear(self, measured: Mapping[str, float]) -> None:
        """Joints are held where they stood at the first command; following them would let them sag."""
        if not self._is_commanding:
            self._positions |= {
                name: measured[name] for name in self._positions if name in measured
            }

    def with_gripper(self, positions: Sequence[float]) -> list[float]:
        return self._with(dict(zip(self._grippers, positions, strict=True)))

    def with_others(self, positions: Sequence[float]) -> list[float]:
        """From a message for the whole controller. What it asks of the gripper is left out."""
        if len(positions) != len(self._positions) or not math.isfinite(sum(positions)):
            raise GraspCertError(f"it must hold {len(self._positions)} finite positions")
        if self.unknown:
            raise GraspCertError(f"joint_states gives no position for {', '.join(self.unknown)}")
        asked = zip(self._positions, positions, strict=True)
        return self._with({name: each for name, each in asked if name not in self._grippers})

    def _with(self, changes: Mapping[str, float]) -> list[float]:
        self._is_commanding = True
        self._positions |= changes
        return list(self._positions.values())
