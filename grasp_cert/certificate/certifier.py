"""Contacts in, certificate out."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from grasp_cert.certificate.episode import Episode
from grasp_cert.core.certificate import Certificate, unknown
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import ASSUMED_LOAD, MEASURED, Contacts
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.observation import Observation
from grasp_cert.model.hand_state import SAME_FRAME, STOP, HandState, Linkage

if TYPE_CHECKING:
    from grasp_cert.files.scene import Scene


class Certifier:
    """Certifies one grasp as it goes on. Creating it compiles the kernels, or loads them.

    With a `scene`, joint angles bring in the hand's statics and its fingers' travel, and the
    settings are the scene's unless others are given.
    """

    def __init__(
        self, settings: CertificateSettings | None = None, scene: "Scene | None" = None
    ) -> None:
        self._hand_model = None
        if scene:
            from grasp_cert.model.hand_model import HandModel  # MuJoCo, which contacts alone spare

            self._hand_model = HandModel(scene)
            settings = settings or scene.certificate_settings()
        self.settings = settings or CertificateSettings()

    @property
    def settings(self) -> CertificateSettings:
        """Assigning new ones also forgets the grasp so far."""
        return self._settings

    @settings.setter
    def settings(self, settings: CertificateSettings) -> None:
        self._settings = settings
        self._episode = Episode(settings)
        _run_every_kernel(self._episode)
        self.reset()

    def reset(self) -> None:
        """Forget the grasp so far: its load trend, friction estimate and the object's strain."""
        self._episode.forget()

    def update(
        self, contacts: Contacts, time: float = math.nan, joints: Mapping[str, float] | None = None
    ) -> Certificate:
        """The certificate for these contacts. With `time` (s), changes between calls count too.

        `joints` are the hand's angles by name; they need a scene, and contacts in frame "world"
        with their `link`. Malformed contacts give the verdict `unknown`, never an exception.
        """
        return self.observe(Observation(time, contacts, joints))

    def observe(self, observation: Observation, repositioning: bool = False) -> Certificate:
        """`update` for a whole observation. `repositioning` says that the fingers move on request."""
        hand = None
        if self._hand_model and "link" in observation.contacts.given:
            hand = self._hand_model.state(observation)
        try:
            return self._episode.certify(
                observation.contacts, observation.time, hand, repositioning
            )
        except GraspCertError as error:
            return self.unknown(str(error))

    def unknown(self, reason: str) -> Certificate:
        """The certificate for when there are no usable contacts to give."""
        return unknown(reason, self._settings.basis)


def _run_every_kernel(episode: Episode) -> None:
    """So that none compiles, or loads from the disk, in the middle of a grasp."""
    normals = np.array([[1.0, 0, 0], [-1.0, 0, 0]])
    forces = 1e4 * (normals + [0, 0.5, 0])
    one = np.zeros((1, 1))
    linkage = Linkage(SAME_FRAME, np.array([SAME_FRAME]), np.zeros((1, STOP + 1)), one, one)
    for time, basis in enumerate((MEASURED, ASSUMED_LOAD)):
        contacts = Contacts.from_arrays(
            -0.02 * normals, normals, forces, mu=1, mu_torsion=0.01, basis=basis, link=0
        )
        episode.certify(contacts, time, HandState(time, linkage, True, None), False)
