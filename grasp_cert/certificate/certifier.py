"""Contacts in, certificate out."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from grasp_cert.certificate.by_contacts import ByContacts
from grasp_cert.certificate.debounce import Debounce
from grasp_cert.core.certificate import Certificate, about_a_twin, unknown
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import Contacts
from grasp_cert.core.errors import GraspCertError, require
from grasp_cert.core.gate_state import GateState
from grasp_cert.core.loads import Expectation
from grasp_cert.core.observation import Observation
from grasp_cert.sensing.repeats import RepeatWatch

if TYPE_CHECKING:
    from grasp_cert.certificate.by_current import ByCurrent
    from grasp_cert.files.hand_file import HandConfig
    from grasp_cert.files.scene import Scene


class Certifier:
    """Certifies one grasp as it goes on. Creating it compiles the kernels, or loads them.

    With a `scene`, joint angles bring in the hand's statics and its fingers' travel, and the
    settings are the scene's unless others are given. A hand file from `load_hand` may take the
    scene's place, and then says what the hand senses. With `joints` off, the model is not used.
    """

    def __init__(
        self,
        settings: CertificateSettings | None = None,
        scene: "Scene | HandConfig | None" = None,
        *,
        joints: bool = True,
    ) -> None:
        self._source: ByContacts | ByCurrent
        self._is_twin = False
        self._gate: GateState | None = None
        self._expectation = Expectation()
        defaults = CertificateSettings()
        if scene is None:
            self._source = ByContacts(None)
        else:
            from grasp_cert.certificate import by_current  # pydantic, which contacts alone spare
            from grasp_cert.files.hand_file import current_sensing, scene_of, sensing_of

            loaded, config = scene_of(scene), current_sensing(scene)
            defaults = loaded.certificate_settings()
            self._is_twin = sensing_of(scene) == "twin"
            self._source = (
                by_current.ByCurrent(config) if config else ByContacts(loaded if joints else None)
            )
        self.settings = defaults if settings is None else settings

    @property
    def settings(self) -> CertificateSettings:
        """Assigning new ones also forgets the grasp so far."""
        return self._settings

    @settings.setter
    def settings(self, settings: CertificateSettings) -> None:
        require("settings", settings, CertificateSettings, "CertificateSettings")
        self._settings = settings
        self._source.configure(settings)
        self.reset()

    @property
    def contacts(self) -> Contacts:
        """What the last usable reading came to, once zeroed and gathered. It lasts until the next."""
        return self._source.contacts

    def reset(self) -> None:
        """Forget the grasp so far: its load trend, friction estimate and the object's strain."""
        self._source.forget_grasp()
        self._debounce = Debounce(self._settings)
        self._repeats = RepeatWatch()
        self._last = self.unknown("no reading has arrived")

    def restart(self) -> None:
        """Be as new: forget the grasp, the expected load, and the sensors' zeros too."""
        self.expect(None)
        self._source.restart()
        self._gate = None
        self.settings = self._settings

    def expect(self, force: ArrayLike | None, torque: ArrayLike = (0, 0, 0)) -> None:
        """Declare a load on the object that is still to come, such as its weight or a swing.

        The verdict answers to the worse of it and the sensed load, until `expect(None)` or until
        the object is let go.

        Args:
            force: In N, in the contacts' axes. It is the whole load, so include the weight.
            torque: In N m, about the contacts' centroid.
        """
        self._expectation = Expectation(force, torque)

    def update(
        self, contacts: Contacts, time: float = math.nan, joints: Mapping[str, float] | None = None
    ) -> Certificate:
        """The certificate for these contacts. With `time` (s), changes between calls count too.

        `joints` are the hand's angles by name; they need a scene, and contacts in frame "world"
        with their `link`. Malformed contacts give the verdict `unknown`, never an exception.
        """
        return self.observe(Observation(time, contacts, joints))

    def observe(self, observation: Observation, gate: GateState | None = None) -> Certificate:
        """`update` for a whole observation. The `gate`'s state tells what the fingers are doing."""
        require("observation", observation, Observation, "an Observation")
        self._gate = gate
        try:
            if not self._repeats.is_repeat(observation):
                certificate, dt = self._source.certify(observation, gate, self._expectation.load)
                self._expectation.follow(certificate, gate, dt)
                self._last = self._debounce.steady(certificate, dt)
        except GraspCertError as error:
            self._last = self.unknown(str(error))
        return about_a_twin(self._last) if self._is_twin else self._last

    def tare(self) -> None:
        """Take the latest readings as those of an empty hand. It is refused during a hold."""
        self._source.tare(self._gate)
        self.reset()

    def unknown(self, reason: str) -> Certificate:
        """The certificate for when there are no usable contacts to give."""
        return unknown(reason, self._source.basis)
