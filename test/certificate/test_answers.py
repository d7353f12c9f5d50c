"""What a robot can act on: declared loads, the grip that is needed, the shift, and the named checks."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.grasps import NOTHING, followed, pinch
from support.rigs import holding, scene_with

from grasp_cert import CertificateSettings, Certifier, GraspCertError, Observation
from grasp_cert.sim.truth import grip_force

BOTTLE = (0, 0, -0.6 * 9.81)


def test_a_bottle_on_a_table_is_not_certified_once_its_weight_is_declared():
    certifier = Certifier()
    assert certifier.update(pinch(1)).verdict == "certified"
    certifier.expect(BOTTLE)
    certificate = certifier.update(pinch(1))
    assert (certificate.verdict, certificate.limited_by) == ("tighten", "friction")
    assert "force along -z" in certificate.reason
    assert certificate.grip_needed == pytest.approx(0.6 * 9.81 / (2 * 0.45 * 0.92), rel=0.02)
    certifier.expect(None)
    assert certifier.update(pinch(1)).verdict == "certified"


def test_the_sensed_load_counts_when_it_is_the_worse():
    certifier = Certifier()
    certifier.expect([0, 0, -0.1])
    assert certifier.update(pinch(3, (0, 0, 1.3))).verdict == "tighten"


def test_a_declared_load_waits_for_its_object_outlasts_a_dropout_and_ends_with_the_hold():
    certifier = Certifier()
    certifier.expect(BOTTLE)
    held = [pinch(1)] * 50
    brushed = [pinch(1)] * 3 + [NOTHING] * 47
    seen = followed(certifier, brushed + held + [NOTHING] * 5 + held + [NOTHING] * 50 + held)
    assert [seen[k].verdict for k in (99, 154, -1)] == ["tighten", "tighten", "certified"]


def test_the_gate_tightens_for_a_declared_load_and_relaxes_when_it_is_withdrawn():
    loop = holding("pinch")
    before = grip_force(loop.contacts)
    loop.controller.expect([0, 4.5, 0])
    loop.run(1.0)
    assert loop.certificate.verdict == "certified"
    assert grip_force(loop.contacts) == pytest.approx(4.5 / (2 * 0.45 * 0.6), rel=0.1)
    loop.controller.expect(None)
    loop.run(2.0)
    assert grip_force(loop.contacts) == pytest.approx(before, rel=0.1)


def test_directions_are_in_the_axes_that_the_contacts_came_in():
    """The cloud's frame is turned by 90° about x, so its -y is the palm's -z."""
    half = math.sqrt(0.5)
    contacts = pinch(3, link=[2, 3], frame="sensor")
    observation = Observation(1.0, contacts, {"thumb": 0.008, "index": 0.008})
    observation.frame_pose = (0, 0, 0, half, half, 0, 0)
    certifier = Certifier(scene=scene_with("pinch"))
    certifier.expect([0, -2, 0], [0.02, 0, 0])
    certificate = certifier.observe(observation)
    assert certificate.load_method == "statics"
    assert certificate.shift == pytest.approx([0, 0, 0.01])


@pytest.mark.parametrize("force", [(1, 2), (0, 0, math.nan), "down", (1e9, 0, 0)])
def test_a_bad_load_is_refused_and_the_last_one_stays(force):
    certifier = Certifier()
    certifier.expect(BOTTLE)
    with pytest.raises(GraspCertError, match="the expected force must be"):
        certifier.expect(force)
    assert certifier.update(pinch(1)).verdict == "tighten"


@given(st.floats(0.2, 3), st.floats(-0.015, 0.015), st.sampled_from(["stated", "proved"]))
def test_the_grip_that_is_needed_is_enough_and_the_checks_give_the_verdict(shear, twist, friction):
    def certified_at(grip):
        certifier = Certifier(CertificateSettings(crush_force=1e3, energy_budget=1e3))
        certifier.settings = certifier.settings.updated({"friction": friction})
        certifier.expect([0, 0, -2 * shear], [2 * twist, 0, 0])
        certificate = certifier.update(pinch(grip))
        assert (certificate.verdict == "certified") == (max(certificate.checks.values()) <= 1)
        return certificate

    needed = certified_at(2).grip_needed
    assert certified_at(needed).verdict == "certified"
    if friction == "stated":
        assert certified_at(0.93 * needed).verdict == "tighten"


def test_no_grip_mends_a_grasp_without_closure_and_its_weakest_wrench_is_the_twist():
    certificate = Certifier().update(pinch(mu_torsion=0))
    assert (certificate.grip_needed, certificate.weakest) == (math.inf, "twist about x")
    assert np.abs(certificate.weakest_wrench) == pytest.approx([0, 0, 0, 1, 0, 0], abs=1e-6)
    assert [name for name, usage in certificate.checks.items() if usage > 1] == ["closure"]


def test_the_shift_leads_to_the_centre_of_mass():
    weight, centre = np.array([0, 0, -2.0]), np.array([0, 0.03, 0.01])
    twist = np.cross(centre, weight)[0]
    contacts = pinch(5, -weight / 2, torsion=[-twist / 2, twist / 2])
    assert Certifier().update(contacts).shift == pytest.approx([0, 0.03, 0])
