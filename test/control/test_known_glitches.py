"""Particular glitches, each with the right behaviour. The four invariants hold throughout as well."""

import warnings
from dataclasses import replace

import numpy as np
import pytest
from support.glitches.episode import Episode, Setup
from support.glitches.faults import scaled
from support.glitches.worlds import description
from support.grasps import pinch

from grasp_cert import Certifier, Controller, GraspCertError, Observation, load_hand
from grasp_cert.core.errors import DoubtWarning

SENSES = {"joints": ("joints",), "efforts": ("efforts",), "neither": ()}


def holding(hand, *options, **named):
    episode = Episode(Setup(hand, *options, **named))
    episode.request("grasp")
    assert episode.wait() == "held"
    episode.run(1.0 if hand == "cup" else 0.4)  # the stand withdraws
    return episode


def with_settings(hand, certificate=None, gate=None, **setup):
    scene = description(hand).with_settings(certificate, gate)
    return Episode(Setup(hand, **setup), Controller(scene), scene)


def is_held(episode):
    return episode.state.outcome == "held" and episode.truly_holds


@pytest.mark.parametrize("senses", ["joints", "neither"])
@pytest.mark.parametrize("fault", ["empty", "second pad zero"])
@pytest.mark.parametrize("after", [0.1, 0.2, 0.5])
def test_a_dropout_after_a_goal_to_open_keeps_hold(senses, fault, after):
    episode = holding("pinch", senses=SENSES[senses])
    episode.request("goal 0")
    episode.run(after)
    episode.fault(fault, 0.2)
    episode.finish()
    assert is_held(episode)


@pytest.mark.parametrize(("spike", "pause"), [("spike 8", 0.02), ("spike 1000", 1.0)])
def test_a_pull_after_a_spike_is_held_as_without_it(spike, pause):
    grips = []
    for has_spike in (False, True):
        episode = holding("pinch")
        if has_spike:
            episode.fault(spike)
        episode.run(pause)
        episode.pull(1.1)
        episode.run(2.5)
        assert is_held(episode)
        grips.append(episode.grip)
    assert grips[1] == pytest.approx(grips[0], rel=0.02)


@pytest.mark.parametrize("spike", ["spike 3", "spike 1000", "spike on one pad"])
def test_a_spike_does_not_let_go_of_the_cup_or_teach_that_it_bears_less(spike):
    episode = holding("cup")
    episode.request("goal 0")
    episode.run(0.1)
    before = episode.loop.certificate
    episode.fault(spike, 0.02)
    episode.finish()
    after = episode.loop.certificate
    assert (is_held(episode), after.verdict) == (True, "certified")
    assert after.bearable_force == pytest.approx(before.bearable_force, rel=0.05)


@pytest.mark.parametrize("senses", ["joints", "neither"])
def test_a_spike_and_then_empty_clouds_are_no_loss(senses):
    episode = holding("pinch", senses=SENSES[senses])
    episode.fault("spike 3")
    episode.run(0.01)
    episode.fault("empty", 1.0, at_once=True)
    episode.run(0.9)
    assert is_held(episode)


@pytest.mark.parametrize("request_", ["grasp", "goal 1"])
@pytest.mark.parametrize(
    ("hand", "senses", "delay"),
    [
        ("arm", "joints", 0.0),
        ("arm", "efforts", 0.06),
        ("stiff", "joints", 0.02),
        ("stiff", "efforts", 0.0),
        ("pinch", "joints", 0.06),
        ("force", "joints", 0.0),
    ],
)
def test_blocked_fingers_that_read_nothing_stop_and_are_named(hand, senses, delay, request_):
    episode = Episode(Setup(hand, delay=delay, senses=SENSES[senses]))
    episode.fault("empty", 60)
    episode.request(request_)
    episode.wait()
    episode.run(0.4)
    assert 0.5 < episode.grip <= episode.peak <= episode.world.crush_force
    assert (
        f"no force is read from {', '.join(episode.world.sim.hand.fingers)}" in episode.state.reason
    )
    episode.request("goal 0")
    episode.run(0.3)
    episode.end_fault()
    episode.finish()
    assert is_held(episode), "the clouds are back"


