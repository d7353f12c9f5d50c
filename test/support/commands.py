"""Commands run as a person runs them."""

import contextlib
import io
import os
import signal
import subprocess
import sys
import warnings
from pathlib import Path
from unittest import mock

from grasp_cert.cli.main import main

GRASP_CERT = [sys.executable, "-m", "grasp_cert"]
ROOT = Path(__file__).parents[2]
GRASP_FILES = sorted(path for path in (ROOT / "examples").glob("*.*") if path.suffix != ".py")


def grasp_cert(*arguments):
    """Run the command in this process, which has done the slow imports already."""
    command = ["grasp-cert", *map(str, arguments)]
    code = 0
    with (
        contextlib.redirect_stdout(io.StringIO()) as out,
        contextlib.redirect_stderr(io.StringIO()) as err,
        mock.patch.object(sys, "argv", command),
        mock.patch.object(warnings, "formatwarning"),
        warnings.catch_warnings(),
    ):
        warnings.resetwarnings()
        warnings.simplefilter("ignore", DeprecationWarning)
        warnings.showwarning = lambda *shown: err.write(warnings.formatwarning(*shown[:4]))
        try:
            main()
        except SystemExit as ending:
            code = ending.code or 0
    return subprocess.CompletedProcess(command, code, out.getvalue(), err.getvalue())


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
