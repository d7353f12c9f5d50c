"""Offsets, noise and faulty channels. The test knows the true forces, and the controller does not."""

from dataclasses import replace

import numpy as np
import pytest
from support.grasps import pinch
from support.rigs import holding, scene_with
from support.skins import OPEN, TOUCHING, readings, skinned_pinch, taxel_pinch

from grasp_cert import CertificateSettings, Certifier, Controller, GraspCertError, Observation
from grasp_cert.core.contacts import FORCE_ERROR


class Stream:
    """Feeds a certifier at 60 Hz, with noise on every force."""

    def __init__(self, certifier=None, noise=0.0):
        self.certifier = certifier or Certifier()
        self.noise = noise
        self.time = 1.0
        self._rng = np.random.default_rng(0)

    def run(self, duration, make, joints=None, spoil=lambda contacts: None):
        seen = []
        for _ in range(round(60 * duration)):
            contacts = make()
            contacts.forces[:] += self.noise * self._rng.normal(size=(len(contacts), 3))
            spoil(contacts)
            self.time += 1 / 60
            seen.append(self.certifier.update(contacts, self.time, joints))
        return seen


def placed(force):
    return pinch(force, link=[2, 3], frame="world")


def test_an_open_hand_zeroes_its_drift_by_itself():
    controller = Controller(scene_with("pinch"))
    for tick in range(60):
        controller.step(Observation(1 + tick / 60, pinch(0.3)))
    assert controller.certificate.verdict == "no_contact"
    controller.set_goal({"thumb": 0.5, "index": 0.5})
    for tick in range(60, 120):
        controller.step(Observation(1 + tick / 60, pinch(0.3)))
    assert (controller.certificate.verdict, controller.state.outcome) == ("no_contact", "reached")


def test_joint_angles_tell_that_the_hand_is_open():
    stream = Stream(Certifier(scene=scene_with("pinch")))
    assert {each.verdict for each in stream.run(1, lambda: placed(0.3), OPEN)} == {"no_contact"}
    assert stream.run(0.1, lambda: placed(3.3), TOUCHING)[-1].grip_force == pytest.approx(3)


@pytest.mark.parametrize(
    ("force", "joints"),
    [(lambda time: 0.3, TOUCHING), (lambda time: 2.0, OPEN), (lambda time: 0.3 * (time - 1), OPEN)],
    ids=["not open", "not empty", "not still"],
)
def test_a_real_force_is_never_zeroed_by_itself(force, joints):
    stream = Stream(Certifier(scene=scene_with("pinch")))
    stream.run(1.5, lambda: placed(force(stream.time)), joints)
    assert stream.run(0.1, lambda: placed(3), TOUCHING)[-1].grip_force == pytest.approx(3)


def test_tare_takes_off_the_offset_and_passes_the_noise_on():
    stream = Stream(noise=0.03)
    stream.run(1, lambda: pinch(0.3))
    stream.certifier.tare()
    assert {each.verdict for each in stream.run(5, lambda: pinch(0.3))} == {"no_contact"}
    held = stream.run(2, lambda: pinch(3.3))
    assert np.mean([each.finger_forces[0] for each in held]) == pytest.approx(3, abs=0.03)
    assert stream.certifier.contacts.table[:, FORCE_ERROR].sum() == pytest.approx(
        3 * 0.03 * np.sqrt(2), rel=0.3
    )


def test_a_declared_drift_grows_into_the_error_until_the_next_tare():
    stream = Stream(Certifier(CertificateSettings(drift_rate=0.02)))
    stream.run(1, lambda: pinch(0.1))
    stream.certifier.tare()
    assert stream.run(10, lambda: pinch(3.1))[-1].grip_force == pytest.approx(3.2)


def test_tare_is_refused_during_a_hold_and_before_any_reading():
    with pytest.raises(GraspCertError, match="no readings"):
        Certifier().tare()
    stream = Stream()
    stream.run(0.1, pinch)
    with pytest.raises(GraspCertError, match="holding"):
        stream.certifier.tare()
    loop = holding("pinch", grip_force=0.4)
    with pytest.raises(GraspCertError, match="holding"):
        loop.controller.tare()


def zeroed_stream(make):
    stream = Stream(Certifier(scene=scene_with("pinch")), noise=0.003)
    stream.run(0.6, make)
    stream.certifier.tare()
    return stream


@pytest.mark.parametrize("reading", [0.0, -3.0], ids=["dead", "stuck"])
def test_a_channel_that_stops_changing_is_named(reading):
    stream = zeroed_stream(lambda: pinch(0))
    assert stream.run(0.5, pinch)[-1].verdict == "certified"

    def freeze(contacts):
        contacts.forces[1] = [reading, 0, 0]

    last = stream.run(0.4, pinch, spoil=freeze)[-1]
    assert (last.verdict, last.reason) == ("unknown", "the sensor of index is dead or stuck")


def test_one_stuck_taxel_is_left_out_and_counted_as_error():
    stream = zeroed_stream(lambda: taxel_pinch(0, 4, 4))

    def freeze(contacts):
        contacts.forces[5] = [2, 0, 0]

    last = stream.run(1, lambda: taxel_pinch(3.2, 4, 4), spoil=freeze)[-1]
    assert last.verdict == "certified"
    assert last.finger_forces[0] == pytest.approx(3.0, abs=0.05)
    assert last.grip_force >= 3.2


