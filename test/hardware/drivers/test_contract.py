"""What every driver must do. The truth is what comes out of the device's pins."""

import math

import pytest
from support.boards import ArduinoBench, Pca9685Bench, SerialBench, emulated_config, run

from grasp_cert.hardware.drivers.pulsed import PulsedServos

CONFIG = emulated_config()
OPEN = 0.1295  # m
METRES_PER_MICROSECOND = 0.0135 * math.pi / 1900  # half a turn of the horn takes 1900 µs
RESOLUTION = 5 * METRES_PER_MICROSECOND  # the PCA9685's


class Rig:
    def __init__(self, bench):
        self.bench = bench
        self.driver = PulsedServos(bench.pulser, CONFIG, CONFIG.load_scene().hand())

    def drive(self, commands, duration=0.1):
        def tick(now):
            self.driver.write(commands)
            return self.driver.poll(now)

        return run(self.bench, duration, tick)

    def positions(self):
        """Where each powered actuator is being sent."""
        widths = self.bench.widths()
        return {
            name: OPEN - abs(widths[servo.channel] - servo.open_pulse) * METRES_PER_MICROSECOND
            for name, servo in CONFIG.servos.items()
            if servo.channel in widths
        }

    def is_at(self, commands):
        return self.positions() == pytest.approx(commands, abs=RESOLUTION)


@pytest.fixture(params=["arduino", "emulated board", "pca9685"])
def rig(request, tmp_path):
    benches = {
        "arduino": lambda: SerialBench(tmp_path / "port"),
        "emulated board": ArduinoBench,
        "pca9685": Pca9685Bench,
    }
    rig = Rig(benches[request.param]())
    assert run(rig.bench, 0.2, rig.driver.poll)[-1].problem == ""
    yield rig
    rig.driver.close()


def test_nothing_moves_before_arming_and_a_command(rig):
    rig.drive({"thumb": 0.12})
    assert rig.positions() == {}
    rig.driver.arm()
    run(rig.bench, 0.1, rig.driver.poll)
    assert rig.positions() == {}
    rig.drive({"thumb": 0.12})
    assert rig.is_at({"thumb": 0.12})


def test_each_actuator_follows_its_command_and_those_left_out_go_limp(rig):
    rig.driver.arm()
    for commands in ({"thumb": 0.11, "index": 0.125}, {"index": 0.105}):
        rig.drive(commands)
        assert rig.is_at(commands)


def test_commands_are_held_to_the_stated_range(rig):
    rig.driver.arm()
    rig.drive({"thumb": -5.0, "index": 5.0})
    furthest = rig.driver.ranges["thumb"].furthest
    assert furthest == pytest.approx(OPEN - 1200 * METRES_PER_MICROSECOND)
    assert rig.is_at({"thumb": furthest, "index": OPEN})


def test_closing_lets_the_actuators_go_limp(rig):
    rig.driver.arm()
    rig.drive({"thumb": 0.12})
    assert rig.is_at({"thumb": 0.12})
    rig.driver.close()
    run(rig.bench, 0.1, lambda now: None)
    assert rig.positions() == {}


def test_a_reset_is_reported_once_and_needs_arming_again(rig):
    rig.driver.arm()
    rig.drive({"thumb": 0.12})
    rig.bench.reset()
    (lost,) = [report.lost for report in rig.drive({"thumb": 0.11}, 0.5) if report.lost]
    assert "reset" in lost
    assert "supply" in lost
    assert rig.positions() == {}
    rig.driver.arm()
    rig.drive({"thumb": 0.11})
    assert rig.is_at({"thumb": 0.11})
