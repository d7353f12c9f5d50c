import numpy as np
import pytest
from support.rigs import holding, scene_with, true_grip

from grasp_cert import GraspCertError
from grasp_cert.control.load_share import LoadShare
from grasp_cert.core.certificate import Certificate, Verdict
from grasp_cert.core.contacts import SLIP
from grasp_cert.studies.lockstep import Lockstep
from grasp_cert.studies.ramp import displacement, ramp

DRAG = np.array([0, 11.1, 0, 0, 0, 0])


def everywhere(loop, flexion):
    return dict.fromkeys(loop.sim.hand.fingers, flexion)


def test_a_fixed_grip_holds_about_half_of_the_ramp():
    assert 0.44 <= max(ramp(holding("pinch", gate=False), DRAG, 1.0)) <= 0.52


@pytest.mark.parametrize("duration", [3.0, 1.0, 0.25])
def test_the_gate_holds_the_ramp_without_crushing(duration):
    loop = holding("pinch")
    ticks = [
        (share, true_grip(loop), loop.contacts.table[:, SLIP].max(initial=0))
        for share in ramp(loop, DRAG, duration)
    ]
    assert ticks[-1][0] >= 0.85
    assert 9 < max(grip for _, grip, slip in ticks if slip < 0.005) <= 10


def test_the_gate_leaves_room_for_a_finger_that_the_load_presses_ever_harder():
    def expected(rate):
        share = LoadShare(2)
        for tick in range(-500, 1):
            excess = max(1 + rate * 0.002 * tick, 0) if tick > -300 else 0
            forces = (7 + excess, 7 - excess)
            seen = Certificate(
                verdict=Verdict.TIGHTEN, reason="", load_factor=1.0, finger_forces=forces
            )
            most = share.update(seen, 0.002, repositioning=False)
        return most

    assert 8 < expected(rate=0) < 9.5
    assert expected(rate=25) > 10


@pytest.mark.parametrize("scene", ["pinch", "cylinder"])
def test_the_grip_stays_put_unloaded_follows_a_load_and_relaxes_after(scene):
    loop = holding(scene)
    loop.run(1.0)
    start = loop.sim.command.copy()
    assert not loop.run(2.0, lambda: (loop.sim.command != start).any())
    assert max(ramp(loop, np.r_[loop.sim.scene.pull, 0, 0, 0], 2.0)) == pytest.approx(1)
    assert (loop.sim.command < start - 0.002).all()
    loop.sim.disturbance[:] = 0
    loop.run(2.0)
    assert loop.sim.command == pytest.approx(start, abs=1e-5)


@pytest.mark.parametrize("scene", ["pinch", "cylinder", "box", "sphere"])
@pytest.mark.parametrize("limit", [3.0, 6.0])
def test_a_full_fist_never_passes_the_crush_limit(scene, limit):
    loop = Lockstep(scene_with(scene, {"crush_force": limit}), delay=0.01)
    loop.gate.set_goal(everywhere(loop, 1.0))
    grips = []
    loop.run(6.0, lambda: grips.append(true_grip(loop)))
    assert 0.6 * limit < max(grips) <= limit


def test_a_full_fist_never_passes_the_energy_budget():
    loop = holding("pinch")
    budget = 2 * loop.certificate.stored_energy
    loop = Lockstep(scene_with("pinch", {"energy_budget": budget}), delay=0.01)
    loop.gate.set_goal(everywhere(loop, 1.0))
    energies = []
    loop.run(8.0, lambda: energies.append(loop.certificate.stored_energy))
    assert 0.8 * budget < max(energies) <= budget
    assert "energy budget" in loop.gate.state.reason


@pytest.mark.parametrize("scene", ["pinch", "cylinder"])
def test_only_release_lets_go(scene):
    loop = holding(scene)
    loop.sim.disturbance[1] = 1.5
    start = loop.sim.object_pose()
    loop.gate.set_goal(everywhere(loop, 0.0))
    loop.run(3.0)
    assert loop.certificate.verdict == "certified"
    assert displacement(start, loop.sim.object_pose())[0] < 0.002
    assert "release" in loop.gate.state.reason
    loop.gate.release()
    assert loop.run(5.0, lambda: not loop.gate.busy)
    assert loop.sim.command == pytest.approx(loop.sim.hand.open)


def test_a_stale_or_unknown_certificate_freezes_the_hand():
    loop = Lockstep(scene_with("pinch"))
    loop.gate.grasp()
    loop.run(0.1)
    frozen = loop.gate.step(loop.time + 0.1)
    assert (loop.gate.step(loop.time + 0.11) == frozen).all()
    assert loop.gate.state[:2] == ("stale", "holding: no certificate for over 70 ms")
    loop.gate.observe(Certificate(verdict=Verdict.UNKNOWN, reason="bad cloud"), loop.time + 0.12)
    assert (loop.gate.step(loop.time + 0.12) == frozen).all()
    assert "bad cloud" in loop.gate.state.reason


def test_stop_latches_and_resume_does_not_restart_the_motion():
    loop = Lockstep(scene_with("pinch"))
    loop.gate.grasp()
    loop.run(0.1)
    loop.gate.stop()
    frozen = loop.sim.command.copy()
    with pytest.raises(GraspCertError, match="resume"):
        loop.gate.release()
    loop.run(0.2)
    loop.gate.resume()
    loop.run(0.2)
    assert (loop.sim.command == frozen).all()


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ({"thumb": 0.5, "toe": 1}, "choose from: thumb, index"),
        ({"thumb": 1.5}, "0 to 1"),
        ({"thumb": np.nan}, "0 to 1"),
    ],
)
def test_a_bad_goal_moves_nothing(goal, message):
    loop = Lockstep(scene_with("pinch"))
    with pytest.raises(GraspCertError, match=message):
        loop.gate.set_goal(goal)
    loop.run(0.1)
    assert (loop.sim.command == loop.sim.hand.open).all()
