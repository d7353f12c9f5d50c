"""The recorder, the markers, and a second hand."""

import csv
import sys

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: rclpy")

from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from rosbags.highlevel import AnyReader
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool
from support.commands import ROOT, grasp_cert, in_terminal
from support.ros import Graph, wait_for
from visualization_msgs.msg import MarkerArray

from grasp_cert.wire.decode import status_values


def seconds(message):
    return message.header.stamp.sec + 1e-9 * message.header.stamp.nanosec


def test_a_killed_recording_is_whole_and_scores_to_the_live_numbers(graph, tmp_path):
    graph.start("recorder_node", scene="cylinder", folder=str(tmp_path / "bag"))
    graph.start_sim("cylinder", sim={"rate": 500.0}, certificate={"torque_length": 0.04})
    metadata = tmp_path / "bag" / "metadata.yaml"
    wait_for(
        lambda: metadata.exists() and "torque_length" in metadata.read_text(),
        "the recorder to find the certificate's settings",
    )
    graph.grasp()
    graph.watch(DiagnosticArray, "grasp_certificate", 1)
    graph.wait_for_values("grasp_certificate", "certified")
    held_from = seconds(graph.latest("grasp_certificate"))
    wait_for(lambda: seconds(graph.latest("grasp_certificate")) > held_from + 3, "3 s of holding")
    change = Parameter("crush_force", value=0.5).to_parameter_msg()
    request = SetParameters.Request(parameters=[change])
    changed_at = seconds(graph.latest("grasp_certificate"))
    graph.call("certificate_node/set_parameters", SetParameters, request)
    wait_for(lambda: seconds(graph.latest("grasp_certificate")) > changed_at + 2, "a checkpoint")
    graph.processes["recorder_node"].kill()

    with AnyReader([tmp_path / "bag"]) as reader:
        margins = [c for c in reader.connections if c.topic.endswith("grasp_margin")]
        messages = [reader.deserialize(data, c.msgtype) for c, _, data in reader.messages(margins)]
        verdicts = [c for c in reader.connections if c.topic.endswith("grasp_certificate")]
        said = [reader.deserialize(data, c.msgtype) for c, _, data in reader.messages(verdicts)]
    live = {seconds(m): (m.vector.x, m.vector.y, m.vector.z) for m in messages}
    values = {seconds(m): status_values(m) for m in said}
    assert grasp_cert("score", tmp_path / "bag", "--csv", tmp_path / "out.csv").returncode == 0
    with (tmp_path / "out.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if float(row["time"]) in live]
    assert rows[-1]["verdict"] == "over_limit"
    rows = [row for row in rows if float(row["time"]) < changed_at]
    assert sum(row["verdict"] == "certified" for row in rows) > 200
    scored, last = next(
        (row, values[float(row["time"])]) for row in reversed(rows) if float(row["time"]) in values
    )
    assert last["load_method"] == "statics"
    assert float(scored["load_factor"]) == pytest.approx(float(last["load_factor"]), abs=0.01)
    for row in rows:
        margin, energy, _ = live[float(row["time"])]
        assert float(row["margin"]) == margin
        if int(row["contacts"]):  # otherwise it comes from whichever joint angles arrived last
            assert float(row["stored_energy"]) == energy
    # Where the work budget ran out, Q depends on which clouds came before.
    assert sum(
        abs(float(row["quality"]) - live[float(row["time"])][2]) < 1e-6 for row in rows
    ) > 0.99 * len(rows)


def test_two_hands_in_two_namespaces_do_not_hear_each_other(graph):
    with Graph() as other:
        other.watch(JointState, "tendon_command", 1)
        other.watch(DiagnosticArray, "grasp_certificate", 1)
        graph.start_sim("pinch")
        other.start_sim("pinch")
        graph.grasp()
        assert graph.call("stop").success
        assert list(other.latest("tendon_command").position) == [0.1, 0.1]
        other.wait_for_values("grasp_certificate", "no_contact")
        other.grasp()
        graph.wait_for_state("stopped")


def test_markers_show_a_cone_and_a_force_for_each_contact(graph):
    graph.watch(MarkerArray, "markers")
    graph.start("console_node", scene="pinch")
    graph.start_sim("pinch")
    graph.grasp()

    def held():
        """The console may find the sim after the gate has."""
        lines, verdict = graph.latest("markers").markers
        return verdict.text == "certified\n(simulated)" and lines.points and lines

    lines = wait_for(held, "markers of the certified grasp")
    assert (lines.header.frame_id, len(lines.points), len(lines.colors)) == ("world", 84, 84)
    assert lines.lifetime.sec
    graph.processes["certificate_node"].kill()
    wait_for(lambda: graph.latest("markers").markers[1].text.startswith("unknown"), "unknown")


def test_the_example_listener_permits_lifting_only_while_the_grasp_is_certified(graph):
    def wait_for_permit(wanted):
        wait_for(lambda: graph.latest("may_lift").data is wanted, f"may_lift to be {wanted}")

    graph.watch(Bool, "may_lift", 1)
    script = ROOT / "examples" / "ros_listener.py"
    command = [sys.executable, script, "--ros-args", "-r", f"__ns:={graph.namespace}"]
    with in_terminal(command) as listener:
        graph.start_sim("pinch")
        wait_for_permit(False)
        graph.grasp()
        wait_for_permit(True)
        assert graph.status("gripper_state")[1]["outcome"] == "held"
        graph.processes["certificate_node"].kill()
        wait_for_permit(False)
    assert "Traceback" not in listener.said
    assert listener.said.splitlines()[-1] == "wait: no certificate"
