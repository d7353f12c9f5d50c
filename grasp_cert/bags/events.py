"""A recording's changes of verdict, without the flicker of contacts that come and go."""

import math
from typing import NamedTuple

from grasp_cert.core.certificate import Verdict

FLICKER = 0.25  # s


class Event(NamedTuple):
    time: float  # s from the first cloud
    verdict: Verdict
    reason: str


class Events:
    """A verdict is listed at once, unless it was just seen. Then it is listed if it lasts."""

    def __init__(self) -> None:
        self._seen_at: dict[Verdict, float] = {}
        self._present: Event | None = None
        self._listed: Verdict | None = None

    def add(self, time: float, verdict: Verdict, reason: str) -> Event | None:
        """The event to list now, if there is one."""
        if not self._present or self._present.verdict is not verdict:
            self._present = Event(time, verdict, reason)
        is_news = abs(time - self._seen_at.get(verdict, -math.inf)) > FLICKER
        self._seen_at[verdict] = time
        if verdict is self._listed or not (is_news or abs(time - self._present.time) > FLICKER):
            return None
        self._listed = verdict
        return self._present
