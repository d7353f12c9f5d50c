"""The controller in someone else's loop. The truth is MuJoCo's own."""

import copy
import re
import subprocess
import sys

import mujoco
import numpy as np
import pytest
from support.commands import ROOT

from grasp_cert import Certifier, Controller, GraspCertError, MujocoHand, load_scene

ROBOTIQ = ROOT.parent / "shared" / "models" / "robotiq_2f85"
pytestmark = pytest.mark.filterwarnings("ignore:Attaching a spec")


def own_model(scene, edit=lambda spec: None):
    spec = mujoco.MjSpec.from_file(str(scene.model))
    edit(spec)
    model = spec.compile()
    return model, mujoco.MjData(model)


def grasp(model, data, scene, duration=2.0):
    hand = MujocoHand(model, data, scene)
    controller = Controller(scene)
    controller.grasp()
    while data.time < duration:
        mujoco.mj_step(model, data)
        hand.write(controller.step(hand.read()))
    return hand, controller


def among_other_things(spec):
    """Another machine comes first in the model, and the whole rig stands elsewhere, turned."""
    rig = spec.copy()
    for each in (*spec.actuators, *spec.tendons, *spec.worldbody.bodies, *spec.worldbody.geoms):
        spec.delete(each)
    other = spec.worldbody.add_body(name="other", pos=[2, 0, 0])
    other.add_joint(name="other")
    other.add_geom(size=[0.01, 0, 0])
    spec.add_actuator(name="other", target="other", trntype=mujoco.mjtTrn.mjTRN_JOINT)
    place = spec.worldbody.add_frame(pos=[0.5, -1, 0.3], quat=[0.8, 0, 0, 0.6])
    spec.attach(rig, frame=place, prefix="")


@pytest.mark.filterwarnings("error:in the model")
def test_reading_changes_nothing_and_writing_only_the_hands_controls():
    scene = load_scene("pinch")
    model, data = own_model(scene, among_other_things)
    mujoco.mj_forward(model, data)
    data.actuator("other").ctrl = 0.25
    before = copy.copy(data)
    hand = MujocoHand(model, data, scene)
    hand.read()
    hand.write({"index": 0.09})
    assert list(data.ctrl) == [0.25, 0, 0.09]
    assert (data.time, list(data.qpos)) == (before.time, list(before.qpos))
    with pytest.raises(GraspCertError, match="unknown actuator 'other'"):
        hand.write({"other": 1.0})


def test_the_statics_are_the_same_wherever_the_hand_stands_in_a_larger_model():
    scene = load_scene("sphere")
    found = []
    for edit in (lambda spec: None, among_other_things):
        model, data = own_model(scene, edit)
        data.xfrc_applied[model.body("object").id, 2] = 2.0  # lifts it off its stand
        model.opt.gravity[2] *= 2.1
        hand, controller = grasp(model, data, scene, 3.0)
        model.opt.gravity[2] = 0
        for _ in range(500):
            mujoco.mj_step(model, data)
            hand.write(controller.step(hand.read()))
        assert (controller.certificate.load_method, controller.state.outcome) == ("statics", "held")
        found.append(controller.certificate.load_factor)
    assert found[1] == pytest.approx(found[0], abs=0.03)
    assert found[0] > 0.1


@pytest.mark.filterwarnings("ignore:in the model")
@pytest.mark.parametrize("cone", ["ELLIPTIC", "PYRAMIDAL"])
def test_contacts_match_mujocos_own_forces_in_either_cone(cone):
    scene = load_scene("pinch")
    model, data = own_model(scene)
    model.opt.cone = getattr(mujoco.mjtCone, f"mjCONE_{cone}")
    hand, _ = grasp(model, data, scene)
    data.mocap_pos[0, 2] = -1  # the stand
    data.xfrc_applied[model.body("object").id] = [0, 1, 0.5, 0.004, 0, 0]
    mujoco.mj_step(model, data, 200)
    contacts = hand.read().contacts
    assert len(contacts) == 2
    wrench = np.zeros(6)
    for row in contacts.table:
        index = np.linalg.norm(data.contact.pos - row[:3], axis=1).argmin()
        mujoco.mj_contactForce(model, data, index, wrench)
        on_second = data.contact.frame[index].reshape(3, 3).T @ wrench[:3]
        sign = 1 if model.geom_bodyid[data.contact.geom2[index]] == model.body("object").id else -1
        assert row[6:10] == pytest.approx([*sign * on_second, wrench[3]])
        assert abs(wrench[3]) > 0.001
        assert row[10] == pytest.approx(0.5 if cone == "ELLIPTIC" else 0.5 / 3**0.5)


def test_settings_that_make_contacts_creep_are_named_and_left_alone():
    scene = load_scene("pinch")
    model, data = own_model(scene)
    model.opt.impratio = 1
    with pytest.warns(UserWarning, match="impratio should be 100"):
        MujocoHand(model, data, scene)
    assert model.opt.impratio == 1
    MujocoHand(model, data, scene, correct_solver=True)
    assert model.opt.impratio == 100


def test_a_certifier_takes_joint_angles_by_name_and_tells_new_ones_by_their_time():
    scene = load_scene("pinch")
    seen = grasp(*own_model(scene), scene)[0].read()
    certifier = Certifier(scene.certificate_settings(), scene)
    assert certifier.update(seen.contacts, 0.5).load_method == "contacts"
    joints = dict(seen.joints, elbow=1.0)
    first = certifier.update(seen.contacts, 1.0, joints)
    assert (first.verdict, first.load_method, first.limited_by) == ("certified", "statics", "")
    joints["thumb"] -= 0.003  # the very same mapping
    pried = certifier.update(seen.contacts, 1.6, joints)
    assert pried.finger_travel == pytest.approx(0.003)
    assert (pried.verdict, pried.limited_by) == ("tighten", "travel")


PULL = """
import sys
start = data.body("object").xpos.copy()
while data.time < 10:
    data.body("object").xfrc_applied[2] = 12 * min(max(data.time - 5, 0) / 3, 1)
    mujoco.mj_step(model, data)
    hand.write(controller.step(hand.read()))
print(controller.state.outcome, abs(data.body("object").xpos - start).max() < 0.005)
print("rclpy" in sys.modules)
"""


def test_the_manuals_loop_holds_a_robotiqs_box_under_a_pull_without_ros(tmp_path):
    if not ROBOTIQ.is_dir():
        pytest.skip("needs MuJoCo Menagerie's robotiq_2f85 in ../shared/models")
    (tmp_path / "robotiq_2f85").symlink_to(ROBOTIQ)
    gripper, loop = (
        (ROOT / "docs" / "how-to" / page).read_text("utf-8")
        for page in ("your-gripper.md", "own-loop.md")
    )
    (tmp_path / "robotiq.yaml").write_text(re.search(r"```yaml\n(version.*?)```", gripper, re.S)[1])
    setup, request = re.findall(r"```python\n(.*?)```", loop, re.S)[:2]
    setup = setup.replace('"pinch"', '"robotiq.yaml"')
    code = setup + request.partition("controller.release()")[0] + PULL
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert said.splitlines() == ["held certified", "held True", "False"]
