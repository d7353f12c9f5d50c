"""docs/reference/topics.md against the running nodes."""

import re
import time

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: rclpy")

from support.boards import needs_emulator
from support.reference import documented_topics
from support.ros import wait_for

from grasp_cert.ros.graph import hand_graph

STANDARD = re.compile(r"^/|_parameter|parameters|get_type_description")


def test_the_reference_lists_exactly_the_topics_and_services(graph):
    needs_emulator()
    graph.start_graph(hand_graph("", True, 0.0))
    graph.start("sim_node", twin=True, scene="fingertip")
    graph.start("console_node")
    documented = documented_topics() - {
        ("fingertips/NAME/wrench", "geometry_msgs/WrenchStamped"),
        ("/diagnostics", "diagnostic_msgs/DiagnosticArray"),
        ("skins/NAME", "std_msgs/Float32MultiArray"),  # test_skin.py has these two
        ("skin_contacts", "sensor_msgs/PointCloud2"),
    }

    optional = ("tf", "gripper_cmd", "parallel/")  # where their packages are installed

    def live():
        found = set()
        for name, kinds in (
            graph.node.get_topic_names_and_types() + graph.node.get_service_names_and_types()
        ):
            name = re.sub(r"^fingers/\w+", "fingers/NAME", name.removeprefix(graph.namespace + "/"))
            if not (STANDARD.search(name) or name.startswith(optional)):
                found.add((name, re.sub("/(msg|srv)", "", kinds[0])))
        return found

    wait_for(lambda: live() >= documented, "every documented name")
    time.sleep(1.0)
    assert live() == documented
