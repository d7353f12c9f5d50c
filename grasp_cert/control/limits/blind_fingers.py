"""Fingers whose contact sensors read nothing, although something stands in their way.

Joints or efforts tell the flexion at which a free finger would stand where this one does. A command
beyond that presses with up to `blocked_stiffness` times the difference.
"""

import numpy as np

from grasp_cert.control import tuning
from grasp_cert.control.motions import Move, Situation
from grasp_cert.core.arrays import Floats, smallest
from grasp_cert.core.certificate import silent_fingers
from grasp_cert.core.gate_state import Action
from grasp_cert.core.hand import Hand


def blocked_forces(now: Situation) -> Floats:
    """The most (N) that each actuator's fingers press with, if they read nothing; otherwise zero."""
    certificate = now.certificate
    if not certificate.free_flexions:
        return np.zeros(len(now.flexion))
    beyond = np.maximum(np.minimum(now.felt, now.flexion) - certificate.free_flexions, 0.0)
    return beyond * certificate.blocked_stiffness * (now.forces <= now.touch)


def why_blind(now: Situation, hand: Hand, blocked_above: float = np.inf) -> str:
    """Names the fingers that read nothing while they are blocked, or while another presses hard."""
    if blocked := hand.fingers_of(blocked_forces(now) > blocked_above):
        return (
            f"no force is read from {', '.join(blocked)}, which the joints or efforts show to be "
            "blocked; is a contact sensor dead?"
        )
    is_pushed = now.certificate.load >= tuning.OWN_SHARE * now.settings.grip_force
    silent = ", ".join(silent_fingers(now.certificate, hand.fingers)) if is_pushed else ""
    return (
        silent and f"no force is read from {silent} while another finger presses; is a sensor dead?"
    )


def within_reach(move: Move, now: Situation, hand: Hand, holds: bool) -> Move:
    """Keep each command that no contact answers so near its finger that it cannot crush.

    A moving finger trails its command, so that is taken back when it stops, unless the hand `holds`.
    """
    certificate = now.certificate
    if not certificate.free_flexions or smallest(now.forces) > now.touch:
        return move
    free, stiffness = np.array(certificate.free_flexions), np.array(certificate.blocked_stiffness)
    most = tuning.STRIKE * certificate.crush_force
    furthest = free + most / stiffness
    # Commands that are still on their way meet a pad and an object too, which are softer.
    spare = np.maximum(furthest - now.sent.in_force(now.time), 0.0)
    furthest += spare * np.maximum(stiffness / (len(stiffness) * now.gain) - 1, 0.0)
    # A finger's inertia looks like a block. To take back harmless commands would set it ringing.
    harmless = free + most / (hand.force_gain.sum() or np.inf)
    kept = now.flexion if holds else np.minimum(now.flexion, harmless)
    room = np.maximum(furthest, kept) - now.flexion
    return move._replace(step=np.where(now.forces > now.touch, move.step, np.fmin(move.step, room)))


def unless_unopposed(move: Move, now: Situation, hand: Hand) -> Move:
    """Keep a finger from closing on and on, while the one that faces it reads nothing."""
    too_hard = tuning.UNOPPOSED * now.settings.grip_force + now.settings.approach_force
    if now.certificate.grip_force > too_hard and (reason := why_blind(now, hand)):
        return Move(np.minimum(move.step, 0.0), Action.LIMITED, reason)
    return move
