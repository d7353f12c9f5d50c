"""The host's side of the wire protocol in docs/reference/protocol.md."""

import struct
import zlib
from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import NamedTuple

from cobs import cobs

from grasp_cert.core.board import ANALOG_PINS, CHANNELS

VERSION = 1
BAUD = 250_000
LONGEST_FRAME = 48  # bytes
BANDGAP_READINGS = 8  # that the board sums
_STATUS = struct.Struct(f"<IBH{ANALOG_PINS}H")


class Kind(IntEnum):
    HELLO = 0x01
    ARM = 0x02
    PULSES = 0x03
    DISARM = 0x04
    MEASURE = 0x05
    INFO = 0x81
    STATUS = 0x82
    BANDGAP = 0x83


class State(IntEnum):
    BOOTED = 0
    ARMED = 1
    TIMED_OUT = 2
    DISARMED = 3


class Info(NamedTuple):
    version: int


class Bandgap(NamedTuple):
    counts: float  # that the chip's own 1.1 V reads as


class Status(NamedTuple):
    uptime_ms: int
    state: int
    bad_frames: int
    analog: tuple[int, ...]


def frame(kind: int, body: bytes = b"") -> bytes:
    """A message for the wire. The leading zero ends whatever noise came before it."""
    message = bytes([kind]) + body
    return b"\0" + cobs.encode(message + struct.pack("<I", zlib.crc32(message))) + b"\0"


def arm_frame(travel: Mapping[int, tuple[int, int]], hold_time: float) -> bytes:
    limits = [width for channel in range(CHANNELS) for width in travel.get(channel, (0, 0))]
    return frame(
        Kind.ARM, struct.pack(f"<BH{2 * CHANNELS}H", VERSION, round(1000 * hold_time), *limits)
    )


def pulses_frame(widths: Mapping[int, int]) -> bytes:
    return frame(
        Kind.PULSES,
        struct.pack(f"<{CHANNELS}H", *(widths.get(channel, 0) for channel in range(CHANNELS))),
    )


class Reader:
    """Finds the board's messages in a stream of bytes, and counts what is not one."""

    def __init__(self) -> None:
        self.bad_frames = 0
        self._unfinished = b""

    def read(self, received: bytes) -> Iterator[Info | Bandgap | Status]:
        *frames, rest = (self._unfinished + received).split(b"\0")
        self._unfinished = rest[: LONGEST_FRAME + 1]
        for encoded in filter(None, frames):
            if message := _decode(encoded):
                yield message
            else:
                self.bad_frames += 1


def _decode(encoded: bytes) -> Info | Bandgap | Status | None:
    try:
        message = cobs.decode(encoded)
    except cobs.DecodeError:
        return None
    if len(message) < 5 or struct.pack("<I", zlib.crc32(message[:-4])) != message[-4:]:
        return None
    kind = message[0]
    body = message[1:-4]
    if kind == Kind.INFO and body:  # every version starts its INFO this way
        return Info(body[0])
    if kind == Kind.BANDGAP and len(body) == 2 and any(body):
        return Bandgap(int.from_bytes(body, "little") / BANDGAP_READINGS)
    if kind == Kind.STATUS and len(body) == _STATUS.size:
        uptime, state, bad_frames, *analog = _STATUS.unpack(body)
        return Status(uptime, state, bad_frames, tuple(analog))
    return None
