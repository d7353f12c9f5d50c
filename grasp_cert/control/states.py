"""The gate's two state machines, and the outcome that follows from them. docs/explanation/gate.md draws both."""

from dataclasses import dataclass
from enum import Enum

from grasp_cert.core.arrays import Floats
from grasp_cert.core.gate_state import Outcome

# What is known of the grip. In doubt, the object was held, and nothing shows it now or that it has gone.
Grip = Enum("Grip", "UNKNOWN EMPTY HELD IN_DOUBT")
# What one reading says of the grip; grip_evidence.py decides which it is.
Evidence = Enum("Evidence", "GRIPPING FREE BLOCKED UNCLEAR OPENED TAKEN_OVER")
# What the hand is doing. At rest it keeps to its goal, and to whatever the load needs.
Motion = Enum("Motion", "RESTING MOVING GRASPING SEATING RELEASING STOPPED")
Event = Enum("Event", "GOAL GRASP RELEASE CLOSED ENDED STOP RESUME")

HOLDING = (Grip.HELD, Grip.IN_DOUBT)
UNDER_WAY = (Motion.MOVING, Motion.GRASPING, Motion.SEATING, Motion.RELEASING)
REQUESTS = {
    Event.GOAL: Motion.MOVING,
    Event.GRASP: Motion.GRASPING,
    Event.RELEASE: Motion.RELEASING,
}

# A pair that a table does not list leaves the state as it is.
NEXT_GRIP = {
    (Grip.UNKNOWN, Evidence.GRIPPING): Grip.HELD,
    (Grip.UNKNOWN, Evidence.FREE): Grip.EMPTY,
    (Grip.EMPTY, Evidence.GRIPPING): Grip.HELD,
    (Grip.EMPTY, Evidence.BLOCKED): Grip.UNKNOWN,
    (Grip.EMPTY, Evidence.TAKEN_OVER): Grip.UNKNOWN,
    (Grip.HELD, Evidence.FREE): Grip.IN_DOUBT,
    (Grip.HELD, Evidence.BLOCKED): Grip.IN_DOUBT,
    (Grip.HELD, Evidence.UNCLEAR): Grip.IN_DOUBT,
    (Grip.HELD, Evidence.TAKEN_OVER): Grip.IN_DOUBT,
    (Grip.IN_DOUBT, Evidence.GRIPPING): Grip.HELD,
    (Grip.IN_DOUBT, Evidence.FREE): Grip.EMPTY,
    **{(grip, Evidence.OPENED): Grip.EMPTY for grip in Grip},
}
NEXT_MOTION = {
    (Motion.GRASPING, Event.CLOSED): Motion.SEATING,
    (Motion.STOPPED, Event.RESUME): Motion.RESTING,
    **{(motion, Event.ENDED): Motion.RESTING for motion in UNDER_WAY},
    **{(motion, Event.STOP): Motion.STOPPED for motion in Motion},
    **{
        (motion, request): started
        for motion in (Motion.RESTING, *UNDER_WAY)
        for request, started in REQUESTS.items()
    },
}


def outcome_of(motion: Motion, grip: Grip, if_empty: Outcome) -> Outcome:
    """The outcome as things stand now. `if_empty` is how the last request ended for an empty hand."""
    if motion in UNDER_WAY:
        return Outcome.PENDING
    return Outcome.HELD if grip in HOLDING else if_empty


@dataclass
class Request:
    """What the gate was last asked to do."""

    kind: Event
    reach: float = 1.0  # the flexion up to which a grasp may close
    most_force: float = float("inf")  # N; it lowers the crush limit until the next request
    hurry_to: float = 0.0  # the flexion up to which a grasp is not expected to touch anything
    floor: Floats | float = 0.0  # the flexion of a hold that a grasp found, which it keeps
    if_empty: Outcome = Outcome.MISSED  # the outcome once it has ended, while nothing is held
    began: float = float("inf")  # s; the time of the first step after it
    abandoned: bool = False
