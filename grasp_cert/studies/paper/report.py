"""The slices in order, and their report."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from grasp_cert.core.errors import unknown_name
from grasp_cert.studies.paper import geometry, holding, material
from grasp_cert.studies.paper.finding import Finding

SLICES: dict[str, Callable[[Any], Finding]] = {
    "gate": holding.runtime_gate,
    "envelope": holding.envelope,
    "quality": geometry.exact_quality,
    "soft": geometry.soft_fingers,
    "energy": holding.blind_spot,
    "roll": geometry.rolling_quality,
    "patch": geometry.patch_trade_off,
    "fem": material.flex_block,
    "viscoelastic": material.viscoelastic_credit,
}
HEADINGS = ("Quantity", "Paper", "By its method, here", "Ours")
INTRODUCTION = """# The paper's nine slices

`grasp-cert reproduce` computes these results of "The Grasp Certificate" (Charlot Lab, 2026 draft)
and writes this page. The paper prints no parameters, so each slice says which ones were fitted.
"""


def numbers_of(choice: str) -> list[int]:
    """The slices that a number or a name stands for; all of them for an empty choice."""
    numbers = [number for number, name in enumerate(SLICES, 1) if choice in ("", name, str(number))]
    if not numbers:
        raise unknown_name("slice", choice, ["1 to 9", *SLICES])
    return numbers


def run_slice(number: int, folder: Path) -> Finding:
    """Compute one slice, and draw its figure into `folder`."""
    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    finding = list(SLICES.values())[number - 1](axes)
    axes.set_title(f"{number}. {finding.title}")
    if not axes.get_legend():
        axes.legend()
    figure.savefig(folder / f"slice{number}.png", dpi=90)
    return finding


def write_report(findings: dict[int, Finding], folder: Path) -> Path:
    parts = [INTRODUCTION]
    for number, finding in findings.items():
        table = "\n".join(
            f"| {' | '.join(row)} |" for row in (HEADINGS, ["---"] * 4, *finding.rows)
        )
        parts += [
            f"## {number}. {finding.title}\n",
            f"{table}\n",
            f"Difference: {finding.difference}\n",
            f"Fitted: {finding.fitted}\n",
            f"![{finding.title}](slice{number}.png)\n",
        ]
    path = folder / "report.md"
    path.write_text("\n".join(parts), encoding="utf-8")
    return path
