"""Every file reader, fuzzed."""

import contextlib
import random

import pytest
from support.commands import GRASP_FILES, ROOT

from grasp_cert import GraspCertError
from grasp_cert.design.from_file import grasp_of
from grasp_cert.files.grasp_file import load_grasp_file
from grasp_cert.files.hand_file import load_config
from grasp_cert.files.scene import load_scene

SCRAPS = [
    b"",
    b"\0",
    b"\xff",
    b"[",
    b"}",
    b": ",
    b"\n",
    b'"',
    b"-",
    b"1e999",
    b".nan",
    b"null",
    b"true",
    b"*a",
    b"&a ",
    b"!!set ",
    b"? ",
    b",",
    b"9" * 400,
]


def read_grasp(path):
    return grasp_of(load_grasp_file(path)[0]).quality()


@pytest.mark.parametrize(
    ("sample", "read"),
    [
        *((f"examples/{path.name}", read_grasp) for path in GRASP_FILES),
        ("config/scenes/pinch.yaml", load_scene),
        ("config/emulated_hand.yaml", lambda path: load_config(path).load_scene()),
    ],
)
def test_a_mangled_file_is_read_or_refused_but_never_crashes(tmp_path, sample, read):
    rng, path, accepted = random.Random(0), tmp_path / (ROOT / sample).name, 0
    for _ in range(250):
        text = bytearray((ROOT / sample).read_bytes())
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(text))
            text[at : at + rng.choice([0, 1, 4])] = rng.choice(SCRAPS)
        path.write_bytes(text)
        with contextlib.suppress(GraspCertError):
            read(path)
            accepted += 1
    assert 0 < accepted < 200
