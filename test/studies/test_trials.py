import dataclasses
import json

import pytest
from support.commands import grasp_cert

from grasp_cert.control import tuning
from grasp_cert.control.limits.force_forecast import ForceForecast
from grasp_cert.studies.trial import Alarm, run_trial


@pytest.fixture(scope="module")
def trial():
    return run_trial(3)


def test_the_command_scores_plots_and_replays_by_seed(tmp_path, trial):
    scores = json.loads(
        grasp_cert("trials", "--seed", 2, "--count", 4, "--json", "--out", tmp_path).stdout
    )
    assert [scores[key] for key in ("trials", "failures", "missed", "zero_load_alarms")] == [
        4,
        4,
        0,
        0,
    ]
    assert 0.6 < scores["alarm_ratio_median"] < 1
    assert all(
        rig["ours"]["load"][0] > 0.8 > 0.6 > rig["ours"]["energy"][0]
        for rig in scores["holding"].values()
    )
    assert json.loads((tmp_path / "trials.json").read_text())["results"][1] == json.loads(
        json.dumps(trial.as_json())
    )
    assert (tmp_path / "trials.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("before_failure", "missed"), [(0.0, True), (0.01, True), (0.03, False)])
def test_a_miss_is_silence_in_the_last_20_ms_whatever_came_earlier(trial, before_failure, missed):
    share = trial.holding["fixed"].held - before_failure / trial.conditions.ramp_time
    assert (
        dataclasses.replace(trial, warnings={"ours": Alarm(share=0.1, last_silent=share)}).missed(
            "ours"
        )
        == missed
    )


def test_a_gate_that_ignores_the_limits_is_blamed_for_passing_them(monkeypatch, trial):
    assert not trial.holding["ours"].commanded_past_limit
    monkeypatch.setattr(ForceForecast, "within_limits", lambda self, move, now: move)
    monkeypatch.setattr(tuning, "BACK_OFF_ABOVE", 100)
    assert run_trial(3).holding["ours"].commanded_past_limit
