"""The verdict in time: warnings at once, no flicker, and nothing claimed beyond the evidence."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from support.grasps import NOTHING, pinch
from support.rigs import holding, scene_with

from grasp_cert import Certifier
from grasp_cert.sim.sensors import Sensors
from grasp_cert.sim.simulator import Simulator
from grasp_cert.studies.lockstep import Lockstep


def verdicts_of(clouds, rate):
    certifier = Certifier()
    return [certifier.update(cloud, 1 + k / rate).verdict for k, cloud in enumerate(clouds)]


def changes(verdicts):
    return [verdict for verdict, _ in itertools.groupby(verdicts)]


def test_a_warning_comes_at_once_and_stays_for_the_steady_time():
    verdicts = verdicts_of([pinch()] * 20 + [pinch(11)] + [pinch()] * 60, 100)
    assert verdicts[19:21] == ["certified", "over_limit"]
    assert changes(verdicts) == ["certified", "over_limit", "certified"]
    assert verdicts.count("over_limit") in (30, 31)


def test_readings_without_times_each_stand_alone_and_say_so():
    certifier = Certifier()
    assert certifier.update(pinch(11)).verdict == "over_limit"
    certificate = certifier.update(pinch())
    assert certificate.verdict == "certified"
    assert certificate.unobserved == ("compliance", "friction", "trend")
    assert "trend" in [certifier.update(pinch(), 0.0) for _ in range(5)][-1].unobserved
    assert "trend" not in certifier.update(pinch(), 0.01).unobserved


def test_nothing_is_unobserved_in_the_simulator_with_its_joints():
    certificate = holding("pinch").certificate
    assert (certificate.unobserved, certificate.assumptions) == ((), "")


@pytest.mark.parametrize(("rate", "hertz"), [(500, 10), (500, 100), (500, 240), (60, 10), (60, 28)])
def test_a_vibrations_peaks_count_up_to_the_nyquist_rate(rate, hertz):
    def shaken(amplitude):
        drags = 0.7 + amplitude * np.sin(2 * np.pi * hertz * np.arange(2 * rate) / rate)
        return verdicts_of([pinch(drag=(0, 0, drag)) for drag in drags], rate)[rate // 2 :]

    assert set(shaken(0.65)) == {"tighten"}
    assert set(shaken(0.05)) == {"certified"}


@pytest.mark.parametrize("hertz", [30, 100, 200])
def test_the_statics_do_not_smooth_a_fast_vibration_away(hertz):
    certifier = Certifier(scene=scene_with("pinch"))
    seen = []
    for time in np.arange(1, 2, 0.002):
        drag = (0, 0, 0.7 + 0.65 * np.sin(2 * np.pi * hertz * time))
        contacts = pinch(drag=drag, link=[2, 3], frame="world")
        seen.append(certifier.update(contacts, time, {"thumb": 0.008, "index": 0.008}))
    assert {(each.verdict, each.load_method) for each in seen[100:]} == {("tighten", "statics")}


@pytest.mark.parametrize("joints", [True, False])
@pytest.mark.parametrize("scene", ["cylinder", "box", "pinch"])
def test_closing_fingers_do_not_flicker(scene, joints):
    loop = Lockstep(Simulator(scene_with(scene), frame="world"), 0.01, Sensors(joints))
    loop.controller.grasp()
    verdicts = []
    loop.run(4.0, lambda: verdicts.append(loop.certificate.verdict))
    assert verdicts[-1] == "certified"
    assert len(changes(verdicts)) <= 6
    assert changes(verdicts).count("certified") <= 2


@pytest.mark.parametrize("scene", ["cylinder", "box", "sphere", "pinch"])
def test_a_certifier_that_knows_nothing_of_the_hand_certifies_once_it_has_closed(scene):
    loop = Lockstep(Simulator(scene_with(scene), frame="world"))
    certifier = Certifier(loop.sim.scene.certificate_settings())
    loop.controller.grasp()
    seen = []
    loop.run(4.0, lambda: seen.append(certifier.update(loop.contacts, loop.time)))
    assert {each.verdict for each in seen[-250:]} == {"certified"}
    assert seen[-1].unobserved == ("compliance",)


def carried(offset, drag):
    contacts = pinch(5, (0, 0, drag), frame="world")
    contacts.positions[:] += offset
    return contacts


def test_contacts_that_the_load_moves_are_a_warning_without_any_joints():
    certifier = Certifier()
    shares = np.linspace(0, 1, 1000)
    seen = [certifier.update(carried([0, 0, -0.002 * s], s), 1 + 2 * s) for s in shares]
    assert seen[500].verdict == "certified"
    assert (seen[-10].verdict, seen[-10].limited_by) == ("tighten", "travel")


def test_a_grasp_that_an_arm_carries_is_not_giving_way():
    steady = [carried([0.0005 * k, 0, 0], 1) for k in range(500)]
    assert set(verdicts_of(steady, 500)) == {"certified"}
    times = np.arange(0, 2, 0.002)
    swung = [carried([0, 0, 0.1 * np.sin(6 * t)], 0.7 + 0.6 * np.sin(6 * t)) for t in times]
    assert set(verdicts_of(swung, 500)[300:]) == {"certified"}


def test_a_frame_counts_by_its_last_part():
    contacts = pinch()
    contacts.positions[:] += [0, 0.03, 0]
    by_frame = {
        frame: Certifier().update(replace(contacts, frame=frame)).quality
        for frame in ("object", "left/object", "world")
    }
    assert by_frame["left/object"] == by_frame["object"] != by_frame["world"]


def test_empty_clouds_between_loaded_ones_are_unknown_and_named():
    certifier = Certifier()
    clouds = ([pinch()] * 9 + [NOTHING]) * 20
    seen = [certifier.update(cloud, 1 + k / 500) for k, cloud in enumerate(clouds)]
    assert {each.verdict for each in seen[20:]} == {"unknown"}
    assert "second publisher" in seen[-2].reason


def test_a_jolt_that_lasts_two_noisy_clouds_is_not_smoothed_away():
    rng = np.random.default_rng(0)
    certifier = Certifier(scene=scene_with("pinch"))
    verdicts = []
    for tick, drag in enumerate([0.0] * 300 + [2.6] * 2):
        contacts = pinch(5 + 0.3 * rng.normal(), (0, 0, drag), link=[2, 3], frame="world")
        joints = {"thumb": 0.008, "index": 0.008}
        certificate = certifier.update(contacts, 1 + tick / 500, joints)
        verdicts.append(certificate.verdict)
    assert verdicts[299] == "certified"
    assert certificate.load_factor > 0.8
