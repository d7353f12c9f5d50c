"""The arm's part in a scene: once the hand has taken hold, it moves through the scene's `carry`."""

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.files.scene import CarryStep
from grasp_cert.model.scene_model import find

PAUSE = 0.6  # s for which the gripping hand must have been still
BRAKING_TIME = 0.2  # s from full pace to a standstill, and back


class Carry:
    """Each step is a minimum-jerk move, whose peak acceleration is 5.77 · distance / duration²."""

    def __init__(self, steps: list[CarryStep], model: mujoco.MjModel, start: Floats) -> None:
        """`start` has every actuator's control."""
        self.elapsed = -PAUSE  # s since the arm set off
        self.is_stopped = False
        self._pace = 1.0
        self._ends = np.cumsum([0.0, *(step.duration for step in steps)])
        self._targets = np.tile(start, (len(steps) + 1, 1))
        for index, step in enumerate(steps):
            for name, target in step.to.items():
                self._targets[index + 1 :, find(model, "actuator", name)] = target

    def controls(self, is_ready: bool, dt: float) -> Floats:
        """Every actuator's control, `dt` later. A stopped arm brakes along its path."""
        change = dt / BRAKING_TIME
        self._pace = min(max(self._pace + (-change if self.is_stopped else change), 0.0), 1.0)
        self.elapsed = self.elapsed + self._pace * dt if is_ready or self.elapsed > 0 else -PAUSE
        place = np.interp(self.elapsed, self._ends, np.arange(len(self._ends)))
        step = min(int(place), len(self._ends) - 2)
        share = place - step
        eased = share**3 * (10 - 15 * share + 6 * share**2)
        return self._targets[step] + eased * (self._targets[step + 1] - self._targets[step])
