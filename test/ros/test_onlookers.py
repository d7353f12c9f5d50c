"""The recorder, the markers, the browser, and a second hand."""

import csv
import os
import re
import shutil
import socket
import sys

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: rclpy")

from diagnostic_msgs.msg import DiagnosticArray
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
    graph.start_sim("cylinder", certificate={"torque_length": 0.04})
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


def test_the_page_pulls_the_object_shows_the_grip_rise_and_stops(graph):
    pytest.importorskip("viser", reason="needs the view extra: viser")
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    if not (browser_path := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the Debian package chromium")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    graph.start("view_node", scene="pinch", port=port)
    graph.start_sim("pinch", sim={"rate": 200.0})  # leaves time for the browser
    graph.grasp()

    def is_serving():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_for(is_serving, "the view")
    flags = [
        "--use-angle=swiftshader",
        "--enable-unsafe-swiftshader",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=browser_path, args=flags)
        page = browser.new_page(viewport={"width": 700, "height": 800})
        page.set_default_timeout(120_000)
        page.goto(f"http://127.0.0.1:{port}/?fixedDpr=0.25")  # fewer pixels to draw on the CPU

        def grip():
            return float(
                page.locator("#status")
                .get_by_text(re.compile(r"^\s*Grip\s+\d"))
                .first.inner_text()
                .split()[1]
            )

        def pull(newtons):
            box = (
                page.get_by_text("Pull y, N")
                .locator("xpath=ancestor::div[.//input][1]")
                .get_by_role("textbox")
            )
            box.fill(str(newtons))

        page.locator("#verdict", has_text="certified").wait_for()
        before = grip()
        page.get_by_text("Pull and twist the object").click()
        for newtons in (2, 3.5, 5, 6.5):
            pull(newtons)
            wait_for(lambda newtons=newtons: grip() > 1.4 * newtons - 0.3, "the grip to follow")
        assert grip() > before + 3
        pull(30)
        page.locator("#verdict", has_text="no_contact").wait_for()
        page.get_by_role("button", name="STOP").click()
        graph.wait_for_state("stopped")
        browser.close()

    graph.processes["view_node"].kill()
    assert graph.call("resume").success
    graph.wait_for_state("idle")


def test_the_example_listener_permits_lifting_only_while_the_grasp_is_certified(graph):
    def wait_for_permit(wanted):
        wait_for(lambda: graph.latest("may_lift").data is wanted, f"may_lift to be {wanted}")

    graph.watch(Bool, "may_lift", 1)
    script = ROOT / "examples" / "ros_listener.py"
    command = [sys.executable, script, "--ros-args", "-r", f"__ns:={graph.namespace}"]
    with in_terminal(command) as listener:
        graph.start_sim("pinch", sim={"rate": 200.0})
        wait_for_permit(False)
        graph.grasp()
        wait_for_permit(True)
        assert graph.status("gripper_state")[1]["outcome"] == "held"
        graph.processes["certificate_node"].kill()
        wait_for_permit(False)
    assert "Traceback" not in listener.said
    assert listener.said.splitlines()[-1] == "wait: no certificate"
