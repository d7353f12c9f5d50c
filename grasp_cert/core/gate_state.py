"""What the gate reports about itself."""

from typing import NamedTuple

from grasp_cert.core.words import Word


class Action(Word):
    """What the gate is doing."""

    WAITING = "waiting"
    DISARMED = "disarmed"
    IDLE = "idle"
    MOVING = "moving"
    CLOSING = "closing"
    HOLDING = "holding"
    TIGHTENING = "tightening"
    RELAXING = "relaxing"
    LIMITED = "limited"
    RELEASING = "releasing"
    STALE = "stale"
    STOPPED = "stopped"
    UNGATED = "ungated"


class Outcome(Word):
    """How the last request ended, as given in `Controller.state.outcome`.

    After a request, keep stepping until the outcome is no longer `pending`. It stays up to date
    afterwards, so `held` turns into `lost` if the object goes. A member equals its value as text,
    and prints as it.

    Examples:
        >>> from grasp_cert import Outcome
        >>> Outcome.HELD == "held"
        True
    """

    UNSAID = ""
    """There is no outcome, because the gate is silent and the simulator or the bridge reports on
    its behalf. This happens only under ROS.
    """
    PENDING = "pending"
    """A request is under way."""
    HELD = "held"
    """The hand holds an object. Whether the hold is safe is for the verdict to say."""
    MISSED = "missed"
    """Nothing is known to be held, and the last request neither released nor reached its goal."""
    LOST = "lost"
    """The object that was held has gone, although nobody called `release`."""
    RELEASED = "released"
    """The last request opened the hand."""
    REACHED = "reached"
    """The fingers are at their goal and hold nothing. An empty hand that has had no request says
    this too.
    """


class GateState(NamedTuple):
    """What the gate is doing, why, and what came of the last request.

    The gate is the part of a `Controller` that turns requests into commands, as far as the
    certificate allows. You get its state from `Controller.state`.

    Examples:
        >>> from grasp_cert import Controller, Observation, load_scene
        >>> controller = Controller(load_scene("pinch"))
        >>> controller.stop()
        >>> commands = controller.step(Observation(time=0.0))
        >>> print(controller.state.action, "-", controller.state.reason)
        stopped - frozen until resume
    """

    action: Action
    """What the gate is doing: `waiting`, `disarmed`, `idle`, `moving`, `closing`, `holding`,
    `tightening`, `relaxing`, `limited`, `releasing`, `stale`, `stopped` or `ungated`. It equals
    that word as text.
    """
    reason: str
    """Why it is doing that, in words for a person."""
    repositioning: bool = False
    """Whether the fingers are moving because they were asked to, and not because of the load."""
    outcome: Outcome = Outcome.UNSAID
    """How the last request ended, or `pending` while it is under way."""
    is_open: bool | None = None
    """Whether every finger has come to rest at its open end. It is None if that was not reported.
    """


UNHEARD_OF = GateState(Action.WAITING, "nothing is arriving on gripper_state")
STATE_SHOWN_FOR = 1.5  # s, which is three of its repeats
