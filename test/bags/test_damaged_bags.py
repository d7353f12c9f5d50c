"""Bags with a damaged stretch. What was written is known, so every loss can be accounted for."""

import csv
import re
import shutil

import numpy as np
import pytest
from mcap.writer import CompressionType, Writer
from support.bags import CLOUD, STORE, cloud_of, write_bag
from support.commands import grasp_cert
from support.grasps import pinch

from grasp_cert.bags.reader import Bag
from grasp_cert.bags.writer import Recording

TOPIC = "/left/contact_wrenches"
COUNT = 2400  # more than one chunk holds
PERIOD = 2_000_000  # ns


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """A bag folder in each format."""
    folder = tmp_path_factory.mktemp("sound")
    return {
        "mcap": write_bag(folder / "mcap", [pinch()] * COUNT),
        "db3": write_bag(folder / "db3", [pinch()] * COUNT, "SQLITE3"),
    }


def file_of(bag):
    return next(file for file in bag.iterdir() if file.suffix != ".yaml")


def overwritten(data, at, junk=bytes(512)):
    return (data[:at] + junk + data[at + len(junk) :])[: len(data)]


def missing_ticks(bag):
    ticks = [(time - 10**9) / PERIOD for _, time, _ in bag.messages([TOPIC])]
    assert ticks == sorted(set(ticks) & set(range(COUNT)))
    return sorted(set(range(COUNT)) - set(ticks))


def said_lost(text):
    found = re.search(rf"lost (\d+) of {COUNT} clouds on {TOPIC}", text)
    return int(found[1]) if found else 0


def scored(bag, tmp_path, *flags):
    result = grasp_cert("score", bag, "--csv", tmp_path / "out.csv", *flags)
    assert result.returncode == 0, result.stderr
    with (tmp_path / "out.csv").open() as file:
        return [row["verdict"] for row in csv.DictReader(file)], result.stderr


@pytest.mark.parametrize("is_bare", [False, True])
@pytest.mark.parametrize("storage", ["mcap", "db3"])
def test_damage_costs_only_the_clouds_near_it_and_they_are_counted(
    sound, tmp_path, storage, is_bare
):
    folder = shutil.copytree(sound[storage], tmp_path / "bag")
    file = file_of(folder)
    data, rng, losses = file.read_bytes(), np.random.default_rng(0), []
    # A database's first pages say what its tables are, and where their rows are.
    first = 0 if storage == "mcap" else 8 * 4096
    for at in [first, first + 300, *rng.integers(first, len(data), 16), len(data) - 300]:
        file.write_bytes(overwritten(data, at, bytes(512) if at % 3 else rng.bytes(512)))
        bag = Bag(file if is_bare else folder)
        losses.append(len(missing_ticks(bag)))
        assert said_lost(bag.damage) == losses[-1], (at, bag.damage)
    assert 0 < max(losses) < 20


def test_a_cut_off_file_cannot_count_its_losses_but_says_when_they_were(sound, tmp_path):
    data = file_of(sound["mcap"]).read_bytes()
    for at in range(5000, len(data) // 2, 50_021):
        (tmp_path / "cut.mcap").write_bytes(overwritten(data, at, bytes(1024))[:-200_000])
        bag = Bag(tmp_path / "cut.mcap")
        said = r"damaged between (.*) s and (.*) s, and cut off after (.*) s; .* how many"
        after, before, end = (round(500 * float(t)) for t in re.search(said, bag.damage).groups())
        assert missing_ticks(bag) == [*range(after + 1, before), *range(end + 1, COUNT)]
        assert before - after < 6


@pytest.mark.parametrize("storage", ["mcap", "db3"])
def test_a_folder_counts_what_a_cut_has_cost(sound, tmp_path, storage):
    folder = shutil.copytree(sound[storage], tmp_path / "bag")
    data = file_of(folder).read_bytes()
    file_of(folder).write_bytes(data[: len(data) // 2])
    bag = Bag(folder)
    assert said_lost(bag.damage) == len(missing_ticks(bag)) == pytest.approx(COUNT / 2, rel=0.1)


@pytest.mark.parametrize("storage", ["mcap", "db3"])
def test_score_says_how_many_were_lost_and_scores_the_rest(sound, tmp_path, storage):
    assert scored(sound[storage], tmp_path) == (["certified"] * COUNT, "")
    folder = shutil.copytree(sound[storage], tmp_path / "bag")
    data = file_of(folder).read_bytes()
    file_of(folder).write_bytes(overwritten(data, 100 * 4096 + 1000, bytes(2048)))
    verdicts, said = scored(folder, tmp_path)
    assert verdicts == ["certified"] * (COUNT - said_lost(said))
    assert 0 < said_lost(said) < 10


@pytest.mark.parametrize("compression", CompressionType)
def test_a_chunk_with_a_checksum_is_lost_whole_and_alone(tmp_path, compression):
    """This file is written by the MCAP library itself."""
    path = tmp_path / "other.mcap"
    with path.open("wb") as file:
        writer = Writer(file, chunk_size=20_000, compression=compression)
        writer.start("ros2")
        channel = writer.register_channel(
            TOPIC, "cdr", writer.register_schema(CLOUD, "ros2msg", b"")
        )
        for tick in range(COUNT):
            data = bytes(STORE.serialize_cdr(cloud_of(pinch(1 + tick / 7), tick), CLOUD))
            writer.add_message(channel, 10**9 + PERIOD * tick, data, 0)
        writer.finish()
    data, bag = path.read_bytes(), Bag(path)
    assert (missing_ticks(bag), bag.damage) == ([], "")
    path.write_bytes(overwritten(data, len(data) // 2, b"\xff" * 1024))
    bag = Bag(path)
    assert 0 < len(missing_ticks(bag)) == said_lost(bag.damage) < 100


def test_a_cloud_that_is_blanked_inside_is_not_taken_for_an_empty_hand(tmp_path):
    file = file_of(write_bag(tmp_path / "bag", [pinch()] * 3))
    data = file.read_bytes()
    second = data.index(STORE.serialize_cdr(cloud_of(pinch(), 1.002), CLOUD))
    file.write_bytes(overwritten(data, second + 4, bytes(100)))
    verdicts, said = scored(file, tmp_path)
    assert verdicts[:2] == ["certified", "unknown"]
    assert f"could not decode 1 of the clouds on {TOPIC}" in said


@pytest.mark.parametrize("before", [0, 60])
def test_the_loss_of_the_recorded_settings_is_not_silent(tmp_path, before):
    recording = Recording(tmp_path / "bag", {TOPIC: CLOUD})
    recording.describe("pinch", {"marker": "x" * 99}, {"crush_force": 0.1}, 10**9)
    recording.write(TOPIC, 10**9 + 1, STORE.serialize_cdr(cloud_of(pinch(), 1), CLOUD))
    recording.checkpoint()
    file = file_of(tmp_path / "bag")
    data = file.read_bytes()
    file.write_bytes(overwritten(data, data.index(b'{"version"') - before, bytes(80)))
    verdicts, said = scored(tmp_path / "bag", tmp_path)
    assert verdicts == ["over_limit"]  # by the copy in metadata.yaml
    assert "settings" in said
    assert "settings" in scored(file, tmp_path)[1]
