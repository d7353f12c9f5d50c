"""What a hand file's calibration says about each tendon: from a servo's effort to a tension.

    tension = (effort - free effort at this flexion) · stall tension

The free effort is what the finger needs with nothing in its way. The empty effort is the same up
to the fist, where the fingers meet each other, and rises from there.
"""

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.hand import Hand
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.files.servo_entry import Baseline, Servo

FLEXIONS = np.linspace(0.0, 1.0, 201)
TOUCH_EFFORT = 0.05  # above the free effort; ripple and noise stay under half of it
HIDDEN_EFFORT = 0.075  # a servo that has stopped draws up to this much less
LONGEST_LIFT = 0.85  # share of the way to the fist, before which the finger is surely free
STICTION = {"feetech": 0.055 * 1.91}  # N m more to start an STS3215 than to keep it turning
USUALLY_STUCK = 1 / 3  # share of that by which a servo at rest shows too much, on average
FIRM = 2.0  # times the touch tension; a lighter grip comes and goes as the object settles
# The least and the most true tension for each newton that is read, until a weight has been lifted.
STIFF_GEARS = (0.7, 1.0)  # they lose up to 56% of the load
UNMEASURED_STALL = (0.55, 2.0)  # besides, an SG90 stalls at anything from 0.35 to 0.9 A
RATED_STS3215 = (0.75, 1.6)  # Rhoban/bam's fit is 1.75 times as strong as the data sheet


class Tendons:
    """Arrays have one entry for each actuator. Tensions are in N."""

    def __init__(self, config: HandConfig, hand: Hand) -> None:
        servos = [config.servos[name] for name in hand.actuator_names]
        baselines = [servo.baseline for servo in servos if servo.baseline]
        if len(baselines) < len(servos) or not config.senses_effort:
            raise GraspCertError(
                "contacts: current needs each servo's shunt_pin and baseline; run `grasp-cert calibrate`"
            )
        refuse_if_numb(config)
        self.hand = hand
        lengths = np.abs(hand.travel)
        self.stall_tension = np.array([servo.stall_tension for servo in servos])
        self.touch = np.array([_touch(config, servo) for servo in servos])
        self.stuck = np.array([_stiction(config, servo) for servo in servos])
        self.overread = USUALLY_STUCK * self.stuck
        self.has_shunts = not config.board.is_bus
        self.hidden = HIDDEN_EFFORT * self.stall_tension
        self.least_scale, self.most_scale = np.transpose([_scales(config, each) for each in servos])
        self.fist = np.array([baseline.fist for baseline in baselines]) / lengths
        self.furthest = np.minimum([servo.wound(servo.ends[1]) for servo in servos] / lengths, 1.0)
        # N for each unit of flexion, on a finger that cannot move at all.
        self.stiffness = self.stall_tension / config.limits.stall_stretch * lengths
        self._sustained = config.limits.sustained_effort
        curves = [_efforts(*each) for each in zip(baselines, lengths, strict=True)]
        self._free = np.array([free for free, _ in curves])
        self._empty = np.array([empty for _, empty in curves])
        self._rows = np.arange(len(servos))

    def free_effort(self, flexion: Floats) -> Floats:
        return self._at(self._free, flexion)

    def tension(self, efforts: Floats, flexion: Floats) -> Floats:
        """Beyond what closing the free finger takes."""
        return np.maximum(efforts - self.free_effort(flexion), 0.0) * self.stall_tension

    def tension_in_a_fist(self, flexion: Floats) -> Floats:
        """What `tension` would read if the hand were empty."""
        return self.tension(self._at(self._empty, flexion), flexion)

    def sustained_tension(self, flexion: Floats) -> Floats:
        """The most that each servo can keep up."""
        return self.tension(np.full(len(flexion), self._sustained), flexion)

    def _at(self, table: Floats, flexion: Floats) -> Floats:
        columns = np.rint(np.minimum(flexion, 1.0) * (len(FLEXIONS) - 1)).astype(int)
        return table[self._rows, columns]


def refuse_if_numb(config: HandConfig) -> None:
    """Refuse a servo whose stiction hides all the tension that it may pull with."""
    for name, servo in config.servos.items():
        touch = _touch(config, servo)
        most = config.limits.sustained_effort * servo.stall_tension
        settings = config.load_scene().certificate_settings()
        if config.board.type in STICTION and FIRM * touch > min(
            most, settings.crush_force / settings.force_per_tension
        ):
            raise GraspCertError(
                f"contacts: current cannot be used for {name}: an STS3215's gears stick, which hides "
                f"{touch:.1f} N at a horn_radius of {servo.horn_radius:g} m, and that is too much of what "
                "its torque and the crush limit allow. It suits a long jaw; for tendons, use an XL330"
            )


def _touch(config: HandConfig, servo: Servo) -> float:
    """The least tension that can be told from friction."""
    return max(TOUCH_EFFORT * servo.stall_tension, _stiction(config, servo))


def _stiction(config: HandConfig, servo: Servo) -> float:
    """By how much the tension may be less than a servo that stands still shows."""
    return STICTION.get(config.board.type, 0.0) / servo.torque * servo.stall_tension


def _scales(config: HandConfig, servo: Servo) -> tuple[float, float]:
    if servo.tension_scale:
        return 1.0, 1.0
    if config.board.type == "feetech":
        return RATED_STS3215
    return STIFF_GEARS if servo.stall_measured or config.board.is_bus else UNMEASURED_STALL


def _efforts(baseline: Baseline, length: float) -> tuple[Floats, Floats]:
    """The free and the empty effort at FLEXIONS. Past the last point, the servo may be stalled."""
    wound = FLEXIONS * length
    known, efforts = np.transpose(baseline.curve)
    empty = np.interp(wound, known, efforts, right=1.0)
    last_free = LONGEST_LIFT * baseline.fist
    late = np.linspace(last_free / 2, last_free)
    slope, _ = np.polyfit(late, np.interp(late, known, efforts), 1)
    # Return springs go on stiffening where the fist hides them.
    onward = np.interp(last_free, known, efforts) + max(slope, 0.0) * (wound - last_free)
    return np.where(wound < last_free, empty, onward), empty