@pytest.mark.parametrize("hand", ["pinch", "arm", "stiff", "force"])
def test_a_hand_that_closes_on_nothing_blames_no_sensor_and_opens_again(hand):
    episode = Episode(Setup(hand))
    episode.take_object()
    episode.request("grasp")
    assert (episode.wait(), episode.state.action == "stale") == ("missed", False)
    episode.request("goal 0")
    assert episode.wait() == "reached"


@pytest.mark.parametrize("wiring", ["controller", "late readings", "late commands"])
@pytest.mark.parametrize(
    ("hand", "request_", "delay"),
    [
        ("arm", "grasp", 0.15),
        ("arm", "goal 1", 0.08),
        ("pinch", "goal 1", 0.03),
        ("pinch", "goal 1", 0.06),
    ],
)
def test_a_delay_past_latency_is_used_and_said(hand, request_, delay, wiring):
    episode = Episode(Setup(hand, wiring, delay=delay))
    episode.request(request_)
    assert episode.wait() == "held"
    assert episode.time < 5
    assert "past `latency`" in episode.state.reason
    episode.run(0.5)


def test_a_prompt_loop_is_not_called_late():
    assert "latency" not in holding("pinch", "late readings").state.reason


@pytest.mark.parametrize("wiring", ["controller", "late readings"])
def test_a_force_driven_gripper_does_not_move_when_its_gate_restarts(wiring):
    episode = holding("force", wiring)
    before = episode.world.commands
    episode.restart("gate")
    assert not episode.run(1.0, lambda: episode.world.commands != pytest.approx(before))
    assert is_held(episode)


@pytest.mark.parametrize("thing", [0, 1], ids=["egg", "cup"])
@pytest.mark.parametrize("part", ["certificate", "both"])
def test_a_hold_by_current_outlives_a_restart(thing, part):
    episode = holding("current", "late readings", seed=thing)
    before = episode.world.commands
    episode.restart(part)
    seen = set()
    episode.run(1.2, lambda: seen.add(episode.loop.certificate.verdict))
    assert "unknown" in seen
    assert "no_contact" not in seen
    assert is_held(episode)
    assert episode.world.commands == pytest.approx(before)


def test_a_fist_that_is_found_closed_is_never_certified():
    episode = Episode(Setup("current"))
    episode.take_object()
    episode.loop.client.set_goal({"thumb": 1, "index": 0.7, "middle": 1, "ring": 0.8, "pinky": 1})
    episode.wait()
    episode.restart("both")
    assert not episode.run(0.6, lambda: episode.loop.certificate.verdict == "certified")


def test_a_new_controller_keeps_a_hold_whose_command_is_out_of_range():
    commands = {"thumb": 0.0575, "index": 0.085}
    first = Controller(description("pinch")).step(Observation(0.0, pinch(5), commands=commands))
    assert first == pytest.approx(commands, abs=1.1e-4)


@pytest.mark.parametrize("commands", [None, {"thumb": 0.085}, {"thumb": 0.085, "index": np.nan}])
def test_a_new_controller_refuses_a_hold_whose_commands_it_is_not_told(commands):
    controller = Controller(description("pinch"))
    with pytest.raises(GraspCertError, match="starting from open would drop it"):
        controller.step(Observation(0.0, pinch(5), commands=commands))
    controller.release()
    assert controller.step(Observation(0.01, pinch(5), commands=commands))["thumb"] == 0.1


def test_a_release_that_is_stopped_at_once_still_holds():
    episode = holding("pinch")
    episode.request("release")
    episode.run(0.02)
    episode.request("stop")
    assert is_held(episode)
    episode.finish()
    assert is_held(episode)


def test_a_stop_just_before_the_touch_shows_is_held_once_it_does():
    episode = Episode(Setup("pinch", delay=0.06))
    episode.request("grasp")
    assert episode.run(2.0, lambda: episode.grip > 0.6)
    episode.request("stop")
    assert episode.state.outcome == "missed"
    episode.run(0.3)
    assert is_held(episode)


