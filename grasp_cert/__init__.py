"""A grasp controller gated by a friction, energy and force-closure certificate.

The names in `__all__` are the public API; every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from grasp_cert.core.errors import GraspCertError

if TYPE_CHECKING:
    from grasp_cert.certificate.certifier import Certifier
    from grasp_cert.control.controller import Controller
    from grasp_cert.core.certificate import Certificate, Limit, Verdict
    from grasp_cert.core.certificate_settings import CertificateSettings
    from grasp_cert.core.contacts import Contacts
    from grasp_cert.core.gate_state import GateState, Outcome
    from grasp_cert.core.observation import Observation
    from grasp_cert.design.batch import grasp_quality, least_grip
    from grasp_cert.design.check import GraspReport, check_grasp
    from grasp_cert.files.hand_file import load_hand
    from grasp_cert.files.scene import Scene, load_scene
    from grasp_cert.hardware.own_bus import FeetechGripper
    from grasp_cert.sim.mujoco_hand import MujocoHand
    from grasp_cert.wrench.quality import ferrari_canny

__version__ = "0.2.0"
__all__ = [
    "Certificate",
    "CertificateSettings",
    "Certifier",
    "Contacts",
    "Controller",
    "FeetechGripper",
    "GateState",
    "GraspCertError",
    "GraspReport",
    "Limit",
    "MujocoHand",
    "Observation",
    "Outcome",
    "Scene",
    "Verdict",
    "check_grasp",
    "ferrari_canny",
    "grasp_quality",
    "least_grip",
    "load_hand",
    "load_scene",
]

# Loaded on first use, so that a process which only drives servos never imports numba.
_HOMES = {
    "Certificate": "core.certificate",
    "CertificateSettings": "core.certificate_settings",
    "Certifier": "certificate.certifier",
    "Contacts": "core.contacts",
    "Controller": "control.controller",
    "FeetechGripper": "hardware.own_bus",
    "GateState": "core.gate_state",
    "GraspReport": "design.check",
    "Limit": "core.certificate",
    "MujocoHand": "sim.mujoco_hand",
    "Observation": "core.observation",
    "Outcome": "core.gate_state",
    "Scene": "files.scene",
    "Verdict": "core.certificate",
    "check_grasp": "design.check",
    "ferrari_canny": "wrench.quality",
    "grasp_quality": "design.batch",
    "least_grip": "design.batch",
    "load_hand": "files.hand_file",
    "load_scene": "files.scene",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'grasp_cert' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"grasp_cert.{_HOMES[name]}"), name)
    return globals()[name]
