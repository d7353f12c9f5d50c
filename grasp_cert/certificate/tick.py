"""What every stage of the pipeline is told of one cloud."""

import math
from dataclasses import dataclass

from grasp_cert.certificate.survey import Survey
from grasp_cert.certificate.tuning import Tuning
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.jit.records import part, zeros


@dataclass
class Given:
    """What comes with a cloud, beside its numbers."""

    slip: bool = False
    energy: bool = False
    depth: bool = False
    tendon_energy: bool = False
    object_frame: bool = False  # the cloud moves with the object
    may_be_carried: bool = False  # it is not known to stand still in the hand
    hand: bool = False  # joint angles
    statics: bool = False  # and a hand whose statics they show
    repositioning: bool = False  # the gate has told the fingers to move to a goal
    commanded: bool = False  # they have just been told to move, for any reason
    held: bool = False  # the gate knows that it still has the object


@dataclass
class Tick:
    settings: CertificateSettings
    tuning: Tuning
    needs_proof: bool  # the setting `friction` is "proved"
    given: Given = part(Given)
    expected: Floats = zeros(6)  # what the hand must apply against a declared load, like `net`
    dt: float = math.nan  # s since the last cloud; NaN without times
    period: float = 0.0  # the same, within limits, and 0 without times
    hand_time: float = math.nan  # s, of the joint angles
    noise_error: float = 0.0  # N: the part of the summed `force_error` that is only noise
    net_force: float = 0.0  # N: the hand's whole force, of which `survey.net` is the load
    is_resting: bool = False  # the hand presses the object onto a support
    repositioning: bool = False  # that, or the fingers were sent to a goal; so no load moves them
    adjusting_for: float = 0.0  # s for which the last command may still be moving them
    untouched_for: float = math.inf  # s since the last cloud with a loaded contact
    is_dropout: bool = False  # they have only just vanished, perhaps by the sensors' fault
    survey: Survey = part(Survey)
