"""The simulator's own figures, against which the certificate is judged."""

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import ENERGY, ENVIRONMENT, FINGER, FORCE, NORMAL, Contacts
from grasp_cert.sim.simulator import Simulator


def normal_forces(contacts: Contacts) -> Floats:
    return (contacts.table[:, NORMAL : NORMAL + 3] * contacts.table[:, FORCE : FORCE + 3]).sum(
        axis=1
    )


def finger_forces(contacts: Contacts, fingers: int = 1) -> Floats:
    labels = contacts.table[:, FINGER].astype(int) - ENVIRONMENT
    return np.bincount(labels, normal_forces(contacts), fingers - ENVIRONMENT)[
        -ENVIRONMENT:
    ].astype(float)


def grip_force(contacts: Contacts) -> float:
    """The largest normal force of any finger."""
    return float(finger_forces(contacts).max())


def stored_energy(sim: Simulator, contacts: Contacts) -> float:
    """In the contacts and the stretch of the tendons."""
    pulls, springs = sim.data.actuator_force, sim.model.actuator_gainprm[:, 0]
    return float(contacts.table[:, ENERGY].sum() + (pulls**2 / (2 * springs)).sum())
