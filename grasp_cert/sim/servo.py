"""The SG90 as a source of tendon length. The model's actuator adds the stretch and pulls only."""

import math

from grasp_cert.core.arrays import Floats
from grasp_cert.jit.compile import kernel

FRAME = 0.02  # s between pulses
HORN_RADIUS = 0.0135  # m
SLEW = math.radians(60) / 0.1 * HORN_RADIUS  # m/s
DEADBAND = math.radians(1) * HORN_RADIUS  # m, from edge to edge


class Sg90:
    """Servos that read their target once a frame and wind toward it until they stall."""

    def __init__(self, lengths: Floats, stall_stretch: Floats) -> None:
        self.wound = lengths.copy()  # unstretched tendon length at each horn's angle
        self._target = lengths.copy()
        self._stall_stretch = stall_stretch
        self._until_frame = 0.0

    def step(self, command: Floats, path_length: Floats, dt: float) -> Floats:
        """Advance by `dt`, given each tendon's present path length."""
        if self._until_frame < dt / 2:
            self._target = command.copy()
            self._until_frame += FRAME
        self._until_frame -= dt
        self.wound = self.wound.copy()
        _wind(self.wound, self._target, path_length, self._stall_stretch, dt)
        return self.wound


@kernel
def _wind(wound: Floats, target: Floats, path: Floats, stall_stretch: Floats, dt: float) -> None:
    for k in range(len(wound)):
        near = min(max(wound[k], target[k] - DEADBAND / 2), target[k] + DEADBAND / 2)
        slewed = min(max(near, wound[k] - SLEW * dt), wound[k] + SLEW * dt)
        wound[k] = max(slewed, path[k] - stall_stretch[k])
