"""delay through the nodes over DDS, against an empty rclpy relay (median / p99 / max)"""

import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import rclpy
from geometry_msgs.msg import Vector3Stamped
from sensor_msgs.msg import JointState, PointCloud2
from support.grasps import pinch, recorded_grasp
from support.ros import Graph

from benchmarks.report import show, spread
from grasp_cert import Contacts
from grasp_cert.ros.graph import NodeSpec
from grasp_cert.ros.loop import LoopNode
from grasp_cert.ros.supervisor import node_command, stop_nodes
from grasp_cert.wire.encode import CloudEncoder, stamp_at

RELAY = """
import rclpy
from geometry_msgs.msg import Vector3Stamped
from sensor_msgs.msg import PointCloud2
rclpy.init()
node = rclpy.create_node("relay", namespace="/bench")
margins = node.create_publisher(Vector3Stamped, "grasp_margin", 10)
node.create_subscription(PointCloud2, "contact_wrenches", lambda m: margins.publish(Vector3Stamped(header=m.header)), 8)
try:
    rclpy.spin(node)
except BaseException:
    pass
"""
WARM_UP = 3.0  # s


def node(name: str, **parameters: Any) -> list[str]:
    return node_command(NodeSpec(name, parameters), "/bench")


@contextmanager
def running(*commands: list[str]) -> Iterator[LoopNode]:
    processes = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for command in commands]
    rclpy.init(args=["--ros-args", "-r", "__ns:=/bench"])
    try:
        yield LoopNode("bench")
    finally:
        stop_nodes(processes)
        rclpy.shutdown()


def cloud_sender(bench: LoopNode) -> Callable[[Contacts], None]:
    """Publishes contacts, stamped with the steady clock."""
    publisher = bench.create_publisher(PointCloud2, "contact_wrenches", 10)
    encoder = CloudEncoder()
    return lambda contacts: publisher.publish(
        encoder.message(contacts, stamp_at(time.monotonic_ns()))
    )


def margin_delays(command: list[str], rate: float) -> tuple[list[float], float]:
    """Replay a recorded hand grasp. Returns the delays, and answers for each second."""
    ticks = iter(recorded_grasp("cylinder"))
    delays = []
    began = []
    with running(command) as bench:
        clouds = cloud_sender(bench)
        idle = pinch()

        def send() -> None:
            contacts = next(ticks, None) if began and time.monotonic() > began[0] else idle
            if contacts is None:
                bench.running = False
            else:
                clouds(contacts)

        def receive(margin: Vector3Stamped) -> None:
            sent = margin.header.stamp.sec + 1e-9 * margin.header.stamp.nanosec
            now = time.monotonic()
            began[:] = began or [now + WARM_UP]
            if began[0] < sent < now:
                delays.append(now - sent)

        bench.feed(Vector3Stamped, "grasp_margin", receive, depth=100)
        bench.every(1 / rate, send)
        bench.loop()
        return delays, len(delays) / (time.monotonic() - began[0])


def command_delays() -> list[float]:
    """From the first cloud of a sudden load to the first command that tightens."""
    delays: list[float] = []
    state = {"loaded_at": 0.0, "next": time.monotonic() + 6, "length": 0.0}
    gate = {
        "scene": "pinch",
        "lookahead": 0.0,
        "max_speed": 0.01,
        "latency": 0.001,
        "max_squeeze": 1.0,
    }
    with running(node("certificate_node"), node("gripper_node", **gate)) as bench:
        clouds = cloud_sender(bench)
        resting = pinch()
        loaded = pinch(drag=(0, 0.95, 0))

        def send() -> None:
            now = time.monotonic()
            if not state["loaded_at"] and now > state["next"]:
                state["loaded_at"] = now
            clouds(loaded if state["loaded_at"] else resting)

        def receive(command: JointState) -> None:
            now = time.monotonic()
            if state["loaded_at"] and command.position[0] < state["length"]:
                delays.append(now - state["loaded_at"])
                state.update(loaded_at=0.0, next=now + 0.03)
            state["length"] = command.position[0]
            bench.running = len(delays) < 200

        bench.feed(JointState, "tendon_command", receive)
        bench.every(0.002, send)
        bench.loop()
    return delays[1:]


def fault_delays(victim: str) -> list[float]:
    """From freezing a node during a grasp to `gripper_state` saying so."""
    delays = []
    with Graph() as graph:
        graph.start_sim("pinch")
        graph.grasp()
        for pause in np.linspace(0.2, 0.22, 15):
            time.sleep(pause)
            count = len(graph.seen["gripper_state"])
            frozen = time.monotonic()
            graph.processes[victim].send_signal(signal.SIGSTOP)
            graph.wait_for_state("stale")
            actions = [state.status[0].message for state in graph.seen["gripper_state"]]
            delays.append(graph.arrived["gripper_state"][actions.index("stale", count)] - frozen)
            graph.processes[victim].send_signal(signal.SIGCONT)
            graph.wait_for_state("holding")
    return delays


def run() -> None:
    rows = []
    for rate in (500, 1000):
        for name, command in (
            ("empty relay", [sys.executable, "-c", RELAY]),
            ("certificate_node", node("certificate_node")),
        ):
            delays, answered = margin_delays(command, rate)
            rows.append((f"contacts to margin, {rate} Hz", name, spread(delays), f"{answered:.0f}"))
    rows.append(
        ("contacts to tendon command", "certificate and gripper", spread(command_delays()), "")
    )
    rows += [
        ("freeze to gripper_state", victim, spread(fault_delays(victim)), "")
        for victim in ("sim_node", "certificate_node", "gripper_node")
    ]
    show(("Path", "Through", "Delay, µs", "Answers a second"), rows)
