"""What the gate was last asked to do."""

import math
from dataclasses import dataclass

from grasp_cert.control.states import Event
from grasp_cert.core.arrays import Floats
from grasp_cert.core.gate_state import Outcome


@dataclass
class Request:
    kind: Event
    reach: float = 1.0  # the flexion up to which a grasp may close
    most_force: float = math.inf  # N; it lowers the crush limit until the next request
    floor: Floats | float = 0.0  # the flexion of a hold that a grasp found, which it keeps
    if_empty: Outcome = Outcome.MISSED  # the outcome once it has ended, while nothing is held
    began: float = math.inf  # s; the time of the first step after it
    abandoned: bool = False
