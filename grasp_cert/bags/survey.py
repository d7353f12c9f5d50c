"""What a pass over one file of a bag finds, without trusting its index."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

Message = tuple[str, int, bytes]  # topic, time of recording in nanoseconds, and CDR bytes


class Gap(NamedTuple):
    """A stretch that cannot be read, between the times (ns) of the messages on either side."""

    after: int | None  # None if no message comes before it
    before: int | None  # None if no message follows it


class Survey:
    """A file's topics and its damage. Each storage format fills these in as it is opened."""

    def __init__(self) -> None:
        self.types: dict[str, str] = {}
        self.definitions: dict[str, str] = {}  # by type
        self.found = Counter[str]()  # the messages that can be read, by topic
        self.listed: dict[str, int] | None = None  # those that were written, if the file still says
        self.start: int | None = None  # the time of the first message that can be read, ns
        self.gaps: list[Gap] = []
        self.is_damaged = False  # even if that cost no message
        self.is_cut_off = False  # the file lacks its end, and so is damaged too

    def messages(self, topics: Collection[str]) -> Iterator[Message]:
        """Every message on these topics that can be read, in the order of the file."""
        raise NotImplementedError


def listed_counts(information: Any) -> dict[str, int] | None:
    """The number of messages on each topic according to rosbag2's metadata, if that is whole."""
    counts = Counter[str]()
    try:
        for each in information["topics_with_message_count"]:
            counts[each["topic_metadata"]["name"]] += each["message_count"]
        return dict(counts) if counts.total() == information["message_count"] else None
    except (KeyError, TypeError):
        return None
