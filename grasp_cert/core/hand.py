"""A hand as the controller sees it: named fingers, and the actuators that close them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grasp_cert.core.arrays import Floats, clipped
from grasp_cert.core.certificate import Certificate
from grasp_cert.core.errors import GraspCertError, require_numbers_by_name, unknown_name

ROUNDING = 1e-6  # flexion by which a command may pass an end of its travel
OPEN = 0.02  # flexion below which a finger counts as open
SERVO_FRAME = 0.02  # s between a hobby servo's pulses, which is the step that recoil is counted for


@dataclass(frozen=True)
class Actuator:
    """One command. For a tendon its unit is metres of length. If open equals closed, it stays put."""

    name: str
    open: float
    closed: float
    fingers: tuple[int, ...]  # the fingers that it moves
    stiffness: float | None  # most normal force that a unit of command adds to any finger
    spring: float | None  # stiffness in series with the command, J per unit²

    def reaches(self, command: float) -> bool:
        """Whether the command lies between open and closed."""
        slack = ROUNDING * (abs(self.closed - self.open) or 1.0)
        return min(self.open, self.closed) - slack <= command <= max(self.open, self.closed) + slack


@dataclass(frozen=True)
class Hand:
    """Fingers and actuators. Arrays have one entry for each actuator, in their order.

    Flexion runs from 0 (open) to 1 (closed): command = open + flexion · (closed - open).
    """

    fingers: tuple[str, ...]
    actuators: tuple[Actuator, ...]

    @cached_property
    def actuator_names(self) -> list[str]:
        return [actuator.name for actuator in self.actuators]

    @cached_property
    def open(self) -> Floats:
        return np.array([actuator.open for actuator in self.actuators])

    @cached_property
    def travel(self) -> Floats:
        """Closed minus open."""
        return np.array([actuator.closed for actuator in self.actuators]) - self.open

    @cached_property
    def _divisors(self) -> Floats:
        return np.where(self.travel, self.travel, np.inf)

    @cached_property
    def first_actuators(self) -> list[int]:
        """For each finger, the index of the first actuator that moves it."""
        return [
            next(index for index, each in enumerate(self.actuators) if finger in each.fingers)
            for finger in range(len(self.fingers))
        ]

    @cached_property
    def force_gain(self) -> Floats:
        """The most force (N) that a unit of flexion adds to any finger."""
        return np.abs(self.travel) * [actuator.stiffness or 0.0 for actuator in self.actuators]

    @cached_property
    def energy_gain(self) -> Floats:
        """½ k travel²: the most energy (J) that a unit of flexion stores in each actuator's spring."""
        return self.travel**2 / 2 * [actuator.spring or 0.0 for actuator in self.actuators]

    @cached_property
    def least_energy(self) -> float:
        """The least that the springs store (J) when a finger presses with 1 N; it grows as the square.

        Minimising Σ energy_gain · x² with Σ force_gain · x = 1 gives 1 / Σ (force_gain² / energy_gain).
        """
        stores = self.energy_gain > 0
        return 1 / float((self.force_gain[stores] ** 2 / self.energy_gain[stores]).sum())

    def max_release_speed(self, recoil_budget: float) -> float:
        """The fastest opening (flexion per second) whose recoil stays within a budget (J).

        A step Δq of every actuator frees at most E = Σ energy_gain · Δq². Servos take one step in
        each frame T, so the speed is √(E / Σ energy_gain) / T.
        """
        return math.sqrt(recoil_budget / sum(self.energy_gain.tolist())) / SERVO_FRAME

    def commands(self, flexion: Floats) -> Floats:
        return self.open + flexion * self.travel

    def flexion(self, commands: Floats) -> Floats:
        return clipped((commands - self.open) / self._divisors, 0.0, 1.0)

    def reported_flexion(self, commands: Mapping[str, float] | None) -> Floats | None:
        """That of the commands in force, or None unless there is a number for every actuator."""
        found = [(commands or {}).get(name, math.nan) for name in self.actuator_names]
        return self.flexion(np.array(found)) if math.isfinite(sum(found)) else None

    def goal(self, flexions: Mapping[str, float], others: Floats) -> Floats:
        """A flexion for each actuator, from those of the named fingers. The rest stay at `others`."""
        require_numbers_by_name("a goal", flexions)
        for name, flexion in flexions.items():
            if name not in self.fingers:
                raise unknown_name("finger", name, self.fingers)
            if not 0 <= flexion <= 1:
                raise GraspCertError(f"flexion of {name} must be from 0 to 1, not {flexion}")
        goal = others.copy()
        for index, actuator in enumerate(self.actuators):
            names = [self.fingers[finger] for finger in actuator.fingers]
            if wanted := [flexions[name] for name in names if name in flexions]:
                goal[index] = sum(wanted) / len(wanted)
        return goal

    def fingers_of(self, chosen: np.ndarray) -> list[str]:
        """The names of the fingers that the chosen actuators move."""
        moved = {
            finger for index in chosen.nonzero()[0] for finger in self.actuators[index].fingers
        }
        return [self.fingers[finger] for finger in sorted(moved)]

    def is_open(self, commands: Mapping[str, float], within: float = OPEN) -> bool:
        """Whether these commands hold every actuator at its open end."""
        for each in self.actuators:
            travel = abs(each.closed - each.open)
            if (
                travel
                and not abs(commands.get(each.name, each.closed) - each.open) < within * travel
            ):
                return False
        return True

    def by_name(self, values: Floats) -> dict[str, float]:
        return dict(zip(self.actuator_names, values.tolist(), strict=True))

    def updated(self, commands: Floats, changes: Mapping[str, float]) -> Floats:
        """A copy of `commands` with the named ones changed."""
        commands = commands.copy()
        for name, command in changes.items():
            if name not in self.actuator_names:
                raise unknown_name("actuator", name, self.actuator_names)
            commands[self.actuator_names.index(name)] = command
        return commands

    def within_travel(self, commands: Floats) -> Floats:
        """The commands, or an error if one lies beyond its actuator's open or closed end."""
        for actuator, command in zip(self.actuators, commands.tolist(), strict=True):
            if not actuator.reaches(command):
                raise GraspCertError(
                    f"{actuator.name} must be from {actuator.open:g} to {actuator.closed:g}, not {command:g}"
                )
        return commands

    def forces(self, certificate: Certificate) -> Floats:
        """Normal force on each actuator's most loaded finger, in N."""
        by_finger = certificate.finger_forces
        if len(by_finger) < len(self.fingers) or not any(by_finger):  # unlabelled: it could be any
            return np.full(len(self.actuators), certificate.grip_force)
        return np.array([max(map(by_finger.__getitem__, each.fingers)) for each in self.actuators])

    def advances(self, certificate: Certificate) -> Floats:
        """How far each actuator's fingers have moved into the object, in m; zero if unknown."""
        by_finger = certificate.finger_advances
        if len(by_finger) < len(self.fingers):
            return np.zeros(len(self.actuators))
        return np.array([min(map(by_finger.__getitem__, each.fingers)) for each in self.actuators])
