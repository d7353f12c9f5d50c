"""A hand as the controller sees it: named fingers, and the actuators that close them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Certificate
from grasp_cert.core.errors import GraspCertError


@dataclass(frozen=True)
class Actuator:
    """One position command. For a tendon its unit is metres of length."""

    name: str
    open: float
    closed: float
    fingers: tuple[int, ...]  # the fingers that it moves
    stiffness: float | None  # most normal force that a unit of command adds to any finger
    spring: float | None  # stiffness in series with the command, J per unit²


@dataclass(frozen=True)
class Hand:
    """Flexion runs from 0 (open) to 1 (closed) and maps linearly to each actuator's command."""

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

    def commands(self, flexion: Floats) -> Floats:
        return self.open + flexion * self.travel

    def flexion(self, commands: Floats) -> Floats:
        return np.clip((commands - self.open) / self.travel, 0.0, 1.0)

    def within_travel(self, commands: Floats) -> Floats:
        """The commands, or an error if one lies beyond its actuator's open or closed end."""
        for actuator, command in zip(self.actuators, commands.tolist(), strict=True):
            if (
                not -1e-6
                <= (command - actuator.open) / (actuator.closed - actuator.open)
                <= 1 + 1e-6
            ):
                raise GraspCertError(
                    f"{actuator.name} must be from {actuator.open:g} to {actuator.closed:g}, not {command:g}"
                )
        return commands

    def forces(self, certificate: Certificate) -> Floats:
        """Normal force on each actuator's most loaded finger."""
        by_finger = certificate.finger_forces
        if len(by_finger) < len(self.fingers) or not any(by_finger):  # unlabelled: it could be any
            return np.full(len(self.actuators), certificate.grip_force)
        return np.array(
            [max(by_finger[finger] for finger in actuator.fingers) for actuator in self.actuators]
        )

    def advances(self, certificate: Certificate) -> Floats:
        """How far each actuator's fingers have moved into the object; zero if that is unknown."""
        by_finger = certificate.finger_advances
        if len(by_finger) < len(self.fingers):
            return np.zeros(len(self.actuators))
        return np.array(
            [min(by_finger[finger] for finger in actuator.fingers) for actuator in self.actuators]
        )
