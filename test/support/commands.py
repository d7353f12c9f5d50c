"""Commands run as a person runs them."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

GRASP_CERT = [sys.executable, "-m", "grasp_cert"]
ROOT = Path(__file__).parents[2]
GRASP_FILES = sorted(path for path in (ROOT / "examples").glob("*.*") if path.suffix != ".py")


def grasp_cert(*arguments, **options):
    return subprocess.run(
        [*GRASP_CERT, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options
    )


@contextlib.contextmanager
def in_terminal(command, **options):
    """Run in a process group of its own; press Ctrl-C on leaving. `said` then holds the output."""
    process = subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        **options,
    )
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGINT)
        # The pipe closes only when every process that inherited it has ended.
        process.said = process.communicate(timeout=60)[0]
