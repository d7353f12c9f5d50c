"""`grasp-cert score`."""

import contextlib
import csv
import os
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from grasp_cert.cli.output import complain, output_folder, say, with_progress
from grasp_cert.core.certificate import ASSUMPTIONS, Verdict
from grasp_cert.core.errors import GraspCertError


def score(
    bag: Annotated[Path, typer.Argument(help="A rosbag2 folder, or an .mcap or .db3 file.")],
    csv_file: Annotated[
        Path | None,
        typer.Option(
            "--csv",
            metavar="FILE",
            help="Write a row for each cloud here, and a timeline beside it as .png.",
        ),
    ] = None,
    topic: Annotated[
        str, typer.Option(help="The contacts topic, if it cannot be found by itself.")
    ] = "",
    scene: Annotated[
        str,
        typer.Option(
            "--scene",
            "--config",
            metavar="NAME|FILE",
            help="A scene or a hand file, in place of the one recorded.",
        ),
    ] = "",
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Change one certificate parameter."),
    ] = None,
    joints: Annotated[
        bool, typer.Option(help="Use recorded joint states for the hand's statics and travel.")
    ] = True,
) -> None:
    """Run the certificate over a recording, and list the changes of verdict. It needs no ROS."""
    from grasp_cert.bags.events import Events
    from grasp_cert.bags.reader import Bag
    from grasp_cert.bags.scoring import score_bag
    from grasp_cert.bags.timeline import Timeline

    if csv_file and (csv_file.is_dir() or csv_file.suffix in (".png", ".mcap", ".db3", ".yaml")):
        raise GraspCertError(f"--csv needs the name of a CSV file, not {csv_file}")
    recording = Bag(bag)
    scoring = score_bag(recording, topic, scene, dict(map(_setting, changes or ())), joints)
    timeline = Timeline()
    events = Events()
    verdicts = Counter[str]()
    assumed = Counter[str]()
    with contextlib.ExitStack() as stack:
        rows = None
        for row in with_progress(scoring.scores, "Scoring", scoring.expected):
            if rows is None:  # only now, so that bad input leaves an earlier file alone
                rows = csv.writer(stack.enter_context(_opened(csv_file)))
                rows.writerow(row._fields)
            rows.writerow(row)
            verdicts[row.verdict] += 1
            if row.verdict is Verdict.CERTIFIED:
                assumed[row.unobserved] += 1
            timeline.add(row)
            if event := events.add(timeline.duration, row.verdict, row.reason):
                say(f"{event.time:9.3f} s  {event.verdict:12}  {event.reason}")
    if not timeline.count:
        raise GraspCertError(f"no cloud could be read: {recording.damage}")
    if recording.damage:
        complain(f"warning: {recording.damage}; the rest is scored")
    shares = ", ".join(
        f"{verdict} {count / timeline.count:.1%}" for verdict, count in verdicts.most_common()
    )
    say(f"{timeline.count} clouds on {scoring.source} over {timeline.duration:.1f} s: {shares}")
    for name, clause in ASSUMPTIONS.items():
        if count := sum(count for words, count in assumed.items() if name in words):
            say(f"{count / assumed.total():.0%} of the certified ones assume that {clause}.")
    if csv_file and csv_file.is_file():
        timeline.plot(csv_file.with_suffix(".png"))
        say(f"Wrote {csv_file} and {csv_file.with_suffix('.png')}")


def _opened(path: Path | None) -> Any:
    if path and not path.exists():
        output_folder(path.absolute().parent)
    try:
        return open(path or os.devnull, "w", newline="", encoding="utf-8")
    except OSError as error:
        raise GraspCertError(f"cannot write {path}: {error.strerror}") from None


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise GraspCertError(f"--set takes NAME=VALUE, not {text!r}")
    for convert in (int, float):
        with contextlib.suppress(ValueError):
            return name, convert(value)
    return name, {"true": True, "false": False}.get(value.lower(), value)
