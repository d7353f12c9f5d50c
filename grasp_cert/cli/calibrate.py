"""`grasp-cert calibrate`."""

import signal
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from grasp_cert.cli.bring_up import Emulate, Fault, Port, bench_for
from grasp_cert.cli.output import say
from grasp_cert.core.errors import GraspCertError, unknown_name

ENDINGS = (signal.SIGTERM, signal.SIGHUP)  # after which it saves, as after Ctrl-C


def calibrate(
    config: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Hand file to update or create.",
            show_default="~/.config/grasp_cert/hand.yaml",
        ),
    ] = None,
    port: Port = "",
    servos: Annotated[bool, typer.Option(help="Find each servo's direction and end stops.")] = True,
    sensors: Annotated[bool, typer.Option(help="Find each fingertip sensor's curve.")] = False,
    only: Annotated[str, typer.Option(metavar="NAME", help="Just this finger.")] = "",
    emulate: Emulate = False,
    weight: Annotated[
        float,
        typer.Option(min=0, metavar="GRAMS", help="Scale each tension by lifting this weight."),
    ] = 0.0,
    fault: Fault = "",
) -> None:
    """Calibrate a servo hand: by itself if it senses current, otherwise by key presses."""
    from grasp_cert.files.hand_file import (
        load_config,
        locate,
        save_config,
        shipped_file,
        users_file,
    )
    from grasp_cert.hardware.calibration import Calibration
    from grasp_cert.sensing.sources.tendons import refuse_if_numb
    from grasp_cert.view.terminal import Terminal

    path = locate(str(config)) if config else users_file()
    is_new = not path.exists() or (emulate and not config)
    start = load_config(shipped_file() if is_new else path)
    fingers = start.load_scene().hand().fingers
    if only and only not in (*fingers, *start.servos):
        raise unknown_name("finger", only, dict.fromkeys((*fingers, *start.servos)))
    if sensors and (emulate or start.board.type != "arduino"):
        raise GraspCertError("force resistors need a real Arduino, and weights to put on them")
    if weight and not (is_new or start.contacts == "current"):
        raise GraspCertError("--weight scales the tensions of a hand with `contacts: current`")
    if start.contacts == "current":
        refuse_if_numb(start)
    start = start.with_board(port=port or start.board.port)
    if emulate:  # it must never pass for a real hand's
        path = path.with_name(path.stem.removesuffix(".emulated") + ".emulated.yaml")
    terminal = Terminal()
    if not (terminal.has_keyboard or emulate):
        raise GraspCertError("calibration takes key presses, so run it in a terminal")
    wired = load_config(locate("", emulate)) if emulate and is_new else start
    for name in wired.servos:  # the driver would refuse what is about to be learnt again
        wired = wired.with_servo(name, baseline=None)
        if servos and only in ("", name):
            wired = wired.with_servo(name, homing_offset=None)
    bench = bench_for(wired, "", emulate, fault)
    names = [name for name in start.servos if only in ("", name)]
    handlers = {each: signal.signal(each, signal.default_int_handler) for each in ENDINGS}
    session = Calibration(start, bench, terminal)
    try:
        bench.connect(terminal.show)
        if servos and (is_new or (start.contacts == "current" and not start.senses_effort)):
            session.look_for_shunts()
        if not (terminal.has_keyboard or session.config.senses_effort):
            raise GraspCertError("without shunts it takes key presses, so run it in a terminal")
        if servos:
            session.servos(names, ask=not emulate)
        if session.config.contacts == "current":
            session.baselines()
            if weight:
                session.weigh(names, weight)
        if sensors:
            session.sensors([name for name in fingers if only in ("", name)])
    except KeyboardInterrupt:
        _tell("Stopped.")
    finally:
        for ending in ENDINGS:
            signal.signal(ending, signal.SIG_IGN)  # a closing terminal sends several
        bench.board.close()
        if session.config != start:
            backup = save_config(session.config, path)
            _tell(f"Saved {path}" + (f"; the previous one is {backup}" if backup else ""))
        terminal.close()
        for ending, handler in handlers.items():
            signal.signal(ending, handler)
    if sensors and session.config.contacts not in ("fsr", "current"):
        _tell("To certify from the sensors, set `contacts: fsr` in that file.")
    unweighed = [name for name, servo in session.config.servos.items() if not servo.tension_scale]
    if unweighed and session.config.contacts == "current":
        _tell("The hand certifies more once it has lifted a known weight; see --weight.")


def _tell(text: str) -> None:
    with suppress(OSError):  # the terminal may have been closed
        say(text)
