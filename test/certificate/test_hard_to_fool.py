"""Grasps that fail while m_c looks fine. The truth is the object's pose."""

import itertools
from dataclasses import replace

import mujoco
import numpy as np
import pytest
from support.grasps import pinch
from support.rigs import holding, scene_with

from grasp_cert import CertificateSettings, Certifier, Contacts
from grasp_cert.core.contacts import MU
from grasp_cert.sim.sensors import Sensors
from grasp_cert.sim.simulator import Simulator
from grasp_cert.sim.truth import grip_force, stored_energy
from grasp_cert.studies.lockstep import Lockstep
from grasp_cert.studies.ramp import ramp

DRAG = np.array([0, 11.1, 0, 0, 0, 0])


def flat_pads(spec):
    for name in ("thumb", "index"):
        pad = spec.body(name).geoms[0]
        pad.type, pad.size, pad.condim = mujoco.mjtGeom.mjGEOM_BOX, [0.01, 0.01, 0.01], 3


def point_pads(spec):
    for geom in spec.geoms:
        geom.condim = 3


def wedge(degrees):
    """The block narrows toward -y, so that squeezing drives it out along +y."""

    def edit(spec):
        slope = 0.02 * np.tan(np.radians(degrees))
        corners = [
            [x * (0.018 + y * slope), 0.02 * y, 0.022 * z]
            for x in (-1, 1)
            for y in (-1, 1)
            for z in (-1, 1)
        ]
        spec.add_mesh(name="wedge", uservert=np.ravel(corners))
        geom = spec.body("object").geoms[0]
        geom.type, geom.meshname = mujoco.mjtGeom.mjGEOM_MESH, "wedge"

    return edit


class Told(Sensors):
    """Sensors that state a μ of their own, and may lack joint angles or sliding speeds."""

    def __init__(self, mu=None, joints=True, slip=True):
        super().__init__(joints)
        self.mu = mu
        self.slip = slip

    def contacts(self, true):
        table = true.table.copy()
        table[:, MU] = self.mu or table[:, MU]
        return replace(
            true,
            table=table,
            given=true.given - {"tendon_energy"} - (set() if self.slip else {"slip"}),
        )


def held(scene, edit=None, sensors=None, certificate=None, **gate):
    loop = Lockstep(Simulator(scene_with(scene, certificate, **gate), edit), 0.01, sensors)
    loop.grasp()
    return loop


@pytest.mark.parametrize("joints", [True, False])
@pytest.mark.parametrize(
    ("edit", "load"),
    [
        (None, [0, 0, 0, 0.06, 0, 0]),
        (None, [0, 6, 0, 0, 0, 6 * 0.022]),
        (None, [0, 8, 0, 0.048, 0, 0]),
        (flat_pads, [0, 0, 0, 0.15, 0, 0]),
    ],
    ids=["twist", "load at one finger", "drag with twist", "twist on flat pads"],
)
def test_no_counter_example_is_certified_at_failure(edit, load, joints):
    loop = held("pinch", edit, Told(joints=joints, slip=False), gate=False)
    seen = [loop.certificate for _ in ramp(loop, np.array(load), 2.0)]
    assert len(seen) < 1000, "it must fail"
    assert seen[100].verdict == "certified"
    assert all(certificate.verdict != "certified" for certificate in seen[-10:])
    if edit is None:
        assert seen[-10].margin > 0.8, "m_c alone would not have warned"


def test_a_power_grasp_at_rest_raises_no_alarm_although_it_uses_its_cones():
    loop = holding("cylinder", gate=False)
    limit = 0.8 * (loop.contacts.table[:, 3:6] * loop.contacts.table[:, 6:9]).sum()
    assert loop.certificate.margin < 0.85 * limit
    assert (loop.certificate.verdict, loop.certificate.load_method) == ("certified", "statics")


def test_prying_the_fingers_open_is_caught():
    loop = holding("cylinder", gate=False)
    seen = [loop.certificate for _ in ramp(loop, np.array([0, 0, 40, 0, 0, 0]), 3.0)]
    assert len(seen) < 1500
    assert seen[-10].margin > 1
    assert all(certificate.verdict != "certified" for certificate in seen[-10:])


