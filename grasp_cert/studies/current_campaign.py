"""The trials of the hand that feels by current, on every core, and their scores."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from itertools import product
from typing import NamedTuple

from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.gate_state import Outcome
from grasp_cert.hardware.drivers.emulator import build
from grasp_cert.sim.things import NOTHING
from grasp_cert.studies.current_trials import (
    SG90_HAND,
    TRIALS_PER_HAND,
    CurrentTrial,
    run_current_trial,
)
from grasp_cert.studies.workers import Score, on_every_core

QUICK = 0.2  # s within which a loss should be told
HANDS = {"SG90": SG90_HAND, "XL330": "xl330_hand", "STS3215 jaw": "so101_hand"}
# Each object, whether calibration had a weight, and its trials for each one that is asked for.
CASES = (
    (NOTHING, True, 1 / 2),
    ("random", True, 1.0),
    ("egg", True, 1 / 5),
    ("random", False, 1 / 5),
)


class Plan(NamedTuple):
    seed: int
    thing: str
    friction: float
    hand: str
    is_weighed: bool


def planned(seed: int, count: int) -> list[Plan]:
    """`count` random objects for each hand, and the other cases in proportion."""
    has_sdks = find_spec("dynamixel_sdk") and find_spec("scservo_sdk")
    plans = [
        Plan(each, thing, 1.0, hand, is_weighed)
        for hand in (HANDS.values() if has_sdks else [SG90_HAND])
        for thing, is_weighed, share in CASES
        for each in range(seed, seed + round(share * count))
    ]
    # Trials that share a calibration follow each other.
    return sorted(
        plans, key=lambda plan: (plan.seed // TRIALS_PER_HAND, plan.hand, plan.is_weighed)
    )


def run_current_campaign(plans: Sequence[Plan]) -> Iterator[CurrentTrial]:
    build()  # once, here, for all the workers
    return on_every_core(_run, plans, 2 * TRIALS_PER_HAND)


def _run(plan: Plan) -> CurrentTrial:
    return run_current_trial(*plan)


def current_scores(trials: Sequence[CurrentTrial]) -> list[Score]:
    scores = []
    for (servo, hand), is_weighed in product(HANDS.items(), (True, False)):
        own = [each for each in trials if (each.hand, each.is_weighed) == (hand, is_weighed)]
        suffix = ("" if hand == SG90_HAND else f", {servo}") + ("" if is_weighed else ", no weight")
        for measure, results in _measures(own).items():
            if results:
                scores.append(Score(measure + suffix, sum(results), len(results)))
    return scores


def _measures(trials: Sequence[CurrentTrial]) -> dict[str, list[bool]]:
    empty = [each for each in trials if each.thing == NOTHING]
    unknown = [each for each in trials if each.thing not in (NOTHING, "egg")]
    held = [each for each in unknown if each.outcome is Outcome.HELD]
    brackets = [each.qualities for each in held if each.qualities]
    error = CertificateSettings.tension_error
    eggs = [each for each in trials if each.thing == "egg"]
    delays = [each.loss_delay for each in unknown if each.loss_delay is not None]
    return {
        "empty hand: certified": [each.certified for each in empty],
        "empty hand: held": [each.outcome in (Outcome.HELD, Outcome.LOST) for each in empty],
        "unknown object: noticed": [each.outcome is Outcome.HELD for each in unknown],
        "unknown object: crush limit kept": [each.force_share <= 1 for each in unknown],
        "unknown object: a servo past its stall time": [each.overload > 1 for each in unknown],
        "held object: certified for some load": [bool(each.load) for each in held],
        "true tension: within tension_error": [
            abs(ratio - 1) <= error for each in held for ratio in each.tension_ratios
        ],
        "m_c: at most the true one": [
            all(ours <= true for ours, true in each.margins) for each in held if each.margins
        ],
        "true Q: inside the bracket": [least <= true <= most for least, most, true in brackets],
        "bracket: lower end above 0": [least > 0 for least, _, _ in brackets],
        "certified load: held": [bool(each.held_load) for each in unknown if each.load],
        "taken away: lost within 200 ms": [delay <= QUICK for delay in delays],
        "taken away: certified afterwards": [
            bool(each.certified_after_loss) for each in unknown if each.loss_delay is not None
        ],
        "egg: held and certified": [
            each.outcome is Outcome.HELD and each.certified for each in eggs
        ],
    }
