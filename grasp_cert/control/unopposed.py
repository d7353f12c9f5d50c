"""A finger that presses while another reads nothing. That one's sensor may be dead."""

import numpy as np

from grasp_cert.control import tuning
from grasp_cert.control.moves import Move, Situation
from grasp_cert.core.certificate import Certificate, silent_fingers
from grasp_cert.core.gate_state import Action


def why_unopposed(now: Situation, fingers: tuple[str, ...]) -> str:
    """Names the fingers that read nothing while another presses hard, if there are any."""
    if now.certificate.load < tuning.OWN_SHARE * now.settings.grip_force:
        return ""
    silent = ", ".join(silent_fingers(now.certificate, fingers))
    return (
        silent and f"no force is read from {silent} while another finger presses; is a sensor dead?"
    )


def unless_unopposed(move: Move, now: Situation, fingers: tuple[str, ...]) -> Move:
    """Keep such a finger from closing on and on."""
    too_hard = tuning.UNOPPOSED * now.settings.grip_force + now.settings.approach_force
    if now.certificate.grip_force > too_hard and (reason := why_unopposed(now, fingers)):
        return Move(np.minimum(move.step, 0.0), Action.LIMITED, reason)
    return move


def is_one_sided(certificate: Certificate) -> bool:
    """Whether the hand pushes the object, with nothing of its own pressing back."""
    return (
        not certificate.force_closure
        and certificate.load > tuning.ONE_SIDED * certificate.grip_force
    )
