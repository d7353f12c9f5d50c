"""The SO-101's gripper from a loop that owns the bus, through Feetech's SDK."""

import functools

import pytest
from support.boards import needs_bus_sdks

from grasp_cert import Controller, FeetechGripper, GraspCertError, load_hand
from grasp_cert.hardware.drivers.bus_session import attach
from grasp_cert.sim.emulated_bench import with_emulated_baselines
from grasp_cert.sim.emulated_hand import EmulatedHand
from grasp_cert.sim.truth import grip_force
from grasp_cert.sim.world import World

GRIPPER = 6


@functools.cache
def calibrated():
    needs_bus_sdks()
    return with_emulated_baselines(load_hand("so101_hand"))


@pytest.mark.parametrize("rate", [30, 100])
@pytest.mark.parametrize(
    ("thing", "outcome", "verdict"),
    [("egg", "held", "certified"), ("none", "missed", "no_contact")],
)
def test_position_and_load_are_enough(rate, thing, outcome, verdict):
    hand = calibrated()
    import scservo_sdk as sdk

    emulated = EmulatedHand(hand, World(hand.load_scene(), thing))
    emulated.step(0.01)
    bus = sdk.sms_sts(attach(sdk.PortHandler("emulated"), emulated.board))
    controller, gripper = Controller(hand), FeetechGripper(hand, volts=7.4)
    bus.write2ByteTxRx(GRIPPER, 48, gripper.torque_limit)
    controller.grasp()
    peak = 0.0
    for _ in range(8 * rate):  # at 30 Hz, closing on nothing takes 6 s
        position, load = (bus.read2ByteTxRx(GRIPPER, address)[0] for address in (56, 60))
        commands = controller.step(gripper.observe(emulated.board.time, position, load))
        bus.write2ByteTxRx(GRIPPER, 42, gripper.goal(commands))
        for _ in range(round(100 / rate)):
            peak = max(peak, grip_force(emulated.step(0.01)))
    assert (controller.state.outcome, controller.certificate.verdict) == (outcome, verdict)
    assert peak <= controller.certificate.grip_force < 20
    assert (emulated.sim.object_pose()[0][2] == pytest.approx(0, abs=0.005)) == (thing == "egg")


def test_mistakes_are_named():
    with pytest.raises(GraspCertError, match="one servo"):
        FeetechGripper(load_hand("xl330_hand"), 5.0)
    with pytest.raises(GraspCertError, match="not 74"):
        FeetechGripper(load_hand("so101_hand"), 74)
    with pytest.raises(GraspCertError, match="load 5000"):
        FeetechGripper(load_hand("so101_hand"), 7.4).observe(0.0, 2048, 5000)
