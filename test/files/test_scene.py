import pytest

from grasp_cert import GraspCertError
from grasp_cert.files.scene import load_scene
from grasp_cert.model.scene_model import load_model

FINGER = "fingers: {thumb: {bodies: [%s], actuators: {%s: {open: 0.1, closed: 0.06}}}}"


def test_a_scene_extends_a_shipped_one_setting_by_setting(tmp_path):
    path = tmp_path / "soft.yaml"
    path.write_bytes("Extends: pinch\r\ncertificate: {energy_budget: 2e-2}\r\n".encode("utf-16"))
    settings = load_scene(path).certificate_settings()
    assert (settings.energy_budget, settings.mu_torsion) == (0.02, 0.003)


def test_an_unknown_scene_lists_the_shipped_ones():
    with pytest.raises(
        GraspCertError, match="choose from: box, cylinder, fingertip, pinch, sphere"
    ):
        load_scene("cube")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("version: 2", "has version 2"),
        ("version: 1.5", "has version 1.5"),
        ("objekt: ball", "did you mean 'object'"),
        ("object: a\nobject: b", "line 3: 'object' is given twice"),
        ("gate: {grip_force: -1}", "grip_force must be a number from"),
        ("pull: [1, 2, .nan]", r"pull\[2\]: .*finite"),
        ("model: missing.xml", "cannot load .*missing.xml"),
        ("object: ball", "unknown body 'ball'; choose from: .*object"),
        (FINGER % ("toe", "thumb"), "unknown body 'toe'"),
        (FINGER % ("thumb", "motor"), "unknown actuator 'motor'; choose from: thumb, index"),
    ],
)
def test_mistakes_are_named(tmp_path, line, message):
    path = tmp_path / "scene.yaml"
    path.write_text(f"extends: pinch\n{line}\n")
    with pytest.raises(GraspCertError, match=message):
        load_model(load_scene(path))
