"""Two hosts: network namespaces joined by a veth pair."""

import os
import queue
import shutil
import subprocess
import sys
import threading
import time
import uuid

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: rclpy")

from support.boards import emulated_config, needs_emulator
from support.commands import GRASP_CERT, ROOT
from support.reference import python_blocks
from support.ros import PATIENCE, wait_for

from grasp_cert.files.hand_file import save_config
from grasp_cert.ros.discovery import discovery_environment
from grasp_cert.ros.graph import hand_graph
from grasp_cert.ros.supervisor import node_command, stop_nodes

AT_THE_HAND = ("emulator_node", "servo_bridge_node")
# Shared memory would go round the link.
OVER_THE_LINK = {"FASTDDS_BUILTIN_TRANSPORTS": "UDPv4"}
ROS_DEFAULTS = {k: v for k, v in os.environ.items() if k not in discovery_environment(False)}
LISTENER = python_blocks(ROOT / "docs/how-to/subscribe.md", with_ros=True)[0]
COUNT_PULSED_SERVOS = """
import rclpy
from diagnostic_msgs.msg import DiagnosticArray
def show(message):
    for pair in message.status[0].values:
        if pair.key == "pulsed":
            print(pair.value, flush=True)
rclpy.init()
node = rclpy.create_node("watcher")
node.create_subscription(DiagnosticArray, "diagnostics", show, 10)
rclpy.spin(node)
"""


class Host:
    def __init__(self):
        self.name = f"gc{uuid.uuid4().hex[:8]}"
        subprocess.run(["ip", "netns", "add", self.name], check=True)
        self.processes = []

    def run(self, command, text=None):
        return subprocess.check_output(
            ["ip", "netns", "exec", self.name, *command.split()], input=text, text=True
        )

    def start(self, command, environment=OVER_THE_LINK, **options):
        self.processes.append(
            subprocess.Popen(
                ["ip", "netns", "exec", self.name, *command],
                env=ROS_DEFAULTS | environment,
                stdin=subprocess.DEVNULL,
                **options,
            )
        )

    def follow(self, command, environment=OVER_THE_LINK):
        """Returns a function that waits for a new line with the given words in it."""
        self.start(command, environment, stdout=subprocess.PIPE, text=True)
        lines, output = queue.Queue(), self.processes[-1].stdout
        threading.Thread(target=lambda: [lines.put(line) for line in output], daemon=True).start()

        def expect(*words, after=lambda: None):
            deadline = time.monotonic() + PATIENCE
            while not lines.empty():
                lines.get()
            after()
            while not all(map((line := lines.get(timeout=PATIENCE)).__contains__, words)):
                assert time.monotonic() < deadline, f"gave up waiting for {words}"
            return line

        return expect

    def lose(self, percent):
        rule = f'table inet loss {{\n chain input {{\n type filter hook input priority 0\n iifname "link0" numgen random mod 100 <= {percent - 1} drop\n }}\n}}'
        self.run("nft -f -", f"flush ruleset\n{rule}\n")


@pytest.fixture
def hosts():
    if os.geteuid() or not (shutil.which("ip") and shutil.which("nft")):
        pytest.skip("needs root and the Debian packages iproute2 and nftables")
    pair = Host(), Host()
    try:
        pair[0].run(f"ip link add link0 type veth peer name link0 netns {pair[1].name}")
        for index, host in enumerate(pair, 1):
            for command in (
                "link set lo up",
                f"addr add 10.77.0.{index}/24 dev link0",
                "link set link0 up",
                "route add 224.0.0.0/4 dev link0",
            ):
                host.run(f"ip {command}")
        yield pair
    finally:
        for host in pair:
            stop_nodes(host.processes)
            subprocess.run(["ip", "netns", "delete", host.name], check=True)


def test_a_grasp_survives_packet_loss_and_a_cut_link(hosts, tmp_path):
    needs_emulator()
    hand, workstation = hosts
    for host in hosts:
        host.lose(10)
    save_config(emulated_config(board={"hold_time": 0.5}), tmp_path / "hand.yaml")
    for spec in hand_graph(str(tmp_path / "hand.yaml"), True, 0.0):
        if spec.leads:
            console = workstation.follow(node_command(spec))
        else:
            (hand if spec.executable in AT_THE_HAND else workstation).start(node_command(spec))
    pulsed = hand.follow([sys.executable, "-c", COUNT_PULSED_SERVOS])
    console("pull ", "certified", "holding")
    console("unknown", "stale", after=lambda: [host.lose(100) for host in hosts])
    time.sleep(1.5)  # three times the board's hold time
    assert pulsed().strip() == "5"
    console("certified", after=lambda: [host.lose(10) for host in hosts])


def test_the_documented_listener_hears_the_demo_from_another_host_only_with_the_network_flag(
    hosts, tmp_path
):
    here, there = hosts
    demo = [*GRASP_CERT, "demo", "--scene", "pinch", "--no-view"]
    listener = [sys.executable, "-u", "-c", LISTENER]
    heard = tmp_path / "heard"
    with heard.open("w") as file:
        there.start(listener, stdout=file)
    wait_for(lambda: "UNCONN" in there.run("ss -uan"), "the far listener")
    for inherited in ({}, {"ROS_DISTRO": "humble", "ROS_STATIC_PEERS": "10.77.0.2"}):
        here.start(demo, inherited)
        here.follow(listener, {})(" ")
        time.sleep(4)  # longer than DDS's announcement period
        assert not heard.read_text()
        stop_nodes(here.processes)
    here.start([*demo, "--network"])
    wait_for(heard.read_text, "the margin to cross the link")
