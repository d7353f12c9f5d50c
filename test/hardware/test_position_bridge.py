import numpy as np
import pytest

from grasp_cert import GraspCertError, load_scene
from grasp_cert.hardware.position_bridge import PositionBridge


@pytest.fixture
def bridge():
    jaws = {
        "jaws": {
            "open": 0,
            "closed": 0.035,
            "joint": {"name": "knuckle", "open": 0.8, "closed": 0.1},
        }
    }
    fingers = {name: {"bodies": [name], "actuators": jaws} for name in ("left", "right")}
    return PositionBridge(load_scene({"extends": "arm", "fingers": fingers}))


def test_it_starts_where_the_joint_is_and_sends_nothing_until_the_gate_moves(bridge):
    assert bridge.command(np.array([0.01]), 0.0) is None
    bridge.hear({"elbow": 1.0, "knuckle": 0.45}, 1.0)
    assert bridge.in_force == pytest.approx([0.0175])
    assert bridge.command(bridge.in_force, 1.0) is None
    assert bridge.command(np.array([0.035]), 1.0) == pytest.approx([0.1])
    with pytest.raises(GraspCertError, match="must be from"):
        bridge.command(np.array([0.04]), 1.0)


def test_a_gripping_joint_keeps_its_command_through_a_silence(bridge):
    bridge.hear({"knuckle": 0.8}, 1.0)
    bridge.command(np.array([0.03]), 1.0)
    bridge.hear({"elbow": 1.0, "knuckle": np.nan}, 2.0)
    assert bridge.silent_joints(2.0) == ["knuckle"]
    assert bridge.command(np.array([0.035]), 2.0) is None
    bridge.hear({"knuckle": 0.5}, 3.0)
    assert (bridge.silent_joints(3.0), bridge.in_force.tolist()) == ([], [0.03])


def close(bridge, joint, grip=lambda flexion: 0.0):
    """Command a steady closing for a second. Returns the flexion at which it was withdrawn."""
    bridge.hear({"knuckle": joint(0.0)}, 0.0)
    for tick in range(1, 101):
        now, flexion = tick / 100, 0.008 * tick
        bridge.command(np.array([0.035 * flexion]), now)
        if tick % 7 == 0:  # as slowly as a Franka Hand reports
            bridge.hear({"knuckle": joint(flexion)}, now)
        bridge.feel(grip(flexion))
        if bridge.take_back(now):
            return flexion
    return None


def blocked_at(flexion):
    """A joint that follows 0.1 s late, up to there."""
    return lambda wanted: 0.8 - 0.7 * np.clip(wanted - 0.08, 0, flexion)


@pytest.mark.parametrize("stops_at", [0.0, 0.3])
def test_a_command_that_has_no_effect_is_withdrawn(bridge, stops_at):
    assert close(bridge, blocked_at(stops_at)) < stops_at + 0.4
    assert bridge.in_force[0] / 0.035 == pytest.approx(stops_at, abs=0.1 * bool(stops_at))
    assert bridge.stuck_joints() == ["knuckle"]
    bridge.hear({"knuckle": 0.3}, 1.0)
    assert bridge.stuck_joints() == []


def test_a_joint_that_is_late_or_presses_on_an_object_keeps_its_command(bridge):
    assert close(bridge, blocked_at(0.2), lambda flexion: 5 * max(flexion - 0.28, 0)) is None
    assert bridge.take_back(100.0) is None
    assert bridge.in_force == pytest.approx([0.028])


def test_a_release_is_never_withdrawn_although_nothing_shows_it(bridge):
    close(bridge, blocked_at(0.2), lambda flexion: 5 * max(flexion - 0.28, 0))
    bridge.feel(np.nan)
    bridge.command(np.array([0.015]), 1.0)
    assert bridge.take_back(5.0) is None


def test_a_hand_that_is_found_closed_may_be_gripping_until_it_feels_nothing(bridge):
    bridge.hear({"knuckle": 0.45}, 1.0)
    for grip, may_be_gripping in ((np.nan, True), (4.0, True), (0.0, False)):
        bridge.feel(grip)
        assert bridge.may_be_found_gripping == may_be_gripping
