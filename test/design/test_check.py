import json
import math
import subprocess
import sys

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from support.commands import GRASP_FILES, ROOT, grasp_cert
from support.grasps import wrenches_of

from grasp_cert import GraspCertError, check_grasp, ferrari_canny
from grasp_cert.design.from_file import grasp_of
from grasp_cert.design.mesh import Mesh
from grasp_cert.design.roll import FixedRays, Rolling, analyse_roll
from grasp_cert.design.shapes import Solid
from grasp_cert.files.grasp_file import GraspFile
from grasp_cert.files.text import read_mapping

EXAMPLES = ROOT / "examples"
SOFT_PINCH = read_mapping(EXAMPLES / "soft_pinch.yaml")


def toward_centre(directions, mu, **more):
    contacts = [
        {"position": [0.03 * x for x in ray], "normal": [-x for x in ray], "mu": mu}
        for ray in directions
    ]
    return {"torque_length": 0.03, "contacts": contacts, **more}


def rolled_ellipse(aspect, mu):
    task = {"roll": {"range": [0, 90]}}
    return check_grasp(
        toward_centre(
            [[1, 0], [-1, 0]],
            mu,
            object={"shape": "ellipse", "semi_axes": [0.03, 0.03 / aspect]},
            task=task,
        )
    ).roll


def test_the_command_gives_json_exit_codes_a_table_and_a_picture(tmp_path):
    closed = grasp_cert(
        "check", EXAMPLES / "soft_pinch.yaml", "--json", "--plot", tmp_path / "pinch.png"
    )
    assert (closed.returncode, json.loads(closed.stdout)["rank"]) == (0, 6)
    assert (tmp_path / "pinch.png").read_bytes().startswith(b"\x89PNG")
    table = grasp_cert("check", *GRASP_FILES)
    assert table.returncode == 1
    assert sum("force closure" in line for line in table.stdout.splitlines()) == 5
    missing = grasp_cert("check", tmp_path / "[red]none.yaml")
    assert (missing.returncode, missing.stdout) == (2, "")
    assert "[red]none.yaml" in missing.stderr


def test_checking_loads_neither_ros_nor_mujoco():
    code = "import sys, grasp_cert.cli.main, grasp_cert; grasp_cert.check_grasp(sys.argv[1]); assert not {'rclpy', 'mujoco'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, EXAMPLES / "tripod.csv"]).returncode == 0


def test_a_soft_pinch_has_the_capacities_of_coulomb_friction():
    report = check_grasp(SOFT_PINCH)
    assert report.weakest == "twist about x"
    assert [high for _, high in report.capacity.values()] == pytest.approx(
        [1, 2, 2, 0.006, 0.044, 0.044], rel=1e-3
    )


def test_a_frictionless_pinwheel_has_form_closure():
    contacts = [
        ([1, 0.5], [-1, 0]),
        ([-1, -0.5], [1, 0]),
        ([0.5, 1], [0, -1]),
        ([-0.5, -1], [0, 1]),
    ]
    report = check_grasp(
        {"units": "m", "contacts": [{"position": p, "normal": n, "mu": 0} for p, n in contacts]}
    )
    assert (report.form_closure, report.rank) == (True, 3)


def test_advice_is_within_five_percent_of_a_dense_search():
    report = check_grasp(EXAMPLES / "point_pinch.yaml")
    pinch, grid = np.array([[1.0, 0, 0], [-1, 0, 0]]), np.linspace(-1, 1, 21)
    faces = [
        (np.roll([side, u, v], axis), np.roll([-side, 0, 0], axis))
        for axis in range(3)
        for side in (-1, 1)
        for u in grid
        for v in grid
    ]
    best = max(
        ferrari_canny(wrenches_of(0.022 * np.vstack([pinch, at]), np.vstack([-pinch, normal]), 1.0))
        for at, normal in faces
    )
    assert report.quality == 0
    assert report.advice.quality >= 0.95 * best > 0.1


def test_the_roll_bound_finds_the_narrow_loss_that_sampling_misses():
    roll = rolled_ellipse(1.63, 0.5)
    squared = 1.63**2
    tangent = min(np.roots([0.5 * squared, 1 - squared, 0.5]))  # where the normal leaves the cone
    assert (roll.minimum, roll.least_found, roll.over_promise) == (0, 0, None)
    assert roll.closure_lost_at == pytest.approx(math.degrees(math.atan(tangent)), abs=0.3)
    assert roll.closure_lost_at <= math.degrees(math.atan(tangent))
    assert rolled_ellipse(1.58, 0.5).minimum > 0


