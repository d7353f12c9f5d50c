"""the whole demo with its view: start-up, the rate that a default subscriber gets, CPU and memory"""

import math
import os
import subprocess
import time
from pathlib import Path

import rclpy
from geometry_msgs.msg import Vector3Stamped
from support.commands import GRASP_CERT

from benchmarks.report import show

SETTLE = 10.0  # s


def usage(parent: int) -> dict[str, tuple[float, float]]:
    """CPU seconds and resident megabytes of each node."""
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        try:
            stat = (process / "stat").read_text().rpartition(")")[2].split()
            if int(stat[1]) == parent:
                name = next(
                    word
                    for word in (process / "cmdline").read_text().split("\0")
                    if word.endswith("_node")
                )
                found[name] = (
                    (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK"),
                    int(stat[21]) * os.sysconf("SC_PAGESIZE") / 1e6,
                )
        except OSError:
            continue
    return found


def run(duration: float = 30.0) -> None:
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
        [*GRASP_CERT, "demo", "--namespace", "bench_demo"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        stdin=subprocess.DEVNULL,
    )
    try:
        while not known[0] and demo.poll() is None:
            listen(0.01)
        start_up = time.monotonic() - began
        listen(SETTLE)
        known[0] = 0
        first = usage(demo.pid)
        listen(duration)
        last = usage(demo.pid)
    finally:
        demo.terminate()
        demo.wait()
        rclpy.shutdown()
    print(
        f"first certificate after {start_up:.1f} s; /grasp_margin at {known[0] / duration:.0f} Hz over {duration:.0f} s"
    )
    rows = [
        (name, f"{(cpu - first[name][0]) / duration:.0%}", f"{first[name][1]:.0f}", f"{memory:.0f}")
        for name, (cpu, memory) in sorted(last.items())
    ]
    show(("Node", "Of one core", "MB at first", "MB at last"), rows)
