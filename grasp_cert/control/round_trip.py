"""How late a loop's observations are, told by the commands that they report as in force."""

import math
from collections import deque
from collections.abc import Mapping


class RoundTrip:
    """The longest one since `restart`."""

    def __init__(self) -> None:
        self._unseen: deque[tuple[float, Mapping[str, float]]] = deque(maxlen=1000)
        self._last_sent: Mapping[str, float] = {}
        self.restart()

    def restart(self) -> None:
        self._longest = 0.0

    def sent(self, commands: Mapping[str, float], now: float) -> None:
        if commands != self._last_sent:
            self._last_sent = commands
            self._unseen.append((now, commands))

    def measure(self, in_force: Mapping[str, float] | None, now: float, dt: float) -> float:
        """Seconds from a command to its first sight, at most; `dt` is the time since the last."""
        if in_force is None:
            return math.inf
        if any(commands == in_force for _, commands in self._unseen):
            while self._unseen.popleft()[1] != in_force:
                pass
        waiting = now - self._unseen[0][0] if self._unseen else 0.0
        self._longest = max(self._longest, waiting + dt)
        return self._longest
