"""Fingertip sensors as they report, turned into contacts."""

from collections.abc import Mapping, Sequence

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import ASSUMED_LOAD, MEASURED, Contacts
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.health import Health, Level
from grasp_cert.core.latest import Latest
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.sensing.sources.fingertips import FAILED, Fingertips, Reading

TIMEOUT = 0.1  # s


class FingertipFeed:
    """A sensor that fails or falls silent gives a contact of NaN, so the verdict is unknown.

    Without recent commands the fingertips' places are unknown, and there are no contacts at all.
    """

    def __init__(self, config: HandConfig) -> None:
        if config.contacts not in ("fsr", "wrenches"):
            raise GraspCertError(
                f"it serves `contacts: fsr` and `contacts: wrenches`, and the hand file says {config.contacts}"
            )
        scene = config.load_scene()
        self.hand = scene.hand()
        self.faults: dict[str, str] = {}  # by finger
        self._sensors = config.sensors
        self._tips = Fingertips(scene)
        self._commands = Latest[Floats](TIMEOUT)
        self._last_commands = self.hand.open
        self._wrenches = {name: Latest[Reading](TIMEOUT) for name in self.hand.fingers}

    def hear_commands(self, in_force: Mapping[str, float], now: float) -> None:
        self._last_commands = self.hand.updated(self._last_commands, in_force)
        self._commands.put(self._last_commands, now)

    def hear_wrench(self, finger: str, wrench: Sequence[float], now: float) -> None:
        """Take a finger's force and torque on the object, in its tip's axes."""
        x, y, z, _, _, torsion = wrench
        self._wrenches[finger].put(Reading((x, y, z), torsion), now)

    def from_wrenches(self, now: float) -> Contacts | None:
        readings = {}
        self.faults = {}
        for finger, name in enumerate(self.hand.fingers):
            readings[finger] = self._wrenches[name].get(now) or FAILED
            if readings[finger] is FAILED:
                self.faults[name] = "no wrench is arriving"
        return self._placed(readings, MEASURED, now)

    def from_counts(self, counts: Mapping[str, float], now: float) -> Contacts | None:
        """From each force resistor's reading. A finger within its sensor's error of zero is free."""
        readings = {}
        self.faults = {}
        for finger, name in enumerate(self.hand.fingers):
            try:
                force, error = self._sensors[name].force(counts[name])
                if force >= error:
                    readings[finger] = Reading((0.0, 0.0, force), error=error)
            except (GraspCertError, KeyError) as fault:
                readings[finger] = FAILED
                self.faults[name] = str(fault)
        return self._placed(readings, ASSUMED_LOAD, now)

    def health(self) -> Health:
        faults = "; ".join(f"{name} sensor: {fault}" for name, fault in self.faults.items())
        return Health(Level.ERROR, faults) if faults else Health(Level.OK, "reading")

    def _placed(self, readings: Mapping[int, Reading], basis: int, now: float) -> Contacts | None:
        commands = self._commands.get(now)
        if commands is None:
            return None
        pressing = {finger: each for finger, each in readings.items() if each.force[2] > 0}
        # A fist is no grasp. Such a force may be all on the object, or not at all.
        doubted = {
            finger: _in_doubt(readings[finger])
            for finger in self._tips.on_the_hand(commands, pressing)
        }
        return self._tips.place(commands, {**readings, **doubted}, basis)


def _in_doubt(reading: Reading) -> Reading:
    """From no force at all, up to the most that was read."""
    half = (reading.force[2] + reading.error) / 2
    return Reading((0.0, 0.0, half), error=half)
