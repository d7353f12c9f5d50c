"""What the bridge needs of a servo board."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol


class Report(NamedTuple):
    """What a board has to say at one moment."""

    problem: str = ""  # why it cannot be armed, or is not answering
    lost: str = ""  # why it stopped pulsing while armed; said once
    analog: tuple[int, ...] = ()  # counts by pin, when there is a new reading


class Backend(Protocol):
    """No method blocks, and none raises because of the device: `poll` reports that."""

    def poll(self, now: float) -> Report:
        """Connect if need be, and listen."""

    def arm(self, travel: Mapping[int, tuple[int, int]]) -> None:
        """Allow pulses within these widths (µs) by channel. None starts yet."""

    def write(self, widths: Mapping[int, int]) -> None:
        """Pulse these channels, held to their travel, and no others. Ignored unless armed."""

    def close(self) -> None:
        """Let the servos go limp, and release the device."""
