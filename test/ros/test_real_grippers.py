"""The documented configurations of four real grippers, against stand-ins for their drivers."""

import contextlib
import time

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: rclpy")

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.action import ActionClient
from std_msgs.msg import Float64MultiArray
from support.commands import ROOT
from support.real_grippers import BLOCK, Franka, Robotiq, So101, XArm
from support.ros import wait_for

from grasp_cert import load_scene


def scene_file(name):
    return str(ROOT / "examples" / "scenes" / f"{name}.yaml")


@contextlib.contextmanager
def running(graph, kind, name, bridge="action_bridge_node", **more):
    scene = scene_file(name)
    graph.watch(DiagnosticArray, "grasp_certificate")
    graph.start(bridge, scene=scene, **more)
    graph.start("certificate_node", scene=scene, timeout=1.0)
    graph.start("gripper_node", scene=scene, timeout=0.5)
    with contextlib.closing(kind(graph)) as gripper:
        wait_for(lambda: graph.health(bridge).message == "running", "the bridge")
        graph.wait_for_values("grasp_certificate", "no_contact")
        graph.wait_for_state("idle")
        yield gripper
        assert gripper.peak < load_scene(scene).certificate_settings().crush_force


def outcome_is(graph, outcome):
    wait_for(
        lambda: graph.status("gripper_state")[1]["outcome"] == outcome,
        lambda: f"{outcome}, not {graph.status('gripper_state')}",
    )


def pick(graph, gripper, weight, meanwhile=lambda: None):
    assert graph.call("grasp").success
    outcome_is(graph, "held")
    for tick in range(100):
        gripper.weight = weight * (tick + 1) / 100
        time.sleep(0.03)
    graph.wait_for_values("grasp_certificate", "certified")
    meanwhile()
    assert not gripper.has_slipped
    gripper.weight = 0.0
    assert graph.call("release").success
    outcome_is(graph, "released")
    wait_for(lambda: gripper.width > 0.98 * gripper.stroke, "the jaws to open")


@pytest.mark.parametrize(
    ("kind", "name", "weight"),
    [(Franka, "franka_hand", 40), (XArm, "xarm_gripper", 15), (Robotiq, "robotiq_2f85", 10)],
)
def test_a_gripper_that_offers_only_an_action_picks_and_stops(graph, kind, name, weight):
    pytest.importorskip("control_msgs.action", reason="needs control_msgs")
    with running(graph, kind, name) as gripper:
        assert not gripper.goals

        def restart_the_gate():
            old = graph.processes["gripper_node"]
            old.kill()
            old.wait()
            graph.start("gripper_node", scene=scene_file(name), timeout=0.5)
            graph.wait_for_state("stale")
            graph.wait_for_state("holding")
            time.sleep(1.0)

        pick(graph, gripper, weight, restart_the_gate if kind is Franka else lambda: None)
        assert all(kind.forces[0] <= force <= kind.forces[1] for _, force in gripper.goals)
        assert len(gripper.goals) < 20
        if kind is XArm:  # the slowest, so there is time to stop it
            assert graph.call("grasp").success
            wait_for(lambda: gripper.width < 0.95 * gripper.stroke, "the jaws to move")
            assert graph.call("stop").success
            time.sleep(1.5)
            assert gripper.width > BLOCK


def test_one_joint_of_a_controller_is_driven_and_the_arm_passes_by_it(graph):
    joints = ", ".join(So101.joints)
    bridge = {"bridge": "position_bridge_node", "controller": "forward", "joints": joints}
    with running(graph, So101, "so101_gripper", **bridge) as gripper:
        pick(graph, gripper, 6)
        assert (gripper.refused, gripper.arm) == (0, [0.1, 0.2, 0.3, 0.4, 0.5])
        graph.publish("arm_commands", Float64MultiArray(data=[1.0] * 5 + [-0.15]))
        wait_for(lambda: gripper.arm == [1.0] * 5, "the arm's command")
        assert gripper.target > 0.98 * gripper.stroke


@pytest.mark.parametrize(("kind", "name"), [(XArm, "xarm_gripper"), (Robotiq, "robotiq_2f85")])
def test_our_action_and_a_stop_go_by_where_such_a_gripper_truly_is(graph, kind, name):
    actions = pytest.importorskip("control_msgs.action", reason="needs control_msgs")
    with running(graph, kind, name) as gripper:
        client = ActionClient(graph.node, actions.GripperCommand, "gripper_cmd")
        wait_for(client.server_is_ready, "the action")
        time.sleep(0.5)  # the other side must match too

        def answer(future):
            wait_for(future.done, "the action server")
            return future.result()

        def send(flexion):
            goal = actions.GripperCommand.Goal()
            goal.command.position = flexion * kind.closed
            return answer(client.send_goal_async(goal))

        if kind is XArm:  # the slowest, so there is time to cancel
            closing = send(1.0)
            wait_for(lambda: gripper.width < 0.97 * gripper.stroke, "the jaws to move")
            answer(closing.cancel_goal_async())
            time.sleep(1.5)
            assert gripper.peak == 0

        send(1.0)
        wait_for(lambda: gripper.grip > 15, "a grip")
        time.sleep(0.1)
        assert graph.call("stop").success
        time.sleep(1.0)
        assert gripper.grip > 15
        assert graph.call("resume").success
        time.sleep(0.3)

        assert answer(send(0.125).get_result_async()).result.reached_goal
        assert gripper.width == pytest.approx(0.875 * gripper.stroke, rel=0.03)
