"""Whatever the fingers touch is the object, and one controller picks one thing after another."""

import mujoco
import numpy as np
import pytest
from support.glitches.worlds import description

from grasp_cert import Controller, MujocoHand, load_scene
from grasp_cert.studies.lockstep import Lockstep

ASIDE = (0.05, 0.15, -0.015)
BETWEEN = (0.05, 0.0, -0.015)


def scene_naming(name):
    keys = description("arm").model_dump(exclude={"object"})
    return load_scene(keys | ({"object": name} if name else {}))


class OwnLoop:
    """The arm's world, with the scene's block set aside and more bodies in it."""

    def __init__(self, scene, bodies, is_loose=True):
        spec = mujoco.MjSpec.from_file(str(scene.model))
        spec.body("object").pos = ASIDE
        for name, (position, half_width) in bodies.items():
            body = spec.worldbody.add_body(name=name, pos=position)
            if is_loose:
                body.add_freejoint(name=name)
            size = (0.018, half_width, 0.025)
            body.add_geom(
                spec.find_default("object"), type=mujoco.mjtGeom.mjGEOM_BOX, size=size, mass=0.1
            )
        self.model = spec.compile()
        self.data = mujoco.MjData(self.model)
        self.hand = MujocoHand(self.model, self.data, scene)
        self.controller = Controller(scene)
        self.peak = 0.0
        self.verdicts = set()

    def run(self, duration):
        """The peak is MuJoCo's own force on the left jaw, whatever that touches."""
        for _ in range(round(duration / 0.005)):
            mujoco.mj_step(self.model, self.data, 5)
            self.hand.write(self.controller.step(self.hand.read()))
            mujoco.mj_rnePostConstraint(self.model, self.data)
            self.verdicts.add(self.controller.certificate.verdict)
            force = np.zeros(6)
            pressing = 0.0
            for index, geoms in enumerate(self.data.contact.geom):
                if self.model.body("left").id in self.model.geom_bodyid[geoms]:
                    mujoco.mj_contactForce(self.model, self.data, index, force)
                    pressing += force[0]
            self.force, self.peak = pressing, max(self.peak, pressing)


@pytest.mark.parametrize("named", ["object", None])
def test_a_body_that_the_scene_does_not_name_is_judged_and_limited(named):
    loop = OwnLoop(scene_naming(named), {"other": (BETWEEN, 0.02)})
    loop.controller.set_goal({"left": 1})
    loop.run(2.0)
    certificate = loop.controller.certificate
    assert (certificate.verdict, loop.controller.state.outcome) == ("certified", "held")
    assert certificate.grip_force == pytest.approx(loop.force, rel=0.01)
    assert 15 < loop.peak <= 20


def test_two_bodies_in_a_row_are_limited_and_never_certified_as_one():
    row = {name: ((0.05, side * 0.01, -0.015), 0.01) for name, side in (("near", 1), ("far", -1))}
    loop = OwnLoop(scene_naming(None), row)
    loop.controller.set_goal({"left": 1})
    loop.run(2.0)
    assert 5 < loop.peak <= 20
    assert loop.controller.certificate.grip_force == pytest.approx(loop.force, rel=0.05)
    assert "certified" not in loop.verdicts


def test_a_fixed_post_is_no_object_but_is_not_crushed():
    loop = OwnLoop(scene_naming(None), {"post": (BETWEEN, 0.02)}, is_loose=False)
    loop.controller.grasp()
    loop.run(2.0)
    assert 1 < loop.peak <= 20
    assert (loop.verdicts, loop.controller.state.outcome) == ({"no_contact"}, "missed")


def test_one_controller_picks_one_thing_after_another():
    loop = OwnLoop(
        scene_naming(None), {"wide": (BETWEEN, 0.028), "thin": ((0.05, -0.15, -0.015), 0.01)}
    )
    for leaving, coming in ((None, None), ("wide", "thin")):
        if leaving:
            loop.data.joint(leaving).qpos[0] = -0.1
            loop.data.joint(coming).qpos[1] = 0.0
        loop.controller.grasp()
        loop.run(2.5)
        assert (loop.controller.state.outcome, loop.controller.certificate.verdict) == (
            "held",
            "certified",
        )
        assert loop.force == pytest.approx(2, rel=0.2)
        loop.controller.release()
        loop.run(1.5)
        assert loop.controller.state.outcome == "released"


def test_the_sim_runs_a_scene_that_names_no_object():
    loop = Lockstep(scene_naming(None))
    loop.grasp()
    assert loop.certificate.verdict == "certified"
    assert loop.sim.model.body(loop.sim.parts.object_body).name == "object"


@pytest.mark.parametrize("name", ["arm", "cup"])
def test_a_controller_that_is_reset_does_exactly_what_a_new_one_does(name):
    scene = description(name)
    controller = Controller(scene)

    def run():
        loop, steps = Lockstep(scene, 0.01, controller=controller), []
        controller.grasp()
        loop.run(
            1.5, lambda: steps.append((*loop.sim.command, repr(loop.certificate), controller.state))
        )
        return steps

    first = run()
    controller.stop()
    controller.reset()
    assert run() == first
