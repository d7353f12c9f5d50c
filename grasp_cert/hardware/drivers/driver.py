"""What the bridge needs of any board or bus. Commands are in the actuators' own units, by name."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol


class Range(NamedTuple):
    """What one actuator can be asked for."""

    furthest: float  # the most closed command that it can follow
    speed: float  # command units each second
    calibrated: bool  # if not, `furthest` is a cautious guess


class Setup(NamedTuple):
    """What other software may have left in a bus servo's EEPROM."""

    reach: tuple[float, float]  # µs, its position limits
    homing_offset: int  # steps
    leftovers: tuple[str, ...]  # its other limits, in words


class Report(NamedTuple):
    """What a device has to say at one moment."""

    problem: str = ""  # why it cannot be armed, or is not answering
    lost: str = ""  # why it stopped driving while armed; said once
    analog: tuple[int, ...] = ()  # counts by pin, when there is a new reading
    efforts: Mapping[int, float] = {}  # shares of stall by channel, when newly read
    widths: Mapping[int, float] = {}  # where bus servos stand, in µs, when newly read
    speeds: Mapping[int, float] = {}  # of bus servos, in rad/s the way that they drive
    reference: float = 0.0  # V at the analogue inputs' full scale, if the board has measured it
    setups: Mapping[int, Setup] = {}  # of bus servos
    notes: tuple[str, ...] = ()  # troubles of single servos, while the others go on


class Driver(Protocol):
    """No method blocks, and none raises because of the device: `poll` reports that.

    test/hardware/drivers/test_contract.py holds every driver to this.
    """

    @property
    def ranges(self) -> Mapping[str, Range]:
        """One for each actuator."""

    def poll(self, now: float) -> Report:
        """Connect if need be, and listen."""

    def efforts(self, report: Report) -> Mapping[str, float]:
        """The efforts that a report shows, by actuator, as shares of stall."""

    def arm(self) -> None:
        """Allow commands. Nothing moves yet."""

    def write(self, commands: Mapping[str, float]) -> None:
        """Drive these actuators, within their ranges, and let the rest go limp. Ignored unless armed."""

    def close(self) -> None:
        """Let every actuator go limp, and release the device."""
