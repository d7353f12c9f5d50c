"""A driver's own messages, scored with only a scene file, against the same forces as contacts."""

import csv
import json

import numpy as np
import pytest
from support.commands import grasp_cert
from support.drivers import header, message, multi_array, vector, wrench, write_driver_bag
from support.skins import NORMALS, TOUCHING, skin_keys

from grasp_cert import Certifier, Contacts, GraspCertError, load_scene

DRAGS = (0.0, 0.9, 1.75)  # N on each pad, which presses with 4 N
SIDES = {"left": 1, "right": -1}  # of each pad's normal, along x
SPOTS = 0.004 * np.array([[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1]])


def scored(tmp_path, keys, ticks):
    scene = tmp_path / "scene.json"
    scene.write_text(json.dumps(keys))
    bag = write_driver_bag(tmp_path / f"bag{len(list(tmp_path.iterdir()))}", ticks)
    result = grasp_cert("score", bag, "--scene", scene, "--csv", tmp_path / "out.csv")
    assert result.returncode == 0, result.stderr
    with (tmp_path / "out.csv").open() as file:
        return list(csv.DictReader(file))


def with_skins(each_side):
    keys = skin_keys()
    for index, (name, skin) in enumerate(keys["skins"].items()):
        skin |= each_side(index, name)
    return keys


def taxels_at(spots, side, **more):
    return [{"position": [0.01 * side, *spot], "normal": [side, 0, 0]} | more for spot in spots]


def uskin():
    def messages(drag):
        counts = np.rint(30000 + np.array([drag, 0, 4]) / 16e-4).astype(int)
        sensor = message("xela/Sensor", "uSPa44", [message("xela/Taxel", *counts)] * 16)
        return {"/xServTopic": message("xela/SensStream", [sensor, sensor])}

    source = {"topic": "/xServTopic", "type": "xela/SensStream", "zero": 30000, "scale": 1e-4}
    return messages, lambda index, _: source | {"field": f"sensors[{index}].taxels[].x,y,z"}


def contactile():
    def messages(drag):
        pillars = [message("contactile/Pillar", n, drag / 16, 0, 4 / 16) for n in range(16)]
        return {f"/hub_0/sensor_{n}": message("contactile/SensorState", pillars) for n in (0, 1)}

    source = {"type": "contactile/msg/SensorState", "field": "pillars[].fx, fy, fz", "scale": 1}
    return messages, lambda index, _: source | {"topic": f"/hub_0/sensor_{index}"}


def paxini():
    def messages(drag):
        return {
            f"/{name}": message(
                "paxini/TactileSensor",
                [message("paxini/Taxel", vector([side / 4, drag / 16, 0]))] * 16,
            )
            for name, side in SIDES.items()
        }

    source = {"type": "paxini/TactileSensor", "field": "taxels[].force.x,y,z", "frame": "link"}
    return messages, lambda _, name: source | {"topic": name, "scale": 1}


def anyskin():
    turns = np.radians([-90, -90, 180, 90, 0])
    matrix = np.array([[0.02, 0.004, 0], [0, 0.02, 0], [0.001, 0, 0.01]])

    def messages(drag):
        forces = np.c_[drag * np.cos(turns), -drag * np.sin(turns), np.full(5, 4)] / 5
        return {f"/{name}": multi_array(forces @ np.linalg.inv(matrix).T) for name in SIDES}

    def keys(_, name):
        taxels = taxels_at(SPOTS.tolist(), SIDES[name])
        for taxel, turn in zip(taxels, turns, strict=True):
            taxel["x_axis"] = [0, np.cos(turn), SIDES[name] * np.sin(turn)]
        source = {"topic": name, "scale": 1, "matrix": matrix.tolist()}
        return source | {"grid": None, "taxels": taxels}

    return messages, keys


def force_torque():
    """The sensor lies 10 mm behind the pad, and reports the wrench on the finger."""

    def messages(drag):
        forces = {name: np.array([4 * side, drag, 0]) for name, side in SIDES.items()}
        return {
            f"/{name}/wrench": message(
                "geometry_msgs/WrenchStamped",
                header(),
                wrench(-force, -np.cross([0.01 * SIDES[name], 0, 0], force)),
            )
            for name, force in forces.items()
        }

    def keys(_, name):
        return {
            "topic": f"{name}/wrench",
            "type": "geometry_msgs/WrenchStamped",
            "field": "wrench.force,torque.x,y,z",
            "axes": "-x -y -z -tx -ty -tz",
            "frame": "link",
            "torque_about": [0, 0, 0],
            "scale": 1,
            "grid": None,
            "taxels": taxels_at([[0.003, 0.002]], SIDES[name]),
        }

    return messages, keys


def as_contacts(drag):
    contacts = Contacts.from_arrays(-0.022 * NORMALS, NORMALS, 4 * NORMALS + [0, drag, 0])
    return Certifier(load_scene("pinch").certificate_settings()).update(contacts)


def assert_like_contacts(rows):
    expected = [as_contacts(drag) for drag in DRAGS]
    assert [each.verdict for each in expected] == ["certified", "certified", "tighten"]
    assert [row["verdict"] for row in rows] == [each.verdict for each in expected]
    margins = [float(row["margin"]) for row in rows]
    assert margins == pytest.approx([each.margin for each in expected], abs=0.005)


@pytest.mark.parametrize("layout", [uskin, contactile, paxini, anyskin, force_torque])
def test_each_layout_gives_the_verdict_of_the_same_forces_as_contacts(tmp_path, layout):
    messages, keys = layout()
    ticks = [(messages(drag), TOUCHING) for drag in DRAGS]
    assert_like_contacts(scored(tmp_path, with_skins(keys), ticks))


