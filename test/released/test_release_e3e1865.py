"""What the second release (commit e3e1865) offered and wrote. That release made the files beside this."""

import csv
from pathlib import Path

import pytest
from support.commands import grasp_cert
from support.grasps import pinch
from support.surface import surface

import grasp_cert as package
from grasp_cert import Certifier, Controller, Observation, load_hand, load_scene
from grasp_cert.wire.cdr import Header, stamp_at
from grasp_cert.wire.decode import decode_certificate
from grasp_cert.wire.from_bytes import read_status
from grasp_cert.wire.to_bytes import CertificateWriter

RELEASED = Path(__file__).parent / "e3e1865"


def test_every_name_flag_topic_parameter_and_file_is_still_there():
    released = set((RELEASED / "surface.txt").read_text(encoding="utf-8").splitlines())
    assert len(released) == 508
    assert released - set(surface()) == set()


def test_later_work_has_one_version_number_of_its_own():
    root = RELEASED.parents[2]
    assert package.__version__ != "0.1.0"
    assert f'version="{package.__version__}"' in (root / "setup.py").read_text()
    assert f"<version>{package.__version__}<" in (root / "package.xml").read_text()


def test_the_state_keeps_its_fields_and_their_order():
    assert package.GateState._fields == ("action", "reason", "repositioning", "outcome", "is_open")


def test_a_certificate_on_the_topic_is_read_and_its_values_keep_their_places():
    released = (RELEASED / "certificate.cdr").read_bytes()
    certificate = decode_certificate(released)
    assert (certificate.verdict, certificate.finger_forces) == ("certified", (4, 4))
    now = CertificateWriter(["thumb", "index"]).write(
        Header(stamp_at(0), ""), Certifier().update(pinch(4))
    )
    keys = list(read_status(released)[1])
    assert list(read_status(now)[1])[: len(keys)] == keys


def test_a_scene_on_an_arm_that_states_no_stiffness():
    scene = load_scene(RELEASED / "scene.yaml")
    assert (scene.object, scene.palm, scene.opening.closed, len(scene.carry)) == (
        "object",
        "palm",
        0.004,
        7,
    )
    assert Controller(scene).step(Observation(0.0)) == {"jaws": 0}


def test_a_hand_file_with_baselines():
    hand = load_hand(RELEASED / "hand.yaml")
    assert (hand.contacts, hand.certificate["assumed_load"]) == ("current", pytest.approx(0.6))
    controller = Controller(hand)
    controller.step(
        Observation(
            0.0,
            efforts=dict.fromkeys(hand.servos, 0.0),
            commands=dict.fromkeys(hand.servos, 0.1295),
        )
    )
    assert (controller.certificate.verdict, controller.certificate.basis) == (
        "no_contact",
        "current",
    )


@pytest.mark.parametrize("source", ["bag", "bag/bag.mcap"])
def test_a_recording_is_scored_with_each_change_of_its_settings(source, tmp_path):
    assert grasp_cert("score", RELEASED / source, "--csv", tmp_path / "out.csv").returncode == 0
    with (tmp_path / "out.csv").open() as file:
        assert [row["verdict"] for row in csv.DictReader(file)] == ["certified", "over_limit"]
