"""Bags with a damaged stretch. What was written is known, so every loss can be accounted for."""

import re

import numpy as np
import pytest
from support.bags import write_bag
from support.commands import grasp_cert
from support.grasps import pinch

from grasp_cert.bags.reader import Bag

TOPIC = "/left/contact_wrenches"
COUNT = 2400  # more than one chunk holds


def written(folder, storage="MCAP"):
    write_bag(folder, [pinch()] * COUNT, storage)
    file = next(file for file in folder.iterdir() if file.suffix != ".yaml")
    return file, file.read_bytes()


def zeroed(data, at):
    return data[:at] + bytes(512) + data[at + 512 :]


def said_lost(text):
    found = re.search(rf"lost (\d+) of {COUNT} messages on {TOPIC}", text)
    return int(found[1]) if found else 0


@pytest.mark.parametrize(
    ("storage", "is_bare"), [("MCAP", False), ("MCAP", True), ("SQLITE3", False)]
)
def test_every_cloud_that_damage_costs_is_counted(tmp_path, storage, is_bare):
    file, data = written(tmp_path / "bag", storage)
    losses = []
    for at in np.random.default_rng(0).integers(len(data) // 10, len(data) * 9 // 10, 16):
        file.write_bytes(zeroed(data, at))
        bag = Bag(file if is_bare else file.parent)
        losses.append(COUNT - len(list(bag.messages([TOPIC]))))
        assert said_lost(bag.damage) == losses[-1], (at, bag.damage)
    assert any(losses)


def test_a_cut_is_counted_by_its_folder_and_admitted_by_a_bare_file(tmp_path):
    file, data = written(tmp_path / "bag")
    file.write_bytes(data[:-200_000])
    folder, bare = Bag(file.parent), Bag(file)
    lost = COUNT - len(list(folder.messages([TOPIC])))
    assert 0 < lost == said_lost(folder.damage)
    assert "cannot tell how many" in bare.damage


def test_score_says_how_many_were_lost_and_scores_the_rest(tmp_path):
    file, data = written(tmp_path / "bag")
    file.write_bytes(zeroed(data, len(data) // 2))
    result = grasp_cert("score", file.parent, "--csv", tmp_path / "out.csv")
    rows = len((tmp_path / "out.csv").read_text().splitlines()) - 1
    assert 0 < said_lost(result.stderr) == COUNT - rows < COUNT / 2
