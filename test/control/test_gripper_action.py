"""Goals of the gripper action, on the simulated arm's gripper."""

import math

import pytest
from support.rigs import scene_with

from grasp_cert import Certifier, GraspCertError
from grasp_cert.control.link.actuator_link import GateLink
from grasp_cert.control.link.gripper_action import Ending, GripperGoal
from grasp_cert.control.pipeline import Pipeline
from grasp_cert.files.scene import Opening, load_scene, stated_opening
from grasp_cert.model.empty_hand import EmptyHand
from grasp_cert.sim.sensors import TICK, Sensors
from grasp_cert.sim.simulator import Simulator
from grasp_cert.sim.truth import grip_force

OPENING = Opening(open=0.074, closed=0.004)
WIDTH = 0.04  # of the block


class Rig:
    def __init__(self, **certificate):
        scene = scene_with("arm", certificate).model_copy(update={"carry": []})
        self.sim = Simulator(scene)
        self.gate = Pipeline(scene).gate()
        self.link = GateLink(self.gate, 0.0)
        self._certifier = Certifier(scene=scene)
        self._sensors = Sensors()
        self.time = 0.0
        self.run(0.01)

    def run(self, duration):
        for _ in range(round(duration / TICK)):
            self.time += TICK
            self.contacts = self.sim.step(TICK)
            seen = self._sensors.observe(self.sim, self.contacts, self.time)
            self.gate.observe(self._certifier.observe(seen, self.gate.state), self.time)
            self.sim.command = self.gate.step(self.time)

    def start(self, position, max_effort=0.0):
        return GripperGoal(self.link, OPENING, position, max_effort)

    def finish(self, goal):
        while not (progress := goal.progress(self.time)).ending:
            self.run(0.05)
        return progress


def test_the_opening_is_measured_from_the_model():
    assert EmptyHand(scene_with("arm")).opening() == pytest.approx(0.074, abs=1e-4)


def test_stalling_on_an_object_is_success_and_opening_lets_go():
    rig = Rig()
    picked = rig.finish(rig.start(0.0))
    assert (picked.ending, picked.stalled, picked.reached_goal) == (Ending.SUCCEEDED, True, False)
    assert picked.position == pytest.approx(WIDTH, abs=0.001)
    assert picked.effort == pytest.approx(grip_force(rig.contacts), abs=0.05)
    opened = rig.finish(rig.start(0.06))
    assert (opened.ending, opened.stalled, opened.reached_goal) == (Ending.SUCCEEDED, False, True)
    rig.run(0.2)
    assert OPENING.open - rig.sim.joint_positions()[:2].sum() == pytest.approx(0.06, abs=1e-4)


def test_goals_are_in_the_real_joints_units_unless_an_opening_is_stated():
    jaws = {"open": 0, "closed": 0.035, "joint": {"name": "knuckle", "open": 0, "closed": 0.79}}
    fingers = {name: {"bodies": [name], "actuators": {"jaws": jaws}} for name in ("left", "right")}
    keys = {"extends": "arm", "fingers": fingers}
    assert stated_opening(load_scene(keys | {"opening": OPENING.model_dump()})) == OPENING
    knuckle = stated_opening(load_scene(keys))
    rig = Rig()
    assert rig.finish(GripperGoal(rig.link, knuckle, 0.79, 0)).stalled
    assert rig.finish(GripperGoal(rig.link, knuckle, 0.0, 0)).reached_goal
    assert grip_force(rig.contacts) == 0


@pytest.mark.parametrize("position", [0.79, -0.05])
def test_a_goal_far_out_of_range_is_refused_and_the_object_stays_held(position):
    rig = Rig()
    rig.finish(rig.start(0.0))
    with pytest.raises(GraspCertError, match=r"0\.074 is open"):
        rig.start(position)
    rig.run(0.5)
    assert grip_force(rig.contacts) > 1


def test_a_goal_wider_than_the_object_is_reached():
    rig = Rig()
    result = rig.finish(rig.start(0.05))
    assert (result.ending, result.reached_goal, result.effort) == (Ending.SUCCEEDED, True, 0)
    assert result.position == pytest.approx(0.05, abs=2e-4)


def test_max_effort_caps_the_grip_whatever_the_load():
    rig = Rig()
    assert rig.finish(rig.start(0.0, max_effort=1.5)).ending is Ending.SUCCEEDED
    grips = []
    for step in range(100):
        rig.sim.disturbance[2] = 0.03 * step
        rig.run(0.01)
        grips.append(grip_force(rig.contacts))
    assert 1.2 < max(grips) <= 1.5


def test_a_hold_that_is_not_certified_is_aborted_and_kept():
    rig = Rig(reserve=0.9, crush_force=3)
    goal = rig.start(0.0)
    while not rig.gate.certificate.force_closure:
        rig.run(0.01)
    rig.run(0.1)
    rig.sim.disturbance[2] = 2.5
    result = rig.finish(goal)
    assert (result.ending, result.stalled) == (Ending.ABORTED, True)
    assert "not certified" in result.reason
    assert grip_force(rig.contacts) > 1.5


def test_cancel_holds_still_and_a_newer_request_or_a_stop_aborts():
    rig = Rig()
    goal = rig.start(0.0)
    rig.run(0.2)
    goal.cancel()
    command = rig.sim.command.copy()
    rig.run(0.5)
    assert 0 < command == rig.sim.command
    goal = rig.start(0.0)
    rig.gate.release()
    assert goal.progress(rig.time).reason == "another request took over"
    goal = rig.start(0.0)
    rig.gate.stop()
    assert goal.progress(rig.time).reason == "the hand was stopped"
    with pytest.raises(GraspCertError, match="resume"):
        rig.start(0.07)
    with pytest.raises(GraspCertError, match="numbers"):
        rig.start(math.nan)