def test_pressures_alone_in_fixed_arrays_with_no_header(tmp_path):
    def keys(index, name):
        grid = {"rows": 7, "columns": 4, "pitch": 0.003, "normal": [SIDES[name], 0, 0]}
        source = {"topic": "static", "type": "robotiq/StaticData", "axes": "z"}
        return source | {"grid": grid, "field": f"taxels[{index}].values"}

    pads = [message("robotiq/Taxels", np.full(28, 150, np.uint16))] * 2
    ticks = [({"/static": message("robotiq/StaticData", pads)}, TOUCHING)]
    (row,) = scored(tmp_path, with_skins(keys), ticks)
    assert (row["verdict"], row["basis"]) == ("certified", "assumed_load")
    assert float(row["grip_force"]) == pytest.approx(28 * 0.15)


@pytest.mark.parametrize("flips", [(1, 1), (1, -1), (-1, -1)])
def test_gazebos_contacts_of_either_sign_and_its_silence(tmp_path, flips):
    def contacts(side, drag, sign, other="box::link::collision"):
        names = (message("ros_gz_interfaces/Entity", 1, name) for name in ("hand::a::pad", other))
        force = wrench(sign * np.array([4 * side, drag, 0]))
        pair = message(
            "ros_gz_interfaces/Contact",
            *names,
            [vector([1 - 0.022 * side, 2, 0.5])],
            [vector([sign * side, 0, 0])],
            [message("ros_gz_interfaces/JointWrench", force)],
        )
        return message("ros_gz_interfaces/Contacts", [pair])

    def tick(drag, **more):
        pads = zip(SIDES.items(), flips, strict=True)
        return {f"/{name}": contacts(side, drag, sign, **more) for (name, side), sign in pads}, {}

    jaw = {"jaw": {"open": 0, "closed": 0.04, "stiffness": 1000}}
    keys = {
        "fingers": {name: {"actuators": jaw, "gazebo_contacts": name} for name in SIDES},
        "certificate": load_scene("pinch").certificate,
    }
    silence = [({}, {})] * 3
    rows = scored(tmp_path, keys, [*map(tick, DRAGS), *silence])
    assert_like_contacts(rows[1:4])
    assert rows[0]["verdict"] == rows[-1]["verdict"] == "no_contact"
    rows = scored(tmp_path, keys, [tick(0, other="hand::b::pad"), *silence])
    assert {row["verdict"] for row in rows} == {"no_contact"}
    walls = {f"/{name}": contacts(side, 0, 1, f"{name}::a::b") for name, side in SIDES.items()}
    assert "several things" in scored(tmp_path, keys, [(walls, {}), *silence])[1]["reason"]


def test_a_wrong_field_is_named(tmp_path):
    messages, keys = uskin()
    scene = with_skins(lambda index, name: keys(index + 1, name))
    (row,) = scored(tmp_path, scene, [(messages(0), TOUCHING)])
    assert (row["verdict"], "sensors[2].taxels[]" in row["reason"]) == ("unknown", True)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"field": "data.__class__"}, "cannot read '__class__'"),
        ({"type": "WrenchStamped"}, "no message type"),
        ({"type": "geometry_msgs/WrenchStamped"}, "give the `field`"),
        ({"topic": "my skin"}, "topic"),
        ({"matrix": [[1, 0], [0, 1]]}, "3 or 48 rows"),
        ({"axes": "x y z tx ty tz", "zero": "tare"}, "cannot zero torques"),
    ],
)
def test_a_source_that_cannot_work_is_refused(changes, words):
    with pytest.raises(GraspCertError, match=words):
        load_scene(skin_keys(**changes))


def test_skins_that_feel_each_other_are_no_grasp_once_that_is_learnt(tmp_path):
    def closing(rng, furthest=0.027, late=0.0, grip=0.0):
        for angle in np.linspace(0, furthest, 150):
            gap = 0.06 - 2 * max(angle - late, 0)
            force = 0.6 * (0.016 / (gap + 0.01)) ** 3 + grip * (angle > 0.9 * furthest)
            pads = rng.normal([0, 0, 1000 * force / 16], 0.5, (2, 16, 3))
            skins = {
                f"/skins/{name}": multi_array(pad) for name, pad in zip(SIDES, pads, strict=True)
            }
            yield skins, dict.fromkeys(TOUCHING, angle)

    def verdicts(keys, **how):
        rows = scored(tmp_path, keys, closing(np.random.default_rng(1), **how))
        return [row["verdict"] for row in rows]

    assert "certified" in verdicts(skin_keys())
    bag = write_driver_bag(tmp_path / "empty", closing(np.random.default_rng(0)))
    command = "learn-empty", bag, "--scene", tmp_path / "scene.json", "--out", tmp_path / "e.npz"
    assert grasp_cert(*command).returncode == 0
    assert "exists" in grasp_cert(*command).stderr
    learnt = skin_keys() | {"empty_readings": "e.npz"}
    for late in (0.0, -0.0005):
        assert "certified" not in verdicts(learnt, late=late)
    assert "certified" in verdicts(learnt, furthest=0.025, grip=3.0)
    unsure = learnt | {"certificate": {"force_error": 0.3}}
    assert "certified" not in verdicts(unsure, furthest=0.025, grip=3.0)
    with pytest.raises(GraspCertError, match="other skins"):
        Certifier(scene=load_scene(skin_keys(axes="z") | {"empty_readings": tmp_path / "e.npz"}))
