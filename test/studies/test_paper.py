"""The paper's tables to their printed digits, and its effects on our own models."""

import math
import re

import pytest
from support.commands import grasp_cert

from grasp_cert.studies.paper.report import run_slice


def number(text):
    return float(re.search(r"-?[\d.]+", text)[0])


@pytest.mark.parametrize(
    ("slice_number", "reproduced", "ours"),
    [
        (3, ["0.00000", "0.13578", "0.24882"], ["rank 5"]),
        (4, ["0.04933", "0.13578", "0.24882"], ["0.142"]),
        (
            6,
            [
                "0.273 / 0.273 / 1.00",
                "0.298 / 0.195 / 1.53",
                "0.325 / 0.169 / 1.93",
                "0.332 / 0.140 / 2.38",
                "0.2761 / 1.154",
            ],
            ["lost at 10.8", "lost at 3.7", "lost at 1.9", "0.165"],
        ),
        (9, ["38.41 N / 92.3 mJ", "20.45 N / 34.1 mJ", "10.19 N / 25.0 mJ"], []),
    ],
)
def test_the_tables(tmp_path, slice_number, reproduced, ours):
    rows = run_slice(slice_number, tmp_path).rows
    assert [row.reproduced for row in rows[: len(reproduced)]] == reproduced
    assert all(any(text in row.ours for row in rows) for text in ours)


@pytest.mark.parametrize(("row", "force"), [(0, 10), (1, 80)])
def test_the_patch_trade_off_follows_hertz_and_the_soft_pinchs_closed_form(tmp_path, row, force):
    patch = (3 * force * 0.012 / (4 * 0.8e6)) ** (1 / 3)
    energy = 2 * 0.4 * force * patch**2 / 0.012
    twist = 3 * math.pi / 16 * patch / 0.06
    quality = (1 / twist**2 + (0.06 / 0.022 / math.cos(math.pi / 8)) ** 2) ** -0.5
    found = run_slice(7, tmp_path).rows[row]
    radius, _, stored = map(number, found.reproduced.split("/"))
    assert (radius, stored) == pytest.approx((1000 * patch, 1000 * energy), abs=0.006)
    assert number(found.ours) == pytest.approx(quality, abs=6e-5)


def test_the_gate_nearly_doubles_the_ramp_held(tmp_path):
    fixed, gated, _ = run_slice(1, tmp_path).rows
    assert number(gated.reproduced) > 1.7 * number(fixed.reproduced)


def test_twist_is_the_weak_direction_and_the_gate_lifts_it(tmp_path):
    *_, weakest, gain = run_slice(2, tmp_path).rows
    assert weakest.reproduced == "twist about x"
    assert number(gain.ours) > 1.5


def test_the_simulator_does_not_see_stored_energy_and_the_aware_grip_recoils_less(tmp_path):
    naive, seen, aware, naive_recoil, aware_recoil = (
        number(row.reproduced) for row in run_slice(5, tmp_path).rows
    )
    assert abs(seen) < 0.05 * naive
    assert aware <= 10 < naive / 5
    assert naive_recoil > 5 * aware_recoil


def test_the_ledger_sees_a_blocks_strain_and_the_simulator_does_not(tmp_path):
    work, reported, _, linear = run_slice(8, tmp_path).rows
    assert number(work.ours) == pytest.approx(number(work.reproduced), rel=0.05)
    assert number(work.reproduced) == pytest.approx(number(linear.reproduced), rel=0.2)
    assert number(reported.reproduced) == 0


def test_the_command_writes_a_report_with_its_figure(tmp_path):
    assert grasp_cert("reproduce", "soft", "--out", tmp_path).returncode == 0
    assert "](slice4.png)" in (tmp_path / "report.md").read_text()
    assert (tmp_path / "slice4.png").exists()
    assert "choose from: 1 to 9" in grasp_cert("reproduce", "10").stderr
