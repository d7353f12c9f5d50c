"""Models as people write them. What is read must add up to MuJoCo's own force on the object."""

import mujoco
import numpy as np
import pytest

from grasp_cert import Certifier, GraspCertError, MujocoHand, load_scene
from grasp_cert.core.contacts import DEPTH, ENERGY, FINGER, TENDON_ENERGY

pytestmark = pytest.mark.filterwarnings("ignore:in the model")

PAD = '<geom type="sphere" size="0.01" mass="0.02"/>'
SOFT_PAD = """<inertial pos="0 0 0" mass="0.02" diaginertia="1e-6 1e-6 1e-6"/>
<flexcomp name="{name}" type="grid" count="2 3 3" spacing="0.014 0.012 0.012" dim="3" radius="0.003" mass="0.05">
<edge equality="true"/><contact selfcollide="none"/><pin id="0 2 6 8 9 11 15 17"/></flexcomp>"""
BALL = '<freejoint/><geom type="sphere" size="0.02" mass="0.05"/>'
SPONGE = """<flexcomp name="sponge" type="grid" count="3 3 3" spacing="0.016 0.016 0.016" dim="3" radius="0.004" mass="0.05">
<edge equality="true"/><contact selfcollide="none"/></flexcomp>"""


def rig(tmp_path, contact="", pad=PAD, held=BALL, cone="elliptic", joint="", more=""):
    jaws = "".join(
        f'<body name="{name}" pos="{-0.034 * side} 0 0"><joint name="{name}" type="slide" '
        f'axis="{side} 0 0" damping="10" armature="0.1" {joint}/>{pad.format(name=name)}</body>'
        for name, side in (("a", 1), ("b", -1))
    )
    (tmp_path / "rig.xml").write_text(f"""<mujoco>
    <option gravity="0 0 0" cone="{cone}" impratio="100" timestep="0.001"/>
    <default><geom {contact}/><position kp="1000"/></default>
    <worldbody><body name="palm">{jaws}</body><body name="object">{held}</body></worldbody>
    <actuator><position name="a" joint="a"/><position name="b" joint="b"/>{more}</actuator></mujoco>""")
    fingers = {
        name: {"bodies": [name], "actuators": {name: {"open": 0, "closed": 0.02}}} for name in "ab"
    }
    scene = load_scene({"model": tmp_path / "rig.xml", "object": "object", "fingers": fingers})
    model = mujoco.MjModel.from_xml_path(str(scene.model))
    data = mujoco.MjData(model)
    hand = MujocoHand(model, data, scene)
    data.ctrl[:2] = 0.01
    mujoco.mj_step(model, data, 400)
    return scene, model, data, hand


def loaded(model, data, hand, load):
    data.body("object").xfrc_applied = load
    mujoco.mj_step(model, data, 100)
    mujoco.mj_forward(model, data)
    return hand.read()


@pytest.mark.parametrize(
    "options",
    [
        {"contact": 'condim="6" friction="0.5 0.005 0.004"'},
        {"contact": 'condim="6" friction="0.5 0.005 0.004"', "cone": "pyramidal"},
        {"contact": 'condim="4" margin="0.002"'},
        {"contact": 'condim="4" margin="0.002" gap="0.001"'},
        {"pad": SOFT_PAD},
    ],
    ids=["rolling", "rolling in a pyramid", "margin", "gap", "flex pads"],
)
def test_the_contacts_add_up_to_the_wrench_on_the_object(tmp_path, options):
    _, model, data, hand = rig(tmp_path, **options)
    contacts = loaded(model, data, hand, [0, 0.5, 0.3, 0.002, 0.02, -0.01]).contacts
    body = data.body("object")
    force, torque = np.split(contacts.finger_wrench(0) + contacts.finger_wrench(1), 2)
    truth = data.qfrc_constraint[-6:]
    assert force == pytest.approx(truth[:3], abs=1e-9)
    about_centre = torque - np.cross(body.xpos, force)
    assert about_centre == pytest.approx(body.xmat.reshape(3, 3) @ truth[3:], abs=1e-9)
    assert np.linalg.norm(about_centre) > 0.01
    assert contacts.finger_wrench(0)[0] == pytest.approx(-data.qfrc_constraint[0])


def test_a_flex_object_is_felt(tmp_path):
    scene, model, data, hand = rig(tmp_path, held=SPONGE)
    seen = loaded(model, data, hand, np.zeros(6))
    assert set(seen.contacts.table[:, FINGER]) == {0, 1}
    assert seen.contacts.finger_wrench(0)[0] == pytest.approx(-data.qfrc_constraint[0])
    certificate = Certifier(scene=scene).observe(seen)
    assert certificate.grip_force >= -0.99 * data.qfrc_constraint[0] > 0.5


def test_a_margin_changes_neither_depth_nor_energy(tmp_path):
    def indented(margin):
        ball = BALL.replace('size="0.02"', f'size="{0.02 - margin}" margin="{margin}"')
        return loaded(*rig(tmp_path, held=ball)[1:], np.zeros(6)).contacts.table[:, [DEPTH, ENERGY]]

    assert (indented(0.0) > 1e-5).all()
    assert indented(0.003) == pytest.approx(indented(0.0), rel=0.02)


def test_rolling_friction_is_never_certified_past_its_limit(tmp_path):
    scene, model, data, hand = rig(tmp_path, contact='condim="6" friction="0.15 0.005 0.01"')
    certifier = Certifier(scene=scene)
    verdicts = []
    while data.body("object").xquat[0] > np.cos(np.radians(1)):
        data.body("object").xfrc_applied[4] += 1e-4
        mujoco.mj_step(model, data)
        verdicts.append(certifier.observe(hand.read()).verdict)
    assert verdicts[100] == "certified"
    assert "certified" not in verdicts[-20:]


def test_a_joints_own_force_range_limits_the_strength_and_the_energy(tmp_path):
    scene, model, data, hand = rig(tmp_path, joint='actuatorfrcrange="-2 2"', contact='condim="4"')
    seen = loaded(model, data, hand, [0, 3.7, 0, 0, 0, 0])
    assert seen.contacts.table[:, TENDON_ENERGY].sum() == pytest.approx(2 * 2**2 / (2 * 1000))
    assert Certifier(scene=scene).observe(seen).limited_by == "strength"


def test_adhesion_is_refused_by_name(tmp_path):
    with pytest.raises(GraspCertError, match="'b' has adhesion"):
        rig(tmp_path, more='<adhesion name="suck" body="b" ctrlrange="0 1"/>')
