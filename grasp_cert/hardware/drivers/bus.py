"""Servos on a serial bus, driven as if they took pulses: 1500 µs is the middle of a turn.

The makers' SDKs wait for each answer, so a thread of its own talks to the bus.
"""

import math
import termios
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from typing import Any

from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.servo_entry import Servo
from grasp_cert.hardware.drivers.bus_session import Bus, BusSession
from grasp_cert.hardware.drivers.driver import Report, Setup

CYCLE = 0.01  # s
SHORTEST_PAUSE = 0.001  # s, in which the other threads get the interpreter
RETRY = 0.5  # s between tries to connect
NO_SDK = 'bus servos need their makers\' SDKs: pip install ".[bus]"'


class BusBoard:
    """Keeps trying to reach every servo. Arming never outlasts a reset or a lost port.

    With `has_thread` false, its owner calls `cycle`.
    """

    def __init__(
        self,
        open_port: Callable[[], Any],
        make_bus: Callable[[Any], Bus],
        servos: list[Servo],
        has_thread: bool = True,
    ) -> None:
        self._open_port = open_port
        self._make_bus = make_bus
        self._servos = {servo.channel: servo for servo in servos}
        self._lock = threading.Lock()
        self._travel: Mapping[int, tuple[int, int]] = {}
        self._goals: dict[int, int] = {}  # steps
        self._report = Report("looking for the servos")
        self._session: BusSession | None = None
        self._connection = ExitStack()
        self._tried_at = -math.inf
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True) if has_thread else None

    def poll(self, now: float) -> Report:
        if self._thread and self._thread.ident is None:
            self._thread.start()
        with self._lock:
            report = self._report
            self._report = report._replace(lost="", efforts={}, widths={})
        return report

    def arm(self, travel: Mapping[int, tuple[int, int]]) -> None:
        with self._lock:
            setups = self._report.setups
            conflicts = [
                conflict(self._servos[channel], setups[channel], travel[channel])
                for channel in travel.keys() & setups.keys()
            ]
            refusal = "; ".join(filter(None, conflicts))
            self._report = self._report._replace(lost=refusal or self._report.lost)
            self._travel = {} if refusal else travel
            self._goals = {}

    def write(self, widths: Mapping[int, int]) -> None:
        with self._lock:
            self._goals = {
                channel: self._servos[channel].steps_at(min(max(widths[channel], least), most))
                for channel, (least, most) in self._travel.items()
                if widths.get(channel)
            }

    def close(self) -> None:
        self._closing.set()
        if self._thread and self._thread.is_alive():
            self._thread.join()
        self._disconnect()

    def cycle(self, now: float) -> None:
        """Connect if need be, send the goals, and read the servos."""
        try:
            if not self._session and now - self._tried_at >= RETRY:
                self._tried_at = now
                self._connect()
            if self._session:
                self._tell(self._session.exchange(self._goals, now), self._session.setups)
        except GraspCertError as error:
            self._lose(str(error))
        except (OSError, termios.error):
            self._lose("the serial port went away")
        except Exception as error:  # an SDK's own fault must not end the thread in silence
            self._lose(f"the servos' SDK failed: {error!r}")

    def _serve(self) -> None:
        while not self._closing.is_set():
            began = time.monotonic()
            self.cycle(began)
            self._closing.wait(max(began + CYCLE - time.monotonic(), SHORTEST_PAUSE))

    def _connect(self) -> None:
        port = self._open_port()
        self._connection.callback(port.close)
        self._session = BusSession(self._make_bus(port), self._servos)
        self._connection.callback(self._session.close)
        self._session.prepare()

    def _disconnect(self) -> None:
        self._session = None
        with suppress(Exception):  # the port or the SDK has failed already, and that was said
            self._connection.close()

    def _tell(self, report: Report, setups: Mapping[int, Setup]) -> None:
        with self._lock:
            notes = report.notes if report.efforts else self._report.notes
            self._report = report._replace(lost=self._report.lost, setups=setups, notes=notes)

    def _lose(self, why: str) -> None:
        with self._lock:
            self._report = Report(why, why if self._travel else self._report.lost)
            self._travel = {}
            self._goals = {}
        self._disconnect()


def conflict(servo: Servo, setup: Setup, travel: tuple[int, int]) -> str:
    """Why the servo, as it is now set up, would not do what its calibration says; or nothing."""
    name = f"servo {servo.channel}"
    if servo.baseline and servo.homing_offset is None:
        return f"{name}'s baseline is of its current, and effort now comes from its duty; run `grasp-cert calibrate --no-servos`"
    if servo.homing_offset not in (None, setup.homing_offset):
        return f"{name}'s homing offset was {servo.homing_offset} at calibration, and other software has made it {setup.homing_offset}; run `grasp-cert calibrate`"
    if travel[0] < round(setup.reach[0]) or travel[1] > round(setup.reach[1]):
        least, most, first, last = (servo.steps_at(width) for width in (*setup.reach, *travel))
        return f"position limits in {name}'s EEPROM keep it from {least} to {most}, and it needs {first} to {last}; widen them, or run `grasp-cert calibrate`"
    return ""
