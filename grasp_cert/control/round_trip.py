"""How late a loop's observations are, told by the commands that they report as in force."""

import math
from collections import deque
from collections.abc import Mapping


class RoundTrip:
    def __init__(self) -> None:
        self._unseen: deque[tuple[float, Mapping[str, float]]] = deque(maxlen=1000)
        self._last_sent: Mapping[str, float] = {}
        self.restart()

    def restart(self) -> None:
        self.longest = math.inf  # s from a command to its first sight; endless until measured

    def sent(self, commands: Mapping[str, float], now: float) -> None:
        if commands != self._last_sent:
            self._last_sent = commands
            self._unseen.append((now, commands))

    def measure(self, in_force: Mapping[str, float] | None, now: float, dt: float) -> None:
        """Take an observation's commands, `dt` after the last."""
        if in_force is None:
            return
        if any(commands == in_force for _, commands in self._unseen):
            while self._unseen.popleft()[1] != in_force:
                pass
        waited = dt + (now - self._unseen[0][0] if self._unseen else 0.0)
        self.longest = waited if self.longest == math.inf else max(self.longest, waited)