@pytest.mark.parametrize(
    ("edit", "load", "weakest"),
    [
        (point_pads, [0, 0, 0, 1e-4, 0, 0], "twist about x"),
        (wedge(25), [0, 1, 0, 0, 0, 0], "twist about x"),
        (wedge(28), [0, 1, 0, 0, 0, 0], "force along +y"),
    ],
    ids=["point pinch", "wedge within the uncertainty", "wedge"],
)
def test_the_gate_does_not_squeeze_in_vain(edit, load, weakest):
    loop = Lockstep(Simulator(scene_with("pinch", grip_force=3), edit), 0.01)
    loop.controller.grasp()
    seen = []

    def note():
        if loop.certificate.contacts >= 2:
            seen.append((loop.certificate, grip_force(loop.contacts)))

    loop.run(1.0, note)
    loop.sim.disturbance[:] = load
    loop.run(1.0, note)
    assert {certificate.verdict for certificate, _ in seen[:100]} == {"change_grasp"}
    assert "no force closure" in seen[50][0].reason
    assert seen[50][0].weakest == weakest
    assert max(grip for _, grip in seen) < 5


@pytest.mark.parametrize(
    ("settings", "limit"),
    [
        ({"crush_force": 3.1}, "crush limit"),
        ({"energy_budget": 0.002}, "energy budget"),
        ({"tendon_stiffness": 1e3, "stall_tension": 11}, "servos' strength"),
    ],
)
def test_tighten_is_said_only_when_more_grip_is_available(settings, limit):
    loaded = pinch(drag=(0, 1.45, 0))
    assert Certifier().update(loaded).verdict == "tighten"
    certificate = Certifier(CertificateSettings(**settings)).update(loaded)
    assert certificate.verdict == "change_grasp"
    assert f"within the {limit} holds force along -y" in certificate.reason


def test_forces_outside_their_cones_are_never_certified():
    normals = np.array([[1.0, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]])
    forces = 3 * normals + np.outer([1, -1, 1, -1], [0, 0, 2])
    assert (
        Certifier().update(Contacts.from_arrays(-0.02 * normals, normals, forces)).verdict
        != "certified"
    )


def slippery(mu):
    def edit(spec):
        for geom in spec.geoms:
            geom.friction[0] = min(geom.friction[0], mu)

    return edit


def test_friction_a_fifth_lower_than_stated_still_holds_most_of_the_ramp():
    assert max(ramp(held("pinch", slippery(0.4), Told(mu=0.5)), DRAG, 1.0)) >= 0.6


@pytest.mark.parametrize("slip", [True, False], ids=["by sliding speed", "by position"])
def test_sliding_lowers_the_estimate_and_the_object_is_caught(slip):
    loop = held("pinch", slippery(0.25), Told(mu=0.5, slip=slip))
    for pull in np.linspace(0, 3.2, 1500):
        loop.sim.disturbance[1] = pull
        loop.tick()
    loop.run(0.5)
    assert loop.certificate.friction_scale == pytest.approx(0.5 * 0.9, rel=0.1)
    assert loop.certificate.verdict == "certified"
    assert 0.0001 < loop.sim.object_pose()[0][1] < 0.01
    loop.controller.release()
    loop.run(1.0)
    assert loop.certificate.friction_scale == 0.9


@pytest.mark.parametrize("joints", [True, False])
@pytest.mark.parametrize("scene", ["cylinder", "sphere", "fingertip"])
def test_the_sliding_of_closing_fingers_is_not_taken_for_low_friction(scene, joints):
    assert held(scene, sensors=Told(joints=joints)).certificate.friction_scale == 0.9


@pytest.mark.parametrize("scene", ["cylinder", "box", "sphere"])
def test_a_gated_hand_stays_certified_for_most_of_what_it_holds(scene):
    loop = holding(scene)
    verdicts = [
        loop.certificate.verdict for _ in ramp(loop, np.r_[loop.sim.scene.pull, 0, 0, 0], 2.0, 2.5)
    ]
    warned = next(tick for tick, verdict in enumerate(verdicts) if verdict != "certified")
    assert 1000 < warned < len(verdicts) - 10 < 2490
    assert warned > 0.7 * len(verdicts)


