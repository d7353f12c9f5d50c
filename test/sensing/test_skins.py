"""A skin in the scene file, from raw numbers to a verdict."""

import numpy as np
import pytest
from support.skins import OPEN, TOUCHING, readings, skin_keys, skinned_pinch

from grasp_cert import Certifier, GraspCertError, Observation, load_scene
from grasp_cert.control.controller import Controller
from grasp_cert.sim.cheap_sensors import SkinSensors
from grasp_cert.sim.taxels import TaxelSkin
from grasp_cert.studies.conditions import Conditions
from grasp_cert.studies.lockstep import Lockstep


def seen(skins, joints=TOUCHING, time=1.0):
    return Observation(time, joints=joints, skins=skins)


def test_raw_numbers_become_forces_at_the_links():
    certifier = Certifier(scene=skinned_pinch(zero=1000))
    certificate = certifier.observe(seen(readings(4, drag=0.9, zero=1000)))
    assert (certificate.verdict, certificate.load_method) == ("certified", "statics")
    assert certificate.load_factor == pytest.approx(0.9 / (0.45 * 4), abs=0.02)
    assert certificate.unobserved == ("friction",)
    thumb = certifier.contacts.finger_wrench(0)
    assert thumb == pytest.approx([4, 0.9, 0, 0, 0, -0.022 * 0.9], abs=1e-9)


def test_axes_may_come_in_any_order_and_sign():
    turned = {
        name: (counts.reshape(-1, 3)[:, ::-1] * [1, 1, -1])
        for name, counts in readings(4, 0.9).items()
    }
    certifier = Certifier(scene=skinned_pinch(axes="z, y, -x"))
    certifier.observe(seen(turned))
    assert certifier.contacts.finger_wrench(1)[:3] == pytest.approx([-4, 0.9, 0])


def test_a_skin_without_shear_says_so():
    pressures = {name: counts[2::3] for name, counts in readings(4).items()}
    certificate = Certifier(scene=skinned_pinch(axes="z")).observe(seen(pressures))
    assert (certificate.verdict, certificate.basis) == ("certified", "assumed_load")
    assert "shear is not sensed" in certificate.assumptions


def test_a_skin_with_no_stated_zero_waits_for_an_open_hand():
    certifier = Certifier(scene=skinned_pinch(zero="tare"))
    assert "no zero yet" in certifier.observe(seen(readings(4, zero=16000))).reason
    for tick in range(40):
        certifier.observe(seen(readings(0, zero=16000), OPEN, 2 + tick / 60))
    held = certifier.observe(seen(readings(4, zero=16000), time=3))
    assert (held.verdict, held.grip_force) == ("certified", pytest.approx(4))


@pytest.mark.parametrize(
    ("observation", "cause"),
    [
        (seen({"left": readings(4)["left"]}), "no reading is arriving from skin right"),
        (seen(readings(4) | {"left": np.zeros(16)}), "skin left must give 48 numbers"),
        (seen(readings(4) | {"left": ["a"] * 48}), "skin left must give 48 numbers"),
        (seen(readings(4) | {"left": [[1], [1, 2]]}), "skin left must give 48 numbers"),
        (seen(readings(4) | {"lift": np.zeros(48)}), "unknown skin 'lift'"),
        (seen(readings(np.nan)), "taxel 0 of skin left is not a number"),
        (seen(readings(8)), "taxel 0 of skin left is saturated"),
        (seen(readings(4), joints=None), "no joint angles"),
    ],
)
def test_an_unusable_reading_is_unknown_and_named(observation, cause):
    certificate = Certifier(scene=skinned_pinch(range=[-500, 500])).observe(observation)
    assert certificate.verdict == "unknown"
    assert cause in certificate.reason


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"link": "object"}, "not part of the hand"),
        ({"link": "thump"}, "unknown body 'thump'"),
        ({"axes": "x z"}, "axes must be"),
        ({"scale": [1, 2]}, "scale must be"),
        ({"zero": [1, 2]}, "zero must be"),
        ({"x_axis": [1, 0, 0]}, "lies along x_axis"),
        ({"grid": None}, "either `grid` or `taxels`"),
        ({"grid": {"rows": 4, "columns": 4, "pitch": 4.7, "normal": [1, 0, 0]}}, "in metres"),
        (
            {"grid": {"rows": 40, "columns": 40, "pitch": 0.001, "normal": [1, 0, 0]}},
            "limit of 2048",
        ),
    ],
)
def test_a_wrong_description_is_refused(change, cause):
    with pytest.raises(GraspCertError, match=cause):
        Certifier(scene=skinned_pinch(**change))


@pytest.mark.parametrize("is_hand", [True, False], ids=["hand", "pinch"])
def test_a_noisy_drifted_skin_all_over_a_hand_grasps_and_feels_the_true_forces(is_hand):
    conditions = Conditions.draw(np.random.default_rng(3), is_hand)
    sim = conditions.simulator()
    skin = TaxelSkin(sim.parts)
    scene = sim.scene.with_settings({"mu": conditions.mu}).model_copy(
        update={"skins": skin.entries}
    )
    loop = Lockstep(sim, 0.02, SkinSensors(sim, 0, skin), Controller(scene))
    loop.run(1.0)
    assert loop.certificate.verdict == "no_contact"
    loop.grasp(settle=0.5)
    felt = []
    loop.run(0.3, lambda: felt.append(loop.certificate.finger_forces[:2]))
    pressing = (loop.contacts.forces * loop.contacts.normals).sum(axis=1)
    true = [pressing[loop.contacts.table[:, 16] == finger].sum() for finger in (0, 1)]
    assert (loop.certificate.verdict, loop.controller.state.outcome) == ("certified", "held")
    assert np.mean(felt, axis=0) == pytest.approx(true, abs=0.5)


def test_a_curved_skin_may_pull_on_one_side_while_it_presses_as_a_whole():
    keys = skin_keys()
    taxels = [
        {"position": [0.01, 0, 0], "normal": [1, 0, 0]},
        {"position": [0, 0, 0.01], "normal": [-0.6, 0, 0.8]},
    ]
    keys["skins"]["left"] = {"link": "thumb", "taxels": taxels, "x_axis": [0, 1, 0]}
    certifier = Certifier(scene=load_scene(keys))

    def reason(front, side):
        skins = readings(4) | {"left": [0, 0, front, 0, 0, side]}
        return certifier.observe(Observation(np.nan, joints=TOUCHING, skins=skins)).reason

    assert "pulls" not in reason(4, -0.8)
    assert "pulls" in reason(-4, -0.8)


@pytest.mark.parametrize("side", [2, 3])
def test_a_small_flat_skin_that_is_pressed_all_over_is_a_patch_and_one_taxel_is_a_point(side):
    keys = skin_keys()
    for skin in keys["skins"].values():
        skin["grid"] |= {"rows": side, "columns": side}
    certifier = Certifier(scene=load_scene(keys | {"certificate": {"mu_torsion": 0}}))
    counts = np.tile([0, 0, 3000 / side**2], side**2)
    assert certifier.observe(seen({"left": counts, "right": counts})).verdict == "certified"
    counts[3:] = 0
    assert not certifier.observe(seen({"left": counts, "right": counts}, time=2.0)).force_closure
