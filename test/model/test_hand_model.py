"""The hand's model under joint readings that come faster than it is solved."""

import pytest

from grasp_cert import Observation, load_scene
from grasp_cert.model.hand_model import HandModel


def test_the_tendons_follow_every_reading_and_the_pose_is_never_5_ms_old():
    scene = load_scene("pinch")
    often, fresh = HandModel(scene), HandModel(scene)
    joints = often.parts.joint_names(often.parts.finger_joints())
    for tick in range(1, 20):
        seen = Observation(
            0.001 * tick,
            joints=dict.fromkeys(joints, 0.0005 * tick),
            efforts=dict.fromkeys(scene.hand().actuator_names, -0.2 * tick),
        )
        fresh.forget()
        state, exact = often.state(seen, True), fresh.state(seen, True)
        assert state.tendons == exact.tendons
        assert 0 <= seen.time - state.time < 0.005
        if state.time == seen.time:
            assert state.linkage.link_poses == pytest.approx(exact.linkage.link_poses)
    assert state.tendons.energy > 0
