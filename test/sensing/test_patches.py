"""Many points gathered into few. The reference is the plain sum over the points."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.grasps import pinch
from support.skins import taxel_pinch

from grasp_cert import Certifier, Contacts


@pytest.fixture(scope="module")
def certifier():
    return Certifier()


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 2**32), st.integers(3, 32))
def test_gathering_keeps_each_pads_net_wrench(certifier, seed, side):
    rng = np.random.default_rng(seed)
    raw = taxel_pinch(4, side, side, torsion=0)
    raw.forces[:] *= rng.uniform(-0.2, 2, (len(raw), 1))
    raw.forces[:] += rng.normal(size=(len(raw), 3)) / len(raw)
    raw.normals[:] += 0.05 * rng.normal(size=(len(raw), 3))
    assert certifier.update(raw).points == 2 * side**2
    assert len(certifier.contacts) <= 8
    for finger in (0, 1):
        gathered = certifier.contacts.finger_wrench(finger)
        assert gathered == pytest.approx(raw.finger_wrench(finger), abs=1e-9)


@pytest.mark.parametrize("finger", [{}, {"finger": None}], ids=["labelled", "unlabelled"])
@pytest.mark.parametrize(
    ("force", "drag", "verdict"),
    [
        (0.58, 0.245, "tighten"),
        (0.58, 0.1, "certified"),
        (3.84, 1, "certified"),
        (3.84, 1.7, "tighten"),
    ],
)
def test_the_verdict_is_the_same_however_a_pad_is_divided(certifier, force, drag, verdict, finger):
    for shape in [(2, 2), (4, 4), (8, 16), (32, 32)]:
        certificate = certifier.update(taxel_pinch(force, *shape, (0, 0, drag), **finger))
        assert certificate.verdict == verdict
        assert certificate.grip_force == pytest.approx(force)
        assert certificate.load_factor == pytest.approx(drag / (0.45 * force), abs=0.01)


def test_a_patch_resists_no_more_twist_than_its_taxels(certifier):
    """Each taxel at radius r resists μ f r, which is the closed form for pure twist."""
    raw = taxel_pinch(4, 8, 8, torsion=0)
    radii = np.linalg.norm(raw.positions[:, 1:], axis=1)
    most = 0.45 * (4 / 64 * radii).sum()
    raw.forces[:] += 0.5 * 0.45 * 4 / 64 * np.cross([1, 0, 0], raw.positions) / radii[:, None]
    assert np.cross(raw.positions, raw.forces).sum(axis=0)[0] == pytest.approx(most / 2)
    assert 0.5 <= certifier.update(raw).load_factor < 0.6


def test_one_taxel_that_pulls_leaves_the_verdict_to_its_pad(certifier):
    raw = taxel_pinch(5, 3, 3)
    raw.forces[4] = [-0.6, 0, 0]
    certificate = certifier.update(raw)
    assert certificate.verdict == "certified"
    assert certificate.finger_forces[0] == pytest.approx(5 * 8 / 9 - 0.6)


def test_a_whole_pad_that_pulls_has_its_signs_wrong(certifier):
    certificate = certifier.update(taxel_pinch(-3, 4, 4))
    assert certificate.verdict == "unknown"
    assert "pulls on the object" in certificate.reason


def test_points_that_make_too_many_contacts_are_refused(certifier):
    raw = taxel_pinch(30, 12, 12, link=np.arange(288))
    assert "limit of 256" in certifier.update(raw).reason


def in_millimetres(contacts):
    return Contacts.from_arrays(1000 * contacts.positions, contacts.normals, contacts.forces)


@pytest.mark.parametrize(
    ("contacts", "mistake"),
    [
        (in_millimetres(pinch()), "millimetres"),
        (pinch(mu=50), "percentage"),
        (pinch(depth=-0.001), "depth is negative"),
    ],
)
def test_a_likely_mistake_is_named(certifier, contacts, mistake):
    certificate = certifier.update(contacts)
    assert (certificate.verdict, certificate.limited_by) == ("unknown", "input")
    assert mistake in certificate.reason
