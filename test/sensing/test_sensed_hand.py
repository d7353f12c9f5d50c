"""From the gate, through the real firmware and back, judged by the simulator's own forces."""

import numpy as np
import pytest
from support.boards import SensedHand, emulated_config

from grasp_cert.core.contacts import FINGER, LINK


@pytest.fixture
def rig():
    rig = SensedHand(emulated_config())
    rig.grasp()
    return rig


def true_forces(rig):
    table = rig.contacts.table
    pressing = (table[:, 3:6] * table[:, 6:9]).sum(axis=1)
    return np.array([pressing[table[:, FINGER] == finger].sum() for finger in range(5)])


def test_the_hand_closes_certifies_stops_at_the_crush_limit_and_releases(rig):
    sim = rig.emulated.sim
    assert (rig.certificate.verdict, rig.certificate.basis) == ("certified", "assumed_load")
    touching = {sim.model.body(int(link)).name for link in rig.contacts.table[:, LINK]}
    assert touching == {"thumb_distal", "middle_distal", "ring_distal"}
    assert rig.certificate.finger_forces[:5] == pytest.approx(true_forces(rig), abs=0.05)

    rig.certifier.settings = rig.certifier.settings.updated({"crush_force": 1.1})
    rig.gate.set_goal(dict.fromkeys(rig.hand.fingers, 1.0))
    peaks = []
    rig.run(3.0, lambda: peaks.append(true_forces(rig).max()))
    assert 0.8 < max(peaks) <= 1.1
    assert "crush limit" in rig.gate.state.reason

    rig.gate.release()
    assert rig.run(5.0, lambda: not rig.gate.busy)
    rig.run(0.2)
    assert rig.certificate.verdict == "no_contact"
    assert sim.command == pytest.approx(sim.hand.open, abs=1e-3)


def test_the_model_places_the_sensors_near_the_true_contacts(rig):
    sim = rig.emulated.sim
    turn = sim.data.xmat[sim.parts.object_body].reshape(3, 3)
    for sensed in rig.sensed.table:
        true = rig.contacts.table[rig.contacts.table[:, FINGER] == sensed[FINGER]][0]
        assert np.linalg.norm(sim.object_pose()[0] + turn @ true[:3] - sensed[:3]) < 0.015
        assert np.degrees(np.arccos(sensed[3:6] @ turn @ true[3:6])) < 25


def test_the_certified_grasp_holds_its_declared_load_in_each_direction(rig):
    sim = rig.emulated.sim
    sim.model.opt.gravity[:] = 0
    for direction in (*np.eye(3), *-np.eye(3)):
        sim.disturbance[:3] = rig.certificate.load * direction
        rig.run(1.0)
        assert set(rig.contacts.table[:, FINGER]) == {0, 2, 3}, direction


@pytest.mark.parametrize(("counts", "cause"), [(1023, "saturated"), (0, "disconnected")])
def test_a_failed_sensor_gives_unknown_and_the_hand_holds(rig, counts, cause):
    rig.tampered = {"middle": counts}
    rig.run(0.05)
    held = rig.bridge.lengths
    rig.gate.set_goal({"middle": 1.0})
    rig.run(0.5)
    assert rig.certificate.verdict == "unknown"
    assert cause in rig.tips.faults["middle"]
    assert (rig.bridge.lengths == held).all()


def test_an_empty_fist_is_no_grasp():
    rig = SensedHand(emulated_config(certificate={"assumed_load": 0.01}), "none")
    rig.gate.grasp()
    verdicts = set()
    assert rig.run(12, lambda: verdicts.add(rig.certificate.verdict) or not rig.gate.busy)
    assert len(rig.sensed) >= 2
    assert rig.gate.state.outcome == "missed"
    assert "certified" not in verdicts
