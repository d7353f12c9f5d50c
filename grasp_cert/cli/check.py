"""`grasp-cert check`."""

import dataclasses
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich import box
from rich.table import Table

from grasp_cert.cli.output import complain, console, share_done
from grasp_cert.core.errors import GraspCertError, unknown_name
from grasp_cert.core.words import printable

if TYPE_CHECKING:
    from grasp_cert.design.check import GraspReport

LEAST_SHIFT = 1e-4  # m, which is worth saying
PICTURES = (".png", ".svg", ".pdf")


def check(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Grasp files: YAML, JSON or CSV.")
    ],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print JSON; a list if there are several files.")
    ] = False,
    plot: Annotated[
        bool,
        typer.Option(
            "--plot", help="Draw each grasp to NAME.png here, or to a picture path that follows."
        ),
    ] = False,
    torque_length: Annotated[
        float | None, typer.Option(help="L in metres, in place of the file's.", show_default="0.06")
    ] = None,
    units: Annotated[str, typer.Option(help="m or mm, for files that do not say.")] = "",
) -> None:
    """Can this grasp be certified? Exits with 0 for force closure, 1 for none, 2 for bad input."""
    if units not in ("", "m", "mm"):
        raise unknown_name("units", units, ["m", "mm"])
    pictures = [path for path in files if plot and path.suffix.lower() in PICTURES]
    files = [path for path in files if path not in pictures]
    if pictures and len(pictures) != len(files):
        raise GraspCertError("name one picture for each grasp file, or none")
    if plot and not pictures:
        pictures = [Path(f"{path.stem}.png") for path in files]
    if len(set(pictures)) < len(pictures):
        raise GraspCertError("two pictures would have the same name; name each after --plot")
    results = [
        _check_one(path, units, torque_length, pictures[k] if plot else None)
        for k, path in enumerate(files)
    ]
    if as_json:
        records = [_record(path, result) for path, result in zip(files, results, strict=True)]
        print(json.dumps(records if len(files) > 1 else records[0], indent=1))
    elif len(files) > 1:
        console().print(_table(files, results))
    elif not isinstance(results[0], str):
        print(*_lines(results[0]), sep="\n")
    raise typer.Exit(
        max(2 if isinstance(result, str) else int(not result.force_closure) for result in results)
    )


def _check_one(
    path: Path, units: str, torque_length: float | None, picture: Path | None
) -> "GraspReport | str":
    """The report, or what is wrong with the file."""
    from grasp_cert.design.check import report_on
    from grasp_cert.design.from_file import grasp_of, shape_of
    from grasp_cert.files.grasp_file import load_grasp_file

    try:
        file, warnings = load_grasp_file(path, units, torque_length)
        shape = shape_of(file, path.parent)
        with share_done("Proving the roll") as progress:
            report = report_on(file, shape, warnings, progress)
        if picture:
            from grasp_cert.design.drawing import draw

            draw(grasp_of(file), shape, report, picture)
            complain(f"drew {picture}")
    except GraspCertError as error:
        complain(f"error: {error}")
        return str(error)
    for warning in report.warnings:
        complain(f"warning: {path}: {warning}")
    return report


def _record(path: Path, result: "GraspReport | str") -> dict[str, Any]:
    record: dict[str, Any] = {"version": 1, "file": str(path)}
    if isinstance(result, str):
        return record | {"error": result}
    least_grip = None if result.least_grip == math.inf else result.least_grip
    return record | dataclasses.asdict(result) | {"least_grip": least_grip}


def _closure(report: "GraspReport") -> str:
    return (
        "form closure"
        if report.form_closure
        else "force closure"
        if report.force_closure
        else "no force closure"
    )


def _table(files: list[Path], results: "list[GraspReport | str]") -> Table:
    table = Table(
        "File",
        "Verdict",
        "Rank",
        "Q",
        "L, m",
        "Edges",
        "Weakest against",
        "Q with one more",
        "Q over roll",
        box=box.MARKDOWN,
    )
    for path, r in zip(files, results, strict=True):
        if isinstance(r, str):
            table.add_row(printable(path), "bad input")
        else:
            extras = (
                f"{r.advice.quality:.4f}" if r.advice else "",
                f"{roll.minimum:.4f}" if (roll := r.roll or r.spatial_roll) else "",
            )
            table.add_row(
                printable(path),
                _closure(r),
                f"{r.rank}/{r.full_rank}",
                f"{r.quality:.4f}",
                f"{r.torque_length:g}",
                str(r.cone_edges),
                r.weakest,
                *extras,
            )
    return table


def _lines(report: "GraspReport") -> Iterator[str]:
    yield f"{_closure(report).capitalize()}: rank {report.rank} of {report.full_rank}, Q = {report.quality:.5f} (L = {report.torque_length:g} m, {report.cone_edges} cone edges)"
    yield f"Weakest against {report.weakest}" + (
        "" if report.force_closure else "; gripping harder will not help"
    )
    yield "Load held with up to 1 N on each contact:"
    for axis, (negative, positive) in report.capacity.items():
        yield f"  {axis:9}{0.0 - negative:10.4g} to {positive:<10.4g}{'N' if axis.startswith('force') else 'N m'}"
    if report.least_grip == math.inf:
        yield "The task's load: no grip carries it"
    elif report.least_grip is not None:
        yield f"The task's load needs a grip of {report.least_grip:.3g} N"
    if report.shift and math.hypot(*report.shift) >= LEAST_SHIFT:
        by = ", ".join(f"{1000 * part:.1f}" for part in report.shift)
        yield f"  Moving the grasp by ({by}) mm would take its twist off"
    if (advice := report.advice) and advice.quality > 1.001 * report.quality:
        at = ", ".join(f"{1000 * part:.1f}" for part in advice.position)
        yield f"Advice: one more contact at ({at}) mm gives Q = {advice.quality:.5f}"
    elif advice:
        yield "Advice: no single new contact raises Q; add two, or move these"
    if roll := report.roll:
        yield f"Roll: Q is {roll.snapshot:.5f} at the start, and proven at least {roll.minimum:.5f} throughout (least found: {roll.least_found:.5f} at {roll.least_at:.1f}°)"
        if roll.closure_lost_at is not None:
            yield f"  Closure is {'lost' if not roll.least_found else 'no longer proven'} at {roll.closure_lost_at:.1f}°"
        if roll.over_promise:
            yield f"  Q at the start is up to {roll.over_promise:.2f} times the least over the roll"
    if turned := report.spatial_roll:
        worst = ", ".join(f"{part:.1f}" for part in turned.least_at)
        yield f"Roll within {turned.within:g}° about any axis: Q is {turned.snapshot:.5f} at the start, and proven at least {turned.minimum:.5f} throughout"
        yield f"  The least found is {turned.least_found:.5f}, at the rotation vector ({worst})°"
        lost = (
            "" if turned.closure_lost_at is None else f", and lost at {turned.closure_lost_at:.1f}°"
        )
        yield f"  Closure is proven within {math.floor(10 * turned.closure_within) / 10:g}°{lost}"
    if window := report.window:
        least = (
            ""
            if window.least_force is None
            else f"the task needs {window.least_force:.2f} N on each pad, and "
        )
        outcome = f"none; {window.conflict} conflict" if window.conflict else "open"
        yield f"Grip window: {outcome}: {least}{window.limited_by} allows {window.most_force:.2f} N"
        if window.energy_share < 1:
            yield f"  It counts {window.energy_share:.0%} of the energy, which is true only after the hold, at held position."
            yield f"  The force relaxes to as little as {window.force_share:.0%}; check slip at that force."
