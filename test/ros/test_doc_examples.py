"""The manual's Python blocks that import rclpy, each run as a program beside a simulated hand."""

import sys

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: rclpy")

from support.commands import ROOT, in_terminal
from support.reference import documented_topics, pages_with_python, python_blocks
from support.ros import Graph, wait_for

EXAMPLES = [
    pytest.param(code, id=page)
    for page in pages_with_python(with_ros=True)
    for code in python_blocks(ROOT / page, with_ros=True)
]


@pytest.fixture(scope="module")
def holding():
    with Graph() as graph:
        graph.start_sim("pinch")
        graph.grasp()
        yield graph


def moved_into(namespace):
    """ROS arguments for a program that was written for the demo, which has no namespace."""
    names = sorted(name for name, _ in documented_topics() if not name.startswith("/"))
    rules = [f"__ns:={namespace}", *(f"/{name}:={namespace}/{name}" for name in names)]
    return ["--ros-args", *(word for rule in rules for word in ("-r", rule))]


def test_the_manual_has_an_example_for_ros():
    assert EXAMPLES


@pytest.mark.parametrize("code", EXAMPLES)
def test_the_example_prints_the_verdict(code, holding, tmp_path):
    program, printed = tmp_path / "example.py", tmp_path / "printed"
    program.write_text(code, encoding="utf-8")
    printed.touch()
    command = [sys.executable, "-u", program, *moved_into(holding.namespace)]
    # Into a file, which can be read while the program runs, and never fills up as a pipe does.
    with in_terminal(["sh", "-c", 'exec "$@" >"$0" 2>&1', printed, *command], cwd=ROOT) as example:
        wait_for(
            lambda: example.poll() is not None or "certified" in printed.read_text(),
            lambda: f"the verdict, after: {printed.read_text()[-500:]}",
        )
        said = printed.read_text()
    assert "Traceback" not in said
    assert "certified" in said
