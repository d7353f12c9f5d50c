"""Requests and how they end."""

import math

import pytest
from support.grasps import pinch
from support.rigs import holding, scene_with

from grasp_cert import Contacts, Controller, GraspCertError, Observation, load_scene
from grasp_cert.sim.simulator import Simulator
from grasp_cert.sim.truth import grip_force
from grasp_cert.studies.lockstep import Lockstep

NOTHING = Contacts.from_arrays([], [], [])


def outcome_of(loop, request, *arguments):
    request(*arguments)
    assert loop.controller.state.outcome == "pending"
    assert loop.run(5.0, loop.is_done)
    return loop.controller.state.outcome


@pytest.mark.parametrize("scene", ["pinch", "cylinder"])
def test_each_request_ends_with_its_outcome(scene):
    loop = Lockstep(scene_with(scene))
    controller = loop.controller
    assert outcome_of(loop, controller.set_goal, {"thumb": 0.05}) == "reached"
    assert outcome_of(loop, controller.grasp) == "held"
    assert outcome_of(loop, controller.set_goal, {"thumb": 0.0, "index": 0.0}) == "held"
    assert outcome_of(loop, controller.release) == "released"
    loop.run(1.0)
    assert controller.state.outcome == "released"


def test_closing_on_nothing_is_a_miss():
    def out_of_reach(spec):
        spec.body("object").pos[1] = -0.1

    loop = Lockstep(Simulator(scene_with("pinch"), out_of_reach))
    assert outcome_of(loop, loop.controller.grasp) == "missed"


@pytest.mark.parametrize("gate", [True, False])
def test_an_object_that_is_pulled_out_is_lost(gate):
    loop = holding("pinch", gate=gate)
    loop.sim.disturbance[1] = 15
    assert loop.run(0.5, lambda: loop.controller.state.outcome == "lost")


def test_a_stop_ends_the_request_under_way():
    loop = Lockstep(scene_with("pinch"))
    loop.controller.grasp()
    loop.run(0.1)
    loop.controller.stop()
    assert loop.controller.state.outcome == "missed"


def test_a_request_with_unusable_sensors_ends_in_the_stated_time_with_the_hand_unmoved():
    controller = Controller(scene_with("pinch", patience=2, close_speed=1))
    controller.grasp()
    outcomes = []
    for tick in range(320):
        assert controller.step(Observation(tick / 100, pinch(mu=-1))) == {
            "thumb": 0.1,
            "index": 0.1,
        }
        outcomes.append(controller.state.outcome)
    assert outcomes.index("missed") == pytest.approx(300, abs=2)
    assert controller.certificate.limited_by == "input"


@pytest.mark.parametrize(
    ("in_force", "first"), [(0.08, 0.08), (0.0, 0.1)], ids=["as found", "never set"]
)
def test_the_first_step_takes_the_hand_over(in_force, first):
    commands = {"thumb": in_force, "index": in_force}
    found = Controller(scene_with("pinch")).step(Observation(0.0, NOTHING, commands=commands))
    assert found == pytest.approx({"thumb": first, "index": first})


def test_a_clock_that_starts_again_does_not_stall_the_hand():
    controller = Controller(scene_with("pinch"))
    controller.step(Observation(1000.0, NOTHING))
    controller.set_goal({"thumb": 1})
    for tick in range(1, 200):
        commands = controller.step(Observation(tick / 100, NOTHING))
    assert commands["thumb"] == pytest.approx(0.0576)
    with pytest.raises(GraspCertError, match="time must be a number"):
        controller.step(Observation(math.nan, NOTHING))


def pinch_grasp(width):
    """The seconds until `held`, the peak force and the last one."""
    loop = Lockstep(load_scene("pinch"), 0.004)
    grips = []
    loop.controller.grasp(width)
    assert loop.run(6.0, lambda: grips.append(grip_force(loop.contacts)) or loop.is_done())
    assert loop.controller.state.outcome == "held"
    return 0.004 * len(grips), max(grips), grips[-1]


def test_a_hand_of_stated_stiffness_hurries_to_a_width_and_survives_a_wrong_one():
    plain, right, wrong = map(pinch_grasp, (None, 0.049, 0.001))
    assert right[0] < plain[0]
    assert wrong[1] <= 10
    assert [right[2], wrong[2]] == pytest.approx([plain[2]] * 2, rel=0.2)


@pytest.mark.parametrize("width", [0, -0.04, float("nan"), "0.04"])
def test_a_width_must_be_a_positive_number(width):
    with pytest.raises(GraspCertError, match="width must be"):
        Controller(load_scene("pinch")).grasp(width)
