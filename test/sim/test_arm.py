"""A gripper on a moving arm. The truth is the object's pose in the palm."""

from dataclasses import replace

import mujoco
import numpy as np
import pytest
from support.grasps import pinch
from support.rigs import scene_with

from grasp_cert import (
    Certifier,
    Contacts,
    Controller,
    GraspCertError,
    MujocoHand,
    Observation,
    load_scene,
)
from grasp_cert.core.contacts import FINGER, WORLD_FRAME
from grasp_cert.model.scene_model import load_model
from grasp_cert.sim.sensors import Sensors
from grasp_cert.sim.simulator import Simulator
from grasp_cert.sim.truth import grip_force
from grasp_cert.studies.lockstep import Lockstep

WEIGHT = 0.18 * 9.81
SWING = (2.0, 3.0)  # s into the carry


def carried(frame="object", **gate):
    """For each tick: the time into the carry, the grip, the verdict, and the slip in the palm."""
    loop = Lockstep(Simulator(scene_with("arm", **gate), frame=frame), 0.004)
    loop.grasp(settle=0.0)
    start = loop.sim.object_in_palm()[:3]
    rows = []
    while loop.sim.carry.elapsed < 7.2:
        verdict = loop.tick().verdict
        slip = np.linalg.norm(loop.sim.object_in_palm()[:3] - start)
        rows.append((loop.sim.carry.elapsed, grip_force(loop.contacts), verdict, slip))
    return map(np.array, zip(*rows, strict=True))


@pytest.mark.parametrize("when", [0.1, 0.75, 2.1, 2.25, 2.7, 4.2])
def test_a_stopped_arm_brakes_without_throwing_the_block_and_goes_on_afterwards(when):
    loop = Lockstep(scene_with("arm"), 0.004)
    loop.grasp(settle=0.0)
    sim = loop.sim
    start = sim.object_in_palm()[:3]
    loop.run(10, lambda: sim.carry.elapsed > when)
    loop.controller.stop()
    sim.carry.is_stopped = True
    loop.run(0.4)
    place = sim.object_pose()[0]
    loop.run(0.5)
    assert sim.object_pose()[0] == pytest.approx(place, abs=0.001)
    loop.controller.resume()
    sim.carry.is_stopped = False
    assert loop.run(1.0, lambda: sim.carry.elapsed > when + 0.7)
    assert sim.object_in_palm()[:3] == pytest.approx(start, abs=0.005)


@pytest.mark.parametrize("frame", ["object", WORLD_FRAME])
def test_a_block_is_lifted_swung_turned_and_put_down_with_the_grip_that_it_needs(frame):
    times, grips, verdicts, slips = carried(frame)
    assert slips[times < 6].max() < 0.001
    assert "change_grasp" not in verdicts[times < 6]
    assert grips[times < 0] == pytest.approx(2, rel=0.15)
    needed = WEIGHT / (2 * 0.5 * 0.9 * 0.6)  # two pads, μ, its uncertainty, and the target load
    assert grips[(times > 1.6) & (times < 2)] == pytest.approx(needed, rel=0.25)
    assert grips[(SWING[0] < times) & (times < SWING[1])].max() < 3 * needed
    assert grips[times > 7].max() < 1.25 * 2
    assert verdicts[-1] == "certified"


def test_a_fixed_grip_lifts_the_block_and_drops_it_in_the_swing():
    times, _, _, slips = carried(gate=False)
    assert slips[times < SWING[0]].max() < 0.003
    assert slips[times < SWING[1] + 0.5].max() > 0.05


def test_the_arms_joints_place_a_world_cloud_and_without_them_the_certificate_says_so():
    loop = Lockstep(Simulator(load_scene("arm"), frame=WORLD_FRAME))
    loop.grasp()
    loop.run(2.1)
    seen = Sensors().observe(loop.sim, loop.contacts, 1.0)
    assert seen.joints["lift"] == pytest.approx(0.1, abs=0.002)
    placed = Certifier(scene=loop.sim.scene)
    assert placed.update(seen.contacts, 1.0, seen.joints).load_method == "travel"
    assert placed.contacts.positions[:, 2].mean() == pytest.approx(-0.015, abs=0.002)
    fingers = {name: seen.joints[name] for name in ("left", "right")}
    assert "compliance" in placed.update(seen.contacts, 2.0, fingers).unobserved
    in_palm = replace(placed.contacts, frame="robot/palm")
    assert "compliance" not in placed.observe(Observation(3.0, in_palm, fingers)).unobserved


def test_the_palm_is_where_the_fingers_branch_and_a_stated_one_must_carry_them():
    parts = load_model(load_scene("arm"))
    assert parts.joint_names(parts.finger_joints()) == ["left", "right"]
    assert parts.joint_names(parts.arm_joints()) == ["lift", "swing", "roll"]
    with pytest.raises(GraspCertError, match="must carry every finger"):
        load_model(load_scene({"extends": "arm", "palm": "left"}))


def against(normal, force, drag):
    """A 3 N pinch that drags, and the surroundings, which push back at the block's centre."""
    hand = pinch(3, drag)
    other = Contacts.from_arrays([-0.02 * np.array(normal)], [normal], [force], mu=0.5, finger=0)
    other.table[:, FINGER] = -2
    return Certifier().update(replace(hand, table=np.vstack([hand.table, other.table])))


def test_pressing_onto_a_table_is_no_load_but_pushing_at_a_wall_is():
    assert against([0, 0, 1], [0, 0, 3.9], (0, 0, -1.45)).load_factor < 0.01
    at_a_wall = against([0, -1, 0], [0, -2.8, 0], (0, 1.4, 0.3))
    assert (at_a_wall.verdict, at_a_wall.load_factor > 1) == ("tighten", True)


def test_jaws_that_the_tables_friction_offsets_are_not_under_load():
    hand = pinch(3)
    hand.forces[1] *= 0.3
    table = Contacts.from_arrays([[0, 0, 0]], [[0, 0, 1]], [[-2.1, 0, 8]], mu=0.5, finger=-2)
    assert Certifier().update(hand).load_factor > 0.6
    both = replace(hand, table=np.vstack([hand.table, table.table]))
    assert Certifier().update(both).load_factor < 0.01


def test_a_hand_on_a_mocap_body_is_seen_to_slide():
    scene = load_scene("pinch")
    spec = mujoco.MjSpec.from_file(str(scene.model))
    spec.body("palm").mocap = True
    model = spec.compile()
    data = mujoco.MjData(model)
    hand = MujocoHand(model, data, scene)
    controller = Controller(scene)
    controller.grasp()

    def run(duration, speed):
        for _ in range(round(duration / model.opt.timestep)):
            data.mocap_pos[0, 2] += speed * model.opt.timestep
            mujoco.mj_step(model, data)
            hand.write(controller.step(hand.read()))
        return controller.certificate.verdict

    assert run(2.0, 0.0) == "certified"
    with pytest.warns(UserWarning, match="weld it"):
        assert run(0.1, 0.01) != "certified"
