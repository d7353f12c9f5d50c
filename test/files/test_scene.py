import pytest
from support.commands import ROOT

from grasp_cert import GraspCertError
from grasp_cert.files.scene import load_scene
from grasp_cert.model.scene_model import load_model

FINGER = "fingers: {thumb: {bodies: [%s], actuators: {%s: {open: 0.1, closed: 0.06}}}}"


def test_a_scene_extends_a_shipped_one_setting_by_setting(tmp_path):
    path = tmp_path / "soft.yaml"
    path.write_bytes("Extends: pinch\r\ncertificate: {energy_budget: 2e-2}\r\n".encode("utf-16"))
    settings = load_scene(path).certificate_settings()
    assert (settings.energy_budget, settings.mu_torsion) == (0.02, 0.003)


def test_a_mapping_is_read_like_a_file_and_left_as_it_was(monkeypatch):
    monkeypatch.chdir(ROOT)
    keys = {"Extends": "pinch", "model": "urdf_mjcf/pinch.xml", "gate": {"grip_force": 4}}
    scene = load_scene(keys)
    assert scene.model == ROOT / "urdf_mjcf" / "pinch.xml"
    assert (scene.gate_settings().grip_force, list(scene.fingers)) == (4, ["thumb", "index"])
    assert keys["Extends"] == "pinch"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "cp1252"])
def test_switch_words_and_odd_numbers_are_read_in_any_likely_encoding(tmp_path, encoding):
    text = "# µ at 20 °C\nextends: pinch\ngate: {gate: off}\n"
    text += "certificate: {deformable: Yes, crush_force:\N{NO-BREAK SPACE}.5e1, cone_edges: 012}\n"
    (tmp_path / "scene.yaml").write_text(text, encoding)
    scene = load_scene(tmp_path / "scene.yaml")
    limits = scene.certificate_settings()
    assert not scene.gate_settings().gate
    assert (limits.deformable, limits.crush_force, limits.cone_edges) == (True, 5, 12)


def test_an_unknown_scene_lists_the_shipped_ones():
    with pytest.raises(
        GraspCertError, match="choose from: arm, box, cup, cylinder, fingertip, hinged_jaw, pinch"
    ):
        load_scene("cube")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("version: 2", "has version 2"),
        ("version: 1.5", "has version 1.5"),
        ("objekt: ball", "did you mean 'object'"),
        ("object: a\nobject: b", 'line 3: found duplicate key "object"'),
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


def written_out(name, **changes):
    """A shipped scene's keys in full, so that a test can edit them by hand."""
    return load_scene({"extends": name} | changes).model_dump()


@pytest.mark.parametrize("values", [{"closed": 0.07}, {"Open": 0.1, "closed": 0.07}])
def test_one_actuator_is_changed_and_all_else_is_kept(values):
    wanted = written_out("pinch")
    wanted["fingers"]["index"]["actuators"]["index"]["closed"] = 0.07
    scene = load_scene({"extends": "pinch", "fingers": {"index": {"Actuators": {"index": values}}}})
    assert scene == load_scene(wanted)
    assert list(scene.fingers) == ["thumb", "index"]


def test_a_shared_actuator_changes_in_every_finger_unless_they_disagree():
    def closing_to(**ends):
        fingers = {name: {"actuators": {"jaws": {"closed": end}}} for name, end in ends.items()}
        return load_scene({"extends": "arm", "fingers": fingers})

    assert closing_to(left=0.03).fingers["right"].actuators["jaws"].closed == 0.03
    with pytest.raises(GraspCertError, match="different values in two fingers"):
        closing_to(left=0.03, right=0.02)


def test_other_nested_sections_are_changed_in_part_too():
    base = ROOT / "examples" / "scenes" / "skinned_pinch.yaml"
    wanted = written_out(base)
    skin = next(iter(wanted["skins"]))
    wanted["stand"]["delay"], wanted["skins"][skin]["grid"]["pitch"] = 2.0, 0.003
    changes = {"stand": {"delay": 2}, "skins": {skin: {"grid": {"pitch": 0.003}}}}
    assert load_scene({"extends": base} | changes) == load_scene(wanted)


def test_a_section_that_is_complete_replaces_the_bases_as_it_always_did():
    thumb = {"bodies": "thumb", "actuators": {"thumb": {"open": 0.1, "closed": 0.06}}}
    own = {"fingers": {"thumb": thumb}, "stand": {"body": "stand", "withdraw": [0, 0, -0.01]}}
    assert load_scene({"extends": "cylinder"} | own) == load_scene(written_out("cylinder") | own)


def test_fingers_with_no_bodies_are_complete_if_the_chain_ends_with_no_model(tmp_path):
    finger = "{thumb: {actuators: {thumb: {open: 0.1, closed: 0.06, stiffness: 500}}}}"
    (tmp_path / "base.yaml").write_text(f"extends: pinch\nfingers: {finger}")
    keys = {"extends": tmp_path / "base.yaml"}
    assert list(load_scene(keys).fingers) == ["thumb", "index"]
    assert list(load_scene(keys | {"model": None}).fingers) == ["thumb"]
    stiffer = {"thumb": {"actuators": {"thumb": {"stiffness": 900}}}}
    (actuator,) = load_scene(keys | {"model": None, "fingers": stiffer}).hand().actuators
    assert (actuator.closed, actuator.stiffness, actuator.spring) == (0.06, 900, 900)


@pytest.mark.parametrize(
    ("fingers", "message"),
    [
        ({"thunb": {"actuators": {"thumb": {"closed": 0.07}}}}, "thunb.actuators.thumb.open"),
        ({"thumb": {"actuators": {"thunb": {"closed": 0.07}}}}, "thunb.open: is missing"),
        ({"thumb": {"actuators": {"thumb": {"close": 0.07}}}}, "did you mean 'closed'"),
        ({"thumb": None}, "fingers.thumb"),
    ],
)
def test_a_slip_in_a_partial_change_is_named(fingers, message):
    with pytest.raises(GraspCertError, match=message):
        load_scene({"extends": "pinch", "fingers": fingers})
