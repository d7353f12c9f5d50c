"""`grasp-cert reproduce`."""

from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.table import Table

from grasp_cert.cli.output import console, output_folder, with_progress


def reproduce(
    choice: Annotated[
        str,
        typer.Argument(metavar="[SLICE]", help="A number from 1 to 9, or a name; all if left out."),
    ] = "",
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where the report and its figures go.")
    ] = Path("reproduction"),
) -> None:
    """Compute the paper's nine slices afresh, beside the paper's own numbers."""
    from grasp_cert.studies.paper.report import HEADINGS, numbers_of, run_slice, write_report

    numbers = numbers_of(choice)
    folder = output_folder(out)
    show = console()
    findings = {
        number: run_slice(number, folder)
        for number in with_progress(numbers, "Slices", len(numbers))
    }
    for number, finding in findings.items():
        table = Table(
            *HEADINGS, box=box.MARKDOWN, title=f"{number}. {finding.title}", title_justify="left"
        )
        for row in finding.rows:
            table.add_row(*row)
        show.print(table, f"Difference: {finding.difference}\nFitted: {finding.fitted}\n")
    show.print(f"Wrote {write_report(findings, folder)}")
