"""The stage between raw readings and contacts: check, zero, discount, gather."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import (
    ENVIRONMENT,
    FINGER,
    FORCE_ERROR,
    MU,
    MU_TORSION,
    OBJECT_FRAME,
    PALM,
    WORLD_FRAME,
    Contacts,
    frame_name,
)
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.observation import NO_CONTACTS, Observation
from grasp_cert.model.hand_state import SAME_FRAME, HandState
from grasp_cert.sensing import tuning
from grasp_cert.sensing.baseline import FORCES
from grasp_cert.sensing.patches import Gatherer
from grasp_cert.sensing.rows import move_rows
from grasp_cert.sensing.stuck import StuckWatch, discount, mostly_stuck
from grasp_cert.sensing.tare import NO_NOISE, Tare
from grasp_cert.sensing.validate import ANY_LINK, Validator

if TYPE_CHECKING:
    from grasp_cert.files.scene import Scene
    from grasp_cert.model.hand_model import HandModel
    from grasp_cert.sensing.sources.skins import Skins


class Sensed(NamedTuple):
    """One observation, fit to be certified."""

    table: Floats  # a few contacts, with every column filled in
    given: frozenset[str]  # the optional fields that the source filled in
    frame: str
    loaded: Floats  # the points that those were gathered from
    points: int  # that the sensors reported
    dt: float  # s since the last; NaN for the first
    is_timed: bool
    hand: HandState | None  # None without joint angles
    pose: Floats = SAME_FRAME  # of the frame that the contacts came in, which they have left
    commands_changed: bool | None = None  # since the last reading; None if they are not given
    noise_error: float = 0.0  # N: the part of the summed `force_error` that is only noise


class SensingPipeline:
    """Follows one hand's sensors. What it learns of them outlasts a grasp and a change of settings."""

    def __init__(self, settings: CertificateSettings, scene: "Scene | None" = None) -> None:
        self._hand = scene.hand() if scene else None
        self.fingers = self._hand.fingers if self._hand else ()
        self._model: HandModel | None = None
        self._skins: Skins | None = None
        if scene and scene.model:
            self._model, self._skins = _model_and_skins(scene)
        self._settings = settings
        self.forget()

    def forget(self) -> None:
        """Forget all that was learnt of the sensors."""
        self.tare = Tare(self._settings)
        nothing = NO_CONTACTS.table
        self._sensed = Sensed(
            nothing, NO_CONTACTS.given, WORLD_FRAME, nothing, 0, math.nan, False, None
        )
        self.is_open: bool | None = None  # None while nothing tells
        self._watch: StuckWatch | None = None
        self._time = math.nan
        self._commands: dict[str, float] = {}
        self._is_usable = False  # the last reading came to contacts
        if self._model:
            self._model.forget()
        self.configure(self._settings)

    def configure(self, settings: CertificateSettings) -> None:
        self._settings = settings
        self.tare.settings = settings
        self._validator = Validator(settings)
        self._gatherer = Gatherer(settings.min_force)

    def sense(self, observation: Observation, gate_is_open: bool | None) -> Sensed:
        """A few contacts, or an error that names why there are none."""
        dt = float(observation.time - self._time)
        self._time = observation.time
        self._is_usable = False
        is_timed = dt != 0 and not math.isnan(observation.time)
        raw = observation.contacts
        skins = None
        if observation.skins is not None:
            if not self._skins:
                raise GraspCertError("readings of skins need a scene that describes them")
            skins = self._skins
            raw = skins.taxels(observation.skins, observation.joints)
        points = len(raw.table)
        pose = self._pose_at_home(observation) if points and not skins else SAME_FRAME
        hand = None
        if self._model and pose is not None and ("link" in raw.given or not points):
            hand = self._model.state(observation, is_timed)
        self.is_open = self._openness(observation, gate_is_open, hand)

        table = self._validator.complete(raw, len(hand.linkage.link_poses) if hand else ANY_LINK)
        if skins and "force_error" in raw.given:  # the empty readings' error adds to the stated one
            table[:, FORCE_ERROR] += self._settings.force_error
        if self._settings.friction == "proved" and "mu" in raw.given:
            _with_one_mu(table, self._settings.mu)
        if self._model and pose is not None and pose is not SAME_FRAME:
            move_rows(table, pose)
            raw = Contacts(table, raw.given, WORLD_FRAME)
        self.tare.remember(table, dt)
        lacks_zero = bool(skins and skins.needs_tare and not self.tare.baseline)
        self.tare.rest(bool(self.is_open), dt, any_offset=lacks_zero)
        if lacks_zero:
            raise GraspCertError("the skins have no zero yet; open the hand, or call tare")
        is_placed = self._model is not None and pose is not None
        loaded, noise = self._corrected(table, dt, raw.frame, is_placed)
        table = self._gatherer.gather(loaded, noise, skins.pitch if skins else 0.0, points)
        if skins:
            skins.place(table, hand)
        before, self._commands = self._commands, dict(observation.commands or {})
        changed = self._commands != before if self._commands and before else None
        by_noise = tuning.ERROR_SIGMAS * math.hypot(*noise.tolist()) if self.tare.baseline else 0.0
        moved_by = SAME_FRAME if pose is None else pose
        self._sensed = Sensed(
            table,
            raw.given,
            raw.frame,
            loaded,
            points,
            dt,
            is_timed,
            hand,
            moved_by,
            changed,
            by_noise,
        )
        self._is_usable = True
        return self._sensed

    @property
    def contacts(self) -> Contacts:
        """Of the last usable reading."""
        return Contacts(self._sensed.table, self._sensed.given, self._sensed.frame)

    def feels_nothing(self) -> bool:
        """Whether the last reading shows no more force than drift explains."""
        return self._is_usable and self.tare.looks_empty(self.contacts.table)

    def _pose_at_home(self, observation: Observation) -> Floats | None:
        """What takes the cloud into the frame in which the palm stands still, if that is known.

        A cloud in the object's frame stays there, because its points' motion shows sliding.
        """
        if not self._model or observation.contacts.frame_name == OBJECT_FRAME:
            return SAME_FRAME
        return self._model.palm.cloud_pose(observation)

    def _openness(
        self, observation: Observation, gate_is_open: bool | None, hand: HandState | None
    ) -> bool | None:
        """By the commands in force, or else the gate's word, or else the joint angles."""
        if self._hand and observation.commands:
            return self._hand.is_open(observation.commands)
        if gate_is_open is not None:
            return gate_is_open
        return hand.is_open if hand else None

    def _corrected(
        self, table: Floats, dt: float, frame: str, is_placed: bool
    ) -> tuple[Floats, Floats]:
        """The rows that feel something, less their offsets, and the noise of each in N.

        While the hand is open, forces that drift could explain count as none. A cloud `is_placed`
        if its frame is known relative to the palm.
        """
        if self._settings.force_range:
            self._refuse_saturated(table)
        noise = NO_NOISE
        if self.tare.baseline:
            self._discount_stuck(table, dt)
            may_roll = frame_name(frame) == WORLD_FRAME and not is_placed
            table, noise = self.tare.correct(table, may_roll)
        if self.is_open and len(table) and self.tare.looks_empty(table):
            return table[table[:, FINGER] == ENVIRONMENT], NO_NOISE
        return table, noise

    def _refuse_saturated(self, table: Floats) -> None:
        sizes = np.linalg.norm(table[:, FORCES], axis=1) * (table[:, FINGER] != ENVIRONMENT)
        if sizes.max(initial=0.0) >= self._settings.force_range:
            sensor = self._sensor_of(table, int(sizes.argmax()))
            raise GraspCertError(f"{sensor} is saturated at {self._settings.force_range:g} N")

    def _discount_stuck(self, table: Floats, dt: float) -> None:
        baseline = self.tare.baseline
        assert baseline
        if self._watch is None or self._watch.baseline is not baseline:
            self._watch = StuckWatch(baseline)
        is_stuck = self._watch.stuck_rows(table, dt)
        if is_stuck.any():
            if len(rows := mostly_stuck(table, is_stuck)):
                raise GraspCertError(f"{self._sensor_of(table, rows[0])} is dead or stuck")
            discount(table, is_stuck, baseline)

    def _sensor_of(self, table: Floats, row: int) -> str:
        finger = int(table[row, FINGER])
        if 0 <= finger < len(self.fingers):
            return f"the sensor of {self.fingers[finger]}"
        if finger == PALM:
            return "the sensor of the palm"
        return f"the sensor of finger {finger}" if finger >= 0 else f"the sensor of contact {row}"


def _with_one_mu(table: Floats, mu: float) -> None:
    """A proof is a multiple of one μ, so a cloud's own must not weigh in. Each pad keeps its radius."""
    own = table[:, MU]
    table[:, MU_TORSION] *= np.divide(mu, own, out=np.ones(len(own)), where=own > 0)
    table[:, MU] = mu


def _model_and_skins(scene: "Scene") -> tuple["HandModel", "Skins | None"]:
    """These import MuJoCo, which contacts alone spare."""
    from grasp_cert.model.hand_model import HandModel
    from grasp_cert.sensing.sources.skins import Skins

    model = HandModel(scene)
    return model, Skins(scene, model.parts) if scene.skins else None
