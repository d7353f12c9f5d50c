"""Hands that state no stiffness, on objects that their scenes do not describe."""

import mujoco
import numpy as np
import pytest
from support.hands import HANDS, drafted
from support.unknown_objects import attempt, with_unknown_object

from grasp_cert import Controller, GraspCertError, MujocoHand
from grasp_cert.control.pipeline import Pipeline
from grasp_cert.model.draft.staging import KEYFRAME
from grasp_cert.sim.simulator import Simulator
from grasp_cert.sim.truth import grip_force
from grasp_cert.studies.lockstep import Lockstep
from grasp_cert.studies.ramp import ramp


@pytest.fixture(scope="module")
def scene_of(tmp_path_factory):
    made = {}

    def scene(name):
        if name not in made:
            made[name] = drafted(name, tmp_path_factory.mktemp("hand"))
        return made[name]

    return scene


@pytest.mark.parametrize("name", HANDS)
def test_a_drafted_hand_takes_hold_gently_and_in_time(scene_of, name):
    for seed in (0, 2):  # blocks; MuJoCo's force on a cylinder jumps with its count of points
        result = attempt(scene_of(name), seed)
        assert result.is_good, result


@pytest.mark.parametrize("name", ["force", "linkage", "independent"])
def test_late_news_slows_the_hand_and_it_still_keeps_the_limit(scene_of, name):
    result = attempt(scene_of(name).with_settings({"crush_force": 8}), 2, delay=0.03)
    assert (result.outcome, result.peak <= 1) == ("held", True), result


def test_a_stiff_servo_whose_inertia_looks_like_a_block_closes_with_late_news(tmp_path):
    """The gains are those of MuJoCo Menagerie's SO-101."""
    scene = variant(tmp_path, "single jaw", 'kp="500" kv="2"', 'kp="998" kv="2.7"')
    assert attempt(scene, 4, delay=0.02).outcome == "held"


@pytest.mark.parametrize("name", ["independent", "linkage"])
def test_a_width_hastens_the_grasp(scene_of, name):
    """Under this limit the linkage's damping holds it back, and not `close_speed`."""
    scene = scene_of(name).with_settings({"crush_force": 20})
    plain, told = (attempt(scene, 2, excess=excess) for excess in (None, 0.005))
    assert told.is_good, told
    assert told.time < plain.time - 0.1


@pytest.mark.parametrize("name", ["weak", "independent", "sluggish", "linkage", "force"])
@pytest.mark.parametrize("delay", [0.0, 0.03])
def test_a_width_that_is_far_too_small_still_keeps_the_limit_on_a_hard_object(
    scene_of, name, delay
):
    scene = scene_of(name)
    limit = 4 * scene.gate_settings().grip_force
    scene = scene.with_settings({"crush_force": limit})
    result = attempt(scene, 4, delay, excess=-1.0, contact_time=0.005)
    assert (result.outcome, result.peak <= 1) == ("held", True), result


class OwnLoop:
    def __init__(self, scene, shift):
        self.model, self.data = with_unknown_object(scene, 2)
        self.data.qpos[-7:-4] += shift
        self.hand = MujocoHand(self.model, self.data, scene, correct_solver=True)
        self.controller = Controller(scene)
        self.controller.grasp()

    def run(self, duration):
        for _ in range(round(duration / self.model.opt.timestep)):
            mujoco.mj_step(self.model, self.data)
            self.hand.write(self.controller.step(self.hand.read()))


def test_a_finger_that_touches_first_waits_for_the_other(scene_of):
    loop = OwnLoop(scene_of("independent"), [0, 0.012, 0])
    start = loop.data.qpos[-7:-4].copy()
    loop.run(2.0)
    assert loop.controller.state.outcome == "held"
    assert np.linalg.norm(loop.data.qpos[-7:-4] - start) < 0.001


@pytest.mark.parametrize("name", ["linkage", "speed", "force", "jointed"])
def test_an_empty_hand_says_missed(scene_of, name):
    loop = OwnLoop(scene_of(name), [1.0, 0, 0])
    loop.run(4.0)
    assert loop.controller.state.outcome == "missed"


def test_a_stop_halts_a_jaw_that_is_commanded_by_speed(scene_of):
    loop = OwnLoop(scene_of("speed"), [1.0, 0, 0])
    loop.run(0.2)
    loop.controller.stop()
    loop.run(0.05)
    stopped = loop.data.qpos[0]
    loop.run(0.5)
    assert 0.004 < stopped < 0.02
    assert loop.data.qpos[0] == pytest.approx(stopped, abs=1e-4)


