"""A declared load, through the real nodes."""

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: rclpy")

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import WrenchStamped
from support.ros import wait_for


def test_the_grip_answers_to_a_declared_load_until_it_is_withdrawn(graph):
    graph.watch(DiagnosticArray, "grasp_certificate")
    graph.start_sim("pinch")
    graph.grasp()

    def value(key):
        return float(graph.status("grasp_certificate")[1][key])

    before = value("grip_force")
    load = WrenchStamped()
    load.wrench.force.y = 4.5
    graph.publish("expected_load", load)
    wait_for(lambda: value("grip_force") > 0.95 * 4.5 / (2 * 0.45 * 0.6), "a tighter grip")
    values = graph.wait_for_values("grasp_certificate", "certified")
    assert float(values["grip_needed"]) == pytest.approx(4.5 / (2 * 0.45 * 0.92), rel=0.1)
    checks = dict(each.split("=") for each in values["checks"].split())
    assert float(checks["expected_load"]) == pytest.approx(0.6 / 0.92, abs=0.1)
    assert [len(values[key].split()) for key in ("shift", "weakest_wrench")] == [3, 6]
    graph.publish("expected_load", WrenchStamped())
    wait_for(lambda: value("grip_force") < 1.15 * before, "the first grip")
