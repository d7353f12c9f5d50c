"""Requests, loads, faults, delays and restarts in any order, judged by the simulator's truth.

support/glitches/episode.py has the four invariants. `make bench ARGS=glitches` runs far more.
"""

import numpy as np
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test
from support.glitches.episode import (
    DELAYS,
    HANDS,
    PARTS,
    REQUESTS,
    WIRINGS,
    Episode,
    Setup,
    Violation,
    play,
    random_sequence,
)
from support.glitches.faults import FAULTS

from grasp_cert.control import gate, grip_regulator, states
from grasp_cert.control.closing.known_stiffness import KnownStiffnessPolicy
from grasp_cert.control.limits import blind_fingers
from grasp_cert.control.limits.force_forecast import ForceForecast
from grasp_cert.control.link.latency import CommandLog
from grasp_cert.control.states import Evidence, Grip

pauses = st.sampled_from([0.02, 0.0, 0.1, 0.3, 0.7])


def machine_for(hand):
    class Glitches(RuleBasedStateMachine):
        episode = None

        @initialize(
            wiring=st.sampled_from(WIRINGS),
            rate=st.sampled_from([100, 20, 200]),
            delay=st.sampled_from(DELAYS),
            noise=st.sampled_from([1, 2, None]),
            first=st.sampled_from(["grasp", "goal 1"]),
            pause=st.sampled_from([1.6, 0.8, 0.3]),
        )
        def begin(self, wiring, rate, delay, noise, first, pause):
            self.episode = Episode(Setup(hand, wiring, rate, delay, noise))
            self.request(first, pause)

        @rule(name=st.sampled_from(REQUESTS), pause=pauses)
        def request(self, name, pause):
            self.episode.request(name)
            self.episode.run(pause)

        @rule(
            name=st.sampled_from(list(FAULTS)), lasts=st.sampled_from([0.2, 0.0, 0.6]), pause=pauses
        )
        def fault(self, name, lasts, pause):
            self.episode.fault(name, lasts)
            self.episode.run(pause)

        @rule(part=st.sampled_from(PARTS), pause=pauses)
        def restart(self, part, pause):
            self.episode.restart(part)
            self.episode.run(pause)

        @rule(share=st.sampled_from([1.0, 0.5, 0.0, None]), pause=pauses)
        def pull_or_take_away(self, share, pause):
            if share is None:
                self.episode.take_object()
            self.episode.pull(share or 0.0)
            self.episode.run(pause)

        def teardown(self):
            if self.episode:
                self.episode.finish()

    return Glitches


@pytest.mark.parametrize("hand", HANDS)
def test_no_sequence_drops_crushes_misreports_or_hangs(hand):
    run_state_machine_as_test(
        machine_for(hand),
        settings=settings(max_examples=8, stateful_step_count=7, phases=[Phase.generate]),
    )


GRASP = ("request", ("grasp",), 1.5)
BLIND_CLOSING = [("fault", ("empty", 2.0), 0.0), ("request", ("goal 1",), 2.0)]


def unlimited(_self, move, _now):
    return move


@pytest.mark.parametrize(
    ("invariant", "setup", "steps", "breakage"),
    [
        (
            "drop",
            Setup("pinch"),
            [GRASP, ("pull", (0.5,), 1.0), ("request", ("goal 0",), 1.0)],
            (grip_regulator, "_needed_scale", lambda now: 0.0),
        ),
        (
            "drop",
            Setup("force"),
            [
                GRASP,
                ("pull", (0.5,), 1.0),
                ("fault", ("not a number", 0.2), 0.0),
                ("restart", ("gate",), 1.0),
            ],
            (gate.Gate, "_standstill", lambda self: np.minimum(self.flexion, self.policy.neutral)),
        ),
        (
            "crush",
            Setup("pinch"),
            [("request", ("goal 1",), 1.0)],
            (ForceForecast, "within_limits", unlimited),
        ),
        (
            "crush",
            Setup("pinch", delay=0.1),
            [("request", ("goal 1",), 1.5)],
            (CommandLog, "note_delay", lambda *_: None),
        ),
        (
            "crush",
            Setup("stiff"),
            BLIND_CLOSING,
            (blind_fingers, "within_reach", lambda move, *_: move),
        ),
        (
            "outcome",
            Setup("pinch"),
            [GRASP, ("take_object", (), 1.0)],
            (states.NEXT_GRIP, (Grip.IN_DOUBT, Evidence.FREE), Grip.IN_DOUBT),
        ),
        (
            "ending",
            Setup("pinch", rate=20),
            [GRASP],
            (KnownStiffnessPolicy, "is_closed", lambda *_: False),
        ),
    ],
    ids=[
        "no reserve",
        "no restart",
        "no forecast",
        "no delay",
        "no second line",
        "no loss",
        "no end",
    ],
)
def test_each_invariant_fails_when_its_subject_is_broken(
    monkeypatch, invariant, setup, steps, breakage
):
    assert np.isfinite(play(setup, steps).peak)
    (monkeypatch.setitem if isinstance(breakage[0], dict) else monkeypatch.setattr)(*breakage)
    with pytest.raises(Violation) as caught:
        play(setup, steps)
    assert caught.value.invariant == invariant


def test_a_spike_in_a_squeeze_by_current_is_not_taken_for_a_grip_that_then_collapses():
    episode = Episode(Setup("current", "controller", 50, 0.06, None))
    episode.request("grasp")
    episode.run(2.2165)
    episode.fault("spike 3", 0.2)
    assert episode.wait() == "held"


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(100253, id="stuck contacts hide a tightening"),
        pytest.param(100446, id="a load rises in a dropout"),
        pytest.param(102271, id="a load rises in a restart"),
        pytest.param(100580, id="a goal follows half a release"),
        pytest.param(102866, id="one high current is no pull"),
        pytest.param(102756, id="one spike at 20 Hz is no touch"),
        pytest.param(201270, id="a goal makes a stiff finger strike"),
        pytest.param(201807, id="a goal's last step is still settling"),
        pytest.param(301442, id="a restart finds one pad dead"),
    ],
)
def test_a_rare_sequence_breaks_no_invariant_and_ends_with_a_hold(seed):
    assert play(*random_sequence(seed)).state.outcome == "held"
