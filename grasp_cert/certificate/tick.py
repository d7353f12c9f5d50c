"""What every gauge is told of one cloud."""

from typing import NamedTuple

from grasp_cert.certificate.survey import Survey, Totals
from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import Contacts
from grasp_cert.model.hand_state import HandState


class Tick(NamedTuple):
    dt: float  # s since the last cloud; NaN without times
    period: float  # the same, within limits, and 0 without times
    contacts: Contacts  # with every column filled in
    table: Floats  # theirs
    points: Floats  # the same before they were gathered; a skin's are in their links' frames
    survey: Survey
    totals: Totals
    finger_forces: tuple[float, ...]  # N, by finger index
    hand: HandState | None  # None without joint angles
    net_force: float  # N: the size of the hand's whole force, of which `survey.net` is the load
    is_resting: bool  # the hand presses the object onto a support
    repositioning: bool  # that, or the fingers were told to move; either way, no load moves them
    gate_is_adjusting: bool  # they are moving for any reason of the gate's
    is_dropout: bool  # the cloud has only just become empty, which may be a fault of the sensors
