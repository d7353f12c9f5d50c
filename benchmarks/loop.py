"""delay through the nodes over DDS, against an empty rclpy relay (median / p99 / max)"""

import itertools
import signal
import struct
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import rclpy
from geometry_msgs.msg import Vector3Stamped
from rclpy.executors import SingleThreadedExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation
from sensor_msgs.msg import JointState, PointCloud2
from support.grasps import pinch, recorded_grasp
from support.ros import Graph

from benchmarks.demo import usage
from benchmarks.release import COMMIT, Version, both_versions
from benchmarks.report import show, spread
from grasp_cert import Contacts, load_scene
from grasp_cert.ros.graph import NodeSpec, composed
from grasp_cert.ros.supervisor import node_command, stop_nodes
from grasp_cert.wire.cdr import Header, stamp_at
from grasp_cert.wire.cloud import cloud_bytes
from grasp_cert.wire.decode import seconds
from grasp_cert.wire.to_bytes import joint_bytes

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
RATE = 500  # Hz
WARM_UP = 2.0  # s
DURATION = 4.0  # s of each turn
TURNS = 3  # so that a change in the computer's speed meets every node


class Turn(NamedTuple):
    delays: list[float]
    cpu: float  # s that the node used meanwhile


class Bench:
    """It has the default QoS, and receives through rclpy's ordinary executor."""

    def __init__(self, processes: list[subprocess.Popen]) -> None:
        self.processes = processes
        self.node = rclpy.create_node("bench", namespace="/bench")
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self.node)
        self._clouds = self.node.create_publisher(PointCloud2, "contact_wrenches", 10)

    def subscribe(self, kind: type, topic: str, receive: Callable[[Any], None]) -> None:
        self._subscription = self.node.create_subscription(kind, topic, receive, 10)

    def send(self, contacts: Contacts) -> None:
        """Stamped with the steady clock, once the message has been built."""
        message = cloud_bytes(stamp_at(0), contacts)
        stamp = struct.pack("<iI", *stamp_at(time.monotonic_ns()))
        self._clouds.publish(message[:4] + stamp + message[12:])

    def repeat(self, action: Callable[[], None], rate: float, until: Callable[[], object]) -> None:
        """Act at this rate, and receive in between."""
        due = time.monotonic()
        while not until():
            action()
            due = max(due + 1 / rate, time.monotonic() - 5 / rate)
            self._receive(max(due - time.monotonic(), 0.0))
            while (pause := due - time.monotonic()) > 0:
                self._receive(pause)

    def _receive(self, within: float) -> None:
        self._executor.spin_once(within)


class LeanBench(Bench):
    """It waits on its subscription itself, so that no executor's delay counts."""

    def __init__(self, processes: list[subprocess.Popen]) -> None:
        super().__init__(processes)
        self._waits = rclpy_implementation.WaitSet(1, 0, 0, 0, 0, 0, self.node.context.handle)

    def _receive(self, within: float) -> None:
        subscription = self._subscription
        if within:
            self._waits.clear_entities()
            self._waits.add_subscription(subscription.handle)
            self._waits.wait(int(1e9 * within))
        while taken := subscription.handle.take_message(subscription.msg_type, False):
            subscription.callback(taken[0])


@contextmanager
def running(commands: list[list[str]], version: Version, kind: type[Bench]) -> Iterator[Bench]:
    processes = [subprocess.Popen(each, stderr=subprocess.DEVNULL, **version) for each in commands]
    rclpy.init(args=[])
    try:
        yield kind(processes)
    finally:
        stop_nodes(processes)
        rclpy.shutdown()


def after(duration: float) -> Callable[[], bool]:
    end = time.monotonic() + duration
    return lambda: time.monotonic() > end


def margin_delays(command: list[str], version: Version, kind: type[Bench]) -> Turn:
    """Play the eight contacts of a recorded grasp, held and pulled, forward and back."""
    eight = [contacts for contacts in recorded_grasp("sphere") if len(contacts) == 8]
    ticks = itertools.cycle(eight + eight[::-1])
    delays: list[float] = []

    def receive(margin: Vector3Stamped) -> None:
        if 0 < (delay := time.monotonic() - seconds(margin.header)) < 10:  # or it answers no cloud
            delays.append(delay)

    with running([command], version, kind) as bench:
        bench.subscribe(Vector3Stamped, "grasp_margin", receive)
        bench.repeat(lambda: bench.send(next(ticks)), RATE, lambda: delays)
        bench.repeat(lambda: bench.send(next(ticks)), RATE, after(WARM_UP))
        delays.clear()
        cpu_before, _ = usage(bench.processes[0].pid)
        bench.repeat(lambda: bench.send(next(ticks)), RATE, after(DURATION))
        return Turn(delays, usage(bench.processes[0].pid)[0] - cpu_before)


