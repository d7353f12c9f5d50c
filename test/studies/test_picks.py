"""The picks' physics against closed forms, and the gate on that physics."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from support.commands import grasp_cert

from grasp_cert.studies.picks import physics
from grasp_cert.studies.picks.pick import Case, run_pick
from grasp_cert.studies.picks.rig import GRAVITY, TICK, Rig, Sensing, Thing

BLOCK = Thing(0.2, 0.5, 0.0, 0.0, 1e4, 0.02, 0.0)


def aloft(thing, grip, fingers=2):
    """A rig whose pads press with `grip`, and whose table has just been taken away."""
    rig = Rig(thing, fingers, Sensing(), 0)
    gap = physics.OPEN_RADIUS - thing.half_width
    command = gap + grip / thing.stiffness + grip / physics.SERVO_STIFFNESS
    rig.command(dict.fromkeys(rig.names, command))
    run(rig, 0.3)
    assert rig.grips == pytest.approx(grip, rel=0.01)
    return rig


def run(rig, duration):
    for _ in range(round(duration / TICK)):
        rig.tick()


def lifted(rig):
    for height in np.linspace(0, 1, 500) ** 3 * 0.02:
        rig.move_arm(height, np.zeros(3), 0.0)
        rig.tick()
    return rig.world["slid"].max() < 0.001


@pytest.mark.parametrize("fingers", [2, 3])
@pytest.mark.parametrize("exponent", [0, 0.15])
def test_a_block_lifts_just_above_coulombs_grip_and_not_below(fingers, exponent):
    thing = replace(BLOCK, mass=0.45, mu_exponent=exponent)
    least = 2 * (0.45 * GRAVITY / (fingers * 0.5 * 2)) ** (1 / (1 - exponent))
    assert thing.least_grip(fingers) == pytest.approx(least)
    assert lifted(aloft(thing, 1.04 * least, fingers))
    assert not lifted(aloft(thing, 0.96 * least, fingers))


def test_a_block_that_slides_falls_as_kinetic_friction_says():
    rig = aloft(replace(BLOCK, kinetic_drop=0.1), 1.5)
    rig.move_arm(1.0, np.zeros(3), 0.0)
    run(rig, 0.05)
    before = rig.world["velocity"][2]
    run(rig, 0.05)
    falling = (before - rig.world["velocity"][2]) / 0.05
    assert falling == pytest.approx(GRAVITY - 2 * 0.45 * 1.5 / 0.2, rel=0.02)


@pytest.mark.parametrize(("share", "turns"), [(0.95, False), (1.05, True)])
def test_a_ring_of_bristles_bears_a_twist_of_mu_n_r(share, turns):
    """The load is a small force far from the pads, which is almost pure twist."""
    rig = aloft(BLOCK, 4.0)
    rig.move_arm(1.0, np.zeros(3), 0.0)
    rig.world["centre"][1] = 0.2
    for part in np.minimum(np.linspace(0, 1.5, 1500), 1):
        force = part * share * 2 * 0.5 * 4.0 * physics.PAD_RADIUS / 0.2
        rig.world["gravity"] = [0, 0, -force / BLOCK.mass]
        rig.tick()
    assert (abs(rig.world["turn"][0]) > 0.1) == turns


def test_a_block_with_friction_to_spare_does_not_creep_in_a_shake():
    rig = aloft(BLOCK, 3.0)
    assert lifted(rig)
    before = rig.world["slid"].copy()
    for time in np.arange(0, 3, TICK):
        rig.move_arm(0.02, np.array([0, 0, 0.3 * GRAVITY * math.sin(20 * time)]), 0.0)
        rig.tick()
    assert rig.world["slid"] == pytest.approx(before, abs=1e-9)


@pytest.mark.parametrize(
    ("case", "most"),
    [
        (Case(10), 2.4),  # slippery, so the pads slide on the table
        (Case(13), 2.4),  # the table holds it off centre
        (Case(10, slowness=4), 2.4),
        (Case(10, "stated"), 2.8),
        (Case(5, fingers=3), 2.4),
    ],
    ids=["slippery", "off centre", "slow lift", "stated", "three fingers"],
)
def test_a_pick_is_gentle_certified_and_without_chatter(case, most):
    grips = []
    pick = run_pick(case, lambda phase, rig, _: phase == "swing" and grips.append(rig.grips[0]))
    assert pick.closing_peak < 7  # N, on the way to a grip of 2
    assert pick.slid < 0.005
    assert pick.slid_certified < 0.001
    assert pick.certified_aloft > 0.95
    assert pick.grip_aloft < most * pick.least_grip
    steady = grips[len(grips) // 2 : -len(grips) // 4]
    assert np.ptp(steady) < 0.15 * max(steady)


def test_the_gate_tightens_no_further_than_max_grip():
    free, capped = (run_pick(Case(10, "stated", max_grip=most)) for most in (0, 11))
    assert free.peak_grip > 12
    assert 10 < capped.peak_grip < 11.3


def test_the_command_scores_both_kinds_of_friction(tmp_path):
    done = grasp_cert("trials", "--picks", "--count", 1, "--json", "--out", tmp_path)
    rows = json.loads(done.stdout)["scores"]
    assert [(row["controller"], row["slid_under_5_mm"]) for row in rows] == [
        ("proved", 1),
        ("stated", 1),
    ]
    assert len(json.loads((tmp_path / "trials.json").read_text())["results"]) == 2
    assert "leave out --giving" in grasp_cert("trials", "--picks", "--giving").stderr


@pytest.mark.parametrize("controller", ["fixed", "shear ratio"])
def test_the_plain_controllers_hold_but_squeeze(controller):
    pick = run_pick(Case(1, controller))
    assert pick.slid < 0.005
    assert pick.grip_aloft > 2 * pick.least_grip
