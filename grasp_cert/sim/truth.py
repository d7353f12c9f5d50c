"""The simulator's own figures, against which the certificate is judged."""

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import ENERGY, FINGER, Contacts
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
