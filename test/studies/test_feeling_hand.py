"""The hand that feels by current, through the compiled firmware, against the simulator's truth."""

import functools

import pytest
from support.boards import needs_bus_sdks, needs_emulator

from grasp_cert import Observation
from grasp_cert.files.hand_file import HandConfig, load_config, locate
from grasp_cert.sim.circuit import Build
from grasp_cert.sim.emulated_bench import with_emulated_baselines
from grasp_cert.sim.truth import margin, quality
from grasp_cert.studies.current_campaign import HANDS, current_scores, planned
from grasp_cert.studies.current_trials import run_current_trial
from grasp_cert.studies.feeling_hand import FeelingHand


@functools.cache
def calibrated():
    needs_emulator()
    return with_emulated_baselines(load_config(locate("", emulate=True)))


def holding(thing, **changes):
    rig = FeelingHand(HandConfig.model_validate(calibrated().model_dump() | changes), thing)
    assert rig.grasp() == "held"
    rig.run(0.4)
    return rig


def test_an_egg_is_certified_on_stated_assumptions_and_released():
    rig = holding("egg")
    certificate = rig.certificate
    assert (certificate.verdict, certificate.basis) == ("certified", "current")
    assert {"contacts", "transmission", "shear"} <= set(certificate.unobserved)
    assert "strength" not in certificate.unobserved
    assert 0 < certificate.margin < margin(rig.contacts)
    true_quality = quality(rig.contacts, rig.certifier.settings)
    assert 0 < certificate.quality < true_quality < certificate.quality_upper
    assert rig.peak_force < certificate.grip_force
    tensions = -rig.world.sim.data.actuator_force
    in_tendons = ((tensions**2 - 1) / 2000).sum()  # beyond the 1 N of a free finger, at 1000 N/m
    assert in_tendons < certificate.stored_energy < 5 * in_tendons
    rig.gate.release()
    assert rig.run(10, lambda: rig.gate.state.outcome == "released")
    rig.run(0.5)
    assert rig.certificate.verdict == "no_contact"
    rig.world.reset()
    assert rig.grasp() == "held"


def test_a_finger_that_meets_the_egg_just_short_of_the_fist_is_counted():
    """With this noise, a finger that stops at a faint touch becomes firm too late."""
    rig = FeelingHand(calibrated(), "egg", Build(noise_seed=1))
    assert rig.grasp() == "held"
    rig.run(0.3)
    assert (rig.certificate.verdict, rig.certificate.contacts) == ("certified", 3)


def test_no_goal_passes_a_low_crush_limit_or_loosens_the_hold():
    rig = holding("can", certificate={"crush_force": 3, "assumed_load": 3.4})
    assert (rig.certificate.verdict, rig.certificate.limited_by) == ("change_grasp", "crush")
    for flexion in (1.0, 0.0):
        rig.gate.set_goal(dict.fromkeys(rig.hand.fingers, flexion))
        rig.run(1.0)
    assert 0.5 < rig.peak_force < 3
    assert rig.certificate.contacts >= 2


def test_a_fist_that_forms_after_a_loss_is_never_certified():
    rig = holding("egg")
    rig.world.take_object()
    assert rig.run(0.2, lambda: rig.gate.state.outcome == "lost")
    rig.verdicts.clear()
    assert rig.grasp() == "missed"
    assert "certified" not in rig.verdicts


@pytest.mark.parametrize(
    ("build", "cause"),
    [(Build(open_shunt="ring"), "ring reads more"), (Build(dead="ring"), "ring stayed at zero")],
)
def test_a_finger_that_cannot_feel_stops_the_hand(build, cause):
    rig = FeelingHand(calibrated(), "cup", build)
    rig.gate.grasp()
    rig.run(1.5)
    assert rig.certificate.verdict == "unknown"
    assert cause in rig.certificate.reason
    assert rig.gate.flexion.max() < 0.3


def test_a_force_resistor_adds_its_own_limit_and_its_own_faults():
    curve = [[21, 0], [351, 0.5], [684, 2], [930, 10]]
    rig = holding("egg", sensors={"thumb": {"pin": 5, "curve": curve}})
    commands, efforts = rig.hand.by_name(rig.bridge.lengths), dict.fromkeys(rig.hand.fingers, 0.4)
    verdicts = [
        rig.certifier.observe(
            Observation(
                rig.time, efforts=efforts, commands=commands, sensor_counts={"thumb": counts}
            )
        ).verdict
        for counts in (925, 0)
    ]
    assert (rig.certificate.verdict, *verdicts) == ("certified", "over_limit", "unknown")


def test_the_bridge_backs_a_stalled_servo_off_by_its_measured_current():
    limits = {"stall_time": 0.5, "sustained_effort": 0.4}
    rig = FeelingHand(
        HandConfig.model_validate(calibrated().model_dump() | {"limits": limits}), "cup"
    )
    rig.gate.settings = rig.gate.settings.updated({"gate": False})
    rig.gate.set_goal(dict.fromkeys(rig.hand.fingers, 1.0))
    assert rig.run(2.0, lambda: rig.emulated.state.effort.max() > 0.6)
    rig.run(2.5)
    assert rig.emulated.state.effort.max() < 0.45
    assert "backed off after a stall" in rig.bridge.condition()


def test_a_soft_servo_that_pulls_on_after_its_command_stays_within_the_limit():
    needs_bus_sdks()
    assert run_current_trial(3, "random", hand="xl330_hand").load


@pytest.mark.parametrize("hand", HANDS.values())
def test_a_small_campaign(hand):
    needs_emulator()
    needs_bus_sdks()
    plan = [each for each in planned(70, 3) if each.hand == hand and each.is_weighed]
    scores = {
        each.measure.split(", ")[0]: each
        for each in current_scores([run_current_trial(*each) for each in plan])
    }
    assert len(scores) == 14
    tensions = scores.pop("true tension: within tension_error")
    assert tensions.met >= 0.8 * tensions.of
    for measure, score in scores.items():
        is_bad = measure.startswith("empty") or measure.endswith(("stall time", "afterwards"))
        assert score.met == (0 if is_bad else score.of), measure
