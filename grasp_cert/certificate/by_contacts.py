"""A certificate from contacts or skins, and from the hand's joints where there is a model."""

from dataclasses import replace
from typing import TYPE_CHECKING

from grasp_cert.certificate.episode import Episode
from grasp_cert.certificate.tuning import Tuning
from grasp_cert.certificate.warm_up import warm_up
from grasp_cert.core.certificate import Certificate
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import Contacts
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.gate_state import GateState, Outcome
from grasp_cert.core.loads import Load
from grasp_cert.core.observation import Observation
from grasp_cert.sensing.pipeline import SensingPipeline

if TYPE_CHECKING:
    from grasp_cert.files.scene import Scene


class ByContacts:
    """Call `configure` before the first reading."""

    def __init__(self, scene: "Scene | None") -> None:
        self._sensing = SensingPipeline(CertificateSettings(), scene)
        self._free_fingers = self._couplings = None
        if scene and scene.model:
            from grasp_cert.model.couplings import Couplings  # MuJoCo
            from grasp_cert.model.empty_hand import EmptyHand
            from grasp_cert.model.free_fingers import FreeFingers

            empty = EmptyHand(scene)
            self._couplings = Couplings(scene, empty)
            self._free_fingers = FreeFingers(scene, empty)
        self.restart()
        warm_up(has_hand=self._couplings is not None)

    @property
    def contacts(self) -> Contacts:
        contacts = self._sensing.contacts
        return replace(contacts, given=contacts.given | {"torsion", "force_error"})

    def configure(self, settings: CertificateSettings) -> None:
        self.basis = settings.basis
        self._sensing.configure(settings)
        self._episode = Episode(settings, Tuning(), self._sensing.fingers)

    def restart(self) -> None:
        """Forget what was learnt of the sensors."""
        self._sensing.forget()
        self._had_closure = False  # at the last usable reading
        if self._free_fingers:
            self._free_fingers.forget()

    def forget_grasp(self) -> None:
        self._episode.forget()

    def certify(
        self, observation: Observation, gate: GateState | None, expected: Load | None
    ) -> tuple[Certificate, float]:
        """The certificate of this reading alone, and the time since the last reading."""
        if self._couplings:
            observation = self._couplings.completed(observation)
        sensed = self._sensing.sense(observation, gate.is_open if gate else None)
        certificate = self._episode.certify(sensed, gate, expected)
        self._had_closure = certificate.force_closure
        if free := self._free_fingers:
            certificate.free_flexions = free.flexions(observation, certificate.crush_force)
            certificate.blocked_stiffness = free.stiffness if certificate.free_flexions else ()
        return certificate, sensed.dt

    def tare(self, gate: GateState | None) -> None:
        is_held = gate is not None and gate.outcome is Outcome.HELD
        is_open = self._sensing.is_open
        is_closed = self._had_closure if is_open is None else not is_open
        if is_held or (is_closed and not self._sensing.feels_nothing()):
            raise GraspCertError("the hand may be holding something; open it before a tare")
        self._sensing.tare.zero()
