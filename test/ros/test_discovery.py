"""What the nodes open when they are kept on this machine."""

import os
from importlib.metadata import distributions
from pathlib import Path

import pytest

from grasp_cert.ros.discovery import OLD_PROFILE, PROFILE, RANGE, RMW, discovery_environment

LOOPBACK = "0100007F"  # as /proc/net/udp writes 127.0.0.1


def test_a_node_listens_on_loopback_only_and_shares_no_memory(graph):
    if not any(
        wheel for name in ("fastdds", "fastrtps") for wheel in distributions(name=f"ros-{name}")
    ):
        pytest.skip("needs the ros extra: ros-fastdds")
    graph.start("gripper_node")
    graph.wait_for_state("waiting", "stale")
    process = Path("/proc", str(graph.processes["gripper_node"].pid))
    opened = {os.path.basename(os.path.realpath(file)) for file in (process / "fd").iterdir()}
    sockets = [line.split() for line in (process / "net/udp").read_text().splitlines()[1:]]
    addresses = {row[1].split(":")[0] for row in sockets if f"socket:[{row[9]}]" in opened}
    assert addresses == {LOOPBACK}
    assert "/dev/shm/fastdds" not in (process / "maps").read_text()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ROS_DISTRO", "rolling"),
        (RMW, "rmw_cyclonedds_cpp"),
        (PROFILE, "my.xml"),
        (OLD_PROFILE, "my.xml"),
    ],
)
def test_any_other_middleware_gets_the_range_that_ros_offers(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    chosen = discovery_environment(network=False)
    assert {name: value for name, value in chosen.items() if value} == {RANGE: "LOCALHOST"}


@pytest.mark.parametrize(("distro", "variable"), [("jazzy", OLD_PROFILE), ("kilted", PROFILE)])
def test_each_distribution_gets_the_profile_under_the_name_that_it_reads(
    monkeypatch, distro, variable
):
    monkeypatch.setenv("ROS_DISTRO", distro)
    chosen = discovery_environment(network=False)
    assert [name for name, value in chosen.items() if value.endswith("loopback.xml")] == [variable]
