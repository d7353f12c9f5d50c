"""The entry point, where an error becomes a message and an exit code."""

import os
import sys

import typer

from grasp_cert.cli import (
    bring_up,
    calibrate,
    check,
    graphs,
    init,
    learn_empty,
    reproduce,
    score,
    teleop,
    trials,
)
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.streams import show_warnings_plainly
from grasp_cert.ros.graph import BAD_INPUT

app = typer.Typer(
    help="A grasp controller gated by a friction, energy and force-closure certificate.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(graphs.demo)
app.command()(graphs.hand)
app.command()(init.init)
app.command()(bring_up.flash)
app.command()(bring_up.doctor)
app.command()(calibrate.calibrate)
app.command()(teleop.teleop)
app.command()(check.check)
app.command()(score.score)
app.command()(learn_empty.learn_empty)
app.command()(trials.trials)
app.command()(reproduce.reproduce)


def main() -> None:
    # Nothing here is large enough for a BLAS thread pool, whose idle threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    show_warnings_plainly()
    try:
        app(prog_name="grasp-cert")
    except GraspCertError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
