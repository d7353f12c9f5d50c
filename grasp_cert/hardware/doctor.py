"""Tests of a hand's port, firmware, supply, servos and sensors. Each failure names its cause."""

from collections.abc import Iterator
from typing import NamedTuple

from grasp_cert.core.arrays import Floats
from grasp_cert.core.board import FULL_SCALE
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.words import Word
from grasp_cert.files.hand_file import HandConfig
from grasp_cert.files.servo_entry import UNCALIBRATED_TRAVEL, Servo
from grasp_cert.hardware.bench import Bench
from grasp_cert.hardware.drivers.bus import conflict
from grasp_cert.hardware.probe import REST, answering_pins, mean_counts, shake

FLOATING = 0.2 * FULL_SCALE  # counts at rest; an idle servo puts about one across its shunt
TURNED = 0.3 * UNCALIBRATED_TRAVEL  # µs by which a sound bus servo follows a nudge, at least
TRAVEL_TIME = 1.0  # s for a bus servo to arrive from anywhere
FULL_TURN = 4096  # steps
NO_SUPPLY = "no servo draws any current; switch the servo supply on, and check the common ground"
DEAD = "it draws no current: the servo is dead or unplugged, or its signal lead is off"


class Result(Word):
    OK = "ok"
    FAULT = "FAULT"
    UNTESTED = "untested"


class Finding(NamedTuple):
    part: str
    result: Result
    detail: str


def examine(bench: Bench, config: HandConfig) -> Iterator[Finding]:
    """The servos move by some 10° at their open end, one at a time and then all together."""
    try:
        bench.connect()
    except GraspCertError as error:
        part = "firmware" if "grasp-cert flash" in str(error) else "port"
        yield Finding(part, Result.FAULT, str(error))
        return
    yield Finding("port", Result.OK, "the board answers")
    if config.board.type == "arduino":
        yield Finding("firmware", Result.OK, "it speaks this release's protocol")
    in_eeprom = list(_leftovers(bench, config))
    yield from in_eeprom
    if any(finding.result is Result.FAULT for finding in in_eeprom):
        return
    try:
        bench.arm({servo.channel: servo.travel for servo in config.servos.values()})
        if config.board.type == "arduino":
            idle = mean_counts(bench.wait(REST))
            yield from _force_resistors(idle, config)
            yield from _shunted_servos(bench, config, idle)
        else:
            yield from _servos_without_shunts(bench, config)
    except GraspCertError as error:
        yield Finding("supply", Result.FAULT, str(error))
    yield _calibration(config)


def _force_resistors(idle: Floats, config: HandConfig) -> Iterator[Finding]:
    for name, sensor in config.sensors.items():
        part = f"{name} sensor"
        try:
            force, error = sensor.force(idle[sensor.pin])
        except GraspCertError as fault:
            yield Finding(part, Result.FAULT, f"A{sensor.pin}: {fault}")
            continue
        if force > error:
            yield Finding(part, Result.FAULT, f"it reads {force:.1f} N in an empty hand")
        else:
            yield Finding(part, Result.OK, "it is connected, and reads no force")


def _shunted_servos(bench: Bench, config: HandConfig, idle: Floats) -> Iterator[Finding]:
    pins = answering_pins(bench, config)
    owners = {pin: name for name, pin in config.shunt_pins.items()}
    is_open = {name: idle[pin] > FLOATING for name, pin in config.shunt_pins.items()}
    is_powered = any(is_open.values()) or any(pin is not None for pin in pins.values())
    if owners and not is_powered:
        yield Finding("supply", Result.FAULT, NO_SUPPLY)
        return
    for name, pin in pins.items():
        own = config.servos[name].shunt_pin
        if own is None:
            yield _unsensed(name)
        elif is_open[name]:
            detail = f"its shunt is open: A{own} reads high at rest, so no current reaches ground"
            yield Finding(name, Result.FAULT, detail)
        elif pin is None:
            yield Finding(name, Result.FAULT, DEAD)
        elif pin != own:
            other = f"it is swapped with {owners[pin]}" if pin in owners else "a lead is misplaced"
            yield Finding(name, Result.FAULT, f"{other}: its current shows on A{pin}, not A{own}")
        else:
            yield Finding(name, Result.OK, f"its current shows on A{pin}")
    yield _supply(bench, config, is_sensed=is_powered)


def _leftovers(bench: Bench, config: HandConfig) -> Iterator[Finding]:
    for name, servo in config.servos.items():
        if not (setup := bench.setups.get(servo.channel)):
            continue
        if cause := conflict(servo, setup, servo.travel):
            yield Finding(f"{name} EEPROM", Result.FAULT, cause)
        least, most = (servo.steps_at(width) for width in setup.reach)
        limits = [f"position limits of {least} to {most}"] * (most - least < FULL_TURN - 1)
        if found := [*limits, *setup.leftovers]:
            yield Finding(f"{name} EEPROM", Result.OK, f"it holds {'; '.join(found)}")


def _servos_without_shunts(bench: Bench, config: HandConfig) -> Iterator[Finding]:
    for name, servo in config.servos.items():
        if not config.board.is_bus:
            shake(bench, servo)
            yield _unsensed(name)
        elif _follows(bench, servo):
            yield Finding(name, Result.OK, f"servo {servo.channel} answers and turns")
        else:
            yield Finding(
                name, Result.FAULT, "it answers, but does not turn: it is dead or blocked"
            )
    yield _supply(bench, config, is_sensed=config.board.is_bus)


def _follows(bench: Bench, servo: Servo) -> bool:
    places = []
    for turn in (0, UNCALIBRATED_TRAVEL):
        bench.widths = {servo.channel: servo.ends[0] + servo.direction * turn}
        reports = bench.wait(TRAVEL_TIME)
        places.append([report.widths[servo.channel] for report in reports if report.widths][-1])
    return (places[1] - places[0]) * servo.direction > TURNED


def _unsensed(name: str) -> Finding:
    return Finding(
        name, Result.UNTESTED, "it has no shunt_pin; did its finger twitch, in this order?"
    )


def _supply(bench: Bench, config: HandConfig, is_sensed: bool) -> Finding:
    """A weak supply resets the board, which the bench raises."""
    for turn in (0, UNCALIBRATED_TRAVEL, 0):
        bench.widths = {
            servo.channel: servo.ends[0] + servo.direction * turn
            for servo in config.servos.values()
        }
        bench.wait(REST)
    if is_sensed:
        return Finding("supply", Result.OK, "all servos started at once, and nothing reset")
    return Finding("supply", Result.UNTESTED, "nothing reset, but no shunt shows that it is on")


def _calibration(config: HandConfig) -> Finding:
    needs_baseline = config.contacts == "current"
    raw = [
        name
        for name, servo in config.servos.items()
        if not servo.calibrated or (needs_baseline and not servo.baseline)
    ]
    if raw:
        detail = f"none yet for {', '.join(raw)}; run `grasp-cert calibrate`"
        return Finding("calibration", Result.UNTESTED, detail)
    if needs_baseline and (unknown := config.unscaled):
        detail = f"the strength of {', '.join(unknown)} is assumed, which widens the bounds; run `grasp-cert calibrate --weight GRAMS`"
        return Finding("calibration", Result.UNTESTED, detail)
    return Finding("calibration", Result.OK, "every servo has one")
