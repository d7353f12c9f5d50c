"""The least grip, against closed forms and scipy's linear programs."""

import json
import math

import numpy as np
import pytest
from scipy.optimize import linprog
from support.commands import grasp_cert
from support.grasps import random_grasp, wrenches_of

from grasp_cert import GraspCertError, check_grasp, least_grip

NORMALS = np.array([[1.0, 0, 0], [-1.0, 0, 0]])
EDGES = 128


def by_linear_program(positions, normals, mu, load):
    """On inscribed cones, so it is a little high."""
    edges = wrenches_of(positions, normals, mu, length=1.0, edges=EDGES)
    pressing = np.kron(np.eye(len(positions)), np.ones(EDGES))
    result = linprog(
        np.r_[np.zeros(len(edges)), 1],
        A_ub=np.c_[pressing, -np.ones(len(positions))],
        b_ub=np.zeros(len(positions)),
        A_eq=np.c_[edges.T, np.zeros(6)],
        b_eq=-load,
    )
    return result.fun if result.success else math.inf


def test_a_stack_agrees_with_a_linear_program():
    rng = np.random.default_rng(0)
    positions, normals = np.transpose([random_grasp(rng, 4) for _ in range(40)], (1, 0, 2, 3))
    loads = rng.normal(size=(40, 6)) * np.repeat([3, 0.05], 3)
    found = least_grip(positions, normals, 0.6, loads[:, :3], loads[:, 3:])
    expected = [by_linear_program(positions[k], normals[k], 0.6, loads[k]) for k in range(40)]
    assert 0 < np.isinf(expected).sum() < 30
    assert found == pytest.approx(expected, rel=0.02)
    assert (found <= 1.001 * np.array(expected)).all()


@pytest.mark.parametrize("weight", [0, 1e-6, 3, 1e5])
def test_a_soft_pinch_needs_what_its_limit_surface_says(weight):
    expected = math.hypot(weight / 0.5, 0.01 * weight / 0.003) / 2
    load = [0, 0, -weight], np.array([0.01 * weight, 0, 0])
    assert least_grip(-0.02 * NORMALS, NORMALS, 0.5, *load, mu_torsion=0.003) == pytest.approx(
        expected, rel=1e-3
    )
    far = {"mu_torsion": 3, "units": "mm", "origin": [500, 0, 0]}
    in_mm = least_grip([500, 0, 0] - 20 * NORMALS, NORMALS, 0.5, load[0], 1000 * load[1], **far)
    assert in_mm == pytest.approx(expected, rel=1e-3)


def test_a_bad_load_is_refused():
    with pytest.raises(GraspCertError, match="force must be numbers that fit"):
        least_grip(-0.02 * NORMALS, NORMALS, 0.5, [1, 2])


def hammer(mu_torsion):
    contacts = [
        {"position": [-20 * x, 0, 0], "normal": [x, 0, 0], "mu": 0.5, "mu_torsion": mu_torsion}
        for x in (1, -1)
    ]
    load = {"force": [0, 0, -3], "at": [0, 10, 5]}
    return {"units": "mm", "contacts": contacts, "task": {"load": load}}


def test_check_gives_the_grip_and_the_shift_for_the_tasks_load(tmp_path):
    report = check_grasp(hammer(3))
    assert report.least_grip == pytest.approx(math.hypot(6, 10) / 2, rel=1e-3)
    assert report.shift == pytest.approx([0, 0.01, 0])
    path = tmp_path / "points.json"
    path.write_text(json.dumps(hammer(0)))
    assert json.loads(grasp_cert("check", path, "--json").stdout)["least_grip"] is None
    said = grasp_cert("check", path).stdout
    assert "no grip carries it" in said
    assert "by (0.0, 10.0, 0.0) mm" in said
