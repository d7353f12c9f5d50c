"""The simulator's own figures, against which the certificate is judged."""

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import ENERGY, FINGER, MU, PALM, Contacts
from grasp_cert.design.batch import grasp_quality
from grasp_cert.sim.simulator import Simulator


def normal_forces(contacts: Contacts) -> Floats:
    return (contacts.normals * contacts.forces).sum(axis=1)


def finger_forces(contacts: Contacts, fingers: int = 1) -> Floats:
    """Each finger's total normal force, for at least this many fingers."""
    labels = contacts.table[:, FINGER].astype(int)
    on_fingers = labels >= 0
    totals = np.bincount(labels[on_fingers], normal_forces(contacts)[on_fingers], fingers)
    return totals.astype(float)


def grip_force(contacts: Contacts) -> float:
    """The largest normal force of any finger."""
    return float(finger_forces(contacts).max())


def stored_energy(sim: Simulator, contacts: Contacts) -> float:
    """In the contacts and the stretch of the tendons."""
    pulls = sim.data.actuator_force
    springs = sim.model.actuator_gainprm[:, 0]
    return float(contacts.table[:, ENERGY].sum() + (pulls**2 / (2 * springs)).sum())


def margin(contacts: Contacts) -> float:
    """m_c of the hand's contacts, with their true friction."""
    pressing = normal_forces(contacts)
    shear = np.linalg.norm(contacts.forces - pressing[:, None] * contacts.normals, axis=1)
    return float(
        (contacts.table[:, MU] * pressing - shear)[contacts.table[:, FINGER] >= PALM].sum()
    )


def quality(contacts: Contacts, settings: CertificateSettings) -> float:
    """Q of the hand's loaded contacts about their centroid, with the friction that is stated."""
    is_loaded = (contacts.table[:, FINGER] >= PALM) & (normal_forces(contacts) > settings.min_force)
    positions = contacts.positions[is_loaded]
    if not len(positions):
        return 0.0
    return grasp_quality(
        positions,
        contacts.normals[is_loaded],
        settings.mu,
        mu_torsion=settings.mu_torsion,
        origin=positions.mean(axis=0),
        torque_length=settings.torque_length,
        cone_edges=settings.cone_edges,
    )
