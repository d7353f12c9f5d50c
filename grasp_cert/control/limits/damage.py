"""What the gate does about an object that may give: it squeezes slowly, and backs off if it does."""

import numpy as np

from grasp_cert.control import tuning
from grasp_cert.control.motions import Move, Situation
from grasp_cert.core.arrays import clipped
from grasp_cert.core.gate_state import Action


def back_off(now: Situation) -> Move:
    """At once, and whatever the load needs. Commands that are still in flight are taken back."""
    bearable = now.certificate.bearable_force
    excess = np.maximum(now.forces - tuning.UNDER_BEARABLE * bearable, 0.0)
    wanted = np.maximum(now.felt - tuning.OWN_SHARE * excess / now.gain, 0.0)
    return Move(
        clipped(wanted - now.flexion, -now.settings.max_speed * now.dt, 0.0),
        Action.RELAXING,
        f"the object is giving; backing off to under {bearable:.1f} N",
    )


def slowed(move: Move, now: Situation) -> Move:
    """Once two fingers press, no faster than would add `squeeze_rate` on a rigid object."""
    if not (now.settings.squeeze_rate and now.certificate.contacts >= 2):
        return move
    closing = np.maximum(move.step, 0.0) * (now.forces > now.touch)
    share = now.settings.squeeze_rate * now.dt / max(now.gain @ closing, 1e-12)
    return move._replace(step=move.step - max(1 - share, 0.0) * closing)
