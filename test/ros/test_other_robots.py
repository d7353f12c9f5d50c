"""The nodes with the tools of other robots: the gripper action, tf, and a position controller."""

import json
import time

import numpy as np
import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: rclpy")

from action_msgs.msg import GoalStatus
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import TransformStamped
from rclpy.action import ActionClient
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from support.grasps import pinch
from support.ros import wait_for

from grasp_cert import Contacts
from grasp_cert.ros.graph import NodeSpec
from grasp_cert.ros.loop import LATCHED

STILL_ARM = {"extends": "arm", "carry": [], "gate": {"timeout": 0.5}}


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "scene.json").write_text(json.dumps(STILL_ARM))
    return str(tmp_path / "scene.json")


def answer(future):
    wait_for(future.done, "the action server")
    return future.result()


def connected(graph, kind, name):
    client = ActionClient(graph.node, kind, name)
    wait_for(client.server_is_ready, name)
    time.sleep(0.5)  # the other side must match too
    return client


def test_an_action_client_cancels_picks_and_releases(graph, scene):
    actions = pytest.importorskip("control_msgs.action", reason="needs control_msgs")
    graph.start_sim(scene)
    client = connected(graph, actions.GripperCommand, "gripper_cmd")
    feedback = []

    def send(position, max_effort=0.0):
        goal = actions.GripperCommand.Goal()
        goal.command.position = position
        goal.command.max_effort = max_effort
        return answer(client.send_goal_async(goal, feedback.append))

    closing = send(0.0)
    wait_for(lambda: feedback and feedback[-1].feedback.position < 0.072, "the jaws to move")
    wait_for(lambda: closing.status == GoalStatus.STATUS_EXECUTING, "the goal to be executing")
    answer(closing.cancel_goal_async())
    cancelled = answer(closing.get_result_async())
    assert cancelled.status == GoalStatus.STATUS_CANCELED
    assert cancelled.result.position > 0.04

    overtaken = send(0.0)
    picked = answer(send(0.0, 1.5).get_result_async())
    assert answer(overtaken.get_result_async()).status == GoalStatus.STATUS_ABORTED
    assert (picked.status, picked.result.stalled) == (GoalStatus.STATUS_SUCCEEDED, True)
    assert picked.result.position == pytest.approx(0.036, abs=0.005)
    assert 0.9 < picked.result.effort <= 1.5

    parallel = connected(graph, actions.ParallelGripperCommand, "parallel/gripper_cmd")
    goal = actions.ParallelGripperCommand.Goal(command=JointState(name=["jaws"], position=[0.074]))
    opened = answer(answer(parallel.send_goal_async(goal)).get_result_async())
    assert (opened.status, opened.result.reached_goal) == (GoalStatus.STATUS_SUCCEEDED, True)
    assert list(opened.result.state.position) == pytest.approx([0.074], abs=0.001)
    graph.wait_for_values("gripper_state", "idle")


def test_tf_places_a_cloud_and_the_sim_publishes_the_objects_frame(graph, scene):
    messages = pytest.importorskip("tf2_msgs.msg", reason="needs tf2_msgs")
    graph.watch(DiagnosticArray, "grasp_certificate")
    graph.start("certificate_node", scene=scene, timeout=2.0)

    def send():
        graph.publish("joint_states", JointState(name=["left", "right"], position=[0.017, 0.017]))
        cloud = pinch(link=[4, 5], frame="camera")
        graph.publish_cloud(cloud)

    values = graph.wait_for_values("grasp_certificate", "certified", meanwhile=send)
    assert "compliance" in values["unobserved"]
    camera = TransformStamped(child_frame_id="camera")
    camera.header.frame_id = "palm"
    graph.publish("tf_static", messages.TFMessage(transforms=[camera]), LATCHED)
    wait_for(
        lambda: graph.status("grasp_certificate")[1]["load_method"] == "travel",
        "the hand",
        meanwhile=send,
    )

    graph.watch(messages.TFMessage, "tf")
    graph.start("sim_node", scene=scene)
    (frame,) = graph.latest("tf").transforms
    assert (frame.header.frame_id, frame.child_frame_id) == ("world", "object")
    assert frame.transform.translation.x == pytest.approx(0.05, abs=0.001)


def test_a_position_controller_is_driven_from_where_its_joint_stands_once_it_follows(graph, scene):
    commands = "hand_controller/commands"
    graph.watch(Float64MultiArray, commands)
    moved = {"tendon_state": "elsewhere"}
    graph.start_graph(
        [
            NodeSpec(
                "position_bridge_node",
                {"scene": scene, "controller": "hand_controller"},
                moved=moved,
            ),
            NodeSpec("certificate_node", {"scene": scene, "timeout": 2.0}),
            NodeSpec("gripper_node", {"scene": scene}, moved=moved),
        ]
    )
    nothing = Contacts.from_arrays([], [], [])

    is_active = False

    def report():
        jaws = graph.seen[commands][-1].data[0] if is_active and graph.seen[commands] else 0.02
        graph.publish("joint_states", JointState(name=["elbow", "jaws"], position=[1.0, jaws]))
        graph.publish_cloud(nothing)

    graph.wait_for_state("waiting")
    wait_for(lambda: "jaws" in graph.health("position_bridge_node").message, "a complaint")
    time.sleep(2.5)  # longer than the gate searches, when no actuators exist
    assert graph.status("gripper_state")[0] == "waiting"
    graph.wait_for_values("gripper_state", "idle", meanwhile=report)
    assert not graph.seen[commands]
    graph.publish("hand_goal", JointState(name=["left"], position=[1.0]))
    wait_for(
        lambda: "did not follow" in graph.health("position_bridge_node").message,
        "the command to be withdrawn",
        meanwhile=report,
    )
    graph.seen[commands].clear()
    # The bridge passes on no command until the gate has heard of the withdrawal.
    wait_for(lambda: len(graph.seen[commands]) > 2, "the gate to start again", meanwhile=report)
    graph.wait_for_values("gripper_state", "idle", meanwhile=report)
    assert graph.seen[commands][-1].data[0] == pytest.approx(0.02)

    is_active = True
    graph.seen[commands].clear()
    graph.publish("hand_goal", JointState(name=["left"], position=[0.8]))
    wait_for(
        lambda: graph.seen[commands] and graph.seen[commands][-1].data[0] == pytest.approx(0.028),
        "the goal",
        meanwhile=report,
    )
    sent = np.array([message.data[0] for message in graph.seen[commands]])
    assert 0.02 - 1e-9 < sent[0] < 0.025
    assert (np.diff(sent) >= 0).all()
