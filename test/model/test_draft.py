"""`grasp-cert init`, on hands whose parts are known."""

import pytest
from support.commands import ROOT, grasp_cert
from support.hands import HANDS, drafted

from grasp_cert import GraspCertError, load_scene
from grasp_cert.files.scene import stated_opening
from grasp_cert.model.empty_hand import EmptyHand
from grasp_cert.model.scene_model import load_model


def test_two_commands_take_a_bare_hand_to_the_demo_and_nothing_is_overwritten(tmp_path):
    model = tmp_path / "my models" / "jaws.xml"
    model.parent.mkdir()
    model.write_text(HANDS["linkage"])
    out = tmp_path / "scenes" / "jaws.yaml"
    said = grasp_cert("init", model, "--out", out)
    assert (said.returncode, "object: a block, added" in said.stdout) == (0, True)
    assert load_model(load_scene(out)).palm_frame == "base"
    out.write_text(mine := out.read_text() + "# mine\n")
    again = grasp_cert("init", model, "--out", out)
    assert (again.returncode, "--force" in again.stderr, out.read_text()) == (2, True, mine)
    assert grasp_cert("init", model, "--out", model, "--force").returncode == 2
    assert model.read_text() == HANDS["linkage"]


def test_a_linkage_is_one_finger_and_coupled_jaws_share_their_actuator(tmp_path):
    scene = drafted("linkage", tmp_path)
    assert {name: finger.bodies for name, finger in scene.fingers.items()} == {
        side: [f"{side}_crank", f"{side}_rocker"] for side in ("left", "right")
    }
    assert [
        (each.name, each.open, each.closed, each.fingers) for each in scene.hand().actuators
    ] == [("grip", 0, 255, (0, 1))]
    assert EmptyHand(scene).opening() == pytest.approx(2 * (0.046 - 0.004 - 0.003), abs=0.001)


def test_the_gripper_action_of_a_draft_is_in_its_joints_units(tmp_path):
    ends = stated_opening(drafted(ROOT / "urdf_mjcf" / "arm.xml", tmp_path))
    assert (ends.open, ends.closed) == pytest.approx((0, 0.035), abs=0.001)
    assert stated_opening(drafted("jointed", tmp_path)).closed == 0  # m, with no single joint


def test_an_arm_is_left_out_and_the_models_own_object_is_used(tmp_path):
    scene = drafted(ROOT / "urdf_mjcf" / "arm.xml", tmp_path)
    assert (scene.palm, scene.object, scene.hand().actuator_names) == ("palm", "object", ["jaws"])
    assert [path.name for path in tmp_path.iterdir()] == ["scene.yaml"]


def test_a_single_jaw_closes_on_the_palm_and_a_fourth_finger_stays_put(tmp_path):
    single = drafted("single jaw", tmp_path)
    assert (single.palm, list(single.fingers)) == ("wrist", ["jaw"])
    assert single.hand().travel[0] < 0
    jointed = drafted("jointed", tmp_path)
    moving = {
        jointed.hand().fingers[each.fingers[0]]
        for each in jointed.hand().actuators
        if each.open != each.closed
    }
    assert moving == {"thumb", "index", "middle"}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('<position name="grip" joint="left" kp="100" ctrlrange="0 0.04"/>', "", "no actuator"),
        ('<position name="grip"', "<position", "give it a name"),
        (
            '<position name="grip" joint="left" kp="100" ctrlrange="0 0.04"',
            '<motor name="grip" joint="left"',
            "ctrlrange",
        ),
        ("<mujoco>", "<mujoco", "cannot load"),
    ],
)
def test_what_cannot_be_guessed_is_named(tmp_path, old, new, words):
    (tmp_path / "odd.xml").write_text(HANDS["weak"].replace(old, new))
    with pytest.raises(GraspCertError, match=words):
        drafted(tmp_path / "odd.xml", tmp_path)


def test_other_machines_and_bodies_do_not_confuse_it(tmp_path):
    camera = (
        '<body name="block" pos="0.2 0 0"><joint name="pan" damping="1"/><geom size="0.01"/></body>'
    )
    text = HANDS["weak"].replace("</worldbody>", f"{camera}</worldbody>")
    (tmp_path / "both.xml").write_text(
        text.replace("</actuator>", '<position name="pan" joint="pan"/></actuator>')
    )
    assert drafted(tmp_path / "both.xml", tmp_path).hand().actuator_names == ["grip"]
