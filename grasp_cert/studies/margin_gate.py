"""The paper's controller, for comparison: our gate, acting on m_c alone."""

from dataclasses import replace

from grasp_cert.core.certificate import Certificate
from grasp_cert.core.contacts import MU
from grasp_cert.core.observation import Observation
from grasp_cert.sim.truth import normal_forces
from grasp_cert.studies.bench import WatchfulController

MARGIN_RESERVE = 1.0  # N; the paper's gate tightens, and its alarm sounds, below this m_c


class MarginController(WatchfulController):
    """Restates each certificate so that the gate keeps m_c at its reserve."""

    def _certify(self, observation: Observation) -> Certificate:
        certificate = super()._certify(observation)
        contacts = self._certifier.contacts
        limit = float(normal_forces(contacts) @ contacts.table[:, MU])
        scale = (limit - certificate.margin + MARGIN_RESERVE) / limit if limit > 0 else 0.0
        factor = self._gate.settings.target_load * scale
        return replace(certificate, load_factor=factor, load_rate=0.0, force_closure=True)
