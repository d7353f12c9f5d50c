"""The nodes as real processes over DDS."""

import math
import os
import subprocess
import sys
import time

import numpy as np
import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: rclpy")

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped, Vector3, Vector3Stamped, Wrench, WrenchStamped
from rcl_interfaces.srv import DescribeParameters, SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import JointState
from support.ros import wait_for


def position(graph):
    point = graph.latest("object_pose").pose.position
    return point.x, point.y, point.z


@pytest.mark.parametrize("gate", [True, False])
def test_the_gated_hand_keeps_an_object_that_the_ungated_one_loses(graph, gate):
    graph.watch(PoseStamped, "object_pose")
    graph.watch(JointState, "tendon_command", 1)
    graph.start_sim("cylinder", gate=gate)
    graph.grasp()
    start = position(graph)
    for pull in np.linspace(0, 22, 150):
        graph.publish("disturbance", WrenchStamped(wrench=Wrench(force=Vector3(y=float(pull)))))
        graph.latest("tendon_command")  # the ramp waits for a starved gate
    time.sleep(1.0)
    moved = math.dist(position(graph), start)
    assert moved < 0.003 if gate else moved > 0.05


def test_the_certificate_is_unknown_until_clouds_arrive(graph):
    graph.watch(Vector3Stamped, "grasp_margin")
    graph.watch(DiagnosticArray, "grasp_certificate")
    graph.start("certificate_node")
    assert math.isnan(graph.latest("grasp_margin").vector.x)
    assert graph.latest("grasp_certificate").status[0].message == "unknown"
    graph.start("sim_node", scene="pinch")
    wait_for(  # the very first clouds are empty, and so carry no basis
        lambda: graph.wait_for_values("grasp_certificate", "no_contact")["basis"] == "simulated",
        "the sim's basis",
    )


def test_goals_stop_resume_and_parameters(graph):
    graph.watch(JointState, "tendon_command")
    graph.start_sim("pinch")
    wait_for(
        lambda: list(graph.latest("tendon_command").position) == pytest.approx([0.1, 0.09576]),
        "the goal",
        meanwhile=lambda: graph.publish("hand_goal", JointState(name=["index"], position=[0.1])),
    )

    assert graph.call("stop").success
    graph.wait_for_state("stopped")
    assert "resume" in graph.call("grasp").message
    assert graph.call("resume").success
    graph.wait_for_state("idle")

    def set_parameter(name, value):
        request = SetParameters.Request(
            parameters=[Parameter(name, value=value).to_parameter_msg()]
        )
        return graph.call("gripper_node/set_parameters", SetParameters, request).results[0]

    assert not set_parameter("grip_force", -3).successful
    assert set_parameter("grip_force", 3).successful
    assert set_parameter("gate", False).successful
    graph.wait_for_state("ungated")
    request = DescribeParameters.Request(names=["grip_force"])
    (described,) = graph.call(
        "gripper_node/describe_parameters", DescribeParameters, request
    ).descriptors
    assert described.description.endswith("[N]")
    assert described.floating_point_range[0].from_value == 0.1


@pytest.mark.parametrize(
    ("node", "parameters", "message"),
    [
        (
            "sim_node",
            {"scene": "cube"},
            "choose from: arm, box, cup, cylinder, fingertip, hinged_jaw, pinch",
        ),
        ("certificate_node", {"crush_force": -1.0}, "from 0.01 to 100000 N"),
        ("gripper_node", {"gate": "maybe"}, "true or false"),
    ],
)
def test_a_bad_parameter_is_refused(graph, node, parameters, message):
    assert message in graph.refusal(node, **parameters)


def test_a_node_takes_its_core_and_real_time_priority_where_permitted(graph):
    core = max(os.sched_getaffinity(0))
    assert "cpu must be one of" in graph.refusal("gripper_node", cpu=core + 1)
    ask = "import os; os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(5))"
    permitted = subprocess.run([sys.executable, "-c", ask], capture_output=True).returncode == 0
    graph.start("gripper_node", cpu=core, priority=5)
    graph.wait_for_state("waiting", "stale")
    node = graph.processes["gripper_node"].pid
    assert os.sched_getaffinity(node) == {core}
    assert os.sched_getscheduler(node) == (os.SCHED_FIFO if permitted else os.SCHED_OTHER)


def test_a_node_starts_where_no_log_can_be_written(graph, monkeypatch):
    monkeypatch.setenv("ROS_LOG_DIR", "/dev/null/log")
    graph.start("gripper_node")
    graph.wait_for_state("waiting", "stale")
    assert graph.processes["gripper_node"].poll() is None
