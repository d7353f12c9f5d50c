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
