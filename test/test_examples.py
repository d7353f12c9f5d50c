"""The scripts in examples/ that need no ROS, run as a person runs them."""

import re
import subprocess
import sys

from support.commands import ROOT


def run(name):
    return subprocess.check_output([sys.executable, ROOT / "examples" / name], text=True)


def test_own_mujoco_loop():
    closed, pulled, opened = re.findall(r": (\w+), (\w+), grip ([\d.]+)", run("own_mujoco_loop.py"))
    assert closed[:2] == pulled[:2] == ("held", "certified")
    assert float(pulled[2]) > 1.4 * float(closed[2])
    assert opened[0] == "released"


def test_contacts_from_arrays():
    said = run("contacts_from_arrays.py")
    found = re.findall(r"uses (\d+)% of the grip: (\w+)", said)
    assert [verdict for _, verdict in found] == ["certified", "certified", "tighten"]
    for (percent, _), weight in zip(found, [1.0, 2.0, 2.8], strict=True):
        assert abs(int(percent) - 100 * weight / (0.9 * 0.5 * 6)) <= 1
    assert "Limited by friction" in said


def test_hammer():
    said = run("hammer.py")
    assert "change_grasp: no grip within the crush limit holds twist" in said
    balance = (0.1 * 20 + 0.15 * 155) / 0.25  # mm from the first grasp, by the model's masses
    assert abs(sum(map(int, re.findall(r"grasp by (-?\d+) mm", said))) - balance) < 15
    (height,) = re.findall(r"carried (\d+) mm above the table: certified", said)
    assert int(height) > 50
