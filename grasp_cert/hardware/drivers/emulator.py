"""The compiled firmware under simavr, and a pty that stands for its USB port."""

import contextlib
import ctypes
import hashlib
import os
import shutil
import struct
import subprocess
import tempfile
import tty
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.resources import cache_folder, share

PACKAGES = "make gcc gcc-avr avr-libc arduino-core-avr arduino-builder libsimavr-dev libelf-dev pkg-config libgl-dev"
_PROGRAMS = ("make", "cc", "avr-g++", "arduino-builder", "pkg-config")


class Pulse(NamedTuple):
    channel: int
    start: float  # s on the board's clock
    width: float  # µs


def missing_tools() -> str:
    """What to install before the firmware can be emulated; empty if nothing."""
    if (
        all(map(shutil.which, _PROGRAMS))
        and subprocess.run(["pkg-config", "--exists", "simavr"]).returncode == 0
    ):
        return ""
    return f"emulation needs these Debian packages: {PACKAGES}"


@cache
def build(sources: Path | None = None) -> Path:
    """Compile the sketch and the emulator, unless these very sources have been compiled before."""
    if missing := missing_tools():
        raise GraspCertError(missing)
    sources = sources or share() / "firmware"
    digest = hashlib.sha256(
        b"".join(path.read_bytes() for path in sorted(sources.rglob("*")) if path.is_file())
    )
    folder = cache_folder(f"firmware-{digest.hexdigest()[:16]}") or Path(tempfile.mkdtemp())
    if not (folder / "board.so").exists():
        with tempfile.TemporaryDirectory() as scratch:
            made = subprocess.run(
                ["make", "-C", sources, "emulator", f"BUILD={scratch}"],
                capture_output=True,
                text=True,
            )
            if made.returncode:
                raise GraspCertError(
                    f"the firmware did not build (it needs {PACKAGES}):\n{made.stderr}"
                )
            for name in ("servo_hand.ino.elf", "board.so"):
                os.replace(
                    shutil.copy(Path(scratch, name), folder / f"{name}.{os.getpid()}"),
                    folder / name,
                )
    return folder


class EmulatedBoard:
    """An Uno whose time passes only in `run_until`. It can stand in for a serial port."""

    def __init__(self, sources: Path | None = None) -> None:
        folder = build(sources)
        library = ctypes.CDLL(str(folder / "board.so"))
        self._library = library
        library.board_new.restype = ctypes.c_void_p
        library.board_take_output.restype = ctypes.c_void_p
        library.board_take_pulses.restype = ctypes.c_void_p
        library.board_time.restype = ctypes.c_double
        self._board = ctypes.c_void_p(library.board_new(bytes(folder / "servo_hand.ino.elf")))
        if not self._board:
            raise GraspCertError(f"simavr cannot read the firmware in {folder}")

    @property
    def time(self) -> float:
        return self._library.board_time(self._board)

    @property
    def out_waiting(self) -> int:
        """Bytes written that have yet to reach the board."""
        return self._library.board_write(self._board, b"", 0)

    def run_until(self, time: float) -> list[Pulse]:
        """Run, and return the pulses that ended meanwhile."""
        if not self._library.board_run_until(self._board, ctypes.c_double(time)):
            raise GraspCertError("the emulated firmware crashed")
        pulses = struct.iter_unpack("3d", self._take(self._library.board_take_pulses))
        return [Pulse(int(channel), start, 1e6 * width) for channel, start, width in pulses]

    def write(self, data: bytes) -> None:
        self._library.board_write(self._board, data, len(data))

    def read(self, _size: int = 0) -> bytes:
        return self._take(self._library.board_take_output)

    def close(self) -> None:
        """Closing a port does nothing to the board."""

    def set_voltage(self, pin: int, volts: float) -> None:
        self._library.board_set_analog(self._board, pin, round(1000 * volts))

    def set_supply(self, volts: float) -> None:
        """The board's own supply, which is the reference of its analogue inputs."""
        self._library.board_set_supply(self._board, round(1000 * volts))

    def reset(self) -> None:
        self._library.board_reset(self._board)

    def _take(self, function: Any) -> bytes:
        size = ctypes.c_int()
        return ctypes.string_at(function(self._board, ctypes.byref(size)), size.value)


class Device(Protocol):
    """The far end of a cable."""

    def write(self, data: bytes) -> object: ...

    def read(self) -> bytes: ...

    def reset(self) -> None: ...


class Cable:
    """A pty that is linked at `path` while it is plugged in."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._near, self._far = os.openpty()
        tty.setraw(self._far)
        os.set_blocking(self._near, False)
        try:
            path.symlink_to(os.ttyname(self._far))
        except OSError as error:
            raise GraspCertError(
                f"cannot create the emulated port {path}: {error.strerror}"
            ) from None

    def carry(self, board: Device) -> None:
        """Move waiting bytes both ways."""
        with contextlib.suppress(BlockingIOError):
            board.write(os.read(self._near, 4096))
        with contextlib.suppress(BlockingIOError):  # nobody is reading
            os.write(self._near, board.read())

    def unplug(self) -> None:
        self.path.unlink(missing_ok=True)
        os.close(self._near)
        os.close(self._far)
