"""A hung driver, which sends its last reading again and again, stamp and all."""

import pickle

from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.observation import Observation
from grasp_cert.sensing import tuning


class RepeatWatch:
    """A time of zero stands for none, so readings with that time are never repeats."""

    def __init__(self) -> None:
        self._time = 0.0
        self._numbers = b""
        self._repeats = 0

    def is_repeat(self, observation: Observation) -> bool:
        """Whether this is the last reading again. Too many in a row are an error."""
        numbers = observation.contacts.table.tobytes()
        if not numbers and observation.efforts:
            numbers = pickle.dumps([observation.efforts, observation.sensor_counts])
        if observation.skins:
            numbers = pickle.dumps(list(observation.skins.values()))
        is_same = observation.time == self._time != 0 and numbers == self._numbers
        self._time = observation.time
        self._numbers = numbers
        self._repeats = self._repeats + 1 if is_same else 0
        if self._repeats > tuning.HARMLESS_REPEATS:
            raise GraspCertError(
                "the same reading keeps arriving, stamp and all; has its driver hung?"
            )
        return is_same
