"""A load that is still to come."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from grasp_cert.core.certificate import Certificate, Unobserved, Verdict
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.filters import LONGEST_GAP
from grasp_cert.core.gate_state import GateState, Outcome

BRUSH = 0.08  # s; force closure for no longer is not yet a hold
LARGEST = 1e6  # N, or N m


class Load(NamedTuple):
    """On the object, in the contacts' axes and about their centroid."""

    force: tuple[float, float, float]  # N
    torque: tuple[float, float, float]  # N m


class Expectation:
    """Keeps a declared load until its object is let go. It may be declared before the grasp."""

    def __init__(self, force: ArrayLike | None = None, torque: ArrayLike = (0, 0, 0)) -> None:
        self.load = (
            None if force is None else Load(_three("force", force), _three("torque", torque))
        )
        self._was_held = False
        self._closed_for = self._untouched_for = 0.0  # s

    def follow(self, certificate: Certificate, gate: GateState | None, dt: float) -> None:
        """Take each reading's own certificate. A brief dropout is not a letting go."""
        is_held = gate is not None and gate.outcome is Outcome.HELD
        is_untouched = certificate.verdict is Verdict.NO_CONTACT and not is_held
        is_first = (
            math.isnan(dt)
            and certificate.contacts
            and Unobserved.TREND not in certificate.unobserved
        )
        elapsed = dt if dt >= 0 else 0.0 if is_first else math.inf  # untimed readings are far apart
        self._closed_for = self._closed_for + elapsed if certificate.force_closure else 0.0
        self._was_held |= is_held if gate else self._closed_for > BRUSH
        self._untouched_for = self._untouched_for + elapsed if is_untouched else 0.0
        if self._was_held and self._untouched_for > LONGEST_GAP:
            self.load = None


def _three(name: str, value: ArrayLike) -> tuple[float, float, float]:
    try:
        x, y, z = np.asarray(value, float).reshape(3).tolist()
    except (TypeError, ValueError):
        raise GraspCertError(f"the expected {name} must be three numbers, not {value!r}") from None
    if not math.hypot(x, y, z) <= LARGEST:
        raise GraspCertError(f"the expected {name} must be finite and under {LARGEST:g}")
    return x, y, z
