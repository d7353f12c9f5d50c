"""the verdict on recorded trials with frozen servos: whole, and with each rule switched off in turn

Recording 1,000 seeds takes a quarter of an hour, so set RECORDINGS to a folder to keep them in.
FIRST_SEED and SEEDS choose them.
"""

import math
import os
import tempfile
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from support import recorded_trials as trials

from benchmarks.report import show
from grasp_cert.certificate.tuning import Tuning
from grasp_cert.certificate.warm_up import warm_up
from grasp_cert.studies.workers import on_every_core

INPUTS = {
    "clean": ("clean", True),
    "clean, alone": ("clean", False),
    "noisy": ("noisy", True),
    "noisy, alone": ("noisy", False),
    "skin": ("skin", True),
}
WHOLE = "none"
CHECKS = ("load_trend", "sliding", "displacement", "speed")
# The tuned values that switch a rule off.
RULES = {
    "new rest after an idle move": {"idle": math.inf},
    "new rest after a squeeze": {"wedging": math.inf},
    "common motion counts for less": {"common_speed": 1.0},
    "jolts pass the smoothing": {"smoothing_may_hide": math.inf, "noise_may_hide": 1e9},
    "smoothing of the statics": {"load_smoothing": 1e-9},
}
DISTANCES = (0.001, 0.002, 0.005)  # m that count as failure


def replay(seed: int, folder: Path, rules: dict) -> dict:
    """What `judged` gives, by what is switched off, the input, and the distance."""
    if not (folder / f"{seed}_skin.npz").exists():
        for kind, recording in trials.record(seed).items():
            recording.save(folder / f"{seed}_{kind.value}.npz")
    results = {}
    for label, (kind, has_joints) in INPUTS.items():
        recording = trials.Recording.load(folder / f"{seed}_{kind}.npz")
        settings, readings, times = trials.sense(recording, has_joints)
        whole = trials.usages(settings, readings, Tuning())
        variants = {WHOLE: whole}
        for name in CHECKS:
            variants[f"check {name}"] = {key: whole[key] for key in whole if key != name}
        for name, values in rules.items():
            variants[name] = trials.usages(settings, readings, replace(Tuning(), **values))
        for name, checks in variants.items():
            are_certified = trials.certified(times, checks, settings.steady_time)
            for distance in DISTANCES if name == WHOLE else DISTANCES[1:2]:
                results[name, label, distance] = trials.judged(
                    times, are_certified, recording.moved, distance
                )
    return results


def report(seeds: range, results: list[dict]) -> None:
    """Even seeds use the hand, and odd ones the pinch."""
    for parity, rig in enumerate(("hand", "pinch")):
        rows = defaultdict(list)
        own = [each for seed, each in zip(seeds, results, strict=True) if seed % 2 == parity]
        for name, label, distance in own[0] if own else ():
            failures = [judged for each in own if (judged := each[name, label, distance])]
            missed, at_rest, loads = np.array(failures).T
            cell = f"{100 * missed.mean():.1f} {100 * at_rest.mean():.1f} {np.median(loads):.2f}"
            rows[name, f"{1000 * distance:g}"].append(cell)
        print(f"\nThe {rig}. Each cell: missed %, alarms at zero load %, median load at the alarm.")
        show(("Switched off", "Failure, mm", *INPUTS), [(*key, *row) for key, row in rows.items()])


def run(rules: dict = RULES) -> None:
    first = int(os.environ.get("FIRST_SEED", 0))
    seeds = range(first, first + int(os.environ.get("SEEDS", 1000)))
    warm_up(has_hand=True)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(os.environ.get("RECORDINGS", temporary))
        folder.mkdir(parents=True, exist_ok=True)
        report(seeds, list(on_every_core(partial(replay, folder=folder, rules=rules), seeds)))
