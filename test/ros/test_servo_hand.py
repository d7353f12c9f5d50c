"""The servo graph as real processes, with the firmware behind a pty."""

import csv
import time

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: rclpy")

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Vector3, Wrench, WrenchStamped
from rosbags.highlevel import AnyReader
from sensor_msgs.msg import JointState
from support.boards import emulated_config, needs_emulator
from support.commands import grasp_cert
from support.ros import wait_for

from grasp_cert.files.hand_file import save_config
from grasp_cert.ros.graph import hand_graph
from grasp_cert.ros.supervisor import stop_nodes
from grasp_cert.wire.decode import seconds, status_values


def start(graph, tmp_path, record="", **changes):
    needs_emulator()
    save_config(emulated_config(**changes), tmp_path / "hand.yaml")
    graph.watch(DiagnosticArray, "grasp_certificate", 1)
    graph.watch(JointState, "joint_states", 1)
    graph.start_graph(hand_graph(str(tmp_path / "hand.yaml"), True, 0.0, record=record))
    arm(graph)


def bridge_says(graph, text):
    wait_for(
        lambda: text in graph.health("servo_bridge_node").message, f"the bridge to say {text!r}"
    )


def arm(graph):
    bridge_says(graph, "call resume")
    graph.wait_for_state("disarmed")
    assert not graph.call("grasp").success
    wait_for(
        lambda: graph.health("servo_bridge_node").message == "armed",
        "arming",
        meanwhile=lambda: (graph.call("resume"), time.sleep(0.5)),
    )


def grasp(graph):
    graph.wait_for_state("idle")
    graph.grasp()
    return graph.wait_for_values("grasp_certificate", "certified")


def is_closed(graph):
    return graph.latest("joint_states").position[3] > 0.5  # the index finger's knuckle


def pulsed(graph):
    return {pair.key: pair.value for pair in graph.health("emulator_node").values}.get("pulsed")


def assert_scores_as_it_ran(bag, last_verdict):
    """Returns the scored verdicts. The recorder and the node may each have missed a reading."""
    with AnyReader([bag]) as reader:
        topics = [each for each in reader.connections if each.topic.endswith("grasp_certificate")]
        said = [reader.deserialize(data, c.msgtype) for c, _, data in reader.messages(topics)]
    live = {seconds(message.header): message.status[0].message for message in said}
    assert grasp_cert("score", bag, "--csv", bag / "out.csv").returncode == 0
    with (bag / "out.csv").open() as file:
        scored = {float(row["time"]): row["verdict"] for row in csv.DictReader(file)}
    both = sorted(live.keys() & scored.keys())
    assert len(both) > 200
    assert sum(live[time] == scored[time] for time in both) > 0.95 * len(both)
    assert scored[both[-1]] == last_verdict
    return set(scored.values())


def test_a_reset_or_a_replugged_board_stays_disarmed_until_resume(graph, tmp_path):
    start(graph, tmp_path)
    assert grasp(graph)["basis"] == "assumed_load"
    graph.call("emulator/reset_board")
    bridge_says(graph, "the grasp is lost: the board reset")
    wait_for(lambda: pulsed(graph) == "0", "the hand to go limp")
    arm(graph)
    assert not is_closed(graph)
    assert graph.status("gripper_state")[1]["outcome"] == "lost"

    graph.call("emulator/unplug")
    bridge_says(graph, "waiting for the emulator")
    graph.call("emulator/plug")
    arm(graph)
    graph.call("reset")
    grasp(graph)


def test_with_the_bridge_killed_the_firmware_holds_and_then_lets_go(graph, tmp_path):
    start(graph, tmp_path, board={"hold_time": 3.0})
    grasp(graph)
    graph.processes["servo_bridge_node"].kill()
    graph.wait_for_state("stale")
    assert pulsed(graph) == "5"
    wait_for(lambda: pulsed(graph) == "0", "the hand to go limp")


def test_the_twin_steers_the_hand_but_never_certifies_the_real_object(graph, tmp_path):
    start(graph, tmp_path, str(tmp_path / "bag"), contacts="twin")
    graph.wait_for_state("idle")
    graph.grasp()
    wait_for(lambda: graph.status("grasp_certificate")[1]["momentary"] == "certified", "the twin")
    values = graph.wait_for_values("grasp_certificate", "unknown")
    assert (values["basis"], "object" in values["unobserved"]) == ("simulated", True)
    assert "certified" not in {m.status[0].message for m in graph.seen["grasp_certificate"]}
    stop_nodes([graph.processes["recorder_node"]])
    assert "certified" not in assert_scores_as_it_ran(tmp_path / "bag", "unknown")


def test_by_current_a_hold_outlives_a_restart_a_reset_opens_and_a_loss_is_told(graph, tmp_path):
    def outcome_is(wanted):
        wait_for(lambda: graph.status("gripper_state")[1]["outcome"] == wanted, wanted)

    needs_emulator()
    graph.watch(DiagnosticArray, "grasp_certificate", 1)
    nodes = hand_graph("", True, 0.0, object="cup", record=str(tmp_path / "bag"))
    assert [spec.executable for spec in nodes if "cup" in str(spec)] == ["emulator_node"]
    graph.watch(JointState, "joint_states", 1)
    graph.start_graph(nodes)
    arm(graph)
    assert grasp(graph)["basis"] == "current"
    stop_nodes([graph.processes["recorder_node"]])
    assert_scores_as_it_ran(tmp_path / "bag", "certified")

    graph.processes["certificate_node"].kill()
    graph.wait_for_state("stale")
    said = len(graph.seen["gripper_state"])
    graph.start_graph([spec for spec in nodes if spec.executable == "certificate_node"])
    graph.wait_for_state("holding")
    assert {status_values(m)["outcome"] for m in graph.seen["gripper_state"][said:]} <= {"held", ""}

    assert graph.call("reset").success
    outcome_is("released")
    wait_for(lambda: not is_closed(graph), "an open hand")
    grasp(graph)
    graph.call("emulator/take_object")
    outcome_is("lost")
    assert graph.status("grasp_certificate")[0] == "no_contact"


def test_fingertip_wrenches_are_placed_and_count_as_measured(graph, tmp_path):
    def press():
        for finger in ("thumb", "index", "middle", "ring", "pinky"):
            force = Vector3(z=1.0 if finger == "ring" else 0.0)
            graph.publish(f"fingertips/{finger}/wrench", WrenchStamped(wrench=Wrench(force=force)))

    start(graph, tmp_path, contacts="wrenches")
    values = graph.wait_for_values("grasp_certificate", "change_grasp", meanwhile=press)
    assert (values["basis"], float(values["force/ring"])) == ("measured", pytest.approx(1))
    graph.wait_for_values("grasp_certificate", "unknown")
