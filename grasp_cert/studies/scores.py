"""A campaign's trials as scores, with 95% confidence intervals."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.stats import binomtest

from grasp_cert.studies.trial import CONTROLLERS, Trial

RIGS = ("hand", "pinch")
SPEEDS = {"2-3 s": (2.0, 3.0), "1-2 s": (1.0, 2.0), "0.25-1 s": (0.25, 1.0)}
RESAMPLES = 2000


def score(trials: Sequence[Trial]) -> dict[str, Any]:
    """Everything that `grasp-cert trials` reports. An estimate is [value, low, high]."""
    failed = [trial for trial in trials if trial.holding["fixed"].failed]
    rigs = {
        rig: own
        for rig in RIGS
        if (own := [trial for trial in trials if trial.conditions.rig == rig])
    }
    return {
        "trials": len(trials),
        "failures": len(failed),
        "missed": sum(trial.missed("ours") for trial in failed),
        "zero_load_alarms": sum(trial.warnings["ours"].at_zero_load for trial in trials),
        "alarm_ratio_median": float(np.median([trial.alarm_ratio("ours") for trial in failed]))
        if failed
        else None,
        "redraws": sum(trial.redraws for trial in trials),
        "missed_seeds": [trial.seed for trial in failed if trial.missed("ours")],
        "zero_load_alarm_seeds": [
            trial.seed for trial in trials if trial.warnings["ours"].at_zero_load
        ],
        "warnings": {
            rig: {name: _warnings(own, name) for name in own[0].warnings}
            for rig, own in rigs.items()
        },
        "holding": {
            rig: {name: _holding(own, name) for name in CONTROLLERS}
            for rig, own in rigs.items()
            if "crush" in own[0].holding
        },
    }


def _warnings(trials: list[Trial], predictor: str) -> dict[str, Any]:
    failed = [trial for trial in trials if trial.holding["fixed"].failed]
    ratios = {}
    for speed, (shortest, longest) in SPEEDS.items():
        if values := [
            t.alarm_ratio(predictor) for t in failed if shortest <= t.conditions.ramp_time < longest
        ]:
            ratios[speed] = {
                "trials": len(values),
                "median": _bootstrap(values, _median),
                "p10": _bootstrap(values, lambda sample: np.percentile(sample, 10, axis=-1)),
            }
    overall = [trial.alarm_ratio(predictor) for trial in failed]
    return {
        "alarm_ratio_median": _bootstrap(overall, _median) if overall else None,
        "missed": _share([trial.missed(predictor) for trial in failed]),
        "zero_load_alarms": _share([trial.warnings[predictor].at_zero_load for trial in trials]),
        "alarm_ratio": ratios,
    }


def _holding(trials: list[Trial], controller: str) -> dict[str, Any]:
    """Load and energy are means over the trials of the ratio to always-at-crush."""

    def relative(field: str, most: float = np.inf) -> list[float]:
        ratios = [
            getattr(t.holding[controller], field) / getattr(t.holding["crush"], field)
            for t in trials
        ]
        return _bootstrap(
            np.minimum(ratios, most),
            lambda sample: sample.mean(axis=-1),
        )

    return {
        "load": relative("held"),
        # Here outdoing always-at-crush in one trial cannot make up for a loss in another.
        "load_capped": relative("held", 1.0),
        "energy": relative("mean_energy"),
        "passed_limit": sum(trial.holding[controller].passed_limit is not None for trial in trials),
        "passed_while_closing": sum(
            trial.holding[controller].passed_while_closing is not None for trial in trials
        ),
        "commanded_past_limit": sum(
            trial.holding[controller].commanded_past_limit for trial in trials
        ),
    }


def _median(samples: Any) -> Any:
    return np.median(samples, axis=-1)


def _share(events: list[bool]) -> list[float] | None:
    if not events:
        return None
    interval = binomtest(sum(events), len(events)).proportion_ci(method="wilson")
    return [sum(events) / len(events), float(interval.low), float(interval.high)]


def _bootstrap(values: Any, statistic: Callable[[Any], Any]) -> list[float]:
    values = np.asarray(values)
    resampled = statistic(np.random.default_rng(0).choice(values, (RESAMPLES, len(values))))
    return [float(statistic(values)), *np.percentile(resampled, [2.5, 97.5]).tolist()]
