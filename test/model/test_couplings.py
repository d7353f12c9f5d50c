"""Joints that a driver leaves out, against the simulator's own."""

import pytest
from support.hands import drafted

from grasp_cert import Observation, load_scene
from grasp_cert.model.couplings import Couplings
from grasp_cert.model.empty_hand import EmptyHand
from grasp_cert.sim.simulator import Simulator


def completed(scene, joints):
    return Couplings(scene, EmptyHand(scene)).completed(Observation(0.0, joints=joints)).joints


def test_one_joint_gives_a_whole_linkage_under_its_own_name_or_the_drivers(tmp_path):
    scene = drafted("linkage", tmp_path)
    sim = Simulator(scene)
    sim.command = scene.hand().commands(0.3)
    sim.step(1.0)
    truth = dict(zip(sim.joint_names, sim.joint_positions(), strict=True))
    assert completed(scene, {"left": truth["left"]}) == pytest.approx(truth, abs=0.003)

    keys = scene.model_dump()
    for finger in keys["fingers"].values():
        joint = finger["actuators"]["grip"]["joint"]
        stroke = joint["closed"]
        joint |= {"name": "knuckle", "open": 1.0, "closed": 0.0}
    reported = {"knuckle": 1 - truth["left"] / stroke}
    assert completed(load_scene(keys), reported) == pytest.approx(truth | reported, abs=0.003)


def test_independent_joints_are_never_made_up(tmp_path):
    assert completed(drafted("independent", tmp_path), {"left": 0.01}) == {"left": 0.01}
