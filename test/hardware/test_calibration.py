import os
import pty
import signal
import subprocess
import sys

import pytest
from support.boards import ArduinoBench, emulated_config, needs_bus_sdks, needs_emulator
from support.commands import grasp_cert

from grasp_cert import GraspCertError, load_hand
from grasp_cert.files.hand_file import load_config, locate, save_config, shipped_file
from grasp_cert.hardware.bench import Bench
from grasp_cert.hardware.calibration import Calibration
from grasp_cert.hardware.doctor import Result, examine
from grasp_cert.sim.circuit import build_with
from grasp_cert.sim.emulated_bench import emulated_bench


class Script:
    """An operator who types text and does things to the bench, in order."""

    def __init__(self, *steps):
        self.steps = [key for step in steps for key in (step if isinstance(step, str) else [step])]
        self.said = []
        self.say = self.show = self.said.append

    def key(self):
        step = self.steps.pop(0)
        return step if isinstance(step, str) else step() or ""


def session(bench, *steps):
    driven = Bench(bench.pulser, lambda: bench.time, bench.wait)
    driven.connect()
    return Calibration(load_config(shipped_file()), driven, Script(*steps))


def test_keys_find_the_direction_and_end_stops():
    bench = ArduinoBench()
    calibration = session(bench, "DDDDDDd\n", "a\n", "A" * 20 + "\n")
    calibration.servo("index")
    servo = calibration.config.servos["index"]
    assert (servo.direction, servo.open_pulse, servo.closed_pulse) == (-1, 1810, 800)
    assert {pulse.channel for pulse in bench.pulses} == {1}
    assert min(pulse.width for pulse in bench.pulses) == pytest.approx(800, abs=50)


def test_a_servo_left_alone_goes_limp():
    bench = ArduinoBench()
    calibration = session(bench, *[lambda: None] * 600, "q")
    with pytest.raises(KeyboardInterrupt):
        calibration.servo("thumb")
    assert bench.pulses
    assert bench.widths() == {}


def test_weights_give_a_curve_while_the_servos_are_powered():
    bench = ArduinoBench()

    def press(newtons):
        return lambda: bench.board.set_voltage(2, 5 * (newtons + 0.02) / (newtons + 1.02))

    steps = [
        press(0),
        "\n",
        "heavy\n",
        press(0.981),
        "100\n",
        "200\n",
        press(4.903),
        "500,0\n",
        "\n",
    ]
    calibration = session(bench, *steps)
    calibration.sensors(["middle"])
    assert len(bench.widths()) == 5
    sensor = calibration.config.sensors["middle"]
    assert len(sensor.curve) == 3
    assert sensor.force(1023 * 2.52 / 3.52)[0] == pytest.approx(2.5, rel=0.02)


def test_saving_round_trips_and_keeps_every_earlier_file(tmp_path):
    path, config = tmp_path / "hand.yaml", emulated_config()
    path.write_text("# first")
    assert save_config(config, path).read_text() == "# first"
    assert load_config(save_config(config, path)) == load_config(path) == config
    assert len(list(tmp_path.iterdir())) == 3


def test_a_failed_save_leaves_the_file_and_shows_the_new_values(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "hand.yaml"
    path.write_text("# first")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(GraspCertError, match=r"(?s)No space.*open_pulse: 2100"):
        save_config(emulated_config(), path)
    assert path.read_text() == "# first"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version: 1", "version: 2", "has version 2"),
        ("channel: 1", "channel: 0", "share a channel"),
        ("channel: 1", "channel: 9", "channels 0 to 7"),
        ("channel: 1", "channel: 1, open_pulse: 900, closed_pulse: 800", "must be longer"),
        (
            "channel: 1",
            "channel: 1, open_pulse: 900, closed_pulse: 9000",
            "servos.index.closed_pulse",
        ),
        ("pinky", "toe", "unknown servo 'toe'; choose from: thumb"),
        ("contacts: twin", "contacts: fsr", "needs sensors"),
    ],
)
def test_mistakes_in_a_hand_file_are_named(tmp_path, old, new, message):
    path = tmp_path / "hand.yaml"
    path.write_text(shipped_file().read_text().replace(old, new))
    with pytest.raises(GraspCertError, match=message):
        load_config(path).load_scene()


