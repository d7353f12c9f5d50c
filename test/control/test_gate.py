import numpy as np
import pytest
from support.grasps import pinch
from support.rigs import holding, scene_with, true_grip

from grasp_cert import Certifier, Contacts, GraspCertError
from grasp_cert.control.limits.load_share import LoadShare
from grasp_cert.control.pipeline import Pipeline
from grasp_cert.core.certificate import Certificate, Verdict, unknown
from grasp_cert.core.contacts import SLIP
from grasp_cert.sim.truth import stored_energy
from grasp_cert.studies.lockstep import Lockstep
from grasp_cert.studies.ramp import displacement, ramp

FREE = Certifier().update(Contacts.from_arrays([], [], []))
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
    loop.controller.set_goal(everywhere(loop, 1.0))
    grips = []
    loop.run(6.0, lambda: grips.append(true_grip(loop)))
    assert 0.6 * limit < max(grips) <= limit


def test_a_full_fist_never_passes_the_energy_budget():
    loop = holding("pinch")
    budget = 2 * loop.certificate.stored_energy
    loop = Lockstep(scene_with("pinch", {"energy_budget": budget}), delay=0.01)
    loop.controller.set_goal(everywhere(loop, 1.0))
    energies = []
    loop.run(8.0, lambda: energies.append(stored_energy(loop.sim, loop.contacts)))
    assert 0.8 * budget < max(energies) <= budget
    assert "energy budget" in loop.controller.state.reason


@pytest.mark.parametrize("scene", ["pinch", "cylinder"])
def test_only_release_lets_go(scene):
    loop = holding(scene)
    loop.sim.disturbance[1] = 1.5
    start = loop.sim.object_pose()
    loop.controller.set_goal(everywhere(loop, 0.0))
    loop.run(3.0)
    assert loop.certificate.verdict == "certified"
    assert displacement(start, loop.sim.object_pose())[0] < 0.002
    assert "release" in loop.controller.state.reason
    loop.controller.release()
    assert loop.run(5.0, lambda: loop.is_done())
    assert loop.sim.command == pytest.approx(loop.sim.hand.open)


@pytest.mark.parametrize(
    ("late", "last", "reason"),
    [
        (0.08, FREE, "holding: no certificate for over 70 ms"),
        (0.0, unknown("bad cloud"), "holding: bad cloud"),
    ],
)
def test_a_stale_or_unknown_certificate_freezes_a_closing_hand(late, last, reason):
    gate = Pipeline(scene_with("pinch")).gate()
    gate.grasp()
    for now in np.arange(0, 0.1, 0.01):
        gate.observe(FREE, now)
        closing = gate.step(now)
    assert (closing < gate.hand.open - 0.001).all()
    gate.observe(last, 0.1)
    assert (gate.step(0.1 + late) == closing).all()
    assert gate.state[:2] == ("stale", reason)
    gate.observe(FREE, 0.2)
    assert (gate.step(0.2) < closing).all()


def test_a_stiff_finger_that_has_backed_off_into_its_band_stays_there():
    gate = Pipeline(scene_with("pinch", approach_force=8)).gate()
    gate.start_from(np.full(2, 0.08))
    for before in (-1.0, -0.01):  # the hand is known to be empty
        gate.observe(FREE, before)
        gate.step(before)
    gate.grasp()
    commands = []
    for tick, force in enumerate([7.0] * 5 + [5.5] * 40):
        gate.observe(
            Certifier().update(pinch(force)) if tick in (0, 5) else gate.certificate, tick / 100
        )
        commands.append(gate.step(tick / 100)[0])
    assert commands[4] > 0.08
    assert set(commands[4:]) == {commands[4]}
    assert gate.state.outcome == "held"


def test_stop_latches_and_resume_does_not_restart_the_motion():
    loop = Lockstep(scene_with("pinch"))
    loop.controller.grasp()
    loop.run(0.1)
    loop.controller.stop()
    frozen = loop.sim.command.copy()
    with pytest.raises(GraspCertError, match="resume"):
        loop.controller.release()
    loop.run(0.2)
    loop.controller.resume()
    loop.run(0.2)
    assert (loop.sim.command == frozen).all()
    assert (frozen < loop.sim.hand.open - 0.001).all()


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
        loop.controller.set_goal(goal)
    loop.run(0.1)
    assert (loop.sim.command == loop.sim.hand.open).all()
