"""Building the sketch and uploading it: by arduino-cli, or else by Debian's tools and avrdude."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.resources import share
from grasp_cert.hardware.drivers import ports

PACKAGES = "make gcc-avr avr-libc arduino-core-avr arduino-builder avrdude"
PATIENCE = 25.0  # s for each bootloader
# avrdude prints the chip's signature on every connection, so that word alone shows nothing.
OTHER_CHIP = re.compile("expected signature", re.IGNORECASE)
NOT_READ_BACK = re.compile("verification (error|mismatch)|content mismatch", re.IGNORECASE)


class Bootloader(NamedTuple):
    whose: str
    baud: int
    board: str  # as arduino-cli names it


BOOTLOADERS = (
    Bootloader("an Uno's or a new Nano's", 115_200, "arduino:avr:uno"),
    Bootloader("an old Nano's", 57_600, "arduino:avr:nano:cpu=atmega328old"),
)


class Tools(NamedTuple):
    """Commands, given a folder to build in."""

    needs: str
    build: Callable[[str], list[str]]
    upload: Callable[[str, str, Bootloader], list[str]]


def flash(port: str, say: Callable[[str], None]) -> None:
    tools = _tools()
    path = ports.resolve(port)
    ports.open_port(path).close()  # it names the cause better than avrdude does
    with tempfile.TemporaryDirectory() as folder:
        say("Building the sketch.")
        built = _run(tools.build(folder), None)
        if built.returncode:
            raise GraspCertError(
                f"the sketch did not build (it needs {tools.needs}):\n{built.stdout}"
            )
        _upload(tools, folder, path, say)


def _tools() -> Tools:
    firmware = share() / "firmware"
    sketch = str(firmware / "servo_hand")
    if shutil.which("arduino-cli"):
        return Tools(
            "`arduino-cli core install arduino:avr`",
            lambda folder: [
                *("arduino-cli", "compile", "--fqbn", BOOTLOADERS[0].board),
                *("--output-dir", folder, sketch),
            ],
            lambda folder, port, bootloader: [
                *("arduino-cli", "upload", "--fqbn", bootloader.board, "--port", port, "--verify"),
                *("--input-dir", folder, sketch),
            ],
        )
    if all(map(shutil.which, ("make", "avr-g++", "arduino-builder", "avrdude"))):
        return Tools(
            PACKAGES,
            lambda folder: ["make", "-s", "-C", str(firmware), "sketch", f"BUILD={folder}"],
            lambda folder, port, bootloader: [
                *("avrdude", "-q", "-p", "atmega328p", "-c", "arduino", "-D", "-P", port),
                *(
                    "-b",
                    str(bootloader.baud),
                    "-U",
                    f"flash:w:{Path(folder, 'servo_hand.ino.hex')}:i",
                ),
            ],
        )
    raise GraspCertError(
        f"flashing needs arduino-cli, or these Debian packages: {PACKAGES}. "
        f"Or upload {sketch} from the Arduino IDE."
    )


def _upload(tools: Tools, folder: str, port: str, say: Callable[[str], None]) -> None:
    """Either way avrdude checks that the chip is an ATmega328P, and reads the sketch back."""
    said = "it gave no answer"
    for bootloader in BOOTLOADERS:
        say(f"Uploading to {port}, through {bootloader.whose} bootloader.")
        try:
            done = _run(tools.upload(folder, port, bootloader), PATIENCE)
        except subprocess.TimeoutExpired:
            continue
        if not done.returncode:
            return
        said = done.stdout.strip()
        if OTHER_CHIP.search(said):
            raise GraspCertError(f"the board is not an Uno or a Nano:\n{said}")
        if NOT_READ_BACK.search(said):
            raise GraspCertError(
                f"the sketch did not read back as it was written; try another cable or port:\n{said}"
            )
    raise GraspCertError(f"no Uno or Nano bootloader took the sketch on {port}: {said}")


def _run(command: list[str], patience: float | None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        timeout=patience,
    )
