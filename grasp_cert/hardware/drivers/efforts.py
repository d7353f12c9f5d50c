"""Each servo's effort, from a bus that reports it or from a shunt in its ground lead."""

from collections import deque
from collections.abc import Mapping

import numpy as np

from grasp_cert.core.board import FULL_SCALE, REFERENCE
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.files.servo_entry import Servo
from grasp_cert.hardware.drivers.driver import Report

READINGS = 4  # two servo frames, which cancels the ripple from one burst of current in each


class EffortMeter:
    def __init__(self, config: HandConfig) -> None:
        self._servos = config.servos
        self._pins = config.shunt_pins
        self._board = config.board
        self._readings: deque[tuple[int, ...]] = deque(maxlen=READINGS)

    def read(self, report: Report) -> Mapping[str, float]:
        """Torque as a share of each servo's `torque`, by name; empty if there is no new reading."""
        servos, board = self._servos, self._board
        if report.efforts:
            return {name: _at_rest(report, servo) for name, servo in servos.items()}
        if not (report.analog and self._pins):
            return {}
        self._readings.append(report.analog)
        # The board's own measure is off by its chip's error, so it counts only if calibration's was.
        reference = (report.reference or board.reference) if board.reference else REFERENCE
        volts = np.mean(self._readings, axis=0)[list(self._pins.values())] * reference / FULL_SCALE
        total = volts.sum() / (board.shunt + len(volts) * board.shared_ground)
        amperes = np.maximum(volts - board.shared_ground * total, 0.0) / board.shunt
        return {
            name: each / servos[name].stall_current
            for name, each in zip(self._pins, amperes.tolist(), strict=True)
        }


def _at_rest(report: Report, servo: Servo) -> float:
    """The effort that a bus servo would show if it pulled as hard without turning."""
    speed = report.speeds.get(servo.channel, 0.0)
    return max(report.efforts[servo.channel] - servo.effort_per_speed * speed, 0.0)
