"""the gate's four invariants, over random sequences and over each fault at each moment of each request"""

import os
from collections import Counter
from itertools import product

from support.glitches.episode import (
    DELAYS,
    HANDS,
    WIRINGS,
    Episode,
    Setup,
    Violation,
    play,
    random_sequence,
)
from support.glitches.faults import FAULTS

from benchmarks.report import show
from grasp_cert.studies.workers import on_every_core

SEQUENCES = int(os.environ.get("SEQUENCES", 3000))
# The gate was developed on seeds below this one.
FIRST_SEED = int(os.environ.get("FIRST_SEED", 400_000))
INVARIANTS = ("drop", "crush", "outcome", "ending")
# Each request, and whether the hand holds its object when it is made.
REQUESTS = (("grasp", False), ("goal 1", False), ("goal 0", True), ("release", True))
GLITCHES = (*FAULTS, "restart certificate", "restart gate")
MOMENTS = 5  # spread evenly over the request's own duration
FAULT_TIME = 0.2  # s


def in_a_sequence(seed: int) -> tuple[str, str, str]:
    """The hand, the invariant that failed if one did, and how to see it again."""
    setup, steps = random_sequence(seed)
    try:
        play(setup, steps)
    except Violation as violation:
        return setup.hand, violation.invariant, f"random_sequence({seed}): {violation}"
    return setup.hand, "", ""


def requested(setup: Setup, request: str, holds: bool) -> Episode:
    episode = Episode(setup)
    if holds:
        episode.request("grasp")
        episode.wait()
        episode.run(0.5)
    episode.request(request)
    return episode


def in_a_sweep(case: tuple[int, tuple[str, tuple[str, bool], str]]) -> list[tuple[str, str, str]]:
    """One glitch at each moment of one request. The wiring, the delay and the moments' phase vary."""
    index, (hand, (request, holds), glitch) = case
    wiring = WIRINGS[1 + index % 2 if glitch.startswith("restart") else index % 3]
    setup = Setup(hand, wiring, 100, DELAYS[index % len(DELAYS)], index)
    sound = requested(setup, request, holds)
    began = sound.time
    sound.wait()
    results = []
    for moment in range(MOMENTS):
        after = (sound.time - began) * (moment + index % 7 / 7) / MOMENTS
        try:
            episode = requested(setup, request, holds)
            episode.run(after)
            if glitch in FAULTS:
                episode.fault(glitch, FAULT_TIME)
            else:
                episode.restart(glitch.split()[1])
            episode.finish()
            results.append((hand, "", ""))
        except Violation as violation:
            where = f"{setup}, {glitch} {after:.3f} s after {request}"
            results.append((hand, violation.invariant, f"{where}: {violation}"))
    return results


def report(title: str, results: list[tuple[str, str, str]]) -> None:
    counts = Counter((hand, invariant) for hand, invariant, _ in results)
    totals = Counter(hand for hand, _, _ in results)
    show(
        ("Hand", title, *INVARIANTS),
        ((hand, totals[hand], *(counts[hand, each] for each in INVARIANTS)) for hand in HANDS),
    )
    for *_, detail in results:
        if detail:
            print(detail, flush=True)


def run() -> None:
    cases = list(enumerate(product(HANDS, REQUESTS, GLITCHES)))
    swept = [result for results in on_every_core(in_a_sweep, cases) for result in results]
    report("Swept faults", swept)
    mixed = list(on_every_core(in_a_sequence, range(FIRST_SEED, FIRST_SEED + SEQUENCES), 5))
    report("Sequences", mixed)
    if any(invariant for _, invariant, _ in swept + mixed):
        raise SystemExit("an invariant was violated")
