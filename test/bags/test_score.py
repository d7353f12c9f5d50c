import csv
import json
import subprocess
import sys

import pytest
from rosbags.highlevel import AnyReader
from support.bags import write_bag, write_skin_bag
from support.commands import grasp_cert
from support.grasps import pinch
from support.skins import TOUCHING, readings, skin_keys

from grasp_cert import Contacts, Verdict
from grasp_cert.bags.events import Events
from grasp_cert.bags.writer import Recording

TICKS = [Contacts.from_arrays([], [], []), pinch(), pinch(4), pinch(mu=-1), pinch(11, mu=None)]
WITHOUT_ROS = (
    "import sys; sys.modules['rclpy'] = None; from grasp_cert.cli.main import main; main()"
)


def rows_of(path):
    with path.open() as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
def test_a_bag_is_scored_without_ros(tmp_path, storage):
    bag = write_bag(tmp_path / "bag", TICKS, storage)
    said = subprocess.check_output(
        [sys.executable, "-c", WITHOUT_ROS, "score", bag, "--csv", tmp_path / "out.csv"], text=True
    )
    rows = rows_of(tmp_path / "out.csv")
    assert list(rows[0])[:5] == ["time", "margin", "stored_energy", "quality", "verdict"]
    assert [row["verdict"] for row in rows] == [
        "no_contact",
        "certified",
        "certified",
        "unknown",
        "over_limit",
    ]
    assert [float(rows[k]["margin"]) for k in (1, 2, 4)] == [3, 4, 11]
    assert "0.006 s  unknown       contact 0: mu is negative" in said
    assert (tmp_path / "out.png").exists()


def test_a_cut_off_file_is_scored_as_far_as_it_goes(tmp_path):
    (file,) = write_bag(tmp_path / "bag", [pinch()] * 6000).glob("*.mcap")
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 2 // 3])
    result = grasp_cert("score", tmp_path / "bag", "--csv", tmp_path / "out.csv")
    assert "cut off" in result.stderr
    assert 1000 < len(rows_of(tmp_path / "out.csv")) < 4000


def test_an_unclear_topic_or_a_wrong_file_is_named(tmp_path):
    bag = write_bag(
        tmp_path / "bag", TICKS, topics=("/left/contact_wrenches", "/right/contact_wrenches")
    )
    assert "--topic with one of: /left" in grasp_cert("score", bag).stderr
    assert (
        "unknown topic '/other'; choose from: /left"
        in grasp_cert("score", bag, "--topic", "/other").stderr
    )
    assert (
        "5 clouds on /right" in grasp_cert("score", bag, "--topic", "right/contact_wrenches").stdout
    )
    (tmp_path / "text.mcap").write_text("not a bag")
    assert "not a readable" in grasp_cert("score", tmp_path / "text.mcap").stderr


def test_flicker_is_left_out_of_the_events_but_a_lone_alarm_is_not():
    verdicts = (
        ["certified", "tighten"] * 50 + ["certified"] * 500 + ["tighten"] + ["certified"] * 200
    )
    events = Events()
    listed = [events.add(0.002 * tick, Verdict(name), "") for tick, name in enumerate(verdicts)]
    assert [(round(event.time / 0.002), event.verdict) for event in listed if event] == [
        (0, "certified"),
        (1, "tighten"),
        (100, "certified"),
        (600, "tighten"),
        (601, "certified"),
    ]


def test_a_bag_of_raw_skins_is_scored_with_its_scene(tmp_path):
    scene = tmp_path / "scene.json"
    scene.write_text(json.dumps(skin_keys()))
    ticks = [readings(4, drag) for drag in (0, 0.5, 1.75)]
    bag = write_skin_bag(tmp_path / "bag", ticks, TOUCHING)
    said = grasp_cert("score", bag, "--scene", scene, "--csv", tmp_path / "out.csv").stdout
    rows = rows_of(tmp_path / "out.csv")
    assert [row["verdict"] for row in rows] == ["certified", "certified", "tighten"]
    assert [float(row["margin"]) for row in rows] == pytest.approx([4, 3, 0.5], abs=1e-4)
    assert rows[0]["unobserved"] == "friction"
    assert "100% of the certified ones assume that friction is as stated" in said

    one_skin = write_skin_bag(tmp_path / "one", [{"left": ticks[0]["left"]}], TOUCHING)
    assert "one topic skins/right" in grasp_cert("score", one_skin, "--scene", scene).stderr


def test_a_recording_offers_each_topic_with_its_own_durability(tmp_path):
    topics = dict.fromkeys(
        ["/gripper_state", "/grasp_certificate"], "diagnostic_msgs/msg/DiagnosticArray"
    )
    recording = Recording(tmp_path / "bag", topics, latched=["/gripper_state"])
    recording.write("/gripper_state", 1, b"\0\1\0\0")
    recording.checkpoint()
    with AnyReader([tmp_path / "bag"]) as reader:
        offered = {
            each.topic: each.ext.offered_qos_profiles[0].durability.name
            for each in reader.connections
        }
    assert offered == {
        "/gripper_state": "TRANSIENT_LOCAL",
        "/grasp_certificate": "VOLATILE",
        "/grasp_settings": "VOLATILE",
    }


def test_a_declared_load_counts_from_when_it_was_recorded(tmp_path):
    loads = {1: [0, 0, -2], 2: [float("nan"), 0, 0], 3: [0, 0, 0]}
    bag = write_bag(tmp_path / "bag", [pinch()] * 4, loads=loads)
    assert grasp_cert("score", bag, "--csv", tmp_path / "out.csv").returncode == 0
    factors = [float(row["load_factor"]) for row in rows_of(tmp_path / "out.csv")]
    assert factors == pytest.approx([0, 2 / 2.7, 2 / 2.7, 0], abs=0.01)
