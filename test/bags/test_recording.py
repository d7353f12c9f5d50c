"""What a recording keeps of its settings, and what is left of it when the disk fills."""

import dataclasses
import resource

import pytest
from rosbags.highlevel import AnyReader
from support.bags import CLOUD, STORE, cloud_of
from support.grasps import pinch

from grasp_cert import CertificateSettings, load_scene
from grasp_cert.bags.reader import Bag
from grasp_cert.bags.scoring import score_bag
from grasp_cert.bags.writer import Recording

TOPIC = "/left/contact_wrenches"


def settings(**changes):
    return dataclasses.asdict(CertificateSettings(**changes))


def record(recording, ticks):
    for tick in ticks:
        recording.write(
            TOPIC, 10**9 + tick, STORE.serialize_cdr(cloud_of(pinch(), tick + 1), CLOUD)
        )
    recording.checkpoint()


@pytest.mark.parametrize("form", ["folder", "bare", "cut off"])
def test_the_scene_the_settings_and_their_changes_are_inside_the_mcap(tmp_path, form):
    keys = load_scene("pinch").model_dump(mode="json")
    recording = Recording(tmp_path / "bag", {TOPIC: CLOUD})
    recording.describe("/gone/scene.yaml", {"scene_keys": keys}, {}, 0)
    record(recording, [0])
    recording.describe("/gone/scene.yaml", {"scene_keys": keys}, settings(crush_force=0.1), 10**9)
    record(recording, [1])
    recording.describe("/gone/scene.yaml", {"scene_keys": keys}, settings(), 10**9 + 2)
    record(recording, [3])
    data = next((tmp_path / "bag").glob("*.mcap")).read_bytes()
    (tmp_path / "bare.mcap").write_bytes(data[:-200] if form == "cut off" else data)
    bag = Bag(tmp_path / ("bag" if form == "folder" else "bare.mcap"))
    verdicts = [score.verdict for score in score_bag(bag, "", "", {}, True).scores]
    assert verdicts == ["over_limit", "over_limit", "certified"]
    overridden = score_bag(bag, "", "", {"crush_force": 0.1}, True).scores
    assert {score.verdict for score in overridden} == {"over_limit"}


@pytest.mark.parametrize("room", [10, 3000])
def test_a_full_disk_leaves_the_bag_whole_up_to_its_last_checkpoint(tmp_path, room):
    recording = Recording(tmp_path / "bag", {TOPIC: CLOUD})
    record(recording, range(10))
    size = next((tmp_path / "bag").glob("*.mcap")).stat().st_size
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size + room, limits[1]))
    try:
        for start in (10, 5000):
            record(recording, range(start, start + 4000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "ended early" in recording.failure
    with AnyReader([tmp_path / "bag"]) as reader:
        assert len(list(reader.messages())) == reader.message_count == 10
