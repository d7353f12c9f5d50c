"""An Arduino that runs the sketch in firmware/."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from serial import SerialTimeoutException

from grasp_cert.core.board import BANDGAP, FULL_SCALE
from grasp_cert.core.errors import GraspCertError
from grasp_cert.hardware.drivers import protocol
from grasp_cert.hardware.drivers.driver import Report
from grasp_cert.hardware.drivers.protocol import Bandgap, Info, Kind, State, Status

RETRY = 0.5  # s between tries to open the port
BOOTLOADER_TIME = (
    2.0  # s; opening the port resets the board, and bytes can keep its bootloader busy
)
GREETING_PERIOD = 0.25  # s
HANDSHAKE_TIME = 5.0  # s
SILENCE = 0.1  # s without a status
ARMING_TIME = 0.5  # s
RESET = (
    "the board reset, most likely because the servos pulled its supply down; "
    "give them their own 5 V supply with a common ground"
)


class Arduino:
    """Keeps trying to reach the board. Arming never outlasts a reset or a lost port."""

    def __init__(self, open_port: Callable[[], Any], hold_time: float) -> None:
        self._open_port = open_port
        self._hold_time = hold_time
        self._port: Any = None
        self._reader = protocol.Reader()
        self._info: Info | None = None
        self._problem = ""
        self._lost = ""
        self._armed = False
        self._confirmed = False
        self._uptime = 0
        self._reference = 0.0  # V; an earlier sketch does not tell it
        self._now = -math.inf
        self._opened = -math.inf
        self._greeted = -math.inf
        self._heard = -math.inf
        self._armed_at = -math.inf

    def poll(self, now: float) -> Report:
        self._now = now
        if self._port is None and now - self._opened >= RETRY:
            self._open()
        analog = self._listen()
        if self._port is not None:
            self._greet()
            self._problem = self._link_problem()
        lost = self._lost
        self._lost = ""
        analog = () if self._problem else analog
        return Report(self._problem, lost, analog, reference=self._reference)

    def arm(self, travel: Mapping[int, tuple[int, int]]) -> None:
        self._armed = True
        self._confirmed = False
        self._armed_at = self._now
        self._send(protocol.frame(Kind.DISARM) + protocol.arm_frame(travel, self._hold_time))

    def write(self, widths: Mapping[int, int]) -> None:
        if self._armed:
            self._send(protocol.pulses_frame(widths), droppable=True)

    def close(self) -> None:
        if self._armed:
            self._send(protocol.frame(Kind.DISARM))
        self._armed = False
        self._drop_port("the port is closed")

    def _open(self) -> None:
        self._opened = self._now
        self._heard = -math.inf
        self._info = None
        try:
            self._port = self._open_port()
        except GraspCertError as error:
            self._problem = str(error)

    def _listen(self) -> tuple[int, ...]:
        analog: tuple[int, ...] = ()
        try:
            received = self._port.read(4096) if self._port is not None else b""
        except OSError:
            received = b""
            self._drop_port("the serial port went away")
        for message in self._reader.read(received):
            if isinstance(message, Info):
                self._info = message
                self._reference = 0.0
                self._send(protocol.frame(Kind.MEASURE))
            elif isinstance(message, Bandgap):
                self._reference = BANDGAP * FULL_SCALE / message.counts
            else:
                self._note(message)
                analog = message.analog
        return analog

    def _note(self, status: Status) -> None:
        rebooted = (status.uptime_ms - self._uptime) % 2**32 > 2**31
        self._uptime = status.uptime_ms
        self._heard = self._now
        if rebooted:
            self._info = None  # it may have been flashed with something else
        if status.state == State.ARMED:
            self._confirmed = True
        elif self._confirmed and status.state == State.BOOTED:
            self._lose(RESET)
        elif self._confirmed and status.state == State.TIMED_OUT:
            self._lose("the board heard nothing for its hold time and let go")
        elif self._now - self._armed_at > ARMING_TIME:
            self._lose("the board did not arm")

    def _greet(self) -> None:
        awake = self._heard > self._opened or self._now - self._opened > BOOTLOADER_TIME
        if self._info is None and awake and self._now - self._greeted >= GREETING_PERIOD:
            self._greeted = self._now
            self._send(protocol.frame(Kind.HELLO))

    def _link_problem(self) -> str:
        if self._port is None:
            return self._problem
        if self._info is None:
            if self._now - max(self._opened, self._heard) > HANDSHAKE_TIME:
                return "the board does not answer; run `grasp-cert flash`"
            return "waiting for the board's handshake"
        if self._info.version != protocol.VERSION:
            return f"the board speaks protocol version {self._info.version}, not {protocol.VERSION}; run `grasp-cert flash`"
        return "the board has fallen silent" if self._now - self._heard > SILENCE else ""

    def _send(self, data: bytes, droppable: bool = False) -> None:
        try:
            # A command that waits behind another is only lag; the next will be newer.
            if self._port is not None and not (droppable and self._port.out_waiting > len(data)):
                self._port.write(data)
        except SerialTimeoutException:
            pass
        except OSError:
            self._drop_port("the serial port went away")

    def _drop_port(self, why: str) -> None:
        if self._port is not None:
            self._port.close()
        self._port = None
        self._problem = why
        self._lose(why)

    def _lose(self, why: str) -> None:
        if self._armed:
            self._armed = False
            self._lost = why
