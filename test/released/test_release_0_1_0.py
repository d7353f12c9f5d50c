"""What release 0.1.0 (commit 370769e) offered and wrote. That release made the files beside this."""

import csv
import json
from pathlib import Path

import pytest
from support.commands import grasp_cert
from support.surface import surface

from grasp_cert import load_scene
from grasp_cert.files.hand_file import load_config
from grasp_cert.hardware.drivers import protocol
from grasp_cert.wire.decode import SCALAR_KEYS

RELEASED = Path(__file__).parent / "0.1.0"


def test_every_name_flag_topic_parameter_and_file_is_still_there():
    released = set((RELEASED / "surface.txt").read_text(encoding="utf-8").splitlines())
    assert len(released) == 350
    assert released - set(surface()) == set()


def test_the_certificates_values_keep_their_places_on_the_topic():
    assert " ".join(SCALAR_KEYS) == (
        "reason basis margin stored_energy tendon_energy body_energy quality quality_upper rank "
        "force_closure weakest contacts load load_factor load_rate load_method finger_travel "
        "friction_scale grip_force crush_force energy_budget torque_length cone_edges"
    )


def test_a_scene_file():
    scene = load_scene(RELEASED / "scene.yaml")
    limits = scene.certificate_settings()
    assert (limits.crush_force, limits.deformable, limits.energy_budget) == (8, False, 0.2)
    assert (scene.gate_settings().gate, scene.gate_settings().grip_force) == (True, 4)
    assert scene.pull == (0, 5, 0)


def test_a_hand_file_that_calibration_saved():
    config = load_config(RELEASED / "hand.yaml")
    assert (config.contacts, config.limits.stall_force) == ("fsr", 1.7)
    assert (config.servos["ring"].ends, config.servos["ring"].direction) == ((2150, 950), -1)
    assert config.sensors["pinky"].force(684) == pytest.approx((2, 0.3))


def holds(found, released):
    """Whether `found` has everything that `released` has. It may have more."""
    if isinstance(released, dict):
        return all(key in found and holds(found[key], value) for key, value in released.items())
    if isinstance(released, list):
        return len(found) >= len(released) and all(map(holds, found, released))
    if isinstance(released, float):
        return found == pytest.approx(released, rel=1e-3, abs=1e-6)
    return found == released


@pytest.mark.parametrize("name", ["soft_pinch.yaml", "rolling_soap.json", "tripod.csv"])
def test_a_grasp_file_and_its_json_report(name):
    found = json.loads(grasp_cert("check", RELEASED / name, "--json").stdout)
    released = json.loads((RELEASED / name).with_suffix(".checked.json").read_text())
    # Symmetric grasps tie for these, and rounding picks one.
    for tied in ("weakest", "weakest_wrench", "advice"):
        assert type(found[tied]) is type(released.pop(tied))
    assert holds(found, released)


def test_a_recording_is_scored_with_the_settings_that_it_holds(tmp_path):
    assert grasp_cert("score", RELEASED / "bag", "--csv", tmp_path / "out.csv").returncode == 0
    with (tmp_path / "out.csv").open() as file:
        header, *rows = csv.reader(file)
    assert " ".join(header[:10]) == (
        "time margin stored_energy quality verdict load_factor grip_force contacts basis reason"
    )
    assert [row[4] for row in rows] == ["certified", "over_limit"]


def test_the_wire_protocol():
    assert protocol.arm_frame({0: (900, 2100)}, 3.0).hex() == (
        "00090201b80b8403340801010101010101010101010101010101010101010101010101010105620d304200"
    )
    assert protocol.pulses_frame({0: 1500}).hex() == (
        "000403dc050101010101010101010101010105eae2749a00"
    )
    assert protocol.frame(protocol.Kind.HELLO).hex() == "0006011bdf05a500"
    assert protocol.frame(protocol.Kind.DISARM).hex() == "000604942b6fd500"
