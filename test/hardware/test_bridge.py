import math

import numpy as np
import pytest
from support.boards import ArduinoBench, armed_bridge, bridge_on, emulated_config, run

from grasp_cert import Certificate, GraspCertError, Verdict
from grasp_cert.core.health import Level
from grasp_cert.files.hand_file import load_config, shipped_file

OPEN = {0: 2100, 1: 850, 2: 900, 3: 2150, 4: 880}
DIRECTIONS = {0: -1, 1: 1, 2: 1, 3: -1, 4: 1}


@pytest.fixture
def bench():
    return ArduinoBench()


@pytest.fixture
def bridge(bench):
    return armed_bridge(bench, emulated_config(scene="cylinder"))


def feel(bridge, force):
    bridge.report_forces(
        Certificate(
            verdict=Verdict.CERTIFIED,
            reason="",
            grip_force=force,
            finger_forces=(force, 0, 0, 0, 0),
        )
    )


def test_it_starts_disarmed_and_then_starts_servos_one_by_one(bench):
    config = emulated_config()
    bridge = bridge_on(bench.pulser, config)
    run(bench, 0.5, lambda now: (bridge.command(np.full(5, 0.11)), bridge.step(now)))
    assert bench.pulses == []
    assert "call resume" in bridge.condition()
    bridge.resume()
    run(bench, 1.0, bridge.step)
    starts = [
        next(pulse.start for pulse in bench.pulses if pulse.channel == channel) for channel in OPEN
    ]
    assert np.diff(starts) == pytest.approx(0.15, abs=0.025)
    assert bench.widths() == pytest.approx(OPEN, abs=2)


def test_length_becomes_each_servos_own_pulse(bench, bridge):
    bridge.command(bridge.hand.open - 0.0135 * math.pi / 2)  # a quarter turn of the horn
    run(bench, 0.3, bridge.step)
    assert bench.widths() == pytest.approx({k: OPEN[k] + 950 * DIRECTIONS[k] for k in OPEN}, abs=2)


def test_travel_and_slew_hold_whatever_is_sent(bench, bridge):
    for length in (-1e9, 1e9, 0.0):
        bridge.command(np.full(5, length))
        run(bench, 0.3, bridge.step)
    with pytest.raises(GraspCertError):
        bridge.command(np.full(5, np.nan))
    widths = [pulse.width for pulse in bench.pulses if pulse.channel == 1]
    assert (min(widths), max(widths)) == pytest.approx((850, 2050), abs=2)
    assert np.abs(np.diff(widths)).max() < 1.15 * 600 * 0.02 * 1900 / 180


def test_uncalibrated_servos_keep_to_a_narrow_range(bench):
    bridge = armed_bridge(bench, load_config(shipped_file()))
    bridge.command(np.zeros(5))
    run(bench, 0.5, bridge.step)
    widths = [pulse.width for pulse in bench.pulses]
    assert (min(widths), max(widths)) == pytest.approx((1500, 1600), abs=2)
    assert bench.widths() == pytest.approx(dict.fromkeys(OPEN, 1600), abs=2)
    assert "calibrate" in bridge.condition()


def test_stop_pre_empts_a_move_and_keeps_the_servos_powered(bench, bridge):
    bridge.command(np.zeros(5))
    run(bench, 0.06, bridge.step)
    bridge.stop()
    run(bench, 0.03, bridge.step)
    frozen = bench.widths()
    run(bench, 2.0, lambda now: (bridge.command(np.zeros(5)), bridge.step(now)))
    assert bench.widths() == pytest.approx(frozen, abs=2)
    assert 1000 < frozen[1] < 1400


def test_a_stalled_servo_backs_off_to_a_tension_that_it_can_sustain(bench, bridge):
    def blocked_thumb(now):
        stretch = 0.1195 - bridge.lengths[0]
        feel(bridge, max(stretch, 0) / 0.013 * 1.7)
        bridge.command(np.full(5, 0.1065))
        bridge.step(now)
        return stretch / 0.013

    effort = run(bench, 9.0, blocked_thumb)
    assert effort[2400] == pytest.approx(1.0)
    assert 0.68 < min(effort[3000:]) <= max(effort[3000:]) <= 0.7
    assert bridge.lengths[1:] == pytest.approx(0.1065)
    assert "backed off after a stall: thumb" in bridge.condition()


def test_without_any_certificate_a_closed_finger_is_taken_to_be_stalled(bench, bridge):
    bridge.command(np.full(5, 0.11))
    run(bench, 7.0, bridge.step)
    assert bridge.hand.open - bridge.lengths == pytest.approx(0.7 * 0.013, abs=1e-4)


def test_a_hiccup_of_the_host_drops_nothing(bench, bridge):
    bridge.command(np.full(5, 0.125))
    run(bench, 0.2, bridge.step)
    turn = math.degrees((0.1295 - 0.125) / 0.0135) * 1900 / 180
    held = {channel: OPEN[channel] + turn * DIRECTIONS[channel] for channel in OPEN}
    bench.wait(0.8)
    assert bench.widths() == pytest.approx(held, abs=2)
    run(bench, 0.2, bridge.step)
    assert (bridge.condition(), bridge.level()) == ("armed", Level.OK)


def test_a_board_that_resets_is_an_error_until_it_is_armed_again(bench, bridge):
    bench.reset()
    run(bench, 0.3, bridge.step)
    assert (bridge.ready, bridge.level(), bench.widths()) == (False, Level.ERROR, {})
    bridge.resume()
    run(bench, 1.0, bridge.step)
    assert bridge.level() == Level.OK
    assert bench.widths() == pytest.approx(OPEN, abs=2)
