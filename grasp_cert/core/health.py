"""How a part of the system is doing."""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

BEHIND = 0.01  # share of the samples dropped, above which a part is not keeping up


class Level(IntEnum):
    """The values are those of diagnostic_msgs/DiagnosticStatus."""

    OK = 0
    WARN = 1
    ERROR = 2
    STALE = 3


class Health(NamedTuple):
    level: Level
    message: str
    values: Mapping[str, object] = {}


class DropWatch:
    """Judges running counts of samples by what they have grown since it last looked."""

    def __init__(self) -> None:
        self._handled = 0
        self._dropped = 0

    def look(self, handled: int, dropped: int) -> Health:
        is_behind = dropped - self._dropped > BEHIND * (handled - self._handled)
        self._handled = handled
        self._dropped = dropped
        counts = {"handled": handled, "dropped": dropped}
        if is_behind:
            return Health(Level.WARN, "dropping old samples", counts)
        return Health(Level.OK, "keeping up", counts)
