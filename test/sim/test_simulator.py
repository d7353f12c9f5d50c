import mujoco
import numpy as np
import pytest
from support.rigs import holding

from grasp_cert import GraspCertError
from grasp_cert.core.contacts import DEPTH, ENERGY, FINGER, SLIP
from grasp_cert.files.scene import load_scene
from grasp_cert.sim.servo import Sg90
from grasp_cert.sim.simulator import Simulator
from grasp_cert.studies.ramp import displacement, ramp, turn_gravity


def normal_forces(table):
    return (table[:, 3:6] * table[:, 6:9]).sum(axis=1)


@pytest.mark.parametrize("degrees", [0, 22.5, 45, 90, 135])
def test_pinch_slip_begins_at_coulombs_limit(degrees):
    loop = holding("pinch", gate=False)
    loop.sim.model.opt.gravity[:] = 0
    loop.run(0.1)
    limit = 0.5 * normal_forces(loop.contacts.table).sum()
    angle = np.radians(degrees)
    pull = 1.2 * limit * np.array([0, np.cos(angle), np.sin(angle), 0, 0, 0])
    onset = next(
        1.2 * share for share in ramp(loop, pull, 3.0) if loop.contacts.table[:, SLIP].min() > 0.002
    )
    assert onset == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("scene", ["cylinder", "box", "sphere"])
def test_the_hand_holds_each_object_inverted(scene):
    loop = holding(scene)
    start = loop.sim.object_pose()
    turn_gravity(loop, np.array([0.0, 0, 1]), 1.0)
    assert not loop.run(5.0, lambda: displacement(start, loop.sim.object_pose())[0] > 0.001)
    assert (loop.contacts.table[:, FINGER] >= -1).all(), "only the hand may touch the object"
    assert loop.certificate.verdict == "certified"


@pytest.mark.parametrize("scene", ["cylinder", "box", "sphere", "pinch"])
def test_contact_forces_balance_the_load_in_the_object_frame(scene):
    loop = holding(scene)
    loop.sim.disturbance[:] = load = np.array([0.2, 0.3, -0.2, 0.003, -0.002, 0.002])
    loop.run(0.5)
    body = loop.sim.parts.object_body
    load[2] -= 9.81 * loop.sim.model.body_mass[body]
    net = sum(loop.contacts.finger_wrench(finger) for finger in range(-1, 5))
    in_world = net.reshape(2, 3) @ loop.sim.data.xmat[body].reshape(3, 3).T
    assert in_world[0] == pytest.approx(-load[:3], abs=0.01)
    assert in_world[1] == pytest.approx(-load[3:], abs=2e-4)


@pytest.mark.parametrize(
    ("solref", "solimp"), [(0.01, (0.95, 0.99, 0.001)), (0.03, (0.5, 0.95, 0.002))]
)
def test_contact_energy_matches_integrated_work(solref, solimp):
    sim = Simulator(load_scene("pinch").model_copy(update={"servo": "ideal"}))
    sim.model.opt.gravity[:] = 0
    sim.model.geom_solref[:, 0], sim.model.geom_solimp[:, :3] = solref, solimp
    work, before = 0.0, np.zeros((2, 2))
    for flexion in np.linspace(0, 0.42, 8000):
        sim.command = sim.hand.commands(np.full(2, flexion))
        table = sim.step(0.002).table
        if len(table := table[table[:, FINGER] >= 0]) == 2:
            now = np.array([normal_forces(table), table[:, DEPTH]])
            work, before = work + (now[0] + before[0]) / 2 @ (now[1] - before[1]), now
    assert work > 1e-4
    assert table[:, ENERGY].sum() == pytest.approx(work, rel=0.05)


def test_fingers_bend_smoothly_over_the_whole_range():
    sim = Simulator(load_scene("sphere"))
    sim.model.geom_conaffinity[sim.model.geom_bodyid == sim.parts.object_body] = 1  # out of reach
    bends = []
    for flexion in np.linspace(0, 1, 21):
        sim.command = sim.hand.commands(np.full(5, flexion))
        for _ in range(200):
            sim.step(0.002)
        bends.append(np.degrees(sim.joint_positions().reshape(5, 3).sum(axis=1)))
    assert 5 < np.diff(bends, axis=0).min() < np.diff(bends, axis=0).max() < 25
    assert bends[-1].min() > 250


def test_servo_holds_each_frame_slews_has_a_deadband_and_stalls():
    def run(command, ticks, path=0.0):
        return [servo.step(np.array([command]), np.array([path]), 0.002)[0] for _ in range(ticks)]

    servo = Sg90(np.array([0.1]), np.array([0.013]))
    assert run(0.0999, 11) == [0.1] * 11
    assert run(0.05, 9) == [0.1] * 9
    assert run(0.05, 50)[-1] == pytest.approx(0.1 - 0.0135 * np.pi / 3)
    assert run(0.05, 200, path=0.09)[-1] == pytest.approx(0.09 - 0.013)


def test_a_tendon_cannot_push():
    sim = Simulator(load_scene("pinch"))
    sim.data.qpos[0] = 0.005
    mujoco.mj_forward(sim.model, sim.data)
    assert sim.data.actuator_force[0] == 0


def test_divergence_is_an_error_until_reset():
    sim = Simulator(load_scene("pinch"))
    sim.disturbance[0] = 1e30
    with pytest.raises(GraspCertError, match="diverged"):
        sim.step(0.002)
    sim.reset()
    assert len(sim.step(0.002)) > 0
