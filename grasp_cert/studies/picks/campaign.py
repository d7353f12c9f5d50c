"""Many picks on every core, and their scores."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from rich import box
from rich.table import Table

from grasp_cert.certificate.warm_up import warm_up
from grasp_cert.studies.picks.pick import DROPPED, Case, Pick, run_pick
from grasp_cert.studies.picks.rig import Sensing
from grasp_cert.studies.workers import on_every_core

HELD, UNNOTICED = 0.005, 0.002  # m of sliding
SIDE_SHARE = 0.1  # picks in each other row, for each one in the two main rows
OFFSET = 0.3  # N
MAIN = "two jaws"
BOTH = ("proved", "stated")
# Each condition's name, how it differs from the main one, and the controllers that meet it.
CONDITIONS: dict[str, tuple[dict[str, Any], tuple[str, ...]]] = {
    MAIN: ({}, (*BOTH, "default", "fixed", "shear ratio")),
    "off centre": ({"is_centred": False}, BOTH),
    "three fingers": ({"fingers": 3, "is_centred": False}, BOTH),
    "friction halves": ({"friction_left": 0.5}, BOTH),
    "offset, declared": ({"sensing": Sensing(offset=OFFSET), "force_error": OFFSET}, ("proved",)),
    "offset, undeclared": ({"sensing": Sensing(offset=OFFSET)}, BOTH),
}


class Row(NamedTuple):
    """Grips are over the least that holds. They leave out picks that were dropped before the hold."""

    condition: str
    controller: str
    picks: int
    slid_under_5_mm: int
    dropped: int
    slid_2_mm_while_certified: int
    certified_aloft: float | None  # share of the time
    grip_median: float | None
    grip_p90: float | None
    peak_median: float | None


def planned(seed: int, count: int) -> list[tuple[str, Case]]:
    """Each pick with the name of its condition."""
    plan = []
    for name, (changes, controllers) in CONDITIONS.items():
        for controller in controllers:
            is_main = name == MAIN and controller in BOTH
            picks = count if is_main else round(SIDE_SHARE * count)
            plan += [
                (name, Case(each, controller, **changes)) for each in range(seed, seed + picks)
            ]
    return plan


def run_picks(plan: Sequence[tuple[str, Case]]) -> Iterator[Pick]:
    warm_up(has_hand=True)  # compiled once, here, for all the workers
    return on_every_core(run_pick, [case for _, case in plan])


def pick_scores(plan: Sequence[tuple[str, Case]], picks: Sequence[Pick]) -> list[Row]:
    """`picks` may end before the plan does."""
    groups: dict[tuple[str, str], list[Pick]] = {}
    for (name, case), pick in zip(plan, picks, strict=False):
        groups.setdefault((name, case.controller), []).append(pick)
    return [_row(*key, group) for key, group in groups.items()]


def _row(condition: str, controller: str, picks: Sequence[Pick]) -> Row:
    aloft = [pick for pick in picks if pick.grip_aloft]
    grips = [pick.grip_aloft / pick.least_grip for pick in aloft]
    peaks = [pick.peak_grip / pick.least_grip for pick in aloft]
    return Row(
        condition,
        controller,
        len(picks),
        sum(pick.was_grasped and pick.slid < HELD for pick in picks),
        sum(pick.slid > DROPPED or not pick.was_grasped for pick in picks),
        sum(pick.slid_certified >= UNNOTICED for pick in picks),
        float(np.mean([pick.certified_aloft for pick in aloft])) if aloft else None,
        float(np.median(grips)) if aloft else None,
        float(np.percentile(grips, 90)) if aloft else None,
        float(np.median(peaks)) if aloft else None,
    )


def pick_table(rows: Sequence[Row]) -> Table:
    table = Table(
        "Condition",
        "Controller",
        "Picks",
        "Slid under 5 mm",
        "Dropped",
        "Slid 2 mm while certified",
        "Certified aloft",
        "Grip ÷ least: median",
        "90th percentile",
        "Peak ÷ least: median",
        box=box.MARKDOWN,
    )
    for row in rows:
        figures = ("-" if value is None else f"{value:.2f}" for value in row[-4:])
        table.add_row(*map(str, row[:-4]), *figures)
    return table
