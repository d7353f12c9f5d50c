"""The two plain controllers that ours is scored beside."""

import numpy as np

from grasp_cert.core.observation import Observation
from grasp_cert.studies.picks.physics import SERVO_STIFFNESS

FIXED_GRIP = 20.0  # N, half the crush limit; it bears all but the heaviest and most slippery things
SHEAR_RATIO = 0.3  # the default μ times the default `target_load`
CLOSING_SPEED = 0.01  # m/s


class PlainGrip:
    """Closes until it touches, and then servos the lightest pad's force to the one that it wants."""

    def __init__(self, names: tuple[str, ...], least: float, most: float, period: float) -> None:
        """It wants shear ÷ SHEAR_RATIO, kept between `least` and `most` (N)."""
        self._names = names
        self._range = least, most
        self._period = period
        self._command = 0.0
        self.is_gripping = False

    def step(self, observation: Observation) -> dict[str, float]:
        contacts = observation.contacts
        pressing = (contacts.forces * contacts.normals).sum(axis=1)
        shear = np.linalg.norm(contacts.forces - pressing[:, None] * contacts.normals, axis=1)
        wanted = np.clip(shear.mean() / SHEAR_RATIO, *self._range)
        lacking = wanted - pressing.min()
        self.is_gripping |= lacking < 0.1 * wanted
        step = 0.5 * lacking / SERVO_STIFFNESS
        self._command += step if pressing.mean() > 0.2 else CLOSING_SPEED * self._period
        return dict.fromkeys(self._names, self._command)
