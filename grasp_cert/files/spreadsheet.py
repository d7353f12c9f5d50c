"""Contacts from a CSV file, as spreadsheets in any locale save it."""

import csv
import difflib
import io
import re
from pathlib import Path
from typing import Any

from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.text import read_text

COLUMNS = ("x", "y", "z", "nx", "ny", "nz", "mu", "mu_torsion")
LENGTHS = ("x", "y", "z", "mu_torsion")
UNITS = {"m": 1.0, "mm": 1e-3}
_HEADING = re.compile(r"(.*?)[\s_]*(?:[(\[]\s*(.*?)\s*[)\]]|(?<=[\s_])(mm|cm|m))?")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


def read_contacts(path: Path, units: str) -> tuple[dict[str, Any], list[str]]:
    """The file as a grasp file's mapping, and any warnings. Headings may name their unit."""
    rows, header = _find_table(path)
    headings = [_heading(cell) for cell in rows[header][1]]
    names = [name for name, _ in headings]
    warnings = _check_columns(f"{path}, line {rows[header][0]}", names)
    declared = {unit for name, unit in headings if name in LENGTHS and unit} | (
        {units} if units else set()
    )
    if len(declared) > 1 or not declared <= UNITS.keys():
        raise GraspCertError(
            f"{path}: lengths must all be in m or all in mm, not {' and '.join(sorted(declared))}"
        )
    named = {name for name, unit in headings if name in LENGTHS and unit}
    if declared == {"mm"} and not units and not {"x", "y"} <= named:
        raise GraspCertError(
            f"{path}: only {', '.join(sorted(named))} names its unit; all lengths share one, so name it on x and y too"
        )
    contacts = [
        _contact(f"{path}, line {line}", names, cells)
        for line, cells in rows[header + 1 :]
        if any(cells) and not _is_comment(cells) and cells != rows[header][1]
    ]
    return {"contacts": contacts} | ({"units": declared.pop()} if declared else {}), warnings


def _is_comment(cells: list[str]) -> bool:
    """Whether a row is a remark. One that starts with a spreadsheet's #REF! is still data."""
    return cells[0].startswith("#") and sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) < 2


def _find_table(path: Path) -> tuple[list[tuple[int, list[str]]], int]:
    """Numbered rows and the header's place, by the delimiter that shows the most known headings."""
    text = read_text(path)
    best = (1, 0, [(0, [""])])
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
        except csv.Error as error:
            raise GraspCertError(f"{path}, line {reader.line_num}: {error}") from None
        for index, (_, cells) in enumerate(rows[:100]):
            known = sum(_heading(cell)[0] in COLUMNS for cell in cells)
            if known > best[0]:
                best = (known, index, rows)
    if best[0] < 2:
        raise GraspCertError(f"{path} has no header row; it needs the columns x,y,z,nx,ny,nz,mu")
    return best[2], best[1]


def _heading(cell: str) -> tuple[str, str]:
    match = _HEADING.fullmatch(cell[:60].lower().lstrip("# ").replace("\n", " "))
    assert match
    name = re.sub(r"[\s-]+", "_", match[1]).replace("μ", "mu").replace("µ", "mu")
    return {"mutorsion": "mu_torsion", "n_x": "nx", "n_y": "ny", "n_z": "nz"}.get(
        name, name
    ), match[2] or match[3] or ""


def _check_columns(place: str, names: list[str]) -> list[str]:
    others = [name for name in names if name and name not in COLUMNS]
    for name in others:
        if close := difflib.get_close_matches(
            name, [known for known in COLUMNS if known not in names], 1, 0.7
        ):
            raise GraspCertError(f"{place}: unknown column {name!r} (did you mean {close[0]!r}?)")
    if twice := [name for name in COLUMNS if names.count(name) > 1]:
        raise GraspCertError(f"{place}: the column {twice[0]} is given twice")
    needed = COLUMNS[:-1] if {"z", "nz"} & set(names) else ("x", "y", "nx", "ny", "mu")
    if missing := [name for name in needed if name not in names]:
        raise GraspCertError(f"{place}: the header lacks {', '.join(missing)}")
    return [f"these columns are ignored: {', '.join(others)}"] if others else []


def _contact(place: str, names: list[str], cells: list[str]) -> dict[str, Any]:
    if any(cells[len(names) :]):
        raise GraspCertError(
            f"{place} has more values than the header; with decimal commas, separate by semicolons"
        )
    values = {"mu_torsion": 0.0}
    for name, cell in zip(names, cells + [""] * len(names), strict=False):
        if name in COLUMNS and (cell or name != "mu_torsion"):
            if not _NUMBER.fullmatch(cell):
                raise GraspCertError(
                    f"{place}, column {name}: "
                    + (f"{cell!r} is not a number" if cell else "it is empty")
                )
            values[name] = float(cell.replace(",", "."))
    position, normal = (
        [values[prefix + axis] for axis in "xyz" if axis in values] for prefix in ("", "n")
    )
    if not any(normal):
        raise GraspCertError(f"{place}: the normal is zero")
    for name in ("mu", "mu_torsion"):
        if values[name] < 0:
            raise GraspCertError(f"{place}, column {name}: {values[name]:g} is negative")
    return {
        "position": position,
        "normal": normal,
        "mu": values["mu"],
        "mu_torsion": values["mu_torsion"],
    }
