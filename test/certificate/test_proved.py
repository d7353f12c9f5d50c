"""Friction that is proved by what a grasp has carried. The truth is each reading's own shear ratio."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.grasps import NOTHING, followed, pinch

from grasp_cert import CertificateSettings, Certifier, GraspCertError


def proving(**settings):
    return Certifier(CertificateSettings(friction="proved", **settings))


def pulled(shear, grip=5.0, **fields):
    return pinch(grip, (0, 0, shear), **fields)


def rise_to(shear, **fields):
    """Half a second up to this shear on each pad, and half a second there, at 100 Hz."""
    return [pulled(each, **fields) for each in np.r_[np.linspace(0, shear, 50), [shear] * 50]]


@pytest.mark.parametrize("mu", [0.05, 0.5, 3.0])
def test_the_stated_mu_counts_for_nothing(mu):
    certifier = proving()
    assert certifier.update(pulled(0.4, mu=mu)).verdict == "certified"
    assert certifier.update(pulled(0.5, mu=mu)).verdict == "tighten"
    seen = followed(certifier, rise_to(4, mu=mu) + [pulled(3, mu=mu)] * 50)
    assert seen[99].verdict == "tighten", "a load that has only just been carried leaves no reserve"
    assert seen[-1].verdict == "certified"
    assert seen[-1].proved_mu == pytest.approx(0.8, abs=0.01)
    assert "friction" not in seen[-1].unobserved


@given(st.lists(st.tuples(st.floats(1, 9), st.floats(0, 1.2), st.integers(1, 8)), max_size=8))
def test_no_more_is_proved_than_was_carried_for_several_readings(stretches):
    certifier = proving()
    ratios = [0.0] * 3 + [ratio for _, ratio, count in stretches for _ in range(count)]
    clouds = [pulled(grip * ratio, grip) for grip, ratio, count in stretches for _ in range(count)]
    carried = 0.0
    for index, certificate in enumerate(followed(certifier, clouds)):
        carried = max(carried, min(ratios[index : index + 4]))
        assert certificate.proved_mu <= carried + 1e-9
        if certificate.verdict == "certified":
            assert ratios[index + 3] <= max(carried, 0.1)


def test_a_tighter_grip_counts_on_less_friction_and_a_lighter_one_on_no_more():
    certifier = proving(crush_force=50)
    followed(certifier, rise_to(3))
    tighter = followed(certifier, [pulled(3, grip) for grip in np.linspace(5, 20, 50)], start=2)
    assert tighter[-1].proved_mu == pytest.approx(0.6 * 4**-0.2, rel=0.02)
    assert followed(certifier, [pulled(0.5, 2)] * 5, start=2.5)[-1].proved_mu <= 0.6


def test_twist_proves_friction_too():
    twists = np.r_[np.linspace(0, 0.018, 50), [0.018] * 20]
    seen = followed(proving(), [pinch(5, torsion=[each, -each]) for each in twists])
    assert seen[-1].proved_mu == pytest.approx(0.018 / 5 / 0.006, rel=0.02)


def test_forces_that_cancel_prove_nothing_because_they_may_be_cross_talk():
    opposed = pinch(5, torsion=[0.015, 0.015])
    assert followed(proving(), [opposed] * 50)[-1].proved_mu < 0.01


@pytest.mark.parametrize("rate", [60, 500])
def test_noise_proves_nothing(rate):
    rng = np.random.default_rng(rate)
    clouds = [pulled(2 + 0.1 * rng.normal()) for _ in range(3000)]
    assert 0.36 < followed(proving(), clouds, rate)[-1].proved_mu < 0.41


def test_a_stated_error_comes_off_the_proof():
    seen = followed(proving(force_error=0.3), rise_to(2.3))
    assert 0.35 < seen[-1].proved_mu <= 2 / 5.3


def test_a_proof_outlasts_a_dropout_but_not_the_object():
    held = [pulled(2)] * 40
    after_dropout = followed(proving(), rise_to(4) + [NOTHING] * 5 + held)[-1]
    assert (after_dropout.verdict, round(after_dropout.proved_mu, 1)) == ("certified", 0.8)
    another = followed(proving(), rise_to(4) + [NOTHING] * 30 + held)[-1]
    assert (another.verdict, round(another.proved_mu, 1)) == ("tighten", 0.4)
    certifier = proving()
    followed(certifier, rise_to(4))
    assert certifier.update(pulled(2), 60.0).proved_mu == 0


@pytest.mark.parametrize("friction", ["stated", "proved"])
def test_a_wobble_is_not_low_friction_but_a_long_slide_is(friction):
    certifier = Certifier(CertificateSettings(friction=friction))
    wobbles = ([pulled(0.6, slip=0.02)] * 5 + [pulled(0.6, slip=0)] * 10) * 5
    seen = followed(certifier, rise_to(2, slip=0) + wobbles + [pulled(0.6, slip=0.02)] * 20)
    assert seen[-21].friction_scale > 0.7
    assert seen[-1].friction_scale == pytest.approx(0.9 * 0.6 / 2.5)
    assert seen[-1].proved_mu == pytest.approx(0.6 / 5, rel=0.01)


def test_a_brief_wobble_teaches_nothing_even_before_anything_is_proved():
    wobbles = ([pulled(0.6, slip=0.008)] * 3 + [pulled(0.6, slip=0)] * 10) * 10
    seen = followed(Certifier(), [pulled(0.6, slip=0), *wobbles])
    assert {(each.verdict, each.friction_scale) for each in seen} == {("certified", 0.9)}


def test_stated_friction_is_observed_once_the_proof_covers_the_load():
    seen = followed(Certifier(), rise_to(2) + [pulled(1.5)] * 50)
    assert "friction" in seen[99].unobserved
    assert "friction" not in seen[-1].unobserved


def test_what_a_slide_taught_outlasts_one_silent_pad():
    one_sided = pulled(1, slip=0)
    one_sided.forces[1] = 0.0
    stuck = [pulled(1, slip=0)] * 50
    seen = followed(Certifier(), stuck + [pulled(1, slip=0.02)] * 10 + [one_sided] + stuck)
    assert (seen[-1].verdict, seen[-1].friction_scale) == ("tighten", pytest.approx(0.36))


def test_a_mu_of_zero_is_refused():
    with pytest.raises(GraspCertError, match="mu must be above 0"):
        proving(mu=0)


@pytest.mark.parametrize(("first", "later"), [(0.3, 1.0), ([0.1, 1.0], [0.1, 1.0])])
def test_a_clouds_own_mu_adds_nothing_to_a_proof(first, later):
    seen = followed(proving(), rise_to(1.5, mu=first) + [pulled(1.5, mu=later)] * 10)
    assert seen[-1].proved_mu == pytest.approx(0.3, abs=0.01)


def test_a_slide_lowers_the_proof_however_high_mu_is():
    clouds = rise_to(3, slip=0) + [pulled(0.6, slip=0.02)] * 50 + [pulled(0.6, slip=0)] * 60
    last = followed(proving(mu=2), clouds)[-1]
    assert (last.verdict, last.proved_mu) == ("tighten", pytest.approx(0.12, abs=0.01))
