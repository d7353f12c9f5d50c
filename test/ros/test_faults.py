"""Faults during a grasp, on real processes. How soon each is noticed is in the benchmarks."""

import math
import re
import signal
import time

import numpy as np
import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: rclpy")

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Vector3, Wrench, WrenchStamped
from rclpy.qos import qos_profile_sensor_data
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import JointState, PointCloud2
from std_msgs.msg import Bool, Header
from support.grasps import pinch
from support.ros import TEST_RATE, wait_for

from grasp_cert import Contacts
from grasp_cert.ros.loop import LATCHED
from grasp_cert.ros.stop_topic import EVERY_LATCH
from grasp_cert.wire.cdr import stamp_at
from grasp_cert.wire.cloud import cloud_bytes

SCENE = {"scene": "pinch"}


@pytest.fixture
def held(graph):
    graph.watch(JointState, "tendon_state", 1)
    graph.watch(DiagnosticArray, "grasp_certificate", 1)
    graph.start_sim("pinch")
    graph.grasp()
    wait_for_still_tendons(graph)
    return graph


def wait_for_still_tendons(graph):
    def is_still():
        recent = [tuple(message.position) for message in graph.seen["tendon_state"][-40:]]
        return recent.count(tuple(tendons(graph))) == 40

    wait_for(is_still, "the tendons to settle")


def tendons(graph):
    return list(graph.latest("tendon_state").position)


def wait_for_verdict(graph, verdict):
    graph.latest("grasp_certificate")
    return graph.wait_for_values("grasp_certificate", verdict)


def test_the_hand_holds_through_each_frozen_node(held):
    before = tendons(held)
    for node, reason in (
        ("certificate_node", "no certificate"),
        ("sim_node", "silent"),
        ("gripper_node", "the gate has fallen silent"),
    ):
        held.processes[node].send_signal(signal.SIGSTOP)
        wait_for(lambda reason=reason: reason in held.status("gripper_state")[1]["reason"], reason)
        time.sleep(0.5)
        held.processes[node].send_signal(signal.SIGCONT)
        held.wait_for_state("holding")
        wait_for_verdict(held, "certified")
        assert tendons(held) == before
    wait_for(
        lambda: any(
            pair.key == "dropped" and int(pair.value) > 0.2 * TEST_RATE
            for pair in held.health("certificate_node").values
        ),
        "the dropped clouds to be counted",
    )


def test_killed_nodes_rejoin_without_a_jump_and_a_stop_outlives_them(held):
    before, seen = tendons(held), len(held.seen["tendon_state"])
    held.processes["certificate_node"].kill()
    held.wait_for_state("stale")
    held.start("certificate_node", **SCENE)
    held.wait_for_state("holding")

    latched_by = set()
    held.node.create_subscription(
        Bool, "stopped", lambda _, info: latched_by.add(info["publisher_gid"]["data"]), EVERY_LATCH
    )
    wait_for(
        lambda: len(latched_by) == 2,
        "the gate and the sim to latch the stop",
        # Not latched, as from `ros2 topic pub`.
        meanwhile=lambda: held.publish("stopped", Bool(data=True)),
    )
    held.wait_for_state("stopped")
    held.processes["gripper_node"].kill()
    held.seen["gripper_state"].clear()
    held.start("gripper_node", **SCENE)
    held.wait_for_state("stopped")
    assert held.call("resume").success
    held.wait_for_state("holding")
    assert all(
        list(message.position) == pytest.approx(before, abs=1e-9)
        for message in held.seen["tendon_state"][seen:]
    )

    held.processes["sim_node"].kill()
    held.wait_for_state("stale")
    wait_for_verdict(held, "unknown")


def test_malformed_goals_commands_and_loads_move_nothing_and_a_reset_opens(held):
    before, seen = tendons(held), len(held.seen["tendon_state"])

    def wait_for_refusal(cause, message, *topics):
        def all_refused():
            return all(re.search(f"{topic} refused: .*{cause}", held.log()) for topic in topics)

        wait_for(
            all_refused, cause, meanwhile=lambda: [held.publish(topic, message) for topic in topics]
        )

    for cause, names, positions in (
        ("not finite", ["thumb"], [math.nan]),
        ("must be from", ["thumb"], [7.0]),
        ("'toe'", ["index", "toe"], [0.06, 0.06]),
        ("0 positions", ["thumb"], []),
        ("twice", ["thumb"] * 2, [0.06] * 2),
    ):
        message = JointState(name=names, position=positions)
        wait_for_refusal(cause, message, "tendon_command", "hand_goal")
    endless = WrenchStamped(wrench=Wrench(force=Vector3(x=math.inf)))
    wait_for_refusal("finite", endless, "disturbance")
    assert all(list(message.position) == before for message in held.seen["tendon_state"][seen:])
    assert held.call("reset").success
    held.wait_for_state("idle")
    wait_for(lambda: tendons(held) == [0.1, 0.1], "an open hand")
    held.grasp()


