"""An earlier release, taken from git's history, as the baseline of the same run."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from support.commands import ROOT

COMMIT = "e3e1865"
Version = dict[str, Any]


@contextmanager
def both_versions() -> Iterator[dict[str, Version]]:
    """For the release and for this checkout, the options under which `subprocess` imports it."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True)
        if archive.returncode:
            raise SystemExit(f"this benchmark needs commit {COMMIT}; run `git fetch --unshallow`")
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        yield {
            name: {"cwd": root, "env": os.environ | {"PYTHONPATH": str(root)}}
            for name, root in ((COMMIT, folder), ("now", ROOT))
        }
