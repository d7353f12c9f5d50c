"""Real node processes, and a probe that talks to them over DDS."""

import contextlib
import os
import queue
import subprocess
import tempfile
import threading
import time
import uuid
from collections import defaultdict
from pathlib import Path

import pytest

rclpy = pytest.importorskip("rclpy", reason="needs ROS 2: rclpy")

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus  # noqa: E402
from rclpy.executors import SingleThreadedExecutor  # noqa: E402
from rclpy.serialization import deserialize_message  # noqa: E402
from sensor_msgs.msg import PointCloud2  # noqa: E402
from std_srvs.srv import Trigger  # noqa: E402

from grasp_cert.ros.graph import NodeSpec  # noqa: E402
from grasp_cert.ros.loop import LATCHED  # noqa: E402
from grasp_cert.ros.supervisor import start_node, stop_nodes  # noqa: E402
from grasp_cert.wire.cdr import stamp_at  # noqa: E402
from grasp_cert.wire.cloud import cloud_bytes  # noqa: E402
from grasp_cert.wire.decode import status_values  # noqa: E402
from support.forked_nodes import ForkedNode  # noqa: E402

TEST_RATE = 200.0  # Hz of the sim, unless a test needs the demo's
PATIENCE = float(
    os.environ.get("GRASP_CERT_TEST_PATIENCE", 90)
)  # s; a first start compiles the kernels


def wait_for(condition, what, patience=PATIENCE, meanwhile=lambda: None):
    deadline = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < deadline, (
            f"gave up waiting for {what() if callable(what) else what}"
        )
        meanwhile()
        time.sleep(0.02)
    return result


class Graph:
    """Nodes in a namespace of their own. `seen[topic]` lists what the probe has received."""

    def __init__(self, shows_log=True):
        self._shows_log = shows_log
        self.namespace = f"/test_{uuid.uuid4().hex[:8]}"
        self.processes = {}
        self.seen = defaultdict(list)
        self.arrived = defaultdict(list)
        self._publishers = {}
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self._context = rclpy.Context()
        rclpy.init(args=[], context=self._context)
        self.node = rclpy.create_node(
            "probe", namespace=self.namespace, context=self._context, start_parameter_services=False
        )
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._spinning = True
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()
        self.watch(DiagnosticArray, "gripper_state", LATCHED)
        self.watch(DiagnosticArray, "/diagnostics", 50)

    def _spin(self):
        while self._spinning:
            self._executor.spin_once(timeout_sec=0.05)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        stop_nodes(list(self.processes.values()))
        if self._shows_log:
            print(self.log())  # pytest shows it if the test fails
        self._log.close()
        self._spinning = False
        self._thread.join()
        self.node.destroy_node()
        self._context.try_shutdown()

    def start(self, executable, **parameters):
        self.start_graph([NodeSpec(executable, parameters)])

    def log(self):
        """All that the nodes have printed."""
        return Path(self._log.name).read_text(errors="replace")

    def refusal(self, executable, **parameters):
        """What a node prints when it refuses to start."""
        process = start_node(
            NodeSpec(executable, parameters),
            self.namespace,
            {},
            stderr=subprocess.PIPE,
        )
        self.processes[executable] = process
        said = process.communicate(timeout=PATIENCE)[1].decode()
        assert process.returncode == 2
        assert "Traceback" not in said
        return said

    def start_sim(self, scene, sim=None, certificate=None, **gripper):
        self.start("sim_node", scene=scene, **({"rate": TEST_RATE} | (sim or {})))
        self.start("certificate_node", scene=scene, **(certificate or {}))
        self.start("gripper_node", scene=scene, **gripper)
        self.wait_for_state("idle" if gripper.get("gate", True) else "ungated")

    def start_graph(self, nodes):
        """All but the console, whose part the test plays."""
        for spec in nodes:
            if not spec.leads:
                self.processes[spec.executable] = ForkedNode(spec, self.namespace, self._log.name)

    def health(self, node):
        """What a node last said on /diagnostics."""
        said = (m.status[0] for m in reversed(self.seen["/diagnostics"]))
        return next(
            (status for status in said if status.name == f"{self.namespace}/{node}"),
            DiagnosticStatus(),
        )

    def watch(self, kind, topic, qos=10):
        def keep(message):
            self.arrived[topic].append(time.monotonic())
            self.seen[topic].append(message)

        self.node.create_subscription(kind, topic, keep, qos)

    def latest(self, topic):
        """The next message to arrive."""
        count = len(self.seen[topic])
        wait_for(lambda: len(self.seen[topic]) > count, topic)
        return self.seen[topic][-1]

    def wait_for_values(self, topic, verdict, **options):
        """The values of a status with this message, once that is the last."""
        return wait_for(
            lambda: (status := self.status(topic))[0] == verdict and status[1],
            lambda: f"{verdict} on {topic}, not {self.status(topic)}",
            **options,
        )

    def publish(self, topic, message, qos=10):
        if topic not in self._publishers:
            self._publishers[topic] = self.node.create_publisher(type(message), topic, qos)
            wait_for(self._publishers[topic].get_subscription_count, f"a subscriber to {topic}")
            time.sleep(0.3)  # the other side must match too
        self._publishers[topic].publish(message)

    def publish_cloud(self, contacts):
        data = cloud_bytes(stamp_at(time.time_ns()), contacts)
        self.publish("contact_wrenches", deserialize_message(data, PointCloud2))

    def call(self, name, kind=Trigger, request=None):
        client = self.node.create_client(kind, name)
        wait_for(client.service_is_ready, f"the service {name}")
        answers = queue.Queue()
        for _ in range(10):  # a call made during discovery can be lost
            client.call_async(request or kind.Request()).add_done_callback(answers.put)
            with contextlib.suppress(queue.Empty):
                return answers.get(timeout=2).result()
        raise AssertionError(f"{name} did not answer")

    def status(self, topic):
        """The message and values of the last status on a topic."""
        if not self.seen[topic]:
            return "", {}
        last = self.seen[topic][-1]
        return last.status[0].message, status_values(last)

    def wait_for_state(self, *actions):
        wait_for(
            lambda: self.status("gripper_state")[0] in actions,
            lambda: f"the gate to be {actions}, not {self.status('gripper_state')}",
        )

    def grasp(self):
        count = len(self.seen["gripper_state"])
        wait_for(lambda: self.call("grasp").success, "grasp to be accepted")
        wait_for(
            lambda: any(
                m.status[0].message == "closing" for m in self.seen["gripper_state"][count:]
            ),
            "closing",
        )
        self.wait_for_state("holding", "ungated")
        time.sleep(1.0)  # the stand withdraws
