"""The driver that a hand file asks for. A new board or bus is added here."""

from collections.abc import Callable
from typing import Any

from smbus2 import SMBus

from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.hand import Hand
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.hardware.drivers.arduino import Arduino
from grasp_cert.hardware.drivers.bus import NO_SDK, BusBoard
from grasp_cert.hardware.drivers.bus_session import Bus
from grasp_cert.hardware.drivers.driver import Driver
from grasp_cert.hardware.drivers.pca9685 import Pca9685
from grasp_cert.hardware.drivers.ports import PortFinder
from grasp_cert.hardware.drivers.pulsed import PulseBoard, PulsedServos


def driver_for(config: HandConfig, hand: Hand, port: str = "") -> Driver:
    """`port` stands in for the file's own."""
    return PulsedServos(pulse_board(config, port), config, hand)


def pulse_board(config: HandConfig, port: str = "") -> PulseBoard:
    board = config.board
    if board.type == "pca9685":
        return Pca9685(lambda: SMBus(board.bus), board.address, board.oscillator)
    if board.type == "arduino":
        return Arduino(PortFinder(port or board.port).open, board.hold_time)
    make_bus, makers_baud = bus_of(board.type)
    finder = PortFinder(port or board.port, board.baud or makers_baud)
    return BusBoard(finder.open, make_bus, list(config.servos.values()))


def bus_of(maker: str) -> tuple[Callable[[Any], Bus], int]:
    """The maker's control table, and the baud rate that its servos ship with."""
    try:
        if maker == "dynamixel":
            from grasp_cert.hardware.drivers import dynamixel

            return dynamixel.Dynamixels, dynamixel.BAUD
        from grasp_cert.hardware.drivers import feetech
    except ImportError:
        raise GraspCertError(NO_SDK) from None
    return feetech.Feetechs, feetech.BAUD
