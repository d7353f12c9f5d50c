"""Feetech STS3215 servos. Addresses follow Feetech's SDK and memory table. EEPROM is only read.

The torque limit is forgotten at each reset, and a goal alone can switch the torque on. So every
packet that can switch it on carries the limit too.
"""

import struct
from collections.abc import Mapping
from typing import Any

import scservo_sdk as sdk

from grasp_cert.core.errors import GraspCertError
from grasp_cert.hardware.drivers.bus_session import (
    RESET,
    Goal,
    Identity,
    NoAnswerError,
    attach,
    persistently,
)
from grasp_cert.hardware.drivers.motors import STEP, Reading, sts3215

BAUD = 1_000_000
STS3215 = 777
FULL_DUTY = 1000
# Each is an address and a layout.
MODEL = (3, "<H")
POSITION_LIMITS = (9, "<2H")
MAX_TORQUE = (16, "<H")
OFFSET_AND_MODE = (31, "<HB")
TORQUE_ENABLE = (40, "<B")
ENABLE_TO_LIMIT = (40, "<2B4H")  # torque enable, acceleration, and then GOAL_TO_LIMIT
ACCELERATION = (41, "<B")
ACCELERATION_AND_STATUS = (41, "<B23xB")
GOAL_TO_LIMIT = (42, "<4H")  # position, time, speed and torque limit
TORQUE_LIMIT = (48, "<H")
PRESENT = (56, "<3H")  # position, speed and load
VOLTAGE = (62, "<B")
MAX_ACCELERATION = (85, "<B")
QUICKEST = 254
FAULTS = {1: "supply voltage", 2: "encoder", 4: "overheating", 8: "current", 32: "overload"}

Register = tuple[int, str]


class Feetechs:
    def __init__(self, port: Any) -> None:
        self._packets = sdk.sms_sts(attach(sdk.PortHandler(port.name), port))
        self._most_duties: dict[int, int] = {}
        self._accelerations: dict[int, int] = {}  # a reset leaves zero there

    def prepare(self, servo: int) -> Identity:
        (model,) = self._read(servo, MODEL)
        if model != STS3215:
            raise GraspCertError(f"servo {servo} is model {model}, which is not an STS3215")
        self.disable(servo)
        offset, mode = self._read(servo, OFFSET_AND_MODE)
        if mode:
            raise GraspCertError(f"servo {servo} is not in position mode; set its mode to 0")
        (most_duty,), (quickest,) = (
            self._read(servo, MAX_TORQUE),
            self._read(servo, MAX_ACCELERATION),
        )
        self._most_duties[servo] = most_duty
        self._accelerations[servo] = min(quickest or QUICKEST, QUICKEST)
        self._write(servo, ACCELERATION, self._accelerations[servo])
        leftovers = []
        if most_duty < FULL_DUTY:
            leftovers.append(f"a torque limit of {most_duty / 10:g}%, which is kept to")
        if self._accelerations[servo] < QUICKEST:
            leftovers.append(f"an acceleration limit of {quickest}, which makes it lag")
        least, most = self._read(servo, POSITION_LIMITS)
        volts = self._read(servo, VOLTAGE)[0] / 10
        limits = (least, most or 4095)  # two zeros mean no limits
        return Identity(sts3215(volts), volts, limits, _signed(offset, 11), tuple(leftovers))

    def enable(self, servo: int, goal: Goal) -> None:
        self.fault(servo, is_driven=False)  # the packet below would hide a reset
        acceleration = self._accelerations[servo]
        self._write(servo, ENABLE_TO_LIMIT, 1, acceleration, *self._goal_to_limit(servo, goal))

    def disable(self, servo: int) -> None:
        self._write(servo, TORQUE_ENABLE, 0)

    def restore(self, servo: int) -> None:
        if servo in self._most_duties:
            self.disable(servo)
            self._write(servo, TORQUE_LIMIT, self._most_duties[servo])

    def move(self, goals: Mapping[int, Goal]) -> None:
        address, layout = GOAL_TO_LIMIT
        group = sdk.GroupSyncWrite(self._packets, address, struct.calcsize(layout))
        for servo, goal in goals.items():
            group.addParam(servo, list(struct.pack(layout, *self._goal_to_limit(servo, goal))))
        group.txPacket()

    def read(self, servos: list[int]) -> dict[int, Reading]:
        address, layout = PRESENT
        group = sdk.GroupSyncRead(self._packets, address, struct.calcsize(layout))
        for servo in servos:
            group.addParam(servo)
        group.txRxPacket()
        readings = {}
        for servo in servos:
            if not (answer := group.data_dict[servo]):
                raise _no_answer(servo)
            position, speed, load = struct.unpack(layout, bytes(answer[1:]))
            # The load is what pushes back, so its sign is the opposite of the duty's.
            duty = -_signed(load, 10) / FULL_DUTY
            readings[servo] = Reading(_signed(position, 15), duty, _signed(speed, 15) * STEP)
        return readings

    def fault(self, servo: int, is_driven: bool) -> str:
        acceleration, errors = self._read(servo, ACCELERATION_AND_STATUS)
        if acceleration != self._accelerations[servo]:
            raise GraspCertError(RESET.format(servo))
        causes = " and ".join(name for bit, name in FAULTS.items() if errors & bit)
        return (causes or str(errors)) if errors else ""

    def _goal_to_limit(self, servo: int, goal: Goal) -> tuple[int, ...]:
        return goal.steps, 0, 0, min(round(FULL_DUTY * goal.duty_limit), self._most_duties[servo])

    def _read(self, servo: int, register: Register) -> tuple[int, ...]:
        address, layout = register

        def ask() -> tuple[int, ...]:
            data, result, _ = self._packets.readTxRx(servo, address, struct.calcsize(layout))
            if result != sdk.COMM_SUCCESS:
                raise _no_answer(servo)
            return struct.unpack(layout, bytes(data))

        return persistently(ask)

    def _write(self, servo: int, register: Register, *values: int) -> None:
        address, layout = register
        data = list(struct.pack(layout, *values))

        def ask() -> None:
            if self._packets.writeTxRx(servo, address, len(data), data)[0] != sdk.COMM_SUCCESS:
                raise _no_answer(servo)

        persistently(ask)


def _signed(value: int, sign_bit: int) -> int:
    size = value % (1 << sign_bit)
    return -size if value >> sign_bit & 1 else size


def _no_answer(servo: int) -> NoAnswerError:
    return NoAnswerError(f"servo {servo} does not answer; check its ID, supply and baud")
