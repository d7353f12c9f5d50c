"""`grasp-cert flash` and `grasp-cert doctor`."""

from typing import TYPE_CHECKING, Annotated

import typer

from grasp_cert.cli.output import say
from grasp_cert.core.errors import GraspCertError

if TYPE_CHECKING:
    from grasp_cert.files.hand_file import HandConfig
    from grasp_cert.hardware.bench import Bench

Port = Annotated[str, typer.Option(help="Serial port, if it cannot be found by itself.")]
Config = Annotated[
    str, typer.Option(metavar="FILE", help="Hand file; by default the one that `calibrate` wrote.")
]
Emulate = Annotated[
    bool, typer.Option("--emulate", help="Use emulated servos and a simulated hand.")
]
FAULTS = "dead:NAME, swapped:NAME,NAME, open-shunt:NAME, no-supply or poor-bus"
Fault = Annotated[str, typer.Option(help=f"With --emulate: {FAULTS}.")]


def flash(config: Config = "", port: Port = "") -> None:
    """Build the sketch, and upload it to an Uno or a Nano."""
    from grasp_cert.files.hand_file import load_config, locate
    from grasp_cert.hardware import flashing

    board = load_config(locate(config)).board
    if board.type != "arduino":
        raise GraspCertError(f"the hand file's board is a {board.type}, which needs no sketch")
    flashing.flash(port or board.port, print)
    print("Uploaded and verified. Next, wire the hand and run `grasp-cert calibrate`.")


def doctor(
    config: Config = "",
    port: Port = "",
    emulate: Emulate = False,
    fault: Fault = "",
) -> None:
    """Test an empty hand's port, firmware, supply, servos and sensors. A fault exits with 1."""
    from grasp_cert.files.hand_file import load_config, locate
    from grasp_cert.hardware.doctor import Result, examine

    hand = load_config(locate(config, emulate))
    bench = bench_for(hand, port, emulate, fault)
    faults = 0
    try:
        for finding in examine(bench, hand):
            faults += finding.result is Result.FAULT
            say(f"{finding.result.value:9}{finding.part}: {finding.detail}")
    finally:
        bench.board.close()
    raise typer.Exit(int(faults > 0))


def bench_for(hand: "HandConfig", port: str, emulate: bool, fault: str) -> "Bench":
    if emulate:
        from grasp_cert.sim.circuit import build_with
        from grasp_cert.sim.emulated_bench import emulated_bench

        return emulated_bench(hand, build_with(fault, list(hand.servos)))
    if fault:
        raise GraspCertError("--fault needs --emulate")
    from grasp_cert.hardware.bench import Bench
    from grasp_cert.hardware.drivers.choice import pulse_board

    return Bench(pulse_board(hand, port))
