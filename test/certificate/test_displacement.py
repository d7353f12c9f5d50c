"""The monitor of motion: what it must add up, and what it must leave out."""

import numpy as np
import pytest
from support.grasps import followed, pinch
from support.rigs import scene_with
from support.skins import TOUCHING, taxel_pinch

from grasp_cert import CertificateSettings, Certifier, Observation


def placed(offset=(0, 0, 0), drag=0.0, grip=5.0, squeezed=0.0, frame="world"):
    contacts = pinch(grip, (0, 0, drag), frame=frame, link=[2, 3])
    contacts.positions[:] += np.add(offset, squeezed * contacts.normals)
    return contacts


RESTING = [placed()] * 30


@pytest.mark.parametrize("steps", [1, 40])
def test_more_motion_never_clears_a_warning(steps):
    pushes = np.linspace(0.002, 0.02, 9 * steps + 1).repeat(40 // steps)
    seen = followed(Certifier(), RESTING + [placed([0, 0, -push], 1) for push in pushes])
    assert {(each.verdict, each.limited_by) for each in seen[32:]} == {("tighten", "travel")}


def test_a_grasp_that_moves_by_more_than_its_own_size_is_on_an_arm():
    lifted = [placed([0, 0, 0.0005 * tick], 1) for tick in range(200)]
    assert followed(Certifier(), RESTING + lifted)[-1].verdict == "certified"


@pytest.mark.parametrize("began_loaded", [False, True])
def test_creep_adds_up(began_loaded):
    creep = np.arange(0, 90, 0.1) * 0.0016 / 60
    clouds = RESTING * (not began_loaded) + [placed([0, 0, -each], 1) for each in creep]
    seen = followed(Certifier(), clouds, rate=10)[-len(creep) :]
    assert {each.verdict for each in seen[100:400]} == {"certified"}
    assert {each.verdict for each, far in zip(seen, creep > 0.002, strict=True) if far} == {
        "tighten"
    }


@pytest.mark.parametrize("has_joints", [True, False])
def test_the_hands_own_tightening_is_no_alarm_even_under_a_rising_load(has_joints):
    """Soft pads sink by 4 mm as the grip follows the load."""
    scene = scene_with("pinch", {"crush_force": 50, "energy_budget": 10})
    certifier = Certifier(scene=scene, joints=has_joints)
    for tick, part in enumerate(np.clip(np.linspace(-0.3, 1.3, 160), 0, 1)):
        sunk = 0.004 * part
        joints = dict.fromkeys(("thumb", "index"), 0.008 + sunk)
        commands = dict.fromkeys(scene.hand().actuator_names, 0.012 + 2 * sunk)
        contacts = placed(drag=3 * part, grip=5 + 15 * part, squeezed=sunk)
        certificate = certifier.observe(
            Observation(tick / 100, contacts, joints, commands=commands)
        )
        assert certificate.limited_by != "travel"
        assert certificate.finger_travel < 0.0005


@pytest.mark.parametrize("is_commanded", [True, False])
def test_fingers_that_arc_as_they_tighten_are_no_alarm_if_a_command_explains_it(is_commanded):
    certifier = Certifier(CertificateSettings(crush_force=50))
    for tick, part in enumerate(np.clip(np.linspace(-1, 1, 200), 0, 1)):
        contacts = placed([0, 0.003 * part, 0], drag=1.0 * (tick > 10), grip=5 + part)
        observation = Observation(tick / 100, contacts, commands={"jaws": part * is_commanded})
        certificate = certifier.observe(observation)
    assert certificate.verdict == ("certified" if is_commanded else "tighten")


def test_a_tighter_grip_answers_a_displacement_in_proportion():
    certifier = Certifier(CertificateSettings(crush_force=50))
    grips = np.r_[[5.0] * 100, np.linspace(5, 10, 20), [10.0] * 100]
    travels = []
    for tick, grip in enumerate(grips):
        contacts = placed([0, 0, -0.0018], 1, grip) if tick > 20 else placed()
        observation = Observation(tick / 100, contacts, commands={"jaws": grip})
        travels.append(certifier.observe(observation).finger_travel)
    assert travels[-1] == pytest.approx(travels[99] / 2, rel=0.05)


def test_the_wandering_outline_of_a_flat_contact_is_left_to_the_joints():
    certifier = Certifier(scene=scene_with("pinch"))
    for tick in range(100):
        drag = (0, 0, 1.0 * (tick > 10))
        contacts = taxel_pinch(5, 2, 2, drag, link=np.repeat([2, 3], 4), frame="world")
        contacts.positions[[2, 3, 6, 7], 2] += 4e-5 * tick
        certificate = certifier.update(contacts, tick / 100, TOUCHING)
    assert (certificate.verdict, certificate.finger_travel) == ("certified", pytest.approx(0))


def test_readings_that_are_far_apart_say_that_they_show_no_trend():
    assert "trend" in followed(Certifier(), [pinch()] * 3, rate=3)[-1].unobserved
    assert "trend" not in followed(Certifier(), [pinch()] * 3, rate=5)[-1].unobserved


@pytest.mark.parametrize("frame", ["object", "palm"])
def test_a_slide_under_a_steady_load_adds_up_although_the_commands_dither(frame):
    certifier = Certifier()
    for tick in range(1500):
        contacts = placed([0, 0, -3e-5 * tick], 1, frame=frame)
        commands = {"jaws": 0.5 + 1e-6 * (tick % 2)}
        certificate = certifier.observe(Observation(tick / 100, contacts, commands=commands))
        assert tick < 70 or certificate.verdict != "certified"


def test_a_grasp_by_the_palm_alone_has_finite_checks():
    certificate = followed(Certifier(), [pinch(5, (0, 0, 1), finger=[-1, -1])] * 30)[-1]
    assert np.isfinite(list(certificate.checks.values())).all()


def test_jitter_under_a_steady_load_is_no_speed():
    rng = np.random.default_rng(0)
    drags = np.r_[np.zeros(60), np.linspace(0, 1.3, 60), np.full(1800, 1.3)]
    clouds = [placed(drag=drag) for drag in drags]
    for cloud in clouds:
        cloud.positions[:] += rng.normal(0, 7e-5, (2, 3))
        cloud.forces[:] += rng.normal(0, 0.05, (2, 3))
    seen = followed(Certifier(), clouds, rate=60)[420:]
    assert np.mean([each.verdict == "certified" for each in seen]) > 0.95
