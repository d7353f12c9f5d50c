import os
import shutil
import subprocess
import sys

import pytest
from support.commands import ROOT

KERNEL = """
from grasp_cert.jit.compile import kernel
{line}

@kernel
def read():
    return {name}
"""
RUN = "from grasp_cert.probe import read; print(read(), len(read.stats.cache_hits))"


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("from grasp_cert.layout.columns import COLUMN", "COLUMN"),
        ("from grasp_cert.layout import columns", "columns.COLUMN"),
        ("from grasp_cert.layout.relay import NEXT", "NEXT - 1"),
    ],
    ids=["by name", "by module", "through another file"],
)
def test_a_cached_kernel_follows_a_constant_that_changed_in_another_file(tmp_path, line, name):
    package = shutil.copytree(ROOT / "grasp_cert", tmp_path / "grasp_cert")
    (package / "layout").mkdir()
    (package / "layout" / "__init__.py").touch()
    (package / "layout" / "relay.py").write_text(
        "from grasp_cert.layout.columns import COLUMN\nNEXT = COLUMN + 1"
    )
    (package / "probe.py").write_text(KERNEL.format(line=line, name=name))

    def value_and_cache_hits(column):
        (package / "layout" / "columns.py").write_text(f"COLUMN = {column}")
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-c", RUN]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    assert value_and_cache_hits(13) == ["13", "0"]
    assert value_and_cache_hits(14) == ["14", "0"]
    assert value_and_cache_hits(14) == ["14", "1"]
