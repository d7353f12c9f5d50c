"""Pick up a hammer whose balance nobody described, and move the grasp to where the certificate says.

python examples/hammer.py
"""

from pathlib import Path

import mujoco
import numpy as np

from grasp_cert import Controller, MujocoHand, load_scene

HEIGHT = 0.05  # m
SPEED = 0.03  # m/s

scene = load_scene(Path(__file__).parent / "scenes" / "hammer.yaml")
model = mujoco.MjModel.from_xml_path(str(scene.model))
data = mujoco.MjData(model)
hand = MujocoHand(model, data, scene)
controller = Controller(scene)


def step() -> None:
    mujoco.mj_step(model, data)
    hand.write(controller.step(hand.read()))


def finish_request() -> None:
    while controller.state.outcome == "pending":
        step()


def move(axis: str, goal: float, stop_at: str = "") -> bool:
    """Move one axis of the gantry. Returns False if the verdict `stop_at` came first."""
    command = data.actuator(axis).ctrl
    steps = round(abs(goal - command[0]) / SPEED / model.opt.timestep)
    for position in np.linspace(command[0], goal, steps):
        command[0] = position
        step()
        if controller.certificate.verdict == stop_at:
            return False
    return True


for _ in range(4):
    controller.grasp()
    finish_request()
    if move("lift", HEIGHT, stop_at="change_grasp"):
        break
    shift = controller.certificate.shift[1]  # along the handle
    print(f"change_grasp: {controller.certificate.reason}")
    print(f"putting it down, and moving the grasp by {1000 * shift:.0f} mm")
    move("lift", 0.0)
    controller.release()
    finish_request()
    move("along", data.actuator("along").ctrl[0] + shift)

move("along", data.actuator("along").ctrl[0] - HEIGHT)
certificate = controller.certificate
lowest = min(data.geom(name).xpos[2] for name in ("handle", "head"))
print(
    f"carried {1000 * lowest:.0f} mm above the table: {certificate.verdict}, "
    f"with a grip of {certificate.grip_force:.1f} N"
)
