"""`grasp-cert trials`."""

import json
import math
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.table import Table

from grasp_cert.cli.output import console, output_folder, with_progress
from grasp_cert.core.errors import GraspCertError
from grasp_cert.studies.sensor_kinds import SensorKind


def trials(
    seed: Annotated[
        int, typer.Option(min=0, help="Seed of the first trial; the others count up from it.")
    ] = 0,
    count: Annotated[
        int,
        typer.Option(
            min=1, max=1_000_000, help="Trials to run. With 1, it replays the trial of that seed."
        ),
    ] = 40,
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write plots, and every trial as JSON, here.")
    ] = None,
    sensors: Annotated[
        SensorKind, typer.Option(help="What the controller senses with; see docs/evidence.md.")
    ] = SensorKind.CLEAN,
    gates: Annotated[
        bool, typer.Option(help="Also score the gates. The warnings alone take half the time.")
    ] = True,
    giving: Annotated[
        bool,
        typer.Option("--giving", help="Squeeze objects that yield, and soft ones that do not."),
    ] = False,
    picks: Annotated[
        bool,
        typer.Option(
            "--picks", help="Lift, swing, turn and put down objects that nobody described."
        ),
    ] = False,
) -> None:
    """Score the warnings and the gate on random grasps and loads."""
    from grasp_cert.studies.campaign import plot, run_campaign, tables
    from grasp_cert.studies.scores import score

    folder = out and output_folder(out)
    seeds = range(seed, seed + count)
    if picks:
        if giving or sensors is not SensorKind.CLEAN:
            raise GraspCertError(
                "--picks has objects and sensors of its own; leave out --giving and --sensors"
            )
        _picks(seeds, as_json, folder)
        return
    if giving:
        _giving_trials(seeds, sensors, as_json, folder)
        return
    if sensors is SensorKind.CURRENT:
        _current_trials(seeds, as_json, folder)
        return
    done = _until_interrupted(run_campaign(seeds, sensors, gates), count)
    scores: dict[str, Any] = {"version": 1, "sensors": sensors} | score(done)
    details = {"results": [trial.as_json() for trial in done]}
    if folder:
        (folder / "trials.json").write_text(json.dumps(scores | details, indent=1))
        plot(done, folder / "trials.png")
    if as_json:
        print(json.dumps(scores | details if count == 1 else scores, indent=1))
        return
    show = console()
    for table in tables(scores):
        show.print(table)
    show.print(
        f"{scores['trials']} trials, {scores['failures']} failures with the servos frozen, {scores['missed']} missed. Brackets hold 95% intervals."
    )
    if replays := scores["missed_seeds"] + scores["zero_load_alarm_seeds"]:
        show.print(f"Replay a miss or a false alarm with --count 1 --seed N, for N in {replays}.")
    if count == 1:
        show.print(details["results"][0])


def _picks(seeds: range, as_json: bool, folder: Path | None) -> None:
    from grasp_cert.studies.picks.campaign import pick_scores, pick_table, planned, run_picks

    plan = planned(seeds.start, len(seeds))
    done = _until_interrupted(run_picks(plan), len(plan))
    rows = pick_scores(plan, done)
    report = {"version": 1, "scores": [row._asdict() for row in rows]}
    if folder:
        results = [asdict(pick) | {"case": _named(pick.case)} for pick in done]
        (folder / "trials.json").write_text(json.dumps(report | {"results": results}, indent=1))
    if as_json:
        print(json.dumps(report, indent=1))
    else:
        console().print(pick_table(rows))


def _named(case: Any) -> dict[str, Any]:
    return case._asdict() | {"sensing": asdict(case.sensing)}


def _current_trials(seeds: range, as_json: bool, folder: Path | None) -> None:
    from grasp_cert.studies.current_campaign import current_scores, planned, run_current_campaign

    plan = planned(seeds.start, len(seeds))
    done = _until_interrupted(run_current_campaign(plan), len(plan))
    # JSON has no infinity, which stands for a loss that was never told.
    results = [
        {key: "never" if value == math.inf else value for key, value in asdict(trial).items()}
        for trial in done
    ]
    _report(current_scores(done), results, SensorKind.CURRENT, as_json, folder)


def _giving_trials(seeds: range, sensors: SensorKind, as_json: bool, folder: Path | None) -> None:
    from grasp_cert.studies.giving_trials import giving_cases, giving_scores, run_giving_campaign

    if sensors not in (SensorKind.CLEAN, SensorKind.NOISY):
        raise GraspCertError("--giving takes clean or noisy sensors")
    cases = giving_cases(seeds)
    done = _until_interrupted(run_giving_campaign(cases, sensors), len(cases))
    results = [each._asdict() | {"material": each.material._asdict()} for each in done]
    _report(giving_scores(done), results, sensors, as_json, folder)


def _until_interrupted(campaign: Iterator[Any], total: int) -> list[Any]:
    """Ctrl-C keeps the trials that are done."""
    done = []
    try:
        for trial in with_progress(campaign, "Trials", total):
            done.append(trial)
    except KeyboardInterrupt:
        if not done:
            raise
    return done


def _report(
    scores: list[Any], results: list[Any], sensors: SensorKind, as_json: bool, folder: Path | None
) -> None:
    report = {"version": 1, "sensors": sensors, "scores": [each._asdict() for each in scores]}
    if folder:
        (folder / "trials.json").write_text(json.dumps(report | {"results": results}, indent=1))
    if as_json:
        print(json.dumps(report, indent=1))
        return
    table = Table("Measure", "Trials", box=box.MARKDOWN)
    for each in scores:
        table.add_row(each.measure, f"{each.met} of {each.of}")
    console().print(table)
