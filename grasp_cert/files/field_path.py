"""Where a sensor's numbers lie in its driver's message, such as `sensors[0].taxels[].x,y,z`."""

import re
from typing import Any, NamedTuple

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError

NAME = r"[A-Za-z]\w*"
STEP = re.compile(rf"({NAME}(?:,{NAME})*)(?:\[(\d*)(:?)(\d*)\])?", re.ASCII)


class Step(NamedTuple):
    names: list[str]
    items: slice | None  # of a list; None takes the field whole
    is_index: bool  # the item must exist


class FieldPath:
    """Steps are parted by dots. `a,b` takes several fields, `[2]` one item, `[3:6]` some, `[]` all."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._steps = [_step(part, text) for part in "".join(text.split()).split(".")]

    def numbers(self, message: Any) -> Floats:
        """All that the path leads to, in the order of the message."""
        found = [message]
        try:
            for step in self._steps:
                found = [getattr(each, name) for each in found for name in step.names]
                if step.items and step.is_index:
                    found = [each[step.items.start] for each in found]
                elif step.items:
                    found = [item for each in found for item in each[step.items]]
            return np.array(found, float).ravel()
        except (AttributeError, IndexError, TypeError, ValueError) as error:
            raise GraspCertError(f"the field {self.text} leads to no numbers: {error}") from None


def _step(part: str, text: str) -> Step:
    if not (match := STEP.fullmatch(part)):
        raise GraspCertError(
            f"cannot read {part!r} in the field {text!r}; write it like sensors[0].taxels[].x,y,z"
        )
    names, first, colon, last = match.groups()
    if first is None:
        return Step(names.split(","), None, False)
    items = slice(int(first or 0), int(last) if last else None)
    return Step(names.split(","), items, bool(first and not colon))
