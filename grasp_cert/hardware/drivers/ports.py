"""Finding and opening a serial port, and saying why not."""

import errno
import tempfile
import uuid
from pathlib import Path

import serial
from serial.tools.list_ports import comports

from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.hand_file import AUTO_PORT
from grasp_cert.hardware.drivers.protocol import BAUD

BY_ID = Path("/dev/serial/by-id")
PROCESSES = Path("/proc")
EMULATED = "grasp_cert_emulator_"


def emulated_port() -> str:
    """A fresh path, at which an emulator can create its board's port."""
    return str(Path(tempfile.gettempdir(), EMULATED + uuid.uuid4().hex[:12]))


def candidates() -> list[str]:
    """USB serial ports, under the names that survive replugging where those exist."""
    if stable := sorted(map(str, BY_ID.glob("*"))):
        return stable
    return sorted(port.device for port in comports() if port.vid is not None)


def resolve(port: str) -> str:
    """The port itself, or for "auto" the only candidate."""
    if port != AUTO_PORT:
        return port
    found = candidates()
    if len(found) > 1:
        raise GraspCertError(
            f"several serial ports could be the board; name one of: {', '.join(found)}"
        )
    if not found:
        raise GraspCertError(f"no USB serial port was found; {_why_absent()}")
    return found[0]


def open_port(port: str) -> serial.Serial:
    """The port, non-blocking and locked against other programs."""
    path = resolve(port)
    if Path(path).name.startswith(EMULATED) and not Path(path).exists():
        raise GraspCertError("waiting for the emulator to plug its board in")
    try:
        return serial.Serial(path, BAUD, timeout=0, write_timeout=0, exclusive=True)
    except (OSError, ValueError) as error:
        raise GraspCertError(f"cannot open {path}: {_explain(error)}") from None


def _explain(error: Exception) -> str:
    code = getattr(error, "errno", None)
    if code == errno.EACCES:
        return "not permitted; run `sudo usermod -aG dialout $USER` and log in again"
    if code in (errno.EBUSY, errno.EAGAIN):
        return "another program holds it, such as a serial monitor, ModemManager or a second bridge"
    if code == errno.ENOENT:
        found = candidates()
        return "it does not exist; " + (f"these do: {', '.join(found)}" if found else _why_absent())
    return str(error)


def _why_absent() -> str:
    if any(_name_of(process) == "brltty" for process in PROCESSES.glob("[0-9]*")):
        return "brltty is running and takes over CH340 boards; remove it unless you use a braille display"
    return "plug the board in with a cable that carries data"


def _name_of(process: Path) -> str:
    try:
        return (process / "comm").read_text(errors="replace").strip()
    except OSError:
        return ""
