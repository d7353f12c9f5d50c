"""The real nodes behind a relay that delays or empties the sim's clouds."""

import json
import time
from collections import deque

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: rclpy")

from sensor_msgs.msg import JointState, PointCloud2
from support.ros import wait_for

from grasp_cert.ros.graph import NodeSpec
from grasp_cert.sim.truth import grip_force
from grasp_cert.wire.cloud import decode_cloud

CRUSH_LIMIT = 20  # N, on the arm


class Relay:
    def __init__(self, graph, delay, empties):
        self.peak = 0.0  # N, the true one
        self._delay, self._empties = delay, empties
        self._waiting = deque()
        self._clouds = graph.node.create_publisher(PointCloud2, "contact_wrenches", 10)
        graph.node.create_subscription(PointCloud2, "true_contacts", self._pass_on, 10)

    def _pass_on(self, cloud):
        self.peak = max(self.peak, grip_force(decode_cloud(cloud)))
        if self._empties:
            cloud.width, cloud.row_step, cloud.data = 0, 0, b""
        self._waiting.append((time.monotonic() + self._delay, cloud))
        while self._waiting and self._waiting[0][0] <= time.monotonic():
            self._clouds.publish(self._waiting.popleft()[1])


@pytest.mark.parametrize(
    ("delay", "empties", "outcome", "words"),
    [
        (0.12, False, "held", "past `latency`"),
        (0.0, True, "missed", "no force is read from left, right"),
    ],
    ids=["late", "empty"],
)
def test_a_full_close_keeps_the_limit_and_says_what_is_wrong(
    graph, tmp_path, delay, empties, outcome, words
):
    (tmp_path / "scene.json").write_text(json.dumps({"extends": "arm", "carry": []}))
    scene = {"scene": str(tmp_path / "scene.json")}
    relay = Relay(graph, delay, empties)
    graph.start_graph(
        [
            NodeSpec(
                "sim_node", scene | {"rate": 100.0}, moved={"contact_wrenches": "true_contacts"}
            ),
            NodeSpec("certificate_node", scene),
            NodeSpec("gripper_node", scene),
        ]
    )
    graph.wait_for_state("idle")
    goal = JointState(name=["left"], position=[1.0])
    wait_for(lambda: relay.peak, "a touch", meanwhile=lambda: graph.publish("hand_goal", goal))
    wait_for(
        lambda: (
            (state := graph.status("gripper_state")[1])["outcome"] == outcome
            and words in state["reason"]
        ),
        lambda: f"{outcome} and {words}, not {graph.status('gripper_state')}",
    )
    time.sleep(0.5)
    assert 3 < relay.peak <= CRUSH_LIMIT
