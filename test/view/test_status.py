"""What the page and the terminal say."""

import itertools
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.grasps import pinch

from grasp_cert import Certifier, load_scene
from grasp_cert.core.certificate import Verdict
from grasp_cert.core.gate_state import Action, GateState, Outcome
from grasp_cert.studies.demo_script import DemoScript
from grasp_cert.studies.lockstep import Lockstep
from grasp_cert.view import wording
from grasp_cert.view.frames import Frames
from grasp_cert.view.snapshot import Snapshot
from grasp_cert.view.status import hand_line

HOLDING = GateState(Action.HOLDING, "", outcome=Outcome.HELD)


@pytest.fixture(scope="module")
def sound():
    return Certifier().update(pinch(), 1.0)


def test_the_displays_say_in_words_what_was_not_observed():
    certificate = Certifier().update(pinch(basis=1), 1.0)
    for text in (hand_line(certificate, HOLDING), wording.caveats(certificate)):
        assert "shear is not sensed" in text
        assert "no joint angles" in text


def test_every_check_action_and_verdict_has_plain_words(sound):
    assert set(wording.CHECKS) == set(sound.checks)
    assert set(wording.ACTIONS) == set(Action)
    assert set(wording.VERDICTS) == set(Verdict)


def test_the_terminal_keeps_the_dent_of_an_object_that_was_let_go(sound):
    work = dict.fromkeys(("recoverable_work", "viscous_work", "permanent_work"), (0.0,))
    assert "dent of 33.0 mm" in hand_line(replace(sound, dent=0.033, **work), HOLDING)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(list(Verdict)), st.integers(1, 25)), max_size=12))
def test_lines_last_a_second_and_only_a_warning_cuts_one_short(sound, stretches):
    frames = Frames("simulated")
    verdicts = [verdict for verdict, count in stretches for _ in range(count)]
    shown = []
    for index, verdict in enumerate(verdicts):
        seen = Snapshot(replace(sound, verdict=verdict, grip_force=index), HOLDING)
        shown.append(frames.make(seen, "", index / 16))
        assert verdict is Verdict.CERTIFIED or shown[-1]["verdict"] != "certified"

    def spells(key):
        return [list(group) for _, group in itertools.groupby(shown, lambda frame: frame[key])]

    assert all(len(spell) >= 16 for spell in spells("facts")[:-1])
    for spell, following in itertools.pairwise(spells("title")):
        tone, next_tone = (wording.Tone[each[0]["tone"].upper()] for each in (spell, following))
        assert len(spell) >= 16 or next_tone > tone


def test_the_demo_shows_no_red_names_each_step_and_plots_only_a_hold():
    scene = load_scene("cylinder")
    loop, frames, calls, shown = Lockstep(scene), Frames("simulated"), [], []
    script = DemoScript(scene, calls.append)
    while calls.count("reset") < 2:
        loop.run(0.02)
        script.observe(loop.certificate)
        script.gate, script.position = loop.controller.state, loop.sim.object_pose()[0]
        asked = len(calls)
        script.advance(loop.time)
        if len(calls) > asked and calls[-1] != "reset":
            getattr(loop.controller, calls[-1])()
        loop.sim.disturbance[:3] = script.pull
        seen = Snapshot(loop.certificate, script.gate, is_playing=True, demo_step=script.phase)
        shown.append(json.loads(json.dumps(frames.make(seen, "", loop.time), allow_nan=False)))
        assert script.phase in wording.STEPS
        assert not (script.gate.is_open and shown[-1]["sample"])
    assert {frame["tone"] for frame in shown} <= {"plain", "good", "warning"}
    heaviest = max((frame["sample"] for frame in shown), key=lambda each: each.get("load", 0))
    assert heaviest["load"] == pytest.approx(20, rel=0.05)
    assert 1 < heaviest["gripNeeded"] < heaviest["grip"] < heaviest["gripLimit"]


def test_the_demo_takes_up_its_pull_where_a_stop_left_it(sound):
    script = DemoScript(load_scene("pinch"), lambda service: None)
    script.observe(sound)
    script.gate = HOLDING
    clock = itertools.count(0, 0.01)
    while not script.pull.any():
        script.advance(next(clock))
    script.gate = GateState(Action.STOPPED, "")
    for _ in range(300):
        script.advance(next(clock))
    script.gate = HOLDING
    script.advance(next(clock))
    assert np.linalg.norm(script.pull) < 0.1