@settings(max_examples=25)
@given(
    st.integers(0, 10**6),
    st.sampled_from(["ellipse", "rectangle", "ellipsoid", "box", "cylinder", "mesh"]),
)
def test_the_roll_bound_never_exceeds_a_dense_sampling(seed, kind):
    rng, planar = np.random.default_rng(seed), kind in ("ellipse", "rectangle")
    turns = 2 * np.pi * np.arange(3) / 3 + rng.uniform(0, 6.28)
    rays = np.c_[np.cos(turns), np.sin(turns), rng.normal(0, 0.3, 3)][:, : 2 if planar else 3]
    grasp = grasp_of(GraspFile.model_validate(toward_centre(rays.tolist(), 1.2)))
    sizes = rng.uniform(0.02, 0.03, rays.shape[1])
    if kind == "mesh":
        shape = Mesh(trimesh.creation.icosphere(1).triangles * sizes, np.zeros(3))
    else:
        shape = Solid.of(
            kind.replace("rectangle", "box"),
            sizes[[0, 0, 2]] if kind == "cylinder" else sizes,
            np.zeros(3),
        )
    rolling = Rolling(
        grasp, FixedRays(grasp, shape) if planar else FixedRays(grasp, shape, rng.normal(size=3))
    )
    roll = analyse_roll(rolling, -10, 15)
    angles = np.radians(np.linspace(-10, 15, 251))
    dense = np.array([rolling.at(angle).quality().value for angle in angles])
    assert 0.9 * roll.least_found - 1e-3 <= roll.minimum <= dense.min()
    for first in rng.integers(0, 240, 20):
        assert (
            rolling.lower_bound(angles[first], angles[first + 4]) <= dense[first : first + 5].min()
        )


def test_a_mesh_file_rolls_like_the_shape_that_it_describes(tmp_path):
    trimesh.creation.box([0.06, 0.06, 0.06]).export(tmp_path / "cube.stl")
    grasp = toward_centre(
        [[1, 0, 0], [-1, 0, 0], [0, 1, 0]],
        0.6,
        task={"roll": {"range": [0, 20], "axis": [0, 0, 1]}},
    )
    by_mesh = check_grasp(grasp | {"object": {"shape": "mesh", "file": str(tmp_path / "cube.stl")}})
    by_size = check_grasp(grasp | {"object": {"shape": "box", "size": [0.06] * 3}})
    assert by_mesh.roll.minimum == pytest.approx(by_size.roll.minimum, rel=0.03)
    assert by_mesh.advice.quality == pytest.approx(by_size.advice.quality, rel=0.05)


def window(**changes):
    return check_grasp(
        SOFT_PINCH | {"task": {"window": SOFT_PINCH["task"]["window"] | changes}}
    ).window


def test_the_grip_window_follows_hertz_and_the_soft_pinch_closed_form():
    twist = (1 / 0.04**2 - (0.06 / 0.022 / math.cos(math.pi / 8)) ** 2) ** -0.5
    patch = twist * 0.06 / (3 * math.pi / 16)
    assert window().least_force == pytest.approx(4 * 0.8e6 * patch**3 / (3 * 0.012), rel=1e-5)
    assert (window().most_force, window().conflict) == (pytest.approx(11.1, abs=0.01), None)


def test_a_closed_window_names_the_conflict_and_a_material_can_open_it():
    assert window(crush_force=5).conflict == "the task's Q and the crush limit"
    assert window(quality=0.9).conflict == "the task's Q and the grasp's geometry"
    assert window(energy_budget=0.004).conflict == "the task's Q and the energy budget"
    material = {
        "relaxed_stiffness": 2000,
        "maxwell_stiffness": 6000,
        "relaxation_time": 0.2,
        "uncertainty": 0,
    }
    assert window(energy_budget=0.004, material=material | {"hold_time": 0}).conflict
    held = window(energy_budget=0.004, material=material | {"hold_time": 5})
    assert (held.conflict, held.energy_share, held.force_share) == (None, pytest.approx(0.25), 0.25)


CSV = (EXAMPLES / "tripod.csv").read_text()
IN_MM = "Name,X (mm),Y (mm),Z (mm),NX,NY,NZ,μ,mu torsion\na,30,0,0,-5,0,0,0.6,2\nb,-15,26,0,1,-1.732,0,0.6,2\nc,-15,-26,0,1,1.732,0,0.6,2\n"


@pytest.mark.parametrize(
    "saved",
    [
        CSV.replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("utf-8-sig"),
        CSV.replace(",", "\t").upper().encode("utf-16"),
        ("Tripod, left hand\n,,,\n" + CSV.replace("\n", "\n\n") + ",,,,,,,\n").encode(),
        IN_MM.encode(),
    ],
)
def test_a_spreadsheet_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "saved.csv").write_bytes(saved)
    assert check_grasp(tmp_path / "saved.csv").quality == pytest.approx(
        check_grasp(EXAMPLES / "tripod.csv").quality
    )


