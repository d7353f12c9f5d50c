"""Where the models, config and launch files are, and where compiled code is kept."""

import os
import tempfile
from functools import cache
from pathlib import Path

from grasp_cert.core.errors import GraspCertError


@cache
def share() -> Path:
    """The folder that holds config/ and urdf_mjcf/: a checkout, or share/ of a pip or colcon install."""
    package = Path(__file__).absolute().parents[1]
    installed = (prefix / "share" / "grasp_cert" for prefix in package.parents)
    for folder in (package.resolve().parent, *installed):
        if (folder / "urdf_mjcf").is_dir():
            return folder
    raise GraspCertError(f"no share/grasp_cert folder above {package}; install grasp_cert again")


def cache_folder(name: str) -> Path | None:
    """A folder of ours in the user's cache, or None where that cannot be written."""
    root = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return writable(Path(root, "grasp_cert", name))


def writable(folder: Path) -> Path | None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def expanded(path: str | Path) -> Path:
    """With ~ expanded. Unlike Path's own method, it leaves ~unknown as it is and does not raise."""
    return Path(os.path.expanduser(path))