@pytest.mark.parametrize("name", ["force", "speed", "linkage"])
def test_the_grip_follows_a_pull_and_a_second_grasp_does_not_loosen_it(scene_of, name):
    scene = scene_of(name)
    loop = Lockstep(scene, 0.004)
    loop.grasp()
    assert max(ramp(loop, np.r_[scene.pull, 0, 0, 0], 3.0)) == pytest.approx(1)
    needed = grip_force(loop.contacts)
    loop.controller.grasp()
    loop.run(0.5)
    assert grip_force(loop.contacts) > 0.8 * needed > 2 * scene.gate_settings().grip_force


def test_an_actuators_own_filter_counts_in_the_latency(scene_of):
    quick, slow = (
        Pipeline(scene_of(name)).gate().settings.latency for name in ("independent", "sluggish")
    )
    assert slow - quick == pytest.approx(0.08, abs=0.015)


def test_an_actuator_that_integrates_is_refused_by_name(tmp_path):
    scene = drafted("weak", tmp_path)
    integrating = HANDS["weak"].replace("<position", '<intvelocity actrange="0 0.04"')
    (tmp_path / "hand.xml").write_text(integrating)
    with pytest.raises(GraspCertError, match="'grip' integrates"):
        Controller(scene)


def variant(tmp_path, name, old, new):
    """The scene that was drafted for one of HANDS, on a model that has changed since."""
    scene = drafted(name, tmp_path)
    assert old in HANDS[name]
    (tmp_path / "hand.xml").write_text(HANDS[name].replace(old, new))
    return scene


def test_a_heavy_motor_jaw_with_friction_does_not_strike_past_the_limit(tmp_path):
    scene = variant(tmp_path, "force", 'damping="30"', 'damping="2" frictionloss="3"')
    result = attempt(scene.with_settings({"crush_force": 20}), 2)
    assert (result.outcome, result.peak <= 1) == ("held", True), result


def test_a_spring_that_no_safe_effort_overcomes_is_refused(tmp_path):
    scene = variant(tmp_path, "force", 'damping="30"', 'damping="30" stiffness="400"')
    with pytest.raises(GraspCertError, match="no steady command on actuator 'grip'"):
        Controller(scene.with_settings({"crush_force": 10}))


def test_commands_beyond_the_range_are_allowed_for_or_refused(tmp_path):
    scene = variant(tmp_path, "sluggish", 'ctrlrange="0 0.04"', 'ctrlrange="0 0.01"')
    bounds = [Pipeline(scene).gate().hand.actuators[0].stiffness]
    (tmp_path / "hand.xml").write_text(HANDS["sluggish"])
    assert bounds == pytest.approx([Pipeline(scene).gate().hand.actuators[0].stiffness], rel=0.01)
    with pytest.raises(GraspCertError, match="'grip' follows only 1"):
        Pipeline(variant(tmp_path, "sluggish", 'ctrlrange="0 0.04"', 'ctrlrange="0 0.0004"')).gate()


def test_a_full_close_by_speed_stops_at_the_crush_limit(scene_of):
    loop = Lockstep(scene_of("speed").with_settings({"crush_force": 10}), 0.01)
    loop.controller.set_goal({"left": 1})
    grips = []
    loop.run(4.0, lambda: grips.append(grip_force(loop.contacts)))
    assert 7 < max(grips) <= 10
    assert loop.controller.state.outcome == "held"


@pytest.mark.parametrize(("friction", "outcome"), [(6.0, "held"), (40.0, "missed")])
def test_a_heavy_object_is_pushed_to_the_other_jaw_if_half_the_limit_will_do(
    scene_of, friction, outcome
):
    loop = OwnLoop(scene_of("sluggish"), [0, 0.004, 0])
    loop.model.dof_frictionloss[-6:] = friction
    loop.model.dof_solimp[-6:, :2] = 0.9999
    loop.run(6.0)
    assert loop.controller.state.outcome == outcome
    assert loop.controller.certificate.force_closure == (outcome == "held")


def test_a_stiff_heavy_jaw_closes_slowly_enough_for_a_low_limit(scene_of):
    scene = scene_of("single jaw").with_settings({"crush_force": 6}, {"grip_force": 1})
    sim = Simulator(scene)
    sim.model.geom_solref[:, 0] = 0.005
    sim.command = sim.hand.commands(np.array([0.4]))
    loop = Lockstep(sim, 0.02)
    loop.run(0.2)
    loop.controller.grasp()
    grips = []
    assert loop.run(10.0, lambda: grips.append(grip_force(loop.contacts)) or loop.is_done())
    assert 0.8 < max(grips) <= 6


def test_two_fingers_share_what_the_thumb_presses_with_and_the_object_stays(scene_of):
    loop = OwnLoop(scene_of("jointed").with_settings(gate={"grip_force": 6}), [0, 0, 0])
    loop.run(2.0)
    assert loop.controller.state.outcome == "held"
    start = loop.model.key(KEYFRAME).qpos[-7:-4]
    assert np.linalg.norm((loop.data.qpos[-7:-4] - start)[:2]) < 0.0013