def test_with_shunts_it_finds_the_pins_and_the_ends_by_itself():
    needs_emulator()
    truth = load_config(locate("", emulate=True)).with_servo("thumb", shunt_pin=5)
    truth = truth.with_servo("ring", horn_radius=0.025, open_pulse=2250, closed_pulse=900)
    bench, operator = emulated_bench(truth), Script()
    bench.connect()
    calibration = Calibration(load_config(shipped_file()), bench, operator)
    calibration.look_for_shunts()
    assert (calibration.config.contacts, calibration.config.shunt_pins) == (
        "current",
        truth.shunt_pins,
    )
    calibration.servos(["index", "ring"], ask=False)
    for name in ("index", "ring"):
        found, true = calibration.config.servos[name], truth.servos[name]
        assert found.direction == true.direction
        assert abs(true.wound(found.open_pulse)) < 0.003
    stop = truth.servos["ring"].wound(calibration.config.servos["ring"].closed_pulse)
    assert 0.03 < stop < 0.055  # the model's finger has 42 mm of tendon, which then stretches
    (warning,) = [line for line in operator.said if "160°" in line]
    assert "index" in warning


@pytest.mark.parametrize("name", ["xl330_hand", "so101_hand"])
def test_it_finishes_rightly_on_a_slow_bus_that_garbles_packets(name):
    needs_bus_sdks()
    truth = blank = load_hand(name)
    for servo in truth.servos:
        blank = blank.with_servo(servo, open_pulse=None, closed_pulse=None)
    bench = emulated_bench(truth, build_with("poor-bus", []))
    bench.connect()
    readings = sum(bool(report.efforts) for report in bench.wait(2.0))
    assert readings <= 2 * 21
    calibration = Calibration(blank, bench, Script())
    calibration.servos(list(truth.servos), ask=False)
    calibration.baselines()
    calibration.weigh(list(truth.servos), 400)
    for servo, true in truth.servos.items():
        found = calibration.config.servos[servo]
        assert found.direction == true.direction
        assert abs(true.wound(found.open_pulse)) < 0.003
    assert {finding.result for finding in examine(bench, calibration.config)} == {Result.OK}


def test_an_emulated_calibration_never_takes_a_real_files_name(tmp_path):
    needs_bus_sdks()
    path = tmp_path / "jaw.yaml"
    save_config(load_hand("so101_hand"), path)
    before = path.read_text()
    done = grasp_cert("calibrate", "--emulate", "--config", path, "--weight", "300")
    assert done.returncode == 0, done.stderr
    assert path.read_text() == before
    assert load_config(tmp_path / "jaw.emulated.yaml").servos["gripper"].tension_scale


@pytest.mark.parametrize("ending", ["closed terminal", "SIGTERM"])
def test_what_is_finished_is_saved_however_the_sitting_ends(tmp_path, ending):
    needs_emulator()
    path = tmp_path / "hand.yaml"
    path.write_text(shipped_file().read_text())
    near, far = pty.openpty()
    command = [sys.executable, "-m", "grasp_cert", "calibrate", "--emulate", "--config", path]
    with subprocess.Popen(command, stdin=far, stdout=far, stderr=far) as process:
        os.close(far)
        for prompt, keys in ((b"thumb, on", b"\nDDDD\n"), (b"index, on", b"")):
            shown = b""
            while prompt not in shown:
                shown += os.read(near, 4096)
            os.write(near, keys)
        os.close(near)
        process.send_signal(signal.SIGTERM if ending == "SIGTERM" else signal.SIGHUP)
    assert load_config(tmp_path / "hand.emulated.yaml").servos["thumb"].closed_pulse == 1700
