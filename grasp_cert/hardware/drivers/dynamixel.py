"""Dynamixel XL330 and XC330 servos. Addresses follow ROBOTIS's e-Manual.

The torque is limited by Goal PWM, which is in RAM, so no limit outlasts the supply.
"""

import struct
from collections.abc import Mapping
from typing import Any

import dynamixel_sdk as sdk

from grasp_cert.core.errors import GraspCertError
from grasp_cert.hardware.drivers.bus_session import (
    RESET,
    Goal,
    Identity,
    NoAnswerError,
    attach,
    persistently,
)
from grasp_cert.hardware.drivers.motors import DYNAMIXELS, RPM, Reading

BAUD = 57_600
FULL_DUTY = 885
SPEED_UNIT = 0.229 * RPM
# Each is an address and a layout.
MODEL = (0, "<H")
MODE = (11, "<B")
HOMING_OFFSET = (20, "<i")
PWM_AND_CURRENT_LIMITS = (36, "<2H")
POSITION_LIMITS = (48, "<2i")  # the greatest comes first
TORQUE_ENABLE = (64, "<B")
ENABLE_AND_ERRORS = (64, "<B5xB")
GOAL_PWM = (100, "<h")
PROFILE = (108, "<2I")  # acceleration and velocity; zero is no limit
GOAL_POSITION = (116, "<i")
PRESENT = (124, "<h2x2i")  # PWM, velocity and position
VOLTAGE = (144, "<H")
POSITION_CONTROL = 3
ALERT = 0x80
CRC_ERROR = 3
RATED_CURRENT_LIMITS = {1190: 1750, 1200: 1750, 1210: 910, 1220: 910, 1230: 2352, 1240: 2352}  # mA
FAULTS = {1: "supply voltage", 4: "overheating", 16: "electrical shock", 32: "overload"}

Register = tuple[int, str]


class Dynamixels:
    def __init__(self, port: Any) -> None:
        self._port = attach(sdk.PortHandler(port.name), port)
        self._packets = sdk.PacketHandler(2.0)
        self._found: dict[int, tuple[int, int]] = {}  # each one's mode and PWM Limit

    def prepare(self, servo: int) -> Identity:
        (model,) = self._read(servo, MODEL)
        if model not in DYNAMIXELS:
            raise GraspCertError(f"servo {servo} is model {model}, which is no XL330 or XC330")
        self.disable(servo)
        (mode,) = self._read(servo, MODE)
        most_duty, most_current = self._read(servo, PWM_AND_CURRENT_LIMITS)
        self._found[servo] = mode, most_duty
        if mode != POSITION_CONTROL:
            self._write(servo, MODE, POSITION_CONTROL)
        self._write(servo, PROFILE, 0, 0)
        leftovers = []
        if most_duty < FULL_DUTY:
            leftovers.append(f"a PWM Limit of {most_duty}, which weakens and slows it")
        if most_current < RATED_CURRENT_LIMITS[model]:
            leftovers.append(
                f"a Current Limit of {most_current} mA, which weakens it in other software"
            )
        most, least = self._read(servo, POSITION_LIMITS)
        (offset,), (tenths,) = self._read(servo, HOMING_OFFSET), self._read(servo, VOLTAGE)
        return Identity(DYNAMIXELS[model], tenths / 10, (least, most), offset, tuple(leftovers))

    def enable(self, servo: int, goal: Goal) -> None:
        self._write(servo, GOAL_PWM, self._pwm(servo, goal))
        self._write(servo, TORQUE_ENABLE, 1)

    def disable(self, servo: int) -> None:
        self._write(servo, TORQUE_ENABLE, 0)

    def restore(self, servo: int) -> None:
        if servo not in self._found:
            return
        mode, most_duty = self._found[servo]
        self.disable(servo)
        self._write(servo, GOAL_PWM, most_duty)
        if mode != POSITION_CONTROL:
            self._write(servo, MODE, mode)

    def move(self, goals: Mapping[int, Goal]) -> None:
        self._write_all(GOAL_PWM, {servo: self._pwm(servo, goal) for servo, goal in goals.items()})
        self._write_all(GOAL_POSITION, {servo: goal.steps for servo, goal in goals.items()})

    def read(self, servos: list[int]) -> dict[int, Reading]:
        address, layout = PRESENT
        self._packets.syncReadTx(
            self._port, address, struct.calcsize(layout), servos, len(servos), False
        )
        # Every answer is waited for, or the next packet would collide with one.
        answers = [
            self._packets.readRx(self._port, each, struct.calcsize(layout)) for each in servos
        ]
        readings = {}
        for servo, (data, result, error) in zip(servos, answers, strict=True):
            self._raise_any(servo, result, error)
            duty, speed, position = struct.unpack(layout, bytes(data))
            readings[servo] = Reading(position, duty / FULL_DUTY, speed * SPEED_UNIT)
        return readings

    def fault(self, servo: int, is_driven: bool) -> str:
        is_enabled, errors = self._read(servo, ENABLE_AND_ERRORS)
        if errors:
            return " and ".join(name for bit, name in FAULTS.items() if errors & bit) or str(errors)
        if is_driven and not is_enabled:
            raise GraspCertError(RESET.format(servo))
        return ""

    def _pwm(self, servo: int, goal: Goal) -> int:
        return min(round(FULL_DUTY * goal.duty_limit), self._found[servo][1])

    def _read(self, servo: int, register: Register) -> tuple[int, ...]:
        address, layout = register

        def ask() -> tuple[int, ...]:
            data, *status = self._packets.readTxRx(
                self._port, servo, address, struct.calcsize(layout)
            )
            self._raise_any(servo, *status)
            return struct.unpack(layout, bytes(data))

        return persistently(ask)

    def _write(self, servo: int, register: Register, *values: int) -> None:
        address, layout = register
        data = list(struct.pack(layout, *values))
        persistently(
            lambda: self._raise_any(
                servo, *self._packets.writeTxRx(self._port, servo, address, len(data), data)
            )
        )

    def _write_all(self, register: Register, values: Mapping[int, int]) -> None:
        address, layout = register
        group = sdk.GroupSyncWrite(self._port, self._packets, address, struct.calcsize(layout))
        for servo, value in values.items():
            group.addParam(servo, list(struct.pack(layout, value)))
        group.txPacket()

    def _raise_any(self, servo: int, result: int, error: int) -> None:
        error &= ~ALERT  # `fault` names the alerts
        if result != sdk.COMM_SUCCESS or error == CRC_ERROR:
            raise NoAnswerError(f"servo {servo} does not answer; check its ID, supply and baud")
        if error:
            cause = self._packets.getRxPacketError(error)
            raise GraspCertError(f"servo {servo} refused a command: {cause}")