def test_a_diverging_sim_gives_unknown_until_reset(held):
    twist = WrenchStamped(wrench=Wrench(torque=Vector3(x=1e4, y=1e4, z=3e3)))
    wait_for(
        lambda: "diverged" in held.health("sim_node").message,
        "divergence",
        meanwhile=lambda: held.publish("disturbance", twist),
    )
    wait_for_verdict(held, "unknown")
    assert held.call("reset").success
    wait_for_verdict(held, "no_contact")


def test_use_sim_time(graph):
    graph.watch(DiagnosticArray, "grasp_certificate", 1)
    for node in ("sim_node", "certificate_node", "gripper_node"):
        graph.start(node, use_sim_time=True, **SCENE)
    graph.wait_for_state("idle")
    graph.grasp()
    wait_for_verdict(graph, "certified")
    assert 0 < graph.latest("grasp_certificate").header.stamp.sec < 1000


def cloud(contacts, **changes):
    message = deserialize_message(cloud_bytes(stamp_at(0), contacts), PointCloud2)
    for name, value in changes.items():
        setattr(message, name, value)
    return message


def test_each_malformed_cloud_is_unknown_and_the_next_is_served_whatever_its_stamp(graph):
    graph.watch(DiagnosticArray, "grasp_certificate")
    graph.start("certificate_node")
    graph.latest("grasp_certificate")

    def answer(message, second):
        message.header.stamp.sec, message.header.frame_id = second, "object"

        def found():
            return [m for m in graph.seen["grasp_certificate"] if m.header.stamp.sec == second]

        status = wait_for(
            found,
            "an answer",
            meanwhile=lambda: graph.publish("contact_wrenches", message, qos_profile_sensor_data),
        )[0].status[0]
        return status.message, status.values[0].value

    good = cloud(pinch())
    malformed = {
        "nan": cloud(pinch(math.nan)),
        "zero length": cloud(Contacts.from_arrays([[0, 0, 0]], [[0, 0, 0]], [[1, 0, 0]])),
        "negative": cloud(pinch(mu=-1)),
        "lacks the fields x": cloud(pinch(), fields=good.fields[1:]),
        "bytes": cloud(pinch(), data=good.data[:-5]),
        "limit of 2048": cloud(Contacts.from_arrays(*np.ones((3, 2049, 3)))),
    }
    for index, (cause, message) in enumerate(malformed.items()):
        verdict, reason = answer(message, 100 + index)
        assert verdict == "unknown"
        assert cause in reason
        assert answer(good, [50, 2 * 10**9][index % 2] - index)[0] == "certified"


def test_the_gate_does_not_pile_up_steps_that_never_arrive(graph):
    def unmoved():
        graph.publish("contact_wrenches", cloud(Contacts.from_arrays([], [], [])))
        graph.publish(
            "tendon_state",
            JointState(
                header=Header(frame_id="run_deaf/"), name=["thumb", "index"], position=[0.1, 0.1]
            ),
        )

    graph.watch(JointState, "tendon_command")
    graph.start("certificate_node", **SCENE)
    graph.start("gripper_node", **SCENE)
    wait_for(
        lambda: "not reaching" in graph.status("gripper_state")[1].get("reason", ""),
        "the gate to notice",
        meanwhile=unmoved,
    )
    assert graph.call("grasp").success
    count = len(graph.seen["tendon_command"])
    wait_for(lambda: len(graph.seen["tendon_command"]) > count + 30, "commands", meanwhile=unmoved)
    assert list(graph.seen["tendon_command"][-1].position) == [0.1, 0.1]


def test_a_gate_that_closed_before_it_found_the_hand_does_not_make_it_leap(graph):
    graph.watch(JointState, "tendon_command")
    graph.watch(DiagnosticArray, "grasp_certificate", 1)
    graph.start("certificate_node", **SCENE)
    graph.start("gripper_node", latency=0.15, **SCENE)  # a sim that has just started lags

    def untouched():
        graph.publish("contact_wrenches", cloud(Contacts.from_arrays([], [], [])))

    def closed():
        return graph.latest("tendon_command").position[0] < 0.058 and (
            graph.status("gripper_state")[0] != "closing"
        )

    wait_for(lambda: graph.status("gripper_state")[0] == "idle", "idle", meanwhile=untouched)
    assert graph.call("grasp").success
    wait_for(closed, "a fist", meanwhile=untouched)
    piled_up = graph.seen["tendon_command"][-1]
    graph.processes["gripper_node"].send_signal(signal.SIGSTOP)
    graph.watch(JointState, "tendon_state", 1)
    graph.start("sim_node", **SCENE)
    graph.latest("tendon_state")
    for _ in range(25):  # as when discovery carries the commands first
        graph.publish("tendon_command", piled_up)
        assert tendons(graph) == [0.1, 0.1]
    graph.processes["gripper_node"].send_signal(signal.SIGCONT)
    graph.wait_for_state("holding")
    wait_for_still_tendons(graph)
    assert float(wait_for_verdict(graph, "certified")["grip_force"]) == pytest.approx(5, abs=0.5)


def test_a_starting_gate_finds_one_latched_stop_among_older_resumes(graph):
    for index in range(21):
        graph.node.create_publisher(Bool, "stopped", LATCHED).publish(Bool(data=index == 10))
    graph.start("gripper_node", **SCENE)
    graph.wait_for_state("stopped")
