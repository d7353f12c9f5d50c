"""With NUMBA_DISABLE_JIT=1 the same code runs as plain Python, for debuggers and coverage."""

import json
import os
import subprocess
import sys

import pytest
from support.commands import ROOT

from grasp_cert.jit.vectors import norm3

SCRIPT = """
import json
from support.grasps import NOTHING, pinch
from support.rigs import scene_with
from grasp_cert import Certifier

certifier = Certifier(scene=scene_with("pinch", {"friction": "proved", "deformable": True}))
clouds = [pinch(5, (0, 0, 0.2 * k), link=[2, 3], frame="world") for k in range(12)] + [NOTHING]
joints = {"thumb": 0.008, "index": 0.008}
seen = [certifier.update(cloud, k / 100, joints) for k, cloud in enumerate(clouds)]
print(json.dumps([[c.verdict, c.quality, c.proved_mu, *c.checks.values()] for c in seen]))
"""


def test_the_verdicts_and_their_numbers_are_the_same(capsys):
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": f"{ROOT}:{ROOT / 'test'}"}
    plain = json.loads(subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment))
    exec(SCRIPT, {})
    compiled = json.loads(capsys.readouterr().out)
    assert {row[0] for row in compiled} == {"certified", "tighten", "no_contact"}
    assert plain == [pytest.approx(row, abs=0.01) for row in compiled]


def test_python_can_call_a_helper():
    assert norm3((3.0, 0.0, 4.0)) == 5
