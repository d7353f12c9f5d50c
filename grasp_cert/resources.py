"""Where the models, config and launch files are."""

from functools import cache
from pathlib import Path

from grasp_cert.errors import GraspCertError


@cache
def share() -> Path:
    """The folder that holds config/ and urdf_mjcf/: a checkout, or share/ of a pip or colcon install."""
    package = Path(__file__).absolute().parent
    installed = (prefix / "share" / "grasp_cert" for prefix in package.parents)
    for folder in (package.resolve().parent, *installed):
        if (folder / "urdf_mjcf").is_dir():
            return folder
    raise GraspCertError(f"no share/grasp_cert folder above {package}; install grasp_cert again")
