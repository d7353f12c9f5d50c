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
    """Judges the contacts of one grasp as it goes on, without controlling anything.

    Creating one compiles the numerical kernels, or loads them from the cache. It never loads ROS,
    and loads MuJoCo only if it has a scene. Use each certifier from one thread.

    Args:
        settings: The limits and assumptions. By default they are the scene's, or without a scene
            those of `CertificateSettings()`.
        scene: The result of `load_scene`. With it, joint angles bring in the hand's statics and the
            travel of its fingers. A hand file from `load_hand` may take its place, and then also
            says what the hand senses.
        joints: Whether to use the scene's model. If not, the verdict comes from the contacts alone.

    Raises:
        GraspCertError: If an argument has the wrong type, or the scene's model cannot be used.

    Examples:
        >>> import numpy as np
        >>> from grasp_cert import CertificateSettings, Certifier, Contacts
        >>> certifier = Certifier(CertificateSettings(crush_force=8.0, mu=0.5, mu_torsion=0.003))
        >>> normals = np.array([[1.0, 0, 0], [-1.0, 0, 0]])  # into the object
        >>> contacts = Contacts.from_arrays(-0.022 * normals, normals, 3 * normals)
        >>> print(certifier.update(contacts, time=0.0).verdict)
        certified
        >>> certifier.expect(force=[0, 0, -4.0])  # the weight that is about to be lifted
        >>> print(certifier.update(contacts, time=1.0).verdict)
        tighten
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
        """The settings in force. Assigning new ones also forgets the grasp so far, as `reset` does."""
        return self._settings

    @settings.setter
    def settings(self, settings: CertificateSettings) -> None:
        require("settings", settings, CertificateSettings, "CertificateSettings")
        self._settings = settings
        self._source.configure(settings)  # which begins a new grasp
        self._forget_verdicts()

    @property
    def contacts(self) -> Contacts:
        """The contacts of the last usable reading, once zeroed and gathered into patches.

        They are valid only until the next reading.
        """
        return self._source.contacts

    def reset(self) -> None:
        """Forget the grasp so far: the load's trend, the friction estimate and the object's strain.

        The sensors' zeros and a declared load are kept. To forget those too, use `restart`.
        """
        self._source.forget_grasp()
        self._forget_verdicts()

    def restart(self) -> None:
        """Forget everything that was learnt: the grasp, a declared load and the sensors' zeros."""
        self.expect(None)
        self._source.restart()
        self._gate = None
        self.settings = self._settings

    def expect(self, force: ArrayLike | None, torque: ArrayLike = (0, 0, 0)) -> None:
        """Declare a load on the object that is still to come, such as its weight or a swing.

        From the next reading on, the verdict allows for the worse of this load and the
        sensed one. That lasts until `expect(None)`, or until the object is let go.

        Args:
            force: Three numbers in N, in the contacts' axes. It is the whole load, so include the
                weight. None withdraws the declared load.
            torque: Three numbers in N m, in the same axes and about the contacts' centroid.

        Raises:
            GraspCertError: If the force or the torque is not three finite numbers.
        """
        self._expectation = Expectation(force, torque)

    def update(
        self, contacts: Contacts, time: float = math.nan, joints: Mapping[str, float] | None = None
    ) -> Certificate:
        """Certify one reading of the contacts.

        Args:
            contacts: The contacts on the object.
            time: When they were measured, in s on any clock. It lets the certifier see trends, such
                as a rising load. Without it, each reading stands alone.
            joints: The angle (rad) or position (m) of each joint, by name. With a scene they bring
                in the hand's statics. The contacts must then have `link`, and be in the palm's
                frame, or in "world" with the angles of any arm among the joints.

        Returns:
            The certificate. Malformed contacts give the verdict `unknown`, and raise nothing.

        Raises:
            GraspCertError: If an argument has the wrong type.
        """
        return self.observe(Observation(time, contacts, joints))

    def observe(self, observation: Observation, gate: GateState | None = None) -> Certificate:
        """Certify a whole observation, as `update` does for contacts and joints.

        Args:
            observation: What the sensors say, which may include skins, efforts and commands.
            gate: The state of the gate that moves the fingers, if there is one. It lets the
                certifier tell the hand's own motion from motion that the load causes.

        Returns:
            The certificate. Readings that cannot be used give the verdict `unknown`.

        Raises:
            GraspCertError: If `observation` is not an `Observation`.
        """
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
        """Zero the sensors, by taking their latest readings as those of an empty hand.

        Raises:
            GraspCertError: If the hand may be holding something, or no reading has arrived yet.
                A hand that feels by current always raises, because calibration zeroes it.
        """
        self._source.tare(self._gate)
        self.reset()

    def unknown(self, reason: str) -> Certificate:
        """Make a certificate for a moment at which you have no usable reading.

        It changes nothing in the certifier.

        Args:
            reason: Why there is no reading, in words for a person.

        Returns:
            A certificate with the verdict `unknown` and that reason.
        """
        return unknown(reason, self._source.basis)

    def _forget_verdicts(self) -> None:
        self._debounce = Debounce(self._settings)
        self._repeats = RepeatWatch()
        self._last = self.unknown("no reading has arrived")
