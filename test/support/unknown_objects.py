"""A grasp in a user's own loop, on an object that the scene does not describe."""

from collections import deque
from typing import NamedTuple

import mujoco
import numpy as np

from grasp_cert import Controller, MujocoHand
from grasp_cert.files.scene import Scene
from grasp_cert.model.draft.staging import BLOCK, KEYFRAME, STAND
from grasp_cert.model.empty_hand import EmptyHand
from grasp_cert.sim.truth import grip_force

WIDTHS = (0.25, 0.75)  # of the opening
OFF_CENTRE = 0.002  # m
LONGEST = 6.0  # s
WATCHED = 0.5  # s after the outcome


class Result(NamedTuple):
    outcome: str
    time: float  # s
    peak: float  # share of the crush limit
    grip: float  # share of the asked one
    moved: float  # m
    verdict: str

    @property
    def is_good(self) -> bool:
        is_gentle = self.peak <= 1 and abs(self.grip - 1) <= 0.25 and self.moved < 0.005
        return (
            self.outcome == "held" and self.time <= 3 and is_gentle and self.verdict == "certified"
        )


def with_unknown_object(scene: Scene, seed: int) -> tuple[mujoco.MjModel, mujoco.MjData]:
    """The drafted world, with a block or an upright cylinder of another width, mass and place."""
    opening = scene.opening.open if scene.opening else EmptyHand(scene).opening()
    rng = np.random.default_rng(seed)
    spec = mujoco.MjSpec.from_file(str(scene.model))
    block = spec.body(BLOCK)
    geom = block.geoms[0]
    half = rng.uniform(*WIDTHS) * opening / 2
    along = rng.uniform(-OFF_CENTRE, OFF_CENTRE)
    if len(scene.fingers) == 1:  # beside the fixed jaw
        along = geom.size[0] - half - abs(along)
    geom.size[0] = half
    geom.mass *= rng.uniform(0.5, 2)
    if seed % 2 and len(scene.fingers) <= 2:
        geom.type = mujoco.mjtGeom.mjGEOM_CYLINDER
        geom.size[1] = geom.size[2]
    spec.body(STAND).geoms[0].size[:2] += half
    model = spec.compile()
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, model.key(KEYFRAME).id)
    mujoco.mj_kinematics(model, data)
    data.qpos[-7:-4] += along * data.body(BLOCK).xmat[::3]
    mujoco.mj_forward(model, data)
    return model, data


def attempt(
    scene: Scene,
    seed: int,
    delay: float = 0.0,
    excess: float | None = None,
    contact_time: float = 0.0,
) -> Result:
    """One grasp in a user's own loop, whose observations are `delay` seconds late.

    With `excess`, the controller is told a width that is larger than the object's by so much (m).
    A short `contact_time` (s) makes every contact hard.
    """
    model, data = with_unknown_object(scene, seed)
    if contact_time:
        model.geom_solref[:, 0] = contact_time
    hand = MujocoHand(model, data, scene, correct_solver=True)
    controller = Controller(scene)
    late = deque([hand.read()], maxlen=1 + round(delay / model.opt.timestep))
    start = data.body(BLOCK).xpos.copy()
    if excess is None:
        controller.grasp()
    else:
        width = 2 * model.geom_size[model.body(BLOCK).geomadr[0], 0]
        controller.grasp(width=max(width + excess, 1e-4))
    peak = 0.0
    ended = LONGEST
    while data.time < ended + WATCHED:
        mujoco.mj_step(model, data)
        late.append(hand.read())
        if len(late) == late.maxlen:
            hand.write(controller.step(late[0]))
        peak = max(peak, grip_force(late[-1].contacts))
        if controller.state.outcome != "pending":
            ended = min(ended, data.time)
    return Result(
        controller.state.outcome,
        ended,
        peak / scene.certificate_settings().crush_force,
        grip_force(late[-1].contacts) / scene.gate_settings().grip_force,
        float(np.linalg.norm(data.body(BLOCK).xpos - start)),
        controller.certificate.verdict,
    )
