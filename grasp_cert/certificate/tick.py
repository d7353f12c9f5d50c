"""What every gauge is told of one cloud."""

from typing import NamedTuple

from grasp_cert.certificate.survey import Survey, Totals
from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import Contacts
from grasp_cert.model.hand_state import HandState


class Tick(NamedTuple):
    dt: float  # s since the last cloud; NaN without times
    contacts: Contacts  # as they came
    table: Floats  # the same, completed
    survey: Survey
    totals: Totals
    finger_forces: tuple[float, ...]  # N, by finger index
    hand: HandState | None  # None without joint angles
    repositioning: bool  # the fingers are moving because they were told to
