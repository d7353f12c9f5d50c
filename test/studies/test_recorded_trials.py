"""Recorded trials with noisy sensors, replayed. Most were chosen because one rule decides them.

To record one again: `record(seed)[SensorKind.NOISY].save(path)`, from support/recorded_trials.py.
"""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from support.recorded_trials import Recording, certified, judged, sense, usages

from grasp_cert.certificate.tuning import Tuning

FOLDER = Path(__file__).parent / "recorded"
SEEDS = sorted(int(path.name.split("_")[0]) for path in FOLDER.glob("*.npz"))


@cache
def sensed(seed, has_joints):
    recording = Recording.load(FOLDER / f"{seed}_noisy.npz")
    return recording.moved, *sense(recording, has_joints)


def outcome(seed, has_joints=True, without=None, **tuning):
    """Whether it was missed, whether it warned at rest, and the load at the alarm."""
    moved, settings, readings, times = sensed(seed, has_joints)
    checks = usages(settings, readings, Tuning(**tuning))
    checks.pop(without, None)
    return judged(times, certified(times, checks, settings.steady_time), moved)


@pytest.mark.parametrize(("has_joints", "least_load"), [(True, 0.7), (False, 0.65)])
def test_no_more_are_missed_and_none_warns_at_rest_or_much_too_early(has_joints, least_load):
    missed, at_rest, loads = np.transpose([outcome(seed, has_joints) for seed in SEEDS])
    assert set(np.compress(missed, SEEDS)) <= {309}  # its usages peak at 0.98
    assert not at_rest.any()
    assert np.median(loads) > least_load


@pytest.mark.parametrize(
    ("check", "seed"), [("speed", 33), ("displacement", 201), ("load_trend", 188)]
)
def test_each_check_catches_a_failure_that_the_others_miss(check, seed):
    assert outcome(seed, without=check)[0]


@pytest.mark.parametrize(
    ("tuning", "seed"), [({"common_speed": 1}, 33), ({"load_smoothing": 1e-9}, 19)]
)
def test_each_rule_against_noise_puts_off_a_warning(tuning, seed):
    assert outcome(seed, **tuning)[2] < outcome(seed)[2] - 0.1
