"""What the live view knows at one moment."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import NOT_ARRIVING, Certificate
from grasp_cert.core.contacts import ENVIRONMENT, FINGER, OBJECT_FRAME, TORSION, Contacts
from grasp_cert.core.gate_state import UNHEARD_OF, Action, GateState, Outcome


class Snapshot(NamedTuple):
    """A value that no node reports is None."""

    certificate: Certificate = NOT_ARRIVING
    gate: GateState = UNHEARD_OF
    is_stopped: bool = False
    gate_is_on: bool | None = None
    is_playing: bool | None = None  # the demo's script
    demo_step: str | None = None
    applied: Floats | None = None  # the pull (N) and the twist (N m) on a simulated object
    twist: float = 0.0  # N m that the contacts carry
    flexions: Mapping[str, float] | None = None  # by finger
    run: str | None = None  # the actuators' run, which a reset ends

    @property
    def is_disarmed(self) -> bool:
        return self.gate.action is Action.DISARMED

    @property
    def is_still(self) -> bool:
        """Whether a stop is known to be in force, and not just to have been sent."""
        return self.gate.action is Action.STOPPED or (self.is_stopped and self.is_disarmed)

    @property
    def is_holding(self) -> bool:
        """Whether the certificate's numbers are those of a held object."""
        is_regrasping = self.gate.outcome is Outcome.PENDING and self.certificate.force_closure
        return self.certificate.contacts > 0 and (
            self.gate.outcome is Outcome.HELD or is_regrasping
        )


def carried_twist(contacts: Contacts) -> float:
    """The size of the hand's net torque on the object (N m).

    It is taken about the object's centre where that is known, and else about the contacts' centroid.
    """
    is_ours = np.isfinite(contacts.table).all(axis=1) & (contacts.table[:, FINGER] != ENVIRONMENT)
    if not is_ours.any():
        return 0.0
    arms = contacts.positions[is_ours]
    if contacts.frame_name != OBJECT_FRAME:
        arms = arms - arms.mean(axis=0)
    torsions = contacts.table[is_ours, TORSION] @ contacts.normals[is_ours]
    return float(np.linalg.norm(np.cross(arms, contacts.forces[is_ours]).sum(axis=0) + torsions))
