"""A board driven directly, one tick at a time, as calibration and the doctor need."""

import time
from collections.abc import Callable, Iterator, Mapping
from typing import Protocol

from grasp_cert.core.errors import GraspCertError
from grasp_cert.hardware.drivers.driver import Report, Setup
from grasp_cert.hardware.drivers.pulsed import PulseBoard

TICK = 0.01  # s
CONNECT_TIME = 8.0  # s
GLIDE_SPEED = 1000.0  # µs/s
SG90_TRAVEL = (500, 2400)  # µs


class Assistant(Protocol):
    """Does to the hand what calibration cannot do itself."""

    def hold_fingers(self, is_held: bool) -> None:
        """Hold them straight, or let them go."""

    def hang(self, name: str, weight: float) -> None:
        """Hang this weight (N) on the servo's horn. Zero takes it off."""


class Nobody:
    def hold_fingers(self, is_held: bool) -> None:
        raise GraspCertError("this step needs someone to hold the fingers")

    def hang(self, name: str, weight: float) -> None:
        raise GraspCertError("this step needs someone to hang the weight")


class Bench:
    """`widths` are sent at each tick. Any trouble with the board is raised."""

    def __init__(
        self,
        board: PulseBoard,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
        assistant: Assistant | None = None,
    ) -> None:
        self.board = board
        self.clock = clock
        self.assistant = assistant or Nobody()
        self.setups: Mapping[int, Setup] = {}  # of bus servos, once connected
        self.widths: dict[int, int] = {}  # µs by channel; 0 or absent is limp
        self._sleep = sleep

    def connect(self, show: Callable[[str], None] = lambda problem: None) -> None:
        deadline = self.clock() + CONNECT_TIME
        while (report := self.board.poll(self.clock())).problem:
            if self.clock() > deadline:
                raise GraspCertError(report.problem)
            show(report.problem)
            self._sleep(TICK)
        self.setups = report.setups

    def reach(self, channel: int) -> tuple[int, int]:
        """The shortest and the longest width that this servo can be sent to."""
        least, most = self.setups[channel].reach if channel in self.setups else SG90_TRAVEL
        return max(round(least), SG90_TRAVEL[0]), min(round(most), SG90_TRAVEL[1])

    def arm(self, travel: Mapping[int, tuple[int, int]]) -> None:
        self.widths = {}
        self.board.arm(travel)

    def tick(self) -> Report:
        self.board.write(self.widths)
        self._sleep(TICK)
        report = self.board.poll(self.clock())
        if report.lost or report.problem:
            raise GraspCertError(report.lost or report.problem)
        return report

    def wait(self, duration: float) -> list[Report]:
        return [self.tick() for _ in range(round(duration / TICK))]

    def start(self, widths: Mapping[int, int], stagger: float) -> None:
        """Power these servos one after another."""
        for channel, width in widths.items():
            self.widths[channel] = width
            self.wait(stagger)

    def sweep(self, ends: Mapping[int, int], speed: float) -> Iterator[Report]:
        """Move powered servos to these widths at `speed` (µs/s), with a report for each tick."""
        starts = dict(self.widths)
        began = self.clock()
        while any(self.widths[channel] != end for channel, end in ends.items()):
            most = speed * (self.clock() - began)
            for channel, end in ends.items():
                start = starts[channel]
                self.widths[channel] = round(start + min(max(end - start, -most), most))
            yield self.tick()

    def glide(self, ends: Mapping[int, int]) -> None:
        for _ in self.sweep(ends, GLIDE_SPEED):
            pass