CONTACT = "{position: [1, 0], normal: [-1, 0], mu: 1}"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "a.yaml",
            "contacts: [{postion: [1, 0]}]",
            r"contacts\[0\]: unknown key 'postion' \(did you mean 'position'",
        ),
        (
            "a.yaml",
            f"contacts: [{CONTACT.replace('-1', '0')}]",
            r"contacts\[0\].normal: it is zero",
        ),
        (
            "a.yaml",
            f"contacts: [{CONTACT.replace('mu: 1', 'mu: -1')}]",
            r"contacts\[0\].mu: .* not -1",
        ),
        (
            "a.yaml",
            f"contacts: [{CONTACT}, {CONTACT.replace('[1, 0]', '[1, 0, 0]')}]",
            r"mixed dimensions: contacts\[1\].position",
        ),
        ("a.yaml", f"contacts: [{', '.join([CONTACT] * 257)}]", "at most 256"),
        (
            "a.yaml",
            "a: &a [1,1,1,1,1,1,1,1,1]\n"
            + "".join(
                f"{n}: &{n} [{', '.join(['*' + p] * 9)}]\n"
                for p, n in zip("abcdefgh", "bcdefghi", strict=True)
            ),
            "limit",
        ),
        ("a.json", '{"contacts": [', "line 1"),
        ("a.csv", CSV.replace("mu_torsion", "mu_torsoin"), "did you mean 'mu_torsion'"),
        ("a.csv", CSV.replace("0.026", "abc", 1), "line 3, column y: 'abc' is not a number"),
        ("a.csv", CSV.replace(".", ","), "line 2 has more values than the header"),
        ("a.csv", CSV.replace("-0.015", "#REF!", 1), "line 3, column x: '#REF!'"),
        ("a.csv", CSV.replace("mu_torsion", "mu_torsion (mm)"), "only mu_torsion names its unit"),
        ("a.yaml", "units: mm\nUnits: m", "given twice"),
        ("a.yaml", "origin: !!bool x", "not YAML"),
        ("a.csv", "1,2,3\n", "no header row"),
        ("a.csv", "x" * 300_000, "larger than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_with_its_place(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(GraspCertError, match=message):
        check_grasp(tmp_path / name)


@pytest.mark.parametrize(
    ("position", "normal", "warning"), [(0.02, 1, "point outward"), (22, -1, "millimetres")]
)
def test_likely_slips_get_a_warning(position, normal, warning):
    contacts = [
        {"position": [side * position, 0], "normal": [side * normal, 0], "mu": 1}
        for side in (1, -1)
    ]
    (said,) = check_grasp({"contacts": contacts}).warnings
    assert warning in said


def ring_contacts(radius, sign):
    """Three contacts round the z axis. With a `sign` of 1 their normals point away from it."""
    rays = [np.array([math.cos(turn), math.sin(turn), 0]) for turn in (0.3, 2.4, 4.5)]
    return [(radius * ray, sign * ray) for ray in rays]


def without_its_top(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.faces[mesh.face_normals[:, 2] < 0.5])


def inside_out(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.faces[:, ::-1])


BAR = trimesh.creation.box([0.2, 0.02, 0.02])
TUBE = trimesh.creation.annulus(0.028, 0.03, 0.08, sections=64)
NEAR_AN_END = [([0.08, side * 0.01, 0], [0, -side, 0]) for side in (1, -1)]
FAR = np.array([0.0, 0.0, -1.0])


@pytest.mark.parametrize(
    ("shape", "contacts"),
    [
        ({"shape": "box", "size": [0.2, 0.02, 0.02]}, NEAR_AN_END),
        ({"shape": "cylinder", "radius": 0.01, "length": 0.2}, [([0.01, 0, 0.09], [-1, 0, 0])] * 2),
        ({"shape": "box", "size": [0.2, 0.02]}, [(p[:2], n[:2]) for p, n in NEAR_AN_END]),
        (BAR, NEAR_AN_END),
        (inside_out(BAR), NEAR_AN_END),
        (BAR, [([0.1, 0.01, 0.01], [-1, 0, 0]), ([-0.1, 0.01, 0], [1, -1, 0])]),
        (without_its_top(BAR).apply_translation(-FAR), [(p - FAR, n) for p, n in NEAR_AN_END]),
        (BAR.copy().apply_translation(FAR), [(p + FAR, n) for p, n in NEAR_AN_END]),
        (TUBE, ring_contacts(0.028, 1)),
        (TUBE, ring_contacts(0.028, 1)[:1] + ring_contacts(0.03, -1)[:1]),
    ],
    ids=[
        "box",
        "cylinder",
        "plane",
        "bar",
        "inside_out",
        "edges",
        "open",
        "far_from_origin",
        "bore",
        "wall",
    ],
)
def test_a_normal_is_outward_by_the_surface_at_its_contact(tmp_path, shape, contacts):
    if isinstance(shape, trimesh.Trimesh):
        shape.export(tmp_path / "object.stl")
        shape = {"shape": "mesh", "file": str(tmp_path / "object.stl")}

    def warnings(flipped):
        entries = [
            {"position": list(p), "normal": [-x if k in flipped else x for x in n], "mu": 0.5}
            for k, (p, n) in enumerate(contacts)
        ]
        return check_grasp({"units": "m", "contacts": entries, "object": shape}).warnings

    assert warnings([]) == []
    (said,) = warnings([1])
    assert "contacts [1] seem to point outward" in said
