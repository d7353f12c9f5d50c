"""Hands with no model, loops at a policy's rate, and grippers that limit their own force."""

import mujoco
import numpy as np
import pytest
from support.commands import ROOT
from support.grasps import pinch
from support.hands import drafted
from support.unknown_objects import with_unknown_object

from grasp_cert import (
    Certifier,
    Contacts,
    Controller,
    GraspCertError,
    MujocoHand,
    Observation,
    load_scene,
)
from grasp_cert.control.pipeline import Pipeline
from grasp_cert.hardware.goal_pacer import Goal, GoalPacer
from grasp_cert.sim.simulator import Simulator
from grasp_cert.sim.truth import grip_force

FRANKA = ROOT / "examples" / "scenes" / "franka_hand.yaml"
JAWS = {"actuators": {"jaws": {"open": 0, "closed": 0.035, "stiffness": 2000}}}
BARE = {"fingers": {"left": JAWS, "right": JAWS}, "certificate": {"crush_force": 20}}


def test_a_scene_with_no_model_grasps_and_follows_a_load():
    sim = Simulator(load_scene({"extends": "arm", "carry": []}), frame="world")
    controller = Controller(load_scene(BARE | {"gate": {"grip_force": 2}}))
    controller.grasp()
    grips = []
    for tick in range(2500):
        sim.disturbance[2] = 6 * np.clip(tick / 1000 - 1.25, 0, 1)
        felt = sim.step(0.002)
        contacts = Contacts(felt.table, felt.given - {"link"}, "palm")
        sim.command[:] = controller.step(Observation(0.002 * tick, contacts))["jaws"]
        grips.append(grip_force(felt))
    assert (controller.state.outcome, controller.certificate.verdict) == ("held", "certified")
    assert grips[1240] == pytest.approx(2, rel=0.25)
    assert 3 < grips[-1] <= max(grips) < 20


@pytest.mark.parametrize(
    ("use", "words"),
    [
        (lambda: Simulator(load_scene(BARE)), "needs a scene with a `model`"),
        (
            lambda: load_scene({"fingers": {"a": {"actuators": {"b": {"open": 0, "closed": 1}}}}}),
            "stiffness",
        ),
        (lambda: load_scene({"fingers": {"a": JAWS | {"bodies": "a"}}}), "`model` is required"),
        (lambda: load_scene({"extends": "arm", "fingers": {"third": JAWS}}), "third.bodies"),
        (
            lambda: load_scene({"extends": FRANKA, "certificate": {"crush_force": 20}}),
            "at least 30 N",
        ),
        (lambda: Controller(load_scene(FRANKA)), "action_bridge_node"),
    ],
)
def test_what_such_a_scene_cannot_do_is_named(use, words):
    with pytest.raises(GraspCertError, match=words):
        use()


@pytest.mark.parametrize("rate", [10, 20])
@pytest.mark.parametrize("name", ["independent", "sluggish"])
def test_a_slow_loop_closes_about_as_fast_and_keeps_the_limit(tmp_path, name, rate):
    scene = drafted(name, tmp_path)
    model, data = with_unknown_object(scene, seed=2)
    hand, controller = MujocoHand(model, data, scene, correct_solver=True), Controller(scene)
    controller.grasp()
    while data.time < 3:
        for _ in range(round(1 / rate / model.opt.timestep)):
            mujoco.mj_step(model, data)
            assert grip_force(hand.read().contacts) < scene.certificate_settings().crush_force
        hand.write(controller.step(hand.read()))
    assert (controller.state.outcome, controller.certificate.verdict) == ("held", "certified")


class ForceLimited:
    """The gate of the Franka's scene, on pads that press with the force that it asks for."""

    found = 0.0  # N that an earlier gate asked for

    def __init__(self):
        scene = load_scene(FRANKA)
        self.gate, self._certifier, self._time = Pipeline(scene).gate(), Certifier(scene=scene), 0.0

    def run(self, duration, weight=0.0):
        gate = self.gate
        for _ in range(round(100 * duration)):
            self._time += 0.01
            contacts = Contacts.from_arrays([], [], [])
            if gate.flexion[0] > 0.6:
                contacts = pinch(
                    max(gate.policy.force, self.found), (0, 0, weight / 2), finger=[0, 1]
                )
            seen = Observation(self._time, contacts)
            gate.observe(self._certifier.observe(seen, gate.state), self._time)
            gate.step(self._time)
        return gate.policy.force


def test_its_force_rises_with_the_load_within_its_range_and_falls_only_on_release():
    rig = ForceLimited()
    rig.gate.grasp()
    assert (rig.run(2), rig.gate.state.outcome) == (30, "held")
    for weight in range(34):
        raised = rig.run(0.1, weight)
    assert 33 / (2 * 0.45) < raised <= 70
    assert (rig.run(2), rig.gate.flexion[0]) == (raised, 1)
    for weight in range(62):
        assert rig.run(0.05, weight) <= 70
    rig.gate.release(0.3)
    assert (rig.run(3), rig.gate.state.outcome) == (30, "released")


def test_a_restarted_gate_tightens_from_the_force_that_it_finds():
    rig = ForceLimited()
    rig.gate.start_from(np.zeros(1))
    rig.found = 60.0
    assert {rig.run(0.1, 52) for _ in range(10)} - {30} == {70}


def test_it_stays_open_for_a_request_that_is_gentler_than_the_gripper_can_be():
    rig = ForceLimited()
    rig.gate.grasp(most_force=10)
    rig.run(4)
    assert (rig.gate.flexion[0], rig.gate.state.outcome) == (0, "missed")


def test_the_newest_goal_waits_until_the_last_has_ended_or_stalled():
    pacer = GoalPacer(patience=2.0)
    pacer.wanted = first = Goal(0.03, 30)
    assert pacer.due(0.0) is first
    pacer.wanted = second = Goal(0.0, 30)
    assert pacer.due(0.1) is None
    pacer.ended(first)
    assert (pacer.due(0.2), pacer.is_moving, pacer.due(0.3)) == (second, True, None)
    pacer.wanted = Goal(0.0, 40)
    assert (pacer.due(2.1), pacer.due(2.3), pacer.is_moving) == (None, (0.0, 40), False)
