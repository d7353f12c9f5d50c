"""the whole demo with its view: start-up, the rate that a default subscriber gets, CPU and memory"""

import math
import os
import subprocess
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import rclpy
from geometry_msgs.msg import Vector3Stamped
from support.commands import GRASP_CERT

from benchmarks.release import COMMIT, both_versions
from benchmarks.report import show

SETTLE = 6.0  # s
TURNS = 3  # so that a change in the computer's speed meets every version


def usage(process: int) -> tuple[float, float]:
    """Its CPU seconds and resident megabytes."""
    stat = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    seconds = (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK")
    return seconds, int(stat[21]) * os.sysconf("SC_PAGESIZE") / 1e6


def usage_by_node(parent: int) -> dict[str, tuple[float, float]]:
    found = {}
    for child in Path(f"/proc/{parent}/task/{parent}/children").read_text().split():
        words = Path(f"/proc/{child}/cmdline").read_text().split("\0")
        found[next(word for word in words if word.endswith("_node"))] = usage(int(child))
    return found


class Watched(NamedTuple):
    start_up: float  # s
    rate: float  # Hz
    nodes: dict[str, tuple[float, float, float]]  # share of one core, and MB at first and at last

    @property
    def cpu(self) -> float:
        return sum(share for share, _, _ in self.nodes.values())

    @property
    def memory(self) -> float:
        return sum(last for _, _, last in self.nodes.values())


def watch(duration: float, *flags: str, **options: Any) -> Watched:
    rclpy.init(args=[])
    node = rclpy.create_node("bench")
    known = [0]

    def count(margin: Vector3Stamped) -> None:
        known[0] += not math.isnan(margin.vector.x)

    def listen(seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            executor.spin_once(timeout_sec=0.05)

    node.create_subscription(Vector3Stamped, "/bench_demo/grasp_margin", count, 10)
    executor = rclpy.get_global_executor()
    executor.add_node(node)
    began = time.monotonic()
    demo = subprocess.Popen(
        [*GRASP_CERT, "demo", "--namespace", "bench_demo", *flags],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        stdin=subprocess.DEVNULL,
        **options,
    )
    try:
        while not known[0] and demo.poll() is None:
            listen(0.01)
        start_up = time.monotonic() - began
        listen(SETTLE)
        known[0] = 0
        first = usage_by_node(demo.pid)
        listen(duration)
        last = usage_by_node(demo.pid)
    finally:
        demo.terminate()
        demo.wait()
        rclpy.shutdown()
    nodes = {
        name: ((cpu - first[name][0]) / duration, first[name][1], memory)
        for name, (cpu, memory) in sorted(last.items())
    }
    return Watched(start_up, known[0] / duration, nodes)


def report(name: str, seen: Watched) -> None:
    print(
        f"{name}: first certificate after {seen.start_up:.1f} s; "
        f"/grasp_margin at {seen.rate:.0f} Hz; {seen.cpu:.0%} of one core"
    )
    rows = [
        (node, f"{share:.0%}", f"{first:.0f}", f"{last:.0f}")
        for node, (share, first, last) in seen.nodes.items()
    ]
    show(("Node", "Of one core", "MB at first", "MB at last"), rows)


def run() -> None:
    with both_versions() as versions:
        demos = {name: ((), options) for name, options in versions.items()}
        demos["now, --composed"] = (("--composed",), versions["now"])
        for options in versions.values():
            warming = [*GRASP_CERT, "demo", "--no-view", "--duration", "0.1"]
            subprocess.run(warming, capture_output=True, check=True, **options)
        turns: dict[str, list[Watched]] = {name: [] for name in demos}
        for _ in range(TURNS):
            for name, (flags, options) in demos.items():
                turns[name].append(watch(15.0, *flags, **options))
    medians = {}
    for name, seen in turns.items():
        report(name, seen[-1])
        figures = [(each.start_up, each.rate, each.cpu, each.memory) for each in seen]
        medians[name] = np.median(figures, axis=0)
    _, _, old_cpu, old_memory = medians[COMMIT]
    rows = [
        (
            name,
            f"{start:.1f}",
            f"{rate:.0f}",
            f"{cpu:.0%}",
            f"{cpu / old_cpu:.2f}",
            f"{memory:.0f}",
            f"{memory / old_memory:.2f}",
        )
        for name, (start, rate, cpu, memory) in medians.items()
    ]
    share = f"÷ {COMMIT}"
    show(("Median of three", "Start, s", "Hz", "Of one core", share, "MB", share), rows)
