"""One contract for both boards, then what is particular to each."""

import shutil

import pytest
from support.boards import ArduinoBench, Pca9685Bench, needs_emulator, run

from grasp_cert.core.resources import share
from grasp_cert.hardware.drivers.emulator import EmulatedBoard

TRAVEL = {0: (1000, 2000), 3: (600, 2400)}
STEP = 5  # µs, the PCA9685's resolution


@pytest.fixture(params=[ArduinoBench, Pca9685Bench])
def bench(request):
    bench = request.param()
    assert run(bench, 0.1, bench.backend.poll)[-1].problem == ""
    return bench


def drive(bench, widths, duration=0.1):
    return run(
        bench, duration, lambda now: (bench.backend.write(widths), bench.backend.poll(now))[1]
    )


def test_nothing_pulses_before_arming_and_a_command(bench):
    drive(bench, {0: 1500})
    assert bench.widths() == {}
    bench.backend.arm(TRAVEL)
    run(bench, 0.1, bench.backend.poll)
    assert bench.widths() == {}


def test_pulses_follow_commands_within_the_travel(bench):
    bench.backend.arm(TRAVEL)
    drive(bench, {0: 1234, 3: 2345})
    assert bench.widths() == pytest.approx({0: 1234, 3: 2345}, abs=STEP / 2)
    drive(bench, {0: 2400, 5: 1500})
    assert bench.widths() == pytest.approx({0: 2000}, abs=STEP)


def test_closing_lets_the_servos_go_limp(bench):
    bench.backend.arm(TRAVEL)
    drive(bench, {0: 1500})
    bench.backend.close()
    bench.wait(0.1)
    assert bench.widths() == {}


def test_a_reset_is_reported_once_and_needs_arming_again(bench):
    bench.backend.arm(TRAVEL)
    drive(bench, {0: 1500})
    bench.reset()
    (lost,) = [report.lost for report in drive(bench, {0: 1600}, 0.5) if report.lost]
    assert "reset" in lost
    assert "supply" in lost
    assert bench.widths() == {}
    bench.backend.arm(TRAVEL)
    drive(bench, {0: 1600})
    assert bench.widths() == pytest.approx({0: 1600}, abs=STEP)


def test_an_untrimmed_oscillator_shortens_the_pulses():
    bench = Pca9685Bench(oscillator=27e6, believed=25e6)
    bench.backend.poll(0)
    bench.backend.arm(TRAVEL)
    drive(bench, {0: 1500})
    assert bench.widths()[0] == pytest.approx(1500 * 25 / 27, abs=STEP)


def test_an_i2c_hiccup_drops_nothing_but_a_long_outage_is_reported():
    bench = Pca9685Bench()
    bench.backend.poll(0)
    bench.backend.arm(TRAVEL)
    drive(bench, {0: 1500})
    bench.connected = False
    assert not any(report.lost for report in drive(bench, {0: 1600}, 0.3))
    bench.connected = True
    drive(bench, {0: 1600}, 0.2)
    assert bench.widths() == pytest.approx({0: 1600}, abs=STEP)
    bench.connected = False
    assert any("may still be pulsing" in report.lost for report in drive(bench, {0: 1600}, 1.5))


def test_the_wrong_firmware_version_is_named_and_cannot_be_armed(tmp_path):
    needs_emulator()
    sources = shutil.copytree(share() / "firmware", tmp_path / "firmware")
    sketch = sources / "servo_hand" / "servo_hand.ino"
    sketch.write_text(sketch.read_text().replace("PROTOCOL_VERSION = 1", "PROTOCOL_VERSION = 7"))
    bench = ArduinoBench(board=EmulatedBoard(sources))
    assert "protocol version 7, not 1" in run(bench, 0.1, bench.backend.poll)[-1].problem
    bench.backend.arm(TRAVEL)
    drive(bench, {0: 1500})
    assert bench.pulses == []


def test_a_board_in_its_bootloader_is_left_alone_and_waited_for():
    bench = ArduinoBench()
    assert {bench.backend.poll(now / 10 - 1.5).problem for now in range(15)} == {
        "waiting for the board's handshake"
    }
    assert bench.board.out_waiting == 0
    assert run(bench, 0.1, bench.backend.poll)[-1].problem == ""
