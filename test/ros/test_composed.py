"""The certificate and gripper nodes in one process."""

import signal
import time

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: rclpy")

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Vector3, Wrench, WrenchStamped
from rcl_interfaces.srv import GetParameters
from sensor_msgs.msg import JointState
from support.ros import TEST_RATE, wait_for

from grasp_cert.ros.graph import NodeSpec, composed

BOTH = composed(
    [
        NodeSpec("certificate_node", {"scene": "pinch", "timeout": 0.25}),
        NodeSpec("gripper_node", {"scene": "pinch", "timeout": 0.125}),
    ]
)


def parameter(graph, node, name):
    request = GetParameters.Request(names=[name])
    return graph.call(f"{node}/get_parameters", GetParameters, request).values[0].double_value


def test_it_tightens_under_a_load_and_holds_through_its_own_freeze_and_restart(graph):
    def grip():
        return float(graph.status("grasp_certificate")[1]["grip_force"])

    graph.watch(JointState, "tendon_state", 1)
    graph.watch(DiagnosticArray, "grasp_certificate", 1)
    graph.start("sim_node", scene="pinch", rate=TEST_RATE)
    graph.start_graph(BOTH)
    graph.wait_for_state("idle")
    assert parameter(graph, "certificate_node", "timeout") == 0.25
    assert parameter(graph, "gripper_node", "timeout") == 0.125
    graph.grasp()
    resting = grip()
    for pull in (1.0, 2.0, 3.0, 4.0):
        graph.publish("disturbance", WrenchStamped(wrench=Wrench(force=Vector3(z=-pull))))
        time.sleep(0.2)
    wait_for(lambda: grip() > 1.2 * resting, "a tighter grip")

    graph.processes["composed_node"].send_signal(signal.SIGSTOP)
    wait_for(lambda: "gate has fallen silent" in graph.status("gripper_state")[1]["reason"], "news")
    before = graph.latest("tendon_state").position
    graph.processes["composed_node"].kill()
    time.sleep(0.3)
    assert graph.latest("tendon_state").position == before
    graph.start_graph(BOTH)
    wait_for(lambda: graph.status("gripper_state")[1].get("outcome") == "held", "the hold")
    graph.wait_for_values("grasp_certificate", "certified")
    assert "has no parameter" not in graph.log()


def test_a_plain_parameter_goes_to_whichever_node_has_it(graph):
    graph.start("composed_node", scene="pinch", crush_force=9.0, grip_force=4.0, grip_froce=1.0)
    assert parameter(graph, "certificate_node", "crush_force") == 9
    assert parameter(graph, "gripper_node", "grip_force") == 4
    wait_for(lambda: "ready" in graph.log(), "the start")
    assert graph.log().count("has no parameter") == 1
    assert "no parameter grip_froce; did you mean grip_force?" in graph.log()
