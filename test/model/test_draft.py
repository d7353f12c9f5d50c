"""`grasp-cert init`, on hands whose parts are known."""

import subprocess
import sys

import pytest
import trimesh
from support.commands import ROOT, grasp_cert
from support.hands import FINGERS, HANDS, drafted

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


def test_it_tries_a_grasp_and_says_how_that_went(tmp_path):
    said = initialised(tmp_path, HANDS["weak"])
    assert ("A trial grasp held: `certified`" in said.stdout, said.stderr) == (True, "")
    loose = '<body name="box" pos="0 0 0.24"><freejoint/><geom size="0.01"/></body></worldbody>'
    said = initialised(tmp_path, HANDS["weak"].replace("</worldbody>", loose))
    assert "the object fell before it was gripped" in said.stderr


def initialised(folder, text, name="hand.xml", encoding="utf-8"):
    (folder / name).write_text(text, encoding)
    return grasp_cert("init", folder / name, "--out", folder / "scene.yaml", "--force")


def test_commands_stay_within_the_joints_range_and_a_free_base_is_moored(tmp_path):
    text = HANDS["weak"].replace('ctrlrange="0 0.04"', 'ctrlrange="-0.1 0.2"')
    said = initialised(tmp_path, text.replace('pos="0 0 0.3">', 'pos="0 0 0.3"><freejoint/>'))
    assert "A trial grasp held" in said.stdout
    (grip,) = load_scene(tmp_path / "scene.yaml").hand().actuators
    assert (grip.open, grip.closed) == (0, 0.04)


def test_a_finger_with_a_tendon_among_its_servos(tmp_path):
    text, tendons = HANDS["jointed"], ""
    for name in FINGERS:
        text = text.replace(f'joint="{name}_tip" kp', f'tendon="{name}" kp')
        tendons += f'<fixed name="{name}"><joint joint="{name}_tip" coef="0.8"/></fixed>'
    text = text.replace("<actuator>", f"<tendon>{tendons}</tendon><actuator>")
    assert "A trial grasp held" in initialised(tmp_path, text).stdout


def test_a_name_in_latin_1_and_a_tiny_timestep_are_named(tmp_path):
    said = initialised(tmp_path, HANDS["weak"].replace('"base"', '"b\xe4se"'), encoding="latin-1")
    assert (said.returncode, "not UTF-8" in said.stderr) == (2, True)
    said = initialised(tmp_path, HANDS["weak"].replace("<option ", '<option timestep="1e-7" '))
    assert (said.returncode, "timestep" in said.stderr) == (2, True)


def jaws_urdf(pad):
    def link(name, shape):
        mass = '<mass value="0.03"/><inertia ixx="1e-5" iyy="1e-5" izz="1e-5" ixy="0" ixz="0" iyz="0"/>'
        looks = '<visual><geometry><mesh filename="package://jaws/lost.dae"/></geometry></visual>'
        return f"""<link name="{name}"><inertial>{mass}</inertial>{looks}
        <collision><geometry>{shape}</geometry></collision></link>"""

    def slide(name, side, ends, more=""):
        return f"""<joint name="{name}_slide" type="prismatic"><parent link="palm"/><child link="{name}"/>
        <origin xyz="0 {0.004 * side} 0.05"/><axis xyz="0 1 0"/>
        <limit {ends} effort="30" velocity="1"/>{more}</joint>"""

    mimic = '<mimic joint="left_slide" multiplier="-1"/>'
    return f"""<robot name="jaws">{link("palm", '<box size="0.02 0.1 0.02"/>')}
    {link("left", pad)}{link("right", pad)}{slide("left", 1, 'lower="0" upper="0.03"')}
    {slide("right", -1, 'lower="-0.03" upper="0"', mimic)}</robot>"""


def test_a_urdf_with_a_mimic_joint_and_a_packages_meshes(tmp_path):
    folder = tmp_path / "jaws" / "urdf"
    folder.mkdir(parents=True)
    text = jaws_urdf('<mesh filename="package://jaws/pad.stl" scale="0.001 0.001 0.001"/>')
    assert (
        "cannot find the mesh package://jaws/pad.stl" in initialised(folder, text, "j.urdf").stderr
    )
    trimesh.creation.box([20, 8, 30]).export(tmp_path / "jaws" / "pad.stl")
    assert "A trial grasp held: `certified`" in initialised(folder, text, "j.urdf").stdout
    scene = load_scene(folder / "scene.yaml")
    assert scene.hand().actuator_names == ["left_slide"]
    assert EmptyHand(scene).opening() == pytest.approx(0.06, abs=0.001)
    assert stated_opening(scene).open == pytest.approx(0.03)
    loop = subprocess.check_output(
        [sys.executable, ROOT / "examples" / "own_mujoco_loop.py", folder / "scene.yaml"], text=True
    )
    assert "closed: held" in loop
