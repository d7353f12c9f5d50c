import numpy as np
import pytest

from grasp_cert import load_scene
from grasp_cert.model.scene_model import load_model
from grasp_cert.view.camera import FIELD_OF_VIEW, camera_pose


def sight(name):
    scene = load_scene(name)
    position, target = camera_pose(load_model(scene), scene.carry)
    return position, (target - position) / np.linalg.norm(target - position)


@pytest.mark.parametrize("block", [(0.05, 0, -0.015), (0.05, 0, 0.085), (0.45, 0, 0.085)])
def test_the_arms_whole_swing_is_in_view_from_the_side(block):
    position, ahead = sight("arm")
    toward = block - position
    assert toward @ ahead / np.linalg.norm(toward) > np.cos(FIELD_OF_VIEW / 2)
    assert abs(ahead[0]) < 0.3


def test_the_cup_is_seen_from_above_and_across_its_dent():
    _, ahead = sight("cup")
    assert ahead[2] < -0.8
    assert ahead[0] == pytest.approx(0, abs=0.05)
