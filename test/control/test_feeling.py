"""Hands that state no stiffness, on objects that their scenes do not describe."""

import mujoco
import numpy as np
import pytest
from support.hands import HANDS, drafted
from support.unknown_objects import attempt, with_unknown_object

from grasp_cert import Controller, GraspCertError, MujocoHand
from grasp_cert.control.scene_gate import gate_for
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
    for seed in (0, 1):
        result = attempt(scene_of(name), seed)
        assert result.is_good, result


@pytest.mark.parametrize("name", ["force", "linkage", "independent"])
def test_late_news_slows_the_hand_and_it_still_keeps_the_limit(scene_of, name):
    result = attempt(scene_of(name).with_settings({"crush_force": 8}), 2, delay=0.03)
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
        gate_for(scene_of(name)).settings.latency for name in ("independent", "sluggish")
    )
    assert slow - quick == pytest.approx(0.08, abs=0.015)


def test_an_actuator_that_integrates_is_refused_by_name(tmp_path):
    scene = drafted("weak", tmp_path)
    integrating = HANDS["weak"].replace("<position", '<intvelocity actrange="0 0.04"')
    (tmp_path / "hand.xml").write_text(integrating)
    with pytest.raises(GraspCertError, match="'grip' integrates"):
        Controller(scene)