def test_a_saturated_sensor_is_named():
    certifier = Certifier(CertificateSettings(force_range=5))
    assert certifier.update(pinch(4.9)).verdict == "certified"
    assert certifier.update(pinch(5)).reason == "the sensor of finger 0 is saturated at 5 N"


def test_a_hung_driver_is_unknown_until_it_speaks_again():
    certifier = Certifier()
    verdicts = [certifier.update(pinch(), time).verdict for time in [1, 2, 2, 2, 2, 2, 3]]
    assert verdicts == ["certified"] * 4 + ["unknown"] * 2 + ["certified"]


def test_a_bad_reading_that_is_repeated_stays_unknown():
    certifier = Certifier()
    assert certifier.update(pinch(), 1).verdict == "certified"
    assert {certifier.update(pinch(mu=50), 2).verdict for _ in range(3)} == {"unknown"}


@pytest.mark.parametrize("stamp", [0.0, 7.0])
def test_a_stamp_that_stands_still_does_not_freeze_the_joints(stamp):
    certifier = Certifier(scene=scene_with("pinch"))
    assert certifier.update(placed(0.3), stamp, OPEN).verdict == "no_contact"
    assert certifier.update(placed(0.31), stamp, TOUCHING).contacts == 2
    loaded = pinch(3, (0, 0, 1.45), link=[2, 3], frame="world")
    alone = Certifier(scene=scene_with("pinch")).update(loaded, joints=TOUCHING)
    assert certifier.update(loaded, stamp, TOUCHING).load_factor == pytest.approx(alone.load_factor)


def test_tare_is_still_refused_after_a_reset_or_a_bad_reading():
    stream = Stream()
    stream.run(0.1, pinch)
    stream.certifier.reset()
    with pytest.raises(GraspCertError, match="holding"):
        stream.certifier.tare()
    stream.run(0.1, lambda: pinch(mu=50))
    with pytest.raises(GraspCertError, match="holding"):
        stream.certifier.tare()


def test_skins_without_a_zero_are_not_zeroed_while_the_hand_is_closed():
    certifier = Certifier(scene=skinned_pinch(zero="tare"))
    certifier.observe(Observation(1.0, joints=TOUCHING, skins=readings(4, zero=500)))
    with pytest.raises(GraspCertError, match="holding"):
        certifier.tare()


def test_one_dead_shear_axis_cannot_hide_the_load():
    stream = zeroed_stream(lambda: pinch(0))

    def deafen(contacts):
        contacts.forces[:, 2] = 0

    last = stream.run(0.4, lambda: pinch(3, (0, 0, 1.45)), spoil=deafen)[-1]
    assert (last.verdict, last.reason) == ("unknown", "the sensor of thumb is dead or stuck")


def test_a_coarse_converter_is_not_taken_for_a_stuck_one():
    def quantise(contacts):
        contacts.forces[:] = np.round(contacts.forces, 2)

    stream = Stream(noise=0.0065)
    stream.run(1, lambda: pinch(0), spoil=quantise)
    stream.certifier.tare()
    assert {each.verdict for each in stream.run(100, pinch, spoil=quantise)} == {"certified"}


def test_a_shear_offset_cannot_hide_the_load_once_the_wrist_has_rolled():
    stream = Stream()
    stream.run(1, lambda: pinch(0, (0, 0, 0.3), frame="world"))
    stream.certifier.tare()
    truth = Certifier().update(pinch(3, (0, 0, 1.3), frame="world"))
    rolled = stream.run(1, lambda: pinch(3, (0, 0, 1.3 - 0.3), frame="world"))[-1]
    assert rolled.load_factor >= truth.load_factor - 1e-3


def test_offsets_that_may_have_been_mixed_up_count_as_error():
    def pads(force, kept):
        whole = taxel_pinch(force, 1, 2)
        whole.forces[:] += [[0.4], [0], [0.4], [0]] * whole.normals
        return replace(whole, table=whole.table[kept])

    stream = Stream()
    stream.run(1, lambda: pads(0, [0, 1, 2, 3]))
    stream.certifier.tare()
    assert stream.run(0.1, lambda: pads(6, [0, 1, 2, 3]))[-1].grip_force == pytest.approx(6)
    assert stream.run(0.1, lambda: pads(6, [1, 3]))[-1].grip_force >= 3 - 1e-9


def test_a_tare_just_after_letting_go_leaves_the_grip_out():
    stream = Stream(noise=0.01)
    stream.run(1, lambda: pinch(3.2))
    stream.run(0.2, lambda: pinch(0.2))
    stream.certifier.tare()
    assert stream.run(0.1, lambda: pinch(3.2))[-1].finger_forces[0] == pytest.approx(3, abs=0.05)


def test_a_first_reading_that_looks_like_a_slipping_grip_does_not_close_an_open_hand():
    controller = Controller(scene_with("pinch"))
    first = controller.step(Observation(1.0, pinch(1, (0, 0, 0.5))))
    assert first == {"thumb": 0.1, "index": 0.1}
