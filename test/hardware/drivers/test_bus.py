"""The makers' SDKs against emulated servos. The truth is in the servos' own tables."""

import math
import threading
import time

import pytest
from support.boards import emulated_config, needs_bus_sdks

from grasp_cert.hardware.drivers.bus import BusBoard
from grasp_cert.hardware.drivers.choice import bus_of, driver_for
from grasp_cert.hardware.drivers.emulator import Cable
from grasp_cert.hardware.drivers.pulsed import PulsedServos
from grasp_cert.sim.bus_wire import WIRES

OPEN = 0.1295
QUARTER_TURN = 0.0135 * math.pi / 2  # m
INDEX_OPEN = 2048 + (850 - 1500) / 1900 * 2048  # steps
STALL_TORQUES = {"dynamixel": 0.52, "feetech": 1.91}  # N m, by the data sheets
STRANGER = 9  # an arm's servo on the same bus


class Rig:
    def __init__(self, maker, **index):
        needs_bus_sdks()
        self.maker = maker
        self.wire = WIRES[maker]([*range(5), STRANGER], 1_000_000)
        self.index, self.ring = self.wire.servos[1], self.wire.servos[3]
        config = emulated_config(board={"type": maker}, contacts="current", sensors={})
        self.config = config.with_servo("index", **index)
        servos = list(self.config.servos.values())
        self.board = BusBoard(lambda: self.wire, bus_of(maker)[0], servos, has_thread=False)
        self.driver = PulsedServos(self.board, self.config, self.config.load_scene().hand())
        self.losses = []
        self.now = 0.0

    def until(self, condition):
        for _ in range(200):
            self.now += 0.05
            self.board.cycle(self.now)
            report = self.driver.poll(self.now)
            self.losses += [report.lost] * bool(report.lost)
            if condition(report):
                return report
        pytest.fail(f"the last report was {report}")

    def drive(self, length=OPEN):
        self.until(lambda report: report.efforts)
        self.driver.arm()
        self.driver.write({"index": length, "ring": length})
        self.until(lambda _: self.index.goal or self.losses)

    def stall_torque(self):
        """What the index servo may now give, less the 3.5% that turns an STS3215's gears."""
        friction = 0.035 * (self.maker == "feetech")
        return STALL_TORQUES[self.maker] * (self.index.duty_limit - friction)


@pytest.fixture(params=WIRES)
def rig(request):
    return Rig(request.param)


def test_the_torque_is_limited_before_it_is_ever_on(rig):
    torques, write = [], rig.index.write

    def watched(address, data):
        error = write(address, data)
        torques.extend([rig.stall_torque()] * (rig.index.goal is not None))
        return error

    rig.index.write = watched
    rig.driver.write({"index": OPEN})
    rig.until(lambda report: report.efforts)
    assert rig.index.goal is None
    rig.drive(OPEN - QUARTER_TURN)
    assert rig.index.goal == pytest.approx(INDEX_OPEN + 1024, abs=2)
    assert max(torques) == pytest.approx(0.18, rel=0.02)
    assert [servo.goal is None for servo in rig.wire.servos.values()].count(False) == 2


def test_the_limit_leaves_a_turning_servo_its_speed(rig):
    rig.drive()
    at_rest = rig.index.duty_limit
    rig.index.sense(2048, 2.0, at_rest)
    rig.until(lambda _: rig.index.duty_limit > at_rest + 0.15)


def test_commands_keep_to_the_range_and_closing_leaves_every_servo_as_it_was(rig):
    if rig.maker == "dynamixel":
        rig.index.put(11, 1, 5)  # the mode that other software left it in
    stranger = bytes(rig.wire.servos[STRANGER].memory)
    eeprom = bytes(rig.index.memory[: rig.index.eeprom_size])
    rig.drive(-5.0)
    assert rig.index.goal == pytest.approx(INDEX_OPEN + 1200 / 1900 * 2048, abs=2)
    rig.driver.close()
    assert (rig.index.goal, rig.index.duty_limit) == (None, 1.0)
    assert rig.index.memory[: rig.index.eeprom_size] == eeprom
    assert rig.wire.servos[STRANGER].memory == stranger


@pytest.mark.parametrize("side", [1, -1])
def test_effort_goes_with_the_duty_and_not_with_the_current(rig, side):
    rig.index.sense(2048, 0.0, side * 0.09 / STALL_TORQUES[rig.maker])
    efforts = rig.driver.efforts(rig.until(lambda report: report.efforts))
    assert (efforts["index"], efforts["ring"]) == pytest.approx((0.5, 0), abs=0.02)


@pytest.mark.parametrize("side", [1, -1])
def test_duty_that_only_turns_a_free_servo_is_no_effort(rig, side):
    free_speed = {"dynamixel": 103, "feetech": 52}[rig.maker] * math.tau / 60
    rig.index.sense(2048, side * 0.3 * free_speed, side * 0.3)
    assert rig.driver.efforts(rig.until(lambda report: report.efforts))["index"] < 0.1


def test_a_servo_that_stays_far_from_its_goal_is_named(rig):
    rig.drive()
    rig.ring.sense(rig.ring.goal, 0.0, 0.0)
    (note,) = rig.until(lambda report: report.notes).notes
    assert "servo 1 is far behind" in note


