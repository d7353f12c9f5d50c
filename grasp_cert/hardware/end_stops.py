"""Each servo's direction and end stops, found from its effort with no key pressed.

A servo draws more to wind a finger in than to let it out, which gives the direction. Its current
steps up where the tendon becomes taut, and climbs where the finger can curl no further. A jaw has
no slack, so it is found by where it shuts, and its direction is the hand file's.
"""

import math
from collections.abc import Callable

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.files.servo_entry import NEUTRAL
from grasp_cert.hardware.bench import Bench
from grasp_cert.hardware.drivers.efforts import EffortMeter
from grasp_cert.hardware.strength import measure_stall_currents

USUAL_TRAVEL = 160.0  # °, which is all that many SG90s have
SLOW = 300.0  # µs/s
QUICK = 800.0  # µs/s
TRIAL_TURN = 150  # µs to each side of the middle
REST = 0.3  # s
CLEAR_DIFFERENCE = 0.03  # of effort
BLOCKED = 0.85  # share of the sustained effort
BLOCKED_FOR = 0.06  # s, which a motor's start does not outlast
SHORTEST_SWEEP = 100  # µs; a servo that is blocked sooner cannot be calibrated
FEWEST_READINGS = 5  # on each side of a step


class EndStopFinder:
    """`config` holds everything finished so far."""

    def __init__(self, bench: Bench, config: HandConfig, say: Callable[[str], None]) -> None:
        self.config = config
        self._bench = bench
        self._say = say

    def find(self, names: list[str]) -> None:
        """All open first, so that each then closes with the others out of its way."""
        bench, servos = self._bench, self.config.servos
        bench.arm({servo.channel: bench.reach(servo.channel) for servo in servos.values()})
        for name, servo in servos.items():
            width = NEUTRAL if name in names else servo.ends[0]
            bench.start({servo.channel: self._within_reach(name, width)}, REST)
        tendons = [name for name in names if servos[name].linkage == "tendon"]
        directions = {name: self._direction(name) for name in tendons}
        opened = {name: self._open_end(name, directions[name]) for name in tendons}
        # Until its closed end is found, a servo's travel is a guess, which must not be saved.
        draft = self.config
        for name in tendons:
            far_end = bench.reach(servos[name].channel)[:: directions[name]][1]
            draft = draft.with_servo(
                name, direction=directions[name], open_pulse=opened[name], closed_pulse=far_end
            )
        if tendons and not draft.board.is_bus:
            draft = measure_stall_currents(bench, draft, tendons)
        for name in names:
            if name in tendons:
                ends = opened[name], self._closed_end(name, draft)
            else:
                ends = self._ends_of_jaw(name)
            self._keep(draft, name, *ends)

    def _keep(self, draft: HandConfig, name: str, opened: int, closed: int) -> None:
        setup = self._bench.setups.get(draft.servos[name].channel)
        found = draft.servos[name].model_dump() | {
            "open_pulse": opened,
            "closed_pulse": closed,
            "homing_offset": setup and setup.homing_offset,
            "baseline": None,
        }
        self.config = self.config.with_servo(name, **found).with_board(**draft.board.model_dump())
        servo = self.config.servos[name]
        stalls = f" It stalls at {servo.stall_current:.2f} A." if servo.stall_measured else ""
        self._say(f"{name}: open at {opened} µs, closed at {closed} µs.{stalls}")

    def _ends_of_jaw(self, name: str) -> tuple[int, int]:
        """The open end is as far from the closed one as the model's."""
        bench, servo = self._bench, self.config.servos[name]
        hand = self.config.load_scene().hand()
        turn = hand.by_name(np.abs(hand.travel))[name] * servo.pulse_per_metre
        open_end, far_end = bench.reach(servo.channel)[:: servo.direction]
        self._sweep(name, open_end, SLOW)
        self._sweep(name, far_end, SLOW)
        places = [report.widths[servo.channel] for report in bench.wait(REST) if report.widths]
        closed = self._within_reach(name, places[-1] if places else bench.widths[servo.channel])
        opened = round(closed - turn)
        if opened != self._within_reach(name, opened):
            raise GraspCertError(
                f"{name} cannot open by {abs(turn) / servo.pulse_per_degree:.0f}° from where it "
                "stopped; check its `direction`, and set its middle position with the jaw shut"
            )
        bench.glide({servo.channel: opened})
        return opened, closed

    def _direction(self, name: str) -> int:
        self._sweep(name, NEUTRAL - TRIAL_TURN, QUICK)
        up, down = (
            np.median(self._sweep(name, NEUTRAL + side * TRIAL_TURN, SLOW)[:, 1])
            for side in (1, -1)
        )
        if abs(up - down) < CLEAR_DIFFERENCE:
            raise GraspCertError(
                f"{name} pulls nothing at mid-travel; fit its horn with the finger half curled"
            )
        return 1 if up > down else -1

    def _open_end(self, name: str, direction: int) -> int:
        slack_end = self._bench.reach(self.config.servos[name].channel)[::direction][0]
        self._sweep(name, slack_end, QUICK)
        widths, efforts = self._sweep(name, NEUTRAL, SLOW).T
        index, step = _step_in(efforts)
        if step < CLEAR_DIFFERENCE:
            index = 0
            self._say(f"Warning: {name}'s tendon never went slack. Refit its horn less curled.")
        opened = self._within_reach(name, widths[index])
        self._bench.glide({self.config.servos[name].channel: opened})
        return opened

    def _closed_end(self, name: str, draft: HandConfig) -> int:
        servo = draft.servos[name]
        opened, far_end = servo.ends
        widths, efforts = self._sweep(name, far_end, QUICK, draft).T
        closed = self._within_reach(name, widths[-1])
        self._bench.glide({servo.channel: opened})
        turn = abs(closed - opened) / servo.pulse_per_degree
        has_stopped = efforts[-1] > BLOCKED * self.config.limits.sustained_effort
        if turn > USUAL_TRAVEL or not has_stopped:
            needed = f"{turn:.0f}°" if has_stopped else f"more than the {turn:.0f}° that it has"
            self._say(
                f"Warning: to reach its end stop {name} needs {needed}. Many servos turn only "
                f"{USUAL_TRAVEL:.0f}°; a longer horn needs less."
            )
        return closed

    def _sweep(self, name: str, end: int, speed: float, draft: HandConfig | None = None) -> Floats:
        """(width, effort) rows on the way to `end`, or until the servo is blocked.

        Each width is the one whose effect the effort shows.
        """
        bench = self._bench
        channel = self.config.servos[name].channel
        meter = EffortMeter(draft or self.config)
        most = BLOCKED * self.config.limits.sustained_effort
        lag = np.sign(end - bench.widths[channel]) * speed * self.config.latency
        rows = []
        start = bench.widths[channel]
        blocked_at = math.inf
        bench.wait(REST)
        for report in bench.sweep({channel: end}, speed):
            if not (efforts := meter.read(report)):
                continue
            rows.append((bench.widths[channel] - lag, efforts[name]))
            blocked_at = min(blocked_at, bench.clock()) if efforts[name] > most else math.inf
            if bench.clock() - blocked_at > BLOCKED_FOR:
                if abs(bench.widths[channel] - start) < SHORTEST_SWEEP:
                    raise GraspCertError(f"{name} is blocked; free its finger and its horn")
                stopped_at = report.widths.get(channel, rows[-1][0] - lag)
                bench.widths[channel] = self._within_reach(name, stopped_at)
                break
        return np.array(rows).reshape(-1, 2)

    def _within_reach(self, name: str, width: float) -> int:
        least, most = self._bench.reach(self.config.servos[name].channel)
        return round(min(max(width, least), most))


def _step_in(efforts: Floats) -> tuple[int, float]:
    """Where a level followed by a straight line fits best, and the step between the two."""
    fits = []
    along = np.arange(len(efforts))
    for index in range(FEWEST_READINGS, len(efforts) - FEWEST_READINGS):
        after = along >= index
        shapes = np.column_stack([np.ones(len(along)), after, after * (along - index)])
        factors = np.linalg.lstsq(shapes, efforts, rcond=None)[0]
        fits.append((float(np.linalg.norm(shapes @ factors - efforts)), index, float(factors[1])))
    return min(fits, default=(0.0, 0, 0.0))[1:]
