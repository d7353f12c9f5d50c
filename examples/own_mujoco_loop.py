"""Grasp an object in your own MuJoCo loop, pull on it, and let go. It needs no ROS.

python examples/own_mujoco_loop.py [SCENE]
"""

import sys

import mujoco
import numpy as np

from grasp_cert import Controller, MujocoHand, load_scene

PULL_TIME = 3.0  # s

scene = load_scene(sys.argv[1] if len(sys.argv) > 1 else "pinch")
model = mujoco.MjModel.from_xml_path(str(scene.model))
data = mujoco.MjData(model)
if scene.keyframe:
    mujoco.mj_resetDataKeyframe(model, data, model.key(scene.keyframe).id)
hand = MujocoHand(model, data, scene, correct_solver=True)
controller = Controller(scene)


def step() -> None:
    mujoco.mj_step(model, data)
    hand.write(controller.step(hand.read()))


def finish_request() -> None:
    while controller.state.outcome == "pending":
        step()


def report(event: str) -> None:
    certificate = controller.certificate
    outcome = controller.state.outcome
    print(f"{event}: {outcome}, {certificate.verdict}, grip {certificate.grip_force:.1f} N")


controller.grasp()
finish_request()
report("closed")

for share in np.linspace(0, 1, round(PULL_TIME / model.opt.timestep)):
    data.body(scene.object).xfrc_applied[:3] = share * np.array(scene.pull)
    step()
report("pulled")

data.body(scene.object).xfrc_applied[:] = 0
controller.release()
finish_request()
report("opened")
