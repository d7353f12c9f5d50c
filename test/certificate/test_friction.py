"""Friction learnt from what slides, and not from what only looks like it."""

from dataclasses import replace

import numpy as np
import pytest
from support.grasps import followed, pinch
from support.rigs import scene_with

from grasp_cert import Certifier, Contacts
from grasp_cert.sim.sensors import Sensors
from grasp_cert.sim.simulator import Simulator
from grasp_cert.studies.lockstep import Lockstep


def follow(clouds, rate):
    return followed(Certifier(), clouds, rate)


def weighed(shift=0.0):
    """A 5 N pinch under 2 N."""
    contacts = pinch(5, (0, 0, 1))
    contacts.positions[:] += shift
    return contacts


@pytest.mark.parametrize("rate", [60, 500])
def test_jitter_is_not_sliding(rate):
    rng = np.random.default_rng(rate)
    seen = follow([weighed(7e-5 * rng.normal(size=(2, 3))) for _ in range(6000)], rate)
    assert {(each.verdict, each.friction_scale) for each in seen} == {("certified", 0.9)}


def test_one_small_shift_is_not_sliding_but_a_steady_creep_is():
    shifted = follow([weighed()] * 30 + [weighed([0, 0, 3e-4])] * 30, 60)
    assert {(each.verdict, each.friction_scale) for each in shifted} == {("certified", 0.9)}
    sliding = follow([weighed()] * 30 + [weighed([0, 0, 3e-4 * k]) for k in range(6)], 60)
    assert sliding[-1].verdict != "certified"
    assert sliding[-1].friction_scale == pytest.approx(0.36)


def test_a_lowered_estimate_recovers_as_far_as_the_forces_show():
    clouds = [pinch(5, (0, 0, 1), slip=slip) for slip in [0] * 10 + [0.02] * 5]
    clouds += [pinch(5, (0, 0, drag), slip=0) for drag in [2] * 15 + [1] * 30]
    seen = follow(clouds, 60)
    assert seen[14].friction_scale == pytest.approx(0.9 * 0.4)
    assert "friction" not in seen[14].unobserved
    assert (seen[-1].verdict, seen[-1].friction_scale) == ("certified", pytest.approx(0.9 * 0.8))


class FixedPoints(Sensors):
    """Each pad's force, at a place that never changes, with a stated μ of 0.5."""

    def contacts(self, true):
        if len(true) != 2:
            return replace(true, given=true.given - {"slip"})
        return Contacts.from_arrays(
            pinch().positions, true.normals, true.forces, finger=true.table[:, 16]
        )


def test_sensors_whose_points_never_move_learn_friction_and_the_object_is_caught():
    def slippery(spec):
        for geom in spec.geoms:
            geom.friction[0] = min(geom.friction[0], 0.25)

    loop = Lockstep(Simulator(scene_with("pinch"), slippery), 0.01, FixedPoints(False))
    loop.grasp()
    assert loop.certificate.friction_scale == 0.9
    for pull in np.linspace(0, 3.2, 1500):
        loop.sim.disturbance[1] = pull
        loop.tick()
    loop.run(0.5)
    assert loop.certificate.friction_scale == pytest.approx(0.5 * 0.9, rel=0.1)
    assert 0.0001 < loop.sim.object_pose()[0][1] < 0.01


@pytest.mark.parametrize("rate", [60, 500])
def test_a_drop_from_static_to_kinetic_friction_is_a_slip(rate):
    rng = np.random.default_rng(0)
    drags = np.r_[np.linspace(0.5, 1.5, rate), np.full(rate // 10, 1.25)]
    seen = follow([pinch(5, (0, 0, drag + 0.005 * rng.normal())) for drag in drags], rate)
    assert {each.verdict for each in seen[:rate]} == {"certified"}
    assert {each.verdict for each in seen[rate:]} <= {"tighten", "change_grasp"}
    assert seen[-1].friction_scale == pytest.approx(0.9 * 1.25 / 2.5, rel=0.03)


TIMES = np.arange(0, 3, 0.002)


@pytest.mark.parametrize(
    ("grips", "drags"),
    [
        (5 + 0 * TIMES, np.interp(TIMES, [0, 1, 2, 3], [0, 1.5, 1.5, 0])),
        (5 + 0 * TIMES, 1.5 * TIMES * (TIMES < 1)),
        (4 + TIMES, 1 + 0 * TIMES),
        (5 + 0 * TIMES, 1 + 0.3 * np.sin(2 * np.pi * 15 * TIMES)),
        (5 + 0 * TIMES, 1 + 0.3 * np.sin(2 * np.pi * 3 * TIMES)),
        (3 + TIMES, 0.2 * (3 + TIMES)),
        np.outer([5, 1], 1 + 0.03 * np.random.default_rng(0).normal(size=len(TIMES))),
    ],
    ids=["ramp", "let go", "squeeze", "vibration", "swing", "in step", "noisy gain"],
)
def test_a_grasp_that_sticks_teaches_nothing(grips, drags):
    seen = follow([pinch(grip, (0, 0, drag)) for grip, drag in zip(grips, drags, strict=True)], 500)
    assert {each.friction_scale for each in seen} == {0.9}
