"""Force resistors beside servo current, where they only bound each finger's force from above."""

from collections.abc import Mapping, Sequence

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.sensor_entry import ForceSensor


def most_forces(
    sensors: Mapping[str, ForceSensor], fingers: Sequence[str], counts: Mapping[str, float]
) -> Floats:
    """The most that each finger's resistor may be feeling, in N; 0 for a finger without one."""
    forces = np.zeros(len(fingers))
    for name, sensor in sensors.items():
        try:
            force, error = sensor.force(counts[name])
        except KeyError:
            raise GraspCertError(f"no reading is arriving from the {name} sensor") from None
        except GraspCertError as fault:
            raise GraspCertError(f"the {name} sensor: {fault}") from None
        forces[fingers.index(name)] = (force + error) * (force >= error)
    return forces
