"""A gripper that is nothing like ours: meshes, mixed actuators, default solver, a table."""

import xml.etree.ElementTree as ElementTree

import mujoco
import numpy as np
import pytest

from grasp_cert.core.contacts import ENVIRONMENT, FINGER
from grasp_cert.core.resources import share
from grasp_cert.files.scene import load_scene
from grasp_cert.sim.truth import grip_force
from grasp_cert.studies.lockstep import Lockstep
from grasp_cert.studies.ramp import ramp

MODEL = """
<mujoco>
  <option timestep="0.004" integrator="implicitfast"/>
  <default><joint type="slide" damping="15" armature="0.2"/><geom friction="0.6" solref="0.008 1"/></default>
  <asset><mesh name="pad" scale="0.004 0.012 0.012" vertex="-1 -1 -1 -1 -1 1 -1 1 -1 -1 1 1 1 -1 -1 1 -1 1 1 1 -1 1 1 1"/></asset>
  <worldbody>
    <geom type="plane" size="1 1 1"/>
    <body name="wrist" pos="0 0 0.02">
      <body name="a" pos="-0.04 0 0"><joint name="a" axis="1 0 0"/><geom type="mesh" mesh="pad"/></body>
      <body name="b" pos="0.04 0 0"><joint name="b" axis="1 0 0"/><geom type="mesh" mesh="pad"/></body>
    </body>
    <body name="cube" pos="0 0 0.02"><freejoint/><geom type="box" size="0.02 0.02 0.02" mass="0.04"/></body>
  </worldbody>
  <actuator>
    <general name="byte" joint="b" gainprm="-0.4" biastype="affine" biasprm="0 -3000 -20"/>
    <position name="metres" joint="a" kp="3000" kv="20"/>
  </actuator>
</mujoco>"""
SCENE = """
model: gripper.xml
object: cube
fingers:
  a: {bodies: [a], actuators: {metres: {open: 0, closed: 0.034}}}
  b: {bodies: [b], actuators: {byte: {open: 0, closed: 255}}}
certificate: {crush_force: 20}
"""


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "gripper.xml").write_text(MODEL)
    (tmp_path / "scene.yaml").write_text(SCENE)
    return load_scene(tmp_path / "scene.yaml")


@pytest.fixture
def loop(scene):
    return Lockstep(scene, 0.01)


def test_the_solver_is_corrected_and_the_table_is_no_part_of_the_grasp(loop):
    assert [text.split()[0] for text in loop.sim.parts.corrections] == [
        "cone",
        "impratio",
        "timestep",
    ]
    loop.run(0.2)
    assert set(loop.contacts.table[:, FINGER]) == {ENVIRONMENT}
    assert loop.certificate.verdict == "no_contact"


@pytest.mark.parametrize("gate", [True, False])
def test_the_gate_holds_a_pull_that_a_fixed_grip_loses(scene, gate):
    loop = Lockstep(scene.with_settings(gate={"gate": gate}), 0.01)
    loop.grasp()
    assert loop.certificate.verdict == "certified"
    assert (max(ramp(loop, np.array([0, 0, 12, 0, 0, 0]), 3.0)) == pytest.approx(1)) == gate


def test_a_full_close_stops_at_the_crush_limit(loop):
    loop.controller.set_goal({"a": 1, "b": 1})
    grips = []
    loop.run(4.0, lambda: grips.append(grip_force(loop.contacts)))
    assert 15 < max(grips) <= 20


def test_the_urdf_moves_as_the_mjcf_does():
    urdf = share() / "urdf_mjcf" / "hand.urdf"
    massless = mujoco.MjSpec.from_file(str(urdf))
    massless.compiler.boundmass = massless.compiler.boundinertia = 1e-3
    models = [
        massless.compile(),
        mujoco.MjModel.from_xml_path(str(share() / "urdf_mjcf" / "box.xml")),
    ]
    names = [
        joint.get("name") for joint in ElementTree.parse(urdf).findall("joint[@type='revolute']")
    ]
    assert len(names) == 15
    for angles in np.random.default_rng(0).uniform(0, np.pi / 2, (10, 15)):
        poses = []
        for model in models:
            data = mujoco.MjData(model)
            data.qpos[[model.joint(name).qposadr[0] for name in names]] = angles
            mujoco.mj_kinematics(model, data)
            poses.append(
                np.array(
                    [
                        [*data.body(name).xpos, *data.body(name).xmat, *model.joint(name).range]
                        for name in names
                    ]
                )
            )
        assert poses[0] == pytest.approx(poses[1], abs=1e-5)
