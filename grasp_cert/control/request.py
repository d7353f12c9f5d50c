"""What the gate has been asked to do, and how far it has come."""

import math
from dataclasses import dataclass
from enum import Enum, auto

from grasp_cert.core.gate_state import Outcome


class Task(Enum):
    FOLLOW = auto()  # the goal, and whatever the load needs
    GRASP = auto()
    SEAT = auto()  # the squeeze that ends a grasp
    RELEASE = auto()


@dataclass
class EventTimes:
    """When each thing last happened, in s."""

    certificate: float = -math.inf
    step: float = -math.inf
    tightening: float = -math.inf
    repositioning: float = -math.inf
    seating: float = -math.inf  # began


@dataclass
class Request:
    """What was last asked for. Its times are those of the steps that followed."""

    task: Task
    outcome: Outcome = Outcome.PENDING
    reach: float = 1.0  # the flexion up to which a grasp may close
    most_force: float = math.inf  # N; it lowers the crush limit until the next request
    began: float = math.inf
    moved: float = math.inf
    tightened: bool = False  # since then, motion is the load's doing
    abandoned: bool = False

    def again(self) -> "Request":
        return Request(self.task, reach=self.reach, most_force=self.most_force)
