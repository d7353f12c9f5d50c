"""Both ways to start a graph."""

import os
import subprocess
import sys

import pytest
from support.boards import needs_emulator
from support.commands import GRASP_CERT, ROOT, grasp_cert, in_terminal

LAUNCH = """
import sys
from launch import LaunchDescription, LaunchService
from launch.actions import IncludeLaunchDescription
service = LaunchService()
arguments = [text.split(":=") for text in sys.argv[2:]]
service.include_launch_description(LaunchDescription([IncludeLaunchDescription(sys.argv[1], launch_arguments=arguments)]))
sys.exit(service.run())
"""


def launch(file, **arguments):
    pytest.importorskip("launch_ros", reason="needs ROS 2: launch_ros")
    return [
        sys.executable,
        "-c",
        LAUNCH,
        ROOT / "launch" / file,
        *(f"{k}:={v}" for k, v in arguments.items()),
    ]


def certifies_then_ends_quietly(graph, command):
    from diagnostic_msgs.msg import DiagnosticArray
    from support.ros import wait_for

    graph.watch(DiagnosticArray, "grasp_certificate")
    with in_terminal(command) as process:
        wait_for(lambda: graph.status("grasp_certificate")[0] == "certified", "a certified grasp")
    assert "Traceback" not in process.said
    assert "peak force" in process.said
    assert process.returncode == 0
    return process.said


def test_the_demo_command_says_which_limits_are_in_force(graph, tmp_path):
    file = tmp_path / "params.yaml"
    file.write_text("certificate_node: {ros__parameters: {crush_force: 9, min_force: 1e-5}}")
    flags = ["--scene", "pinch", "--no-view", "--params", file, "--namespace", graph.namespace]
    said = certifies_then_ends_quietly(graph, [*GRASP_CERT, "demo", *flags])
    assert "in force: crush_force 9.0 N" in said


def test_closing_the_output_leaves_the_demo_running(graph):
    from diagnostic_msgs.msg import DiagnosticArray

    graph.watch(DiagnosticArray, "grasp_certificate")
    flags = ["--scene", "pinch", "--no-view", "--namespace", graph.namespace]
    reader, writer = os.pipe()
    os.close(reader)
    with subprocess.Popen([*GRASP_CERT, "demo", *flags], stdout=writer, stderr=writer) as demo:
        try:
            graph.wait_for_values("grasp_certificate", "certified")
        finally:
            demo.terminate()
    assert demo.returncode == 0


@pytest.mark.parametrize("composed", ["false", "true"])
def test_the_sim_launch_file(graph, composed):
    arguments = {"scene": "pinch", "composed": composed, "namespace": graph.namespace}
    certifies_then_ends_quietly(graph, launch("sim_demo.launch.py", **arguments))


@pytest.mark.parametrize("layout", [[], ["--composed"]], ids=["separate", "composed"])
def test_the_hand_command(graph, layout):
    needs_emulator()
    flags = ["--emulate", "--no-view", *layout, "--namespace", graph.namespace]
    certifies_then_ends_quietly(graph, [*GRASP_CERT, "hand", *flags])


def test_the_hand_launch_file(graph):
    needs_emulator()
    certifies_then_ends_quietly(
        graph, launch("servo_hand.launch.py", emulate="true", namespace=graph.namespace)
    )


def test_without_ros_the_demo_says_so_and_runs_in_lockstep():
    code = "import sys; sys.modules['rclpy'] = None; from grasp_cert.cli.main import main; main()"
    with in_terminal(
        [sys.executable, "-c", code, "demo", "--scene", "pinch", "--duration", "7"]
    ) as process:
        process.wait(120)
    assert "ROS 2 was not found" in process.said
    assert "7.5 N of 7.5 N (object kept)" in process.said


def test_an_unknown_scene_is_refused_before_any_node_starts():
    result = grasp_cert("demo", "--scene", "cube")
    assert result.returncode == 2
    assert result.stderr.startswith(
        "error: unknown scene 'cube'; choose from: arm, box, cup, cylinder"
    )
