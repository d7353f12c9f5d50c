import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from support.grasps import pinch, random_grasp, wrenches_of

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


def test_internal_friction_is_not_load():
    normals = np.array([[1.0, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]])
    shear = np.outer([1, -1, 1, -1], [0, 0, 1.3])
    certificate = Certifier().update(
        Contacts.from_arrays(-0.02 * normals, normals, 3 * normals + shear)
    )
    assert certificate.margin == pytest.approx(0.8)
    assert (certificate.load_factor, certificate.verdict) == (0, "certified")
