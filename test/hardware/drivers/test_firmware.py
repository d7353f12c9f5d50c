"""The compiled sketch under simavr, on the board's own clock."""

import random

import numpy as np
import pytest
from support.boards import ArduinoBench, run

from grasp_cert.hardware.drivers import protocol
from grasp_cert.hardware.drivers.protocol import Info, Kind, Reader, Status

WIDE = dict.fromkeys(range(8), (400, 2450))


def armed(travel, hold_time=1.0):
    bench = ArduinoBench(hold_time)
    run(bench, 0.1, bench.pulser.poll)
    bench.pulser.arm(travel)
    run(bench, 0.03, bench.pulser.poll)
    return bench


def damaged(frames, count):
    """Frames with a changed byte, cut frames, and random bytes."""
    rng = random.Random(0)
    for index in range(count):
        frame = bytearray(rng.choice(frames)[1:-1])
        if index % 3 == 0:
            frame[rng.randrange(len(frame))] ^= rng.randrange(1, 256)
        elif index % 3 == 1:
            frame = frame[: rng.randrange(1, len(frame))]
        else:
            frame = rng.randbytes(rng.choice([1, 3, 6, 10, 22, 60]))
        yield bytes(frame) + b"\0"


def test_pulses_are_within_two_microseconds_while_commands_stream():
    bench, rng = armed(WIDE), np.random.default_rng(0)
    for widths in [np.full(8, 400), np.full(8, 2450), *rng.integers(400, 2451, (30, 8))]:
        commanded = dict(enumerate(widths.tolist()))
        run(bench, 0.03, lambda _, commanded=commanded: bench.pulser.write(commanded))
        bench.pulses = []
        run(bench, 0.06, lambda _, commanded=commanded: bench.pulser.write(commanded))
        assert len(bench.pulses) >= 23
        assert max(abs(pulse.width - commanded[pulse.channel]) for pulse in bench.pulses) <= 2
    assert np.diff([pulse.start for pulse in bench.pulses if pulse.channel == 0]) == pytest.approx(
        0.02, abs=3e-6
    )


def test_a_silent_host_gets_the_hold_time_and_then_limp_servos():
    bench = armed(WIDE, hold_time=2.0)
    bench.pulser.write({0: 1500})
    began = bench.time
    bench.wait(3.0)
    assert bench.pulses[-1].start - began == pytest.approx(2.0, abs=0.04)
    assert all(pulse.width == pytest.approx(1500, abs=2) for pulse in bench.pulses)
    assert "let go" in bench.pulser.poll(bench.time).lost


@pytest.mark.parametrize("phase", np.arange(0, 0.02, 0.0013))
def test_the_last_pulse_is_whole(phase):
    bench = armed(WIDE)
    bench.pulser.write(dict.fromkeys(range(8), 2400))
    bench.wait(0.05 + phase)
    bench.pulser.close()
    bench.wait(0.05)
    before_arming_again = len(bench.pulses)
    bench.board.write(
        protocol.arm_frame(WIDE, 1.0) + protocol.pulses_frame(dict.fromkeys(range(8), 2400))
    )
    bench.wait(0.03)  # a pin left high would now end a very long pulse
    assert 16 <= before_arming_again <= len(bench.pulses) - 8
    assert [pulse.width for pulse in bench.pulses] == pytest.approx(
        [2400] * len(bench.pulses), abs=2
    )


def test_voltages_come_back_within_a_count():
    bench = ArduinoBench()
    volts = np.array([0, 0.1, 1.0, 2.5, 4.2, 5.0])
    for pin, value in enumerate(volts):
        bench.board.set_voltage(pin, value)
    readings = [report.analog for report in run(bench, 1.0, bench.pulser.poll) if report.analog]
    assert len(readings) > 90
    assert readings[-1] == pytest.approx(volts / 5 * 1023, abs=1)


def test_the_newest_command_wins_over_a_flood():
    bench = armed(WIDE)
    for width in range(500, 2400):
        bench.pulser.write({0: width})
    run(bench, 0.03, lambda _: bench.pulser.write({0: 700}))
    assert bench.widths() == pytest.approx({0: 700}, abs=2)


def test_the_firmware_survives_100000_bad_frames():
    bench = armed({0: (1000, 2000)}, hold_time=60)
    hostile = [
        protocol.arm_frame(WIDE, 1),
        protocol.pulses_frame(dict.fromkeys(range(8), 2400)),
        protocol.frame(Kind.DISARM),
        protocol.frame(Kind.HELLO),
    ]
    frames, reader, statuses = list(damaged(hostile, 100_000)), Reader(), []
    for start in range(0, len(frames), 1000):
        # Sound frames that ask for too much go with them.
        bench.board.write(hostile[0] + hostile[1] + b"".join(frames[start : start + 1000]))
        while bench.board.out_waiting:
            bench.wait(0.05)
        statuses += [
            message for message in reader.read(bench.board.read()) if isinstance(message, Status)
        ]
    assert np.sum(np.diff([status.bad_frames for status in statuses]) % 2**16) > 99_000
    assert {status.state for status in statuses} == {protocol.State.ARMED}
    assert {pulse.channel for pulse in bench.pulses} == {0}
    assert max(abs(pulse.width - 2000) for pulse in bench.pulses) <= 2
    bench.board.write(b"\x55cut" + protocol.pulses_frame({0: 1234}))
    bench.wait(0.05)
    assert bench.widths() == pytest.approx({0: 1234}, abs=2)


def test_the_host_survives_100000_bad_frames():
    sound = [protocol.frame(Kind.STATUS, bytes(range(1, 20))), protocol.frame(Kind.INFO, b"\x01")]
    stream, reader = b"".join(damaged(sound, 100_000)), Reader()
    assert [
        message for at in range(0, len(stream), 37) for message in reader.read(stream[at : at + 37])
    ] == []
    assert reader.bad_frames > 99_000
    assert list(reader.read(b"\xff" * 10_000 + sound[1])) == [Info(1)]
