"""A live status line, and a summary under it."""

import math
import time
from collections.abc import Mapping

from rich.console import Console
from rich.live import Live
from rich.text import Text

LOG_PERIOD = 1.0  # s between lines when the output is not a terminal


class StatusDisplay:
    """Rewrites one line on a terminal; elsewhere, such as under `ros2 launch`, prints lines."""

    def __init__(self) -> None:
        console = Console()
        self._live = (
            Live(console=console, auto_refresh=False, transient=True)
            if console.is_terminal
            else None
        )
        self._printed_at = -math.inf

    def show(self, line: str) -> None:
        if self._live:
            self._live.start()
            self._live.update(Text(line), refresh=True)
        elif time.monotonic() - self._printed_at >= LOG_PERIOD:
            self._printed_at = time.monotonic()
            print(line, flush=True)

    def close(self, summary: Mapping[str, str]) -> None:
        if self._live:
            self._live.stop()
        print(
            "Summary",
            *(f"  {name:13}{value}" for name, value in summary.items()),
            sep="\n",
            flush=True,
        )