@pytest.mark.parametrize("hertz", [10, 20])
def test_a_vibration_that_reaches_the_cones_edge_is_not_smoothed_away(hertz):
    loop, ticks = holding("pinch", gate=False), []
    loop.controller.stop()
    for time in np.arange(0, 0.5, 0.002):
        loop.sim.disturbance[1] = 5.1 * np.sin(2 * np.pi * hertz * time)
        certificate = loop.tick()
        ticks.append((certificate.margin < 0.1, certificate.verdict, certificate.load_method))
    at_edge = [now for before, now in itertools.pairwise(ticks) if before[0] and now[0]]
    assert at_edge
    assert set(at_edge) <= {(True, "tighten", "statics"), (True, "change_grasp", "statics")}


@pytest.mark.parametrize("slip", [[0.05, 0.05], [0.05, 0]], ids=["both pads", "one pad"])
def test_a_grasp_that_slides_from_its_first_touch_shows_its_friction(slip):
    certifier = Certifier()
    sliding = [certifier.update(pinch(2, (0, 0, 0.4), slip=slip), 0.002 * k) for k in range(100)]
    assert {certificate.verdict for certificate in sliding[10:]} == {"tighten"}
    stopped = certifier.update(pinch(2.02, (0, 0, 0.4), slip=0), 0.2)
    assert (stopped.verdict, stopped.friction_scale) == ("tighten", pytest.approx(0.9 * 0.4))


def test_a_jolt_is_not_smoothed_away():
    loop = holding("pinch", gate=False)
    loop.sim.disturbance[1] = 8
    assert loop.run(0.014, lambda: loop.certificate.load_factor > 0.92), "the delay is 10 ms"


@pytest.mark.parametrize("joints", [True, False])
def test_the_ledger_counts_the_tendons(joints):
    loop = held("pinch", sensors=Told(joints=joints))
    true = stored_energy(loop.sim, loop.contacts)
    assert true <= loop.certificate.stored_energy <= 1.1 * true
    assert loop.certificate.tendon_energy > 0.8 * true


@pytest.mark.parametrize("budget", [2e-5, 2e-4])
def test_release_keeps_recoil_within_its_budget(budget):
    loop = holding("pinch", grip_force=9, recoil_budget=budget)
    loop.controller.release()
    kinetic = []
    while loop.certificate.grip_force > 0.1:
        loop.tick()
        kinetic.append(0.5 * loop.sim.model.dof_M0[:2] @ loop.sim.data.qvel[:2] ** 2)
    assert max(kinetic) <= budget
    assert len(kinetic) * 0.002 > 0.9 * 0.008 / (np.sqrt(budget / 1000) / 0.02)


def test_two_sides_of_a_palm_do_not_squeeze_each_other():
    normals = np.array([[1.0, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]])
    forces = normals * [[3], [3], [0.06], [0.06]] + np.outer([1, 1, 0, 0], [0, 0, 1.65])
    contacts = Contacts.from_arrays(
        -0.022 * normals, normals, forces, mu_torsion=0.003, finger=[0, 1, -1, -1]
    )
    assert Certifier().update(contacts).load_factor > 1


@pytest.mark.parametrize(
    ("contacts", "settings"),
    [
        (pinch(3.5, finger=None), {"tendon_stiffness": 500}),
        (pinch(basis=[1, 2]), {"assumed_load": 10}),
        (pinch(basis=[0, 1], torsion=[0.1, -0.1]), {}),
        (pinch(drag=(0, 0, 0.1), slip=0.2), {}),
        (pinch(drag=(0, 0, 1.1), force_error=0.3), {}),
        (pinch(torsion=[0.1, 0.1]), {}),
    ],
    ids=[
        "unlabelled tendons",
        "mixed bases",
        "measured twist",
        "sliding",
        "shear error",
        "twists that cancel",
    ],
)
def test_evidence_against_a_grasp_is_never_dropped(contacts, settings):
    assert Certifier(CertificateSettings(**settings)).update(contacts).verdict not in (
        "certified",
        "unknown",
    )


def test_a_shift_that_outlasts_its_load_becomes_the_new_rest_position():
    certifier = Certifier(scene=scene_with("pinch"))

    def hold(start, drag, shift):
        contacts = pinch(5, (0, 0, drag), link=[2, 3], frame="world")
        joints = {"thumb": 0.008 + shift, "index": 0.008 - shift}
        return [certifier.update(contacts, start + k / 100, joints) for k in range(200)][-1]

    hold(1, 0, 0)
    assert hold(3, 1, 0.001).finger_travel == pytest.approx(0.001)
    assert hold(5, 0, 0.001).finger_travel < 0.0002
