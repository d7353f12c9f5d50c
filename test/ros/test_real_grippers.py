"""The documented configurations of four real grippers, against stand-ins for their drivers."""

import contextlib
import time

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: rclpy")

from diagnostic_msgs.msg import DiagnosticArray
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
