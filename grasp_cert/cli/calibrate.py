"""`grasp-cert calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from grasp_cert.core.errors import GraspCertError, unknown_name


def calibrate(
    config: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Hand file to update or create.",
            show_default="~/.config/grasp_cert/hand.yaml",
        ),
    ] = None,
    port: Annotated[str, typer.Option(help="Serial port, if it cannot be found by itself.")] = "",
    servos: Annotated[bool, typer.Option(help="Find each servo's direction and end stops.")] = True,
    sensors: Annotated[bool, typer.Option(help="Find each fingertip sensor's curve.")] = False,
    only: Annotated[str, typer.Option(metavar="NAME", help="Just this finger.")] = "",
) -> None:
    """Calibrate a servo hand, step by step."""
    from grasp_cert.files.hand_file import (
        load_config,
        locate,
        save_config,
        shipped_file,
        users_file,
    )
    from grasp_cert.hardware.calibration import Calibration
    from grasp_cert.hardware.drivers.choice import pulse_board
    from grasp_cert.view.terminal import Terminal

    path = locate(str(config)) if config else users_file()
    before = load_config(path if path.exists() else shipped_file())
    fingers = before.load_scene().hand().fingers
    if only and only not in (*fingers, *before.servos):
        raise unknown_name("finger", only, dict.fromkeys((*fingers, *before.servos)))
    if sensors and before.board.type != "arduino":
        raise GraspCertError("sensors need the Arduino; a PCA9685 has no analogue inputs")
    terminal = Terminal()
    if not terminal.has_keyboard:
        raise GraspCertError("calibration takes key presses, so run it in a terminal")
    board = before.board.model_copy(update={"port": port or before.board.port})
    start = before.model_copy(update={"board": board})
    pulses = pulse_board(board)
    session = Calibration(start, pulses, terminal)
    try:
        session.connect()
        for name in before.servos if servos else ():
            if only in ("", name):
                session.servo(name)
        if sensors:
            session.power_servos()
            for pin, name in enumerate(fingers):
                if only in ("", name):
                    session.sensor(name, pin)
    except KeyboardInterrupt:
        terminal.say("Stopped.")
    finally:
        pulses.close()
        terminal.close()
        if session.config != start:
            backup = save_config(session.config, path)
            print(f"Saved {path}" + (f"; the previous one is {backup}" if backup else ""))
    if sensors and session.config.contacts != "fsr":
        print("To certify from the sensors, set `contacts: fsr` in that file.")
