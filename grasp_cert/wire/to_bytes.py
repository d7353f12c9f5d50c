"""The hot topics' messages, written straight as the bytes that rclpy would send.

A publisher takes the bytes in the place of a message.
"""

import math
import struct
from collections.abc import Sequence
from operator import attrgetter

from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Certificate, Verdict
from grasp_cert.core.health import Level
from grasp_cert.wire.cdr import (
    Header,
    names_bytes,
    pack_count,
    stamped,
    text_bytes,
    with_doubles,
)
from grasp_cert.wire.decode import ADVANCE_PREFIX, FORCE_PREFIX, LATER_KEYS, SCALAR_KEYS

VERDICT_LEVELS = {
    Verdict.UNKNOWN: Level.STALE,
    Verdict.NO_CONTACT: Level.OK,
    Verdict.OVER_LIMIT: Level.ERROR,
    Verdict.CHANGE_GRASP: Level.ERROR,
    Verdict.TIGHTEN: Level.WARN,
    Verdict.CERTIFIED: Level.OK,
}
_EMPTY = pack_count(0)
_scalars_of = attrgetter(*SCALAR_KEYS)
_later_of = attrgetter(*LATER_KEYS)


def joint_bytes(
    header: Header, names: Sequence[str], positions: Floats, efforts: Sequence[float] = ()
) -> bytes:
    """A sensor_msgs/JointState with no velocities."""
    message = stamped(header) + names_bytes(tuple(names))
    message = with_doubles(message + pack_count(len(positions)), positions.tolist())
    return with_doubles(message + _EMPTY + pack_count(len(efforts)), efforts)


def pose_bytes(header: Header, position: Floats, quaternion: Floats) -> bytes:
    """A geometry_msgs/PoseStamped. The quaternion has w first."""
    w, *vector = quaternion.tolist()
    return _vectors(header, [*position.tolist(), *vector, w])


def wrench_bytes(header: Header, wrench: Floats) -> bytes:
    """A geometry_msgs/WrenchStamped."""
    return _vectors(header, wrench.tolist())


def margin_bytes(header: Header, certificate: Certificate) -> bytes:
    """The geometry_msgs/Vector3Stamped on `grasp_margin`."""
    return _vectors(header, (certificate.margin, certificate.stored_energy, certificate.quality))


def _vectors(header: Header, values: Sequence[float]) -> bytes:
    return with_doubles(stamped(header), values)


class CertificateWriter:
    """Makes the diagnostic_msgs/DiagnosticArray on `grasp_certificate`.

    Putting a number into words is the main cost, so only the values that changed are written again.
    """

    def __init__(self, fingers: Sequence[str]) -> None:
        self._no_fingers = (math.nan,) * len(fingers)
        by_finger = [prefix + name for prefix in (FORCE_PREFIX, ADVANCE_PREFIX) for name in fingers]
        self._keys = [text_bytes(key) for key in (*SCALAR_KEYS, *by_finger, *LATER_KEYS)]
        self._pairs = list(self._keys)
        self._values: Sequence[object] = [object()] * len(self._keys)
        self._openings = {verdict: self._opening(verdict) for verdict in Verdict}

    def write(self, header: Header, certificate: Certificate) -> bytes:
        count = len(self._no_fingers)
        values = (
            _scalars_of(certificate)
            + (certificate.finger_forces[:count] or self._no_fingers)
            + (certificate.finger_advances[:count] or self._no_fingers)
            + _later_of(certificate)
        )
        for index, (value, before) in enumerate(zip(values, self._values, strict=True)):
            if value != before:
                self._pairs[index] = self._keys[index] + text_bytes(_in_words(value))
        self._values = values
        return b"".join((stamped(header), self._openings[certificate.verdict], *self._pairs))

    def _opening(self, verdict: Verdict) -> bytes:
        """One status, up to its first value."""
        texts = map(text_bytes, ("grasp_certificate", verdict.value, ""))
        level = struct.pack("<IB3x", 1, VERDICT_LEVELS[verdict])
        return level + b"".join(texts) + pack_count(len(self._keys))


def _in_words(value: object) -> str:
    if isinstance(value, float):
        return str(value)
    if isinstance(value, tuple):
        return " ".join(map(str, value))
    if isinstance(value, dict):
        return " ".join([f"{name}={usage}" for name, usage in value.items()])
    if isinstance(value, bool):
        return str(int(value))
    return "" if value is None else str(value)
