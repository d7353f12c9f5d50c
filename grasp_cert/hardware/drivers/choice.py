"""The driver that a hand file asks for. A new board or bus is added here."""

from smbus2 import SMBus

from grasp_cert.core.hand import Hand
from grasp_cert.files.hand_file import Board, HandConfig
from grasp_cert.hardware.drivers import ports
from grasp_cert.hardware.drivers.arduino import Arduino
from grasp_cert.hardware.drivers.driver import Driver
from grasp_cert.hardware.drivers.pca9685 import Pca9685
from grasp_cert.hardware.drivers.pulsed import PulseBoard, PulsedServos


def driver_for(config: HandConfig, hand: Hand, port: str = "") -> Driver:
    """`port` stands in for the file's own."""
    return PulsedServos(pulse_board(config.board, port), config, hand)


def pulse_board(board: Board, port: str = "") -> PulseBoard:
    if board.type == "pca9685":
        return Pca9685(lambda: SMBus(board.bus), board.address, board.oscillator)
    return Arduino(lambda: ports.open_port(port or board.port), board.hold_time)