def test_a_servo_left_holding_by_an_earlier_bridge_goes_limp(rig):
    rig.index.memory[{"feetech": 40, "dynamixel": 64}[rig.maker]] = 1
    rig.until(lambda report: report.efforts)
    assert rig.index.goal is None


def test_garbled_packets_drop_nothing(rig):
    rig.wire.garbled = 0.05
    rig.drive()
    began = rig.now
    rig.until(lambda report: report.problem or rig.now > began + 3)
    assert rig.now > began + 3
    assert (rig.losses, rig.index.goal) == ([], pytest.approx(INDEX_OPEN, abs=2))


def test_one_overloaded_servo_is_named_and_the_others_hold(rig):
    rig.drive()
    rig.index.overload()
    rig.driver.write({"ring": OPEN})
    report = rig.until(lambda report: any("has shut down" in note for note in report.notes))
    assert "servo 1 has shut down (overload)" in report.notes[0]
    assert (report.problem, rig.losses) == ("", [])
    held = rig.ring.goal
    rig.driver.write({"ring": OPEN - 0.01})
    rig.until(lambda _: rig.ring.goal not in (held, None))


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda servo: servo.power_on(), "servo 1 reset"),
        (lambda servo: setattr(servo, "is_silent", True), "servo 1 does not answer"),
        (lambda servo: setattr(servo, "write", None), "SDK failed: TypeError"),
    ],
)
def test_a_fault_is_named_once_and_disarms(rig, fault, cause):
    rig.drive()
    fault(rig.index)
    rig.until(lambda _: rig.losses)
    rig.index.is_silent = False
    vars(rig.index).pop("write", None)
    rig.index.power_on()
    rig.driver.write({"index": OPEN})
    rig.until(lambda report: report.efforts)
    assert cause in rig.losses.pop()
    assert (rig.losses, rig.index.goal) == ([], None)
    rig.drive()
    assert rig.index.goal


def test_a_reset_just_as_the_torque_comes_on_does_not_lift_its_limit(rig):
    servo, write, torques = rig.index, rig.index.write, []

    def write_then_reset(address, data):
        error = write(address, data)
        if servo.goal is not None:
            torques.append(rig.stall_torque())
            if len(torques) == 1:
                servo.power_on()
        return error

    servo.write = write_then_reset
    rig.drive()
    rig.until(lambda _: rig.losses)
    assert "servo 1 reset" in rig.losses[0]
    assert max(torques) < 0.19


def test_a_missing_servo_and_another_model_are_named(rig):
    rig.ring.is_silent = True
    assert rig.until(lambda report: "servo 3 does not answer" in report.problem)
    rig.wire.servos[0].memory[:5] = bytes([9, 0, 0, 9, 0])
    assert rig.until(lambda report: "servo 0 is model 9" in report.problem)


@pytest.mark.parametrize(("model", "stall_torque", "tenths"), [(1240, 0.93, 50), (1220, 0.92, 111)])
def test_an_xc330_is_limited_by_its_own_rating(model, stall_torque, tenths):
    rig = Rig("dynamixel")
    rig.index.put(0, 2, model)
    rig.index.put(144, 2, tenths)
    rig.drive()
    assert rig.index.duty_limit * stall_torque == pytest.approx(0.18, rel=0.02)


def test_position_limits_that_would_cut_a_goal_are_named_and_nothing_moves(rig):
    rig.index.limit_positions(1000, 2200)
    rig.drive()
    assert "limits in servo 1's EEPROM keep it from 1000 to 2200" in rig.losses[0]
    assert rig.index.goal is rig.ring.goal is None


@pytest.mark.parametrize("maker", WIRES)
@pytest.mark.parametrize(
    ("index", "cause"),
    [
        ({"homing_offset": 300}, "homing offset was 300"),
        ({"baseline": {"curve": [[0, 0.01], [0.04, 0.05]], "fist": 0.03}}, "is of its current"),
    ],
)
def test_a_calibration_that_no_longer_fits_is_refused(maker, index, cause):
    rig = Rig(maker, **index)
    rig.drive()
    assert cause in rig.losses[0]
    assert rig.index.goal is None


@pytest.mark.parametrize("maker", WIRES)
def test_the_driver_of_a_hand_file_works_through_a_serial_port(maker, tmp_path):
    rig, cable, done = Rig(maker), Cable(tmp_path / "port"), threading.Event()

    def carry():
        while not done.wait(0.001):
            cable.carry(rig.wire)

    carrier = threading.Thread(target=carry)
    carrier.start()
    driver = driver_for(rig.config, rig.config.load_scene().hand(), str(cable.path))
    try:
        deadline = time.monotonic() + 20
        while not rig.index.goal and time.monotonic() < deadline:
            if driver.poll(time.monotonic()).efforts:
                driver.arm()
                driver.write({"index": OPEN})
            time.sleep(0.2)
        assert rig.index.goal == pytest.approx(INDEX_OPEN, abs=2)
    finally:
        driver.close()
        done.set()
        carrier.join()
        cable.unplug()
    assert rig.index.goal is None