def command_delays(version: Version, is_composed: bool) -> list[float]:
    """From the first cloud of a sudden load to the first command that tightens."""
    delays: list[float] = []
    state = {"loaded_at": 0.0, "next": np.inf, "length": 0.0}
    gate = {
        "scene": "pinch",
        "lookahead": 0.0,
        "max_speed": 0.01,
        "latency": 0.001,
        "max_squeeze": 1.0,
    }
    hand = load_scene("pinch").hand()
    half_closed = joint_bytes(Header(stamp_at(0)), hand.actuator_names, hand.commands(0.5))
    resting = pinch()
    loaded = pinch(drag=(0, 0.95, 0))

    def send() -> None:
        now = time.monotonic()
        if not state["length"]:
            states.publish(half_closed)
        if not state["loaded_at"] and now > state["next"]:
            state["loaded_at"] = now
        bench.send(loaded if state["loaded_at"] else resting)

    def receive(command: JointState) -> None:
        now = time.monotonic()
        if not state["length"]:
            state["next"] = now + 2 * WARM_UP
        if state["loaded_at"] and command.position[0] < state["length"]:
            delays.append(now - state["loaded_at"])
            state.update(loaded_at=0.0, next=now + 0.03)
        state["length"] = command.position[0]

    nodes = [NodeSpec("certificate_node", {}), NodeSpec("gripper_node", gate)]
    commands = [
        node_command(each, "/bench") for each in (composed(nodes) if is_composed else nodes)
    ]
    with running(commands, version, LeanBench) as bench:
        states = bench.node.create_publisher(JointState, "tendon_state", 1)
        bench.subscribe(JointState, "tendon_command", receive)
        is_late = after(120)
        bench.repeat(send, RATE, lambda: len(delays) > 100 or is_late())
    assert len(delays) > 100, "the gate did not tighten"
    return delays[1:]


def fault_delays(victim: str) -> list[float]:
    """From freezing a node during a grasp to `gripper_state` saying so."""
    delays = []
    with Graph(shows_log=False) as graph:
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
    relay = [sys.executable, "-c", RELAY]
    certifier = node_command(NodeSpec("certificate_node", {}), "/bench")
    subscribers = {"margin": LeanBench, "margin, ordinary executor": Bench}
    delays: dict[tuple[str, str], list[float]] = defaultdict(list)
    cpu: dict[tuple[str, str], float] = defaultdict(float)
    with both_versions() as versions:
        answerers = {"empty relay": (relay, {})}
        answerers |= {name: (certifier, version) for name, version in versions.items()}
        for _ in range(TURNS):
            for (to, kind), (name, answerer) in itertools.product(
                subscribers.items(), answerers.items()
            ):
                turn = margin_delays(*answerer, kind)
                delays[to, name] += turn.delays
                cpu[to, name] += turn.cpu
            delays["command", COMMIT] += command_delays(versions[COMMIT], is_composed=False)
            delays["command", "now"] += command_delays(versions["now"], is_composed=False)
            delays["command", "now, composed"] += command_delays(versions["now"], is_composed=True)
    rows = []
    for (to, name), own in delays.items():
        hop = np.median(delays[to if to in subscribers else "margin", "empty relay"])
        used = f"{1e6 * cpu[to, name] / len(own):.0f}" if to in subscribers else ""
        rows.append((to, name, spread(own), f"{np.median(own) / hop:.2f}", used))
    show(("Contacts to", "Through", "Delay, µs", "÷ relay", "CPU, µs"), rows)
    victims = ("sim_node", "certificate_node", "gripper_node")
    frozen = [(victim, spread(fault_delays(victim), 1e-3)) for victim in victims]
    show(("Frozen", "Until gripper_state says so, ms"), frozen)
