import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from support.grasps import pinch, random_grasp, wrenches_of
from support.oracles import has_force_closure

from grasp_cert import CertificateSettings, Certifier, Contacts

EXACT_FRICTION = Certifier(CertificateSettings(mu_uncertainty=0))


@given(st.floats(0, 1.2), st.floats(0, 1.2), st.floats(0, 6.28))
def test_a_pinch_follows_its_elliptic_limit_surface(drag, twist, angle):
    force = 1.5 * drag * np.array([0, np.cos(angle), np.sin(angle)])
    contacts = pinch(drag=force, torsion=[0.009 * twist, -0.009 * twist])
    exact = np.hypot(drag, twist)
    assert exact - 1e-6 <= EXACT_FRICTION.update(contacts).load_factor <= exact + 0.01


@given(st.integers(0, 2**32 - 1), st.integers(3, 8))
def test_load_factor_matches_a_linear_program_on_fine_cones(seed, count):
    rng, edges = np.random.default_rng(seed), 96
    positions, normals = random_grasp(rng, count)
    pressing = rng.uniform(1, 4, count)
    shear = np.cross(normals, rng.normal(size=(count, 3)))
    shear *= rng.uniform(0, 0.45, (count, 1)) / np.linalg.norm(shear, axis=1, keepdims=True)
    forces = pressing[:, None] * (normals + shear)
    net = np.r_[forces.sum(axis=0), np.cross(positions, forces).sum(axis=0) / 0.06]
    generators = wrenches_of(positions, normals, 0.5, edges=edges)
    caps = np.c_[np.kron(np.eye(count), np.ones(edges)), np.zeros(count)]
    best = linprog(
        np.r_[np.zeros(count * edges), -1], caps, pressing, np.c_[generators.T, -net], np.zeros(6)
    )
    certificate = EXACT_FRICTION.update(Contacts.from_arrays(positions, normals, forces))
    assert -1 / best.fun - 0.002 <= certificate.load_factor <= -1 / best.fun + 0.006


def test_a_grasp_far_from_the_origin_is_not_certified_by_mistake():
    positions = np.array([[0.009, -0.004, 0.028], [0.008, 0.017, 0.023], [0.005, 0.006, -0.029]])
    normals = [[-0.3, 0.1, -0.9], [-0.3, -0.6, -0.8], [-0.2, -0.2, 1]]
    forces = [[-0.2, 0.3, -3.2], [-0.9, -0.7, -0.6], [-0.5, -1.8, 3.9]]
    far = Certifier().update(Contacts.from_arrays(positions + [3, 0, 0], normals, forces, mu=0.5))
    assert (far.verdict, far.load_factor) == ("tighten", pytest.approx(1.14, abs=0.01))


@settings(max_examples=300)
@given(st.integers(0, 2**32 - 1), st.integers(2, 6), st.sampled_from([0.1, 3, 100, 1e4]))
def test_closure_and_the_load_factor_do_not_depend_on_the_origin(seed, count, distance):
    rng = np.random.default_rng(seed)
    positions, normals = random_grasp(rng, count)
    forces = rng.uniform(1, 3, (count, 1)) * (normals + 0.2 * rng.normal(size=(count, 3)))
    twist = rng.choice([0, 0.003])
    near, far = (
        EXACT_FRICTION.update(
            Contacts.from_arrays(positions + shift, normals, forces, mu_torsion=twist)
        )
        for shift in (0, distance * rng.normal(size=3))
    )
    assert (far.force_closure, far.rank) == (near.force_closure, near.rank)
    assert far.load_factor == pytest.approx(near.load_factor, rel=0.005, abs=0.005)
    if not twist:
        surely, at_best = (
            has_force_closure(wrenches_of(positions, normals, mu, edges=32)) for mu in (0.49, 0.51)
        )
        assert surely <= far.force_closure <= at_best


def test_internal_friction_is_not_load():
    normals = np.array([[1.0, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]])
    shear = np.outer([1, -1, 1, -1], [0, 0, 1.3])
    certificate = Certifier().update(
        Contacts.from_arrays(-0.02 * normals, normals, 3 * normals + shear)
    )
    assert certificate.margin == pytest.approx(0.8)
    assert (certificate.load_factor, certificate.verdict) == (0, "certified")
