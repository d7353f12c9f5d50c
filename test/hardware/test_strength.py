"""What calibration measures of each servo, against the emulated servos' own figures."""

import numpy as np
import pytest
from support.boards import needs_bus_sdks, needs_emulator

from grasp_cert import Controller, GraspCertError, load_hand
from grasp_cert.hardware.drivers.efforts import EffortMeter
from grasp_cert.hardware.strength import GUIDE_LOSS, measure_stall_currents, weigh
from grasp_cert.sim.circuit import Build
from grasp_cert.sim.emulated_bench import emulated_bench, with_emulated_baselines
from grasp_cert.studies.feeling_hand import FeelingHand


def connected(name, build=None):
    needs_emulator()
    config = load_hand(name)
    bench = emulated_bench(config, build)
    bench.connect()
    return config, bench


def test_stall_currents_the_reference_and_the_shared_ground_are_measured():
    config, bench = connected("feeling_hand", Build(5))
    circuit = bench.assistant.electronics.circuit
    found = measure_stall_currents(bench, config, list(config.servos))
    currents = [servo.stall_current for servo in found.servos.values()]
    assert currents == pytest.approx(circuit.stall_currents, rel=0.12)
    assert np.ptp(circuit.stall_currents) > 0.25
    assert found.board.reference == pytest.approx(circuit.reference, rel=0.01)
    assert found.board.shared_ground == pytest.approx(circuit.shared_ground, abs=0.004)

    # One servo's pull does not show on the others, and another USB port changes nothing.
    bench.assistant.hold_fingers(True)
    for reference in (4.5, 5.25):
        circuit.reference = reference
        bench.assistant.board.set_supply(reference)
        bench.board.close()
        bench.board = bench.assistant.electronics.driver()
        bench.connect()
        bench.arm({1: (500, 2400)})
        bench.start({1: 2200}, 0.8)
        meter = EffortMeter(found)
        read = [list(each.values()) for report in bench.wait(0.3) if (each := meter.read(report))]
        true = bench.assistant.state.effort
        assert np.mean(read, axis=0) == pytest.approx(true, abs=0.045)


def test_a_finger_that_nobody_holds_gives_no_stall_current():
    config, bench = connected("feeling_hand")
    bench.assistant.hold_fingers = lambda is_held: None
    with pytest.raises(GraspCertError, match="index did not stall"):
        measure_stall_currents(bench, config, ["index"])


def test_a_weight_gives_the_motors_torque_less_its_gears_loss():
    needs_bus_sdks()
    config, bench = connected("xl330_hand", Build(3))
    servos = bench.assistant.electronics.mechanism
    true = servos.torque[1] / 0.52 / (1 + servos.load_share[1]) / GUIDE_LOSS
    scale = weigh(bench, config, "index", 4.0).servos["index"].tension_scale
    assert scale == pytest.approx(true, rel=0.05)
    with pytest.raises(GraspCertError, match="use one that takes from 8%"):
        weigh(bench, config, "index", 0.2)


def test_servos_that_were_never_measured_get_wider_bounds_and_keep_the_crush_limit():
    """The hand file says 0.7 A, as every file of version 1 did, and the servos stall at half that."""
    needs_emulator()
    config = with_emulated_baselines(load_hand("feeling_hand"), is_weighed=False)
    config = config.model_copy(update={"certificate": {"crush_force": 6, "assumed_load": 5}})
    for name, servo in config.servos.items():
        curve = [(at, effort / 2) for at, effort in servo.baseline.curve]
        baseline = {"curve": curve, "fist": servo.baseline.fist}
        config = config.with_servo(
            name, stall_current=2 * servo.stall_current, stall_measured=False, baseline=baseline
        )
    rig = FeelingHand(config, "cup")
    rig.grasp()
    rig.run(1.0)
    assert 0.5 < rig.peak_force < rig.certificate.grip_force < 6.6
    assert "no weight has calibrated it" in rig.certificate.assumptions


def test_an_sts3215_is_refused_by_name_on_a_tendon():
    needs_bus_sdks()
    config = load_hand("xl330_hand").with_board(type="feetech")
    for name in config.servos:
        config = config.with_servo(name, baseline={"curve": [[0, 0], [1, 0]], "fist": 0.03})
    with pytest.raises(GraspCertError, match="cannot be used for thumb: an STS3215's gears stick"):
        Controller(config)
