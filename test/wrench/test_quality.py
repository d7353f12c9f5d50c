import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.grasps import (
    box_grasp,
    loaded_wrenches,
    random_grasp,
    recorded_grasp,
    ring_grasp,
    wrenches_of,
)
from support.oracles import has_force_closure, qhull_quality

from grasp_cert import CertificateSettings, Certifier, GraspCertError, ferrari_canny
from grasp_cert.jit.records import packed
from grasp_cert.wrench.bracket import bracket_in
from grasp_cert.wrench.polytope import new_polytope
from grasp_cert.wrench.quality import analyse

seeds = st.integers(0, 2**32 - 1)
ANTIPODAL = np.array([[1.0, 0, 0], [-1.0, 0, 0]])


def planar_ring(count, mu, k):
    rows = []
    for angle in np.arange(count) * 2 * np.pi / count:
        x, y = np.cos(angle), np.sin(angle)
        rows += [[-x - side * y, -y + side * x, k * side] for side in (mu, -mu)]
    return rows


@given(st.floats(0.1, 1.2), st.floats(0.2, 1.2))
def test_planar_antipodal_closed_form(mu, k):
    exact = (1 + 1 / mu**2 + 1 / (mu * k) ** 2) ** -0.5
    assert exact - 1e-8 < ferrari_canny(planar_ring(2, mu, k)) <= exact


def test_planar_tripod_closed_form():
    assert ferrari_canny(planar_ring(3, 0.3, 1.0)) == pytest.approx(0.3, abs=1e-8)


@given(st.floats(0.2, 1.2), st.floats(0.3, 1.2), st.floats(0.01, 0.5), st.sampled_from([4, 8, 16]))
def test_soft_pinch_closed_form(mu, k, t, edges):
    r = 1 / (mu * np.cos(np.pi / edges))
    exact = max(1 / t**2 + r**2 * max(1, 1 / k**2), 1 + r**2 * (1 + 1 / k**2)) ** -0.5
    assert (
        exact - 1e-8
        < ferrari_canny(wrenches_of(-k * ANTIPODAL, ANTIPODAL, mu, t, 1.0, edges))
        <= exact
    )


def test_point_pinch_has_rank_five_and_cannot_resist_twist():
    result = analyse(wrenches_of(-0.022 * ANTIPODAL, ANTIPODAL, 0.5))
    assert (result.value, result.rank) == (0.0, 5)
    assert abs(result.weakest[3]) == pytest.approx(1)


@given(seeds, st.integers(2, 8), st.floats(0.1, 1.2), st.sampled_from([0.0, 0.003]))
def test_random_grasps_match_qhull_and_the_linear_program(seed, count, mu, mu_torsion):
    wrenches = wrenches_of(*random_grasp(np.random.default_rng(seed), count), mu, mu_torsion)
    quality = ferrari_canny(wrenches)
    assert quality == pytest.approx(qhull_quality(wrenches), abs=1e-7)
    assert (quality > 0) == has_force_closure(wrenches)


@pytest.mark.parametrize("grasp", [ring_grasp(3), ring_grasp(4), ring_grasp(8), box_grasp()])
@pytest.mark.parametrize("noise", [0, 1e-14, 1e-12, 1e-9, 1e-7, 1e-4])
def test_symmetric_and_nearly_degenerate_grasps_match_qhull(grasp, noise):
    rng = np.random.default_rng(1)
    positions, normals = (part + noise * rng.normal(size=part.shape) for part in grasp)
    wrenches = wrenches_of(positions, normals, 0.5, 0.003)
    assert ferrari_canny(wrenches) == pytest.approx(qhull_quality(wrenches), abs=1e-7)


@pytest.mark.parametrize("scene", ["cylinder", "box", "sphere", "pinch"])
def test_recorded_contacts_match_qhull_and_are_bracketed_on_every_tick(scene):
    certifier, closed = Certifier(), 0
    for tick, contacts in enumerate(recorded_grasp(scene)):
        certificate = certifier.update(contacts)
        if certificate.contacts and tick % 5 == 0:
            wrenches = loaded_wrenches(contacts)
            exact = ferrari_canny(wrenches)
            assert certificate.quality - 1e-8 <= exact <= certificate.quality_upper + 1e-8
            if tick % 250 == 0:
                assert exact == pytest.approx(qhull_quality(wrenches), abs=1e-7)
                closed += exact > 0
    assert closed >= 10


@given(seeds, st.integers(10, 600), st.sampled_from([1e-6, 1e-4, 1e-3, 1e-2]))
def test_a_short_budget_and_reuse_still_bracket_q(seed, budget, drift):
    rng = np.random.default_rng(seed)
    wrenches = wrenches_of(*random_grasp(rng, 6), 0.7, 0.003)
    polytope = packed(new_polytope())
    for _ in range(8):
        lower, upper, *_ = bracket_in(polytope, wrenches, budget, True)
        assert lower - 1e-8 <= ferrari_canny(wrenches) <= upper + 1e-8
        wrenches = wrenches + drift * rng.normal(size=wrenches.shape)


def test_a_bracket_closes_over_the_following_ticks():
    contacts = recorded_grasp("sphere")[1900]
    certifier = Certifier(CertificateSettings(facet_budget=100))
    gaps = [(c := certifier.update(contacts)).quality_upper - c.quality for _ in range(100)]
    assert gaps[0] > 0.01
    assert gaps[-1] < 1e-7


@given(seeds, st.sampled_from([1e-6, 1.0, 1e6]), st.sampled_from([3, 6]))
def test_q_scales_and_ignores_order_and_repeats(seed, scale, dimension):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(25, dimension))
    shuffled = rng.permutation(np.vstack([points, points]))
    assert ferrari_canny(scale * shuffled) / scale == pytest.approx(qhull_quality(points), abs=1e-7)


@pytest.mark.parametrize("points", [np.zeros((0, 6)), np.zeros((9, 3)), np.eye(6), np.ones((1, 3))])
def test_too_few_wrenches_give_zero(points):
    assert ferrari_canny(points) == 0.0


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        (np.ones((5, 4)), "shape"),
        ([[np.nan] * 6], "finite"),
        ("x", "numbers"),
        (np.ones((20_001, 6)), "limit"),
    ],
)
def test_bad_wrenches_are_refused(points, cause):
    with pytest.raises(GraspCertError, match=cause):
        ferrari_canny(points)
