"""What one slice reports."""

from typing import NamedTuple


class Row(NamedTuple):
    """One quantity as the paper prints it, as its own method gives it here, and as we would."""

    quantity: str
    paper: str = ""
    reproduced: str = ""
    ours: str = ""


class Finding(NamedTuple):
    title: str
    rows: list[Row]
    difference: str  # the reason for any
    fitted: str  # parameters that the paper omits, found by matching its numbers