def test_a_board_that_resets_loses_the_object():
    episode = holding("current", "late readings")
    episode.loop.actuators.set_armed(False)
    episode.world.emulated.board.reset()
    episode.take_object()
    episode.run(0.3)
    episode.world.arm()
    episode.loop.actuators.set_armed(True)
    episode.run(0.5)
    assert (episode.state.outcome, episode.flexion.max()) == ("lost", 0)


@pytest.mark.parametrize("hand", ["pinch", "current"])
def test_a_release_works_while_a_hung_driver_repeats_itself(hand):
    episode = holding(hand)
    episode.fault("hung", 60)
    episode.run(0.1)
    episode.request("release")
    assert episode.run(8.0, lambda: episode.state.outcome == "released")
    assert episode.flexion.max() < 1e-9


@pytest.mark.parametrize("fault", ["clock ahead", "clock back", "stuck stamp"])
def test_a_request_carries_on_whatever_the_stamps_do(fault):
    episode = Episode(Setup("pinch"))
    for request, outcome in (("grasp", "held"), ("release", "released")):
        episode.request(request)
        episode.run(0.1)
        episode.fault(fault, 1.0)
        assert episode.wait() == outcome


def test_streamed_goals_leave_the_travel_check_on():
    travels = []
    for streams in (False, True):
        episode = holding("pinch", rate=200)
        rng, flexion = np.random.default_rng(0), episode.flexion[0]
        episode.pull(1.0)
        for _ in range(60):
            if streams:
                episode.request(f"goal {flexion + rng.uniform(-0.005, 0.005)}")
            episode.run(1 / 30)
            assert not episode.state.repositioning
        assert is_held(episode)
        travels.append(episode.loop.certificate.finger_travel)
    assert 0 < travels[1] == pytest.approx(travels[0], rel=0.3)


@pytest.mark.parametrize("hand", ["pinch", "arm"])
@pytest.mark.parametrize(
    ("limit", "words"),
    [({"crush_force": 1.8}, "crush limit"), ({"energy_budget": 5e-4}, "energy budget")],
)
def test_a_grip_that_the_limits_forbid_is_said_at_once_and_the_grasp_soon_ends(hand, limit, words):
    with pytest.warns(DoubtWarning, match=f"grip_force.*{words}"):
        episode = with_settings(hand, limit)
    assert words in episode.state.reason
    episode.request("grasp")
    episode.wait()
    assert episode.time < 8


def test_limits_that_suit_the_grip_draw_no_warning():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for hand in ("pinch", "arm", "cup", "cylinder"):
            assert Controller(description(hand)).state.outcome == "reached"


def test_a_full_close_on_the_cup_is_held():
    episode = Episode(Setup("cup"))
    episode.request("goal 1")
    assert episode.wait() == "held"
    assert episode.flexion.max() < 0.5


def test_a_twin_is_never_certified_outside_the_node_either():
    twin = load_hand(load_hand("emulated_hand").model_dump() | {"contacts": "twin"})
    seen = Observation(0.0, pinch(1), commands=dict.fromkeys(twin.servos, 0.1))
    controller = Controller(twin)
    controller.step(seen)
    for certificate in (Certifier(scene=twin).observe(seen), controller.certificate):
        assert (certificate.verdict, certificate.momentary) == ("unknown", "certified")


def test_stuck_contacts_never_let_the_grip_ease_away():
    episode = holding("pinch", senses=())
    episode.fault("stuck contacts", 2.0)
    episode.request("goal 0")
    episode.finish()
    assert is_held(episode)


def test_one_low_sample_of_the_currents_ends_no_hold():
    episode = holding("current")
    seen = episode.world.observe(episode.time + 0.005)
    episode.loop.client.step(replace(scaled(seen, 0.4)))
    episode.run(0.5)
    assert (is_held(episode), episode.loop.certificate.verdict) == (True, "certified")


def test_a_hold_by_current_outlives_a_release_that_is_stopped():
    episode = holding("current", seed=1)
    episode.request("release")
    episode.run(0.16)
    episode.request("stop")
    episode.finish()
    assert is_held(episode)


def test_one_spike_does_not_stop_a_closing_tendon_for_good():
    episode = Episode(Setup("current"))
    episode.request("grasp")
    episode.run(0.4)
    episode.fault("spike on one pad")
    assert episode.wait() == "held"
    assert episode.loop.certificate.contacts == 3
