"""Emulated servos on one wire, by their makers' packet formats. It can stand in for a serial port."""

from collections.abc import Iterable

import numpy as np

from grasp_cert.sim.bus_tables import Sts3215, Table, Xl330

BROADCAST = 0xFE
READ, WRITE, SYNC_READ, SYNC_WRITE = 0x02, 0x03, 0x82, 0x83
BITS_PER_BYTE = 10


class Wire:
    """Answers at once, and adds to `busy` the time that this would have taken."""

    name = "emulated"
    kind: type[Table]
    header: int  # bytes, up to and including the length
    width: int  # bytes in an address

    def __init__(self, ids: Iterable[int], baudrate: int, seed: int = 0) -> None:
        self.servos = {each: self.kind() for each in ids}
        self.baudrate = baudrate
        self.garbled = 0.0  # share of the packets, in each direction
        self.latency = 0.001  # s that the USB adapter holds an answer back
        self.busy = 0.0  # s
        self.time = 0.0  # s
        self._rng = np.random.default_rng(seed)
        self._heard = b""
        self._answers = b""

    def write(self, data: bytes) -> int:
        self._heard += bytes(data)
        waiting = len(self._answers)
        while len(self._heard) > self.header and len(self._heard) >= (size := self._size()):
            packet, self._heard = self._spoiled(self._heard[:size]), self._heard[size:]
            if packet == self._sealed(packet[: -self.width]):
                self._obey(packet[self.header - self.width - 1], packet[self.header : -self.width])
        answered = len(self._answers) - waiting
        self.busy += (len(data) + answered) * BITS_PER_BYTE / self.baudrate
        self.busy += self.latency * bool(answered)
        return len(data)

    def read(self, size: int | None = None) -> bytes:
        taken = self._answers[:size]
        self._answers = self._answers[len(taken) :]
        return taken

    def reset_input_buffer(self) -> None:
        self._answers = b""

    def close(self) -> None:
        """Closing a port does nothing to the servos."""

    def reset(self) -> None:
        for servo in self.servos.values():
            servo.power_on()

    def _obey(self, target: int, message: bytes) -> None:
        instruction, body, width = message[0], message[1:], self.width
        address = int.from_bytes(body[:width], "little")
        size = int.from_bytes(body[width : 2 * width], "little")
        rest = body[2 * width :]
        live = {each: servo for each, servo in self.servos.items() if not servo.is_silent}
        if instruction == SYNC_WRITE:
            for at in range(0, len(rest), size + 1):
                if rest[at] in live:
                    live[rest[at]].write(address, rest[at + 1 : at + 1 + size])
        elif instruction == WRITE and target in live:
            self._answer(target, live[target].write(address, body[width:]), b"")
        elif instruction in (READ, SYNC_READ):
            for each in rest if target == BROADCAST else [target]:
                if each in live:
                    self._answer(each, 0, bytes(live[each].memory[address : address + size]))

    def _answer(self, sender: int, error: int, data: bytes) -> None:
        packet = self._status(sender, error | self.servos[sender].error, data)
        self._answers += self._spoiled(self._sealed(packet))

    def _spoiled(self, packet: bytes) -> bytes:
        if not (self.garbled and self._rng.random() < self.garbled):
            return packet
        spoiled = bytearray(packet)
        spoiled[self._rng.integers(len(packet))] ^= 1 << int(self._rng.integers(8))
        return bytes(spoiled)

    def _size(self) -> int:
        length = self._heard[self.header - self.width : self.header]
        return self.header + int.from_bytes(length, "little")

    def _sealed(self, packet: bytes) -> bytes:
        """With its checksum."""
        raise NotImplementedError

    def _status(self, sender: int, error: int, data: bytes) -> bytes:
        raise NotImplementedError


def _crc_of_byte(byte: int) -> int:
    crc = byte << 8
    for _ in range(8):
        crc = (crc << 1 ^ 0x8005 * (crc >> 15)) & 0xFFFF
    return crc


class DynamixelWire(Wire):
    kind, header, width = Xl330, 7, 2
    START = b"\xff\xff\xfd"
    CRCS = tuple(map(_crc_of_byte, range(256)))

    def _obey(self, target: int, message: bytes) -> None:
        super()._obey(target, message.replace(self.START + b"\xfd", self.START))

    def _sealed(self, packet: bytes) -> bytes:
        crc = 0
        for byte in packet:
            crc = (crc << 8 & 0xFFFF) ^ self.CRCS[crc >> 8 ^ byte]
        return packet + crc.to_bytes(2, "little")

    def _status(self, sender: int, error: int, data: bytes) -> bytes:
        stuffed = data.replace(self.START, self.START + b"\xfd")
        return self.START + bytes([0, sender, len(stuffed) + 4, 0, 0x55, error]) + stuffed


class FeetechWire(Wire):
    kind, header, width = Sts3215, 4, 1
    START = b"\xff\xff"

    def _sealed(self, packet: bytes) -> bytes:
        return self.START + packet[2:] + bytes([~sum(packet[2:]) % 256])

    def _status(self, sender: int, error: int, data: bytes) -> bytes:
        return self.START + bytes([sender, len(data) + 2, error]) + data


WIRES: dict[str, type[Wire]] = {"dynamixel": DynamixelWire, "feetech": FeetechWire}
