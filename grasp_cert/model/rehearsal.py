"""What the gate must know of a hand that it has never seen, measured by trying the model out."""

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.scene import Scene
from grasp_cert.sim.simulator import Simulator
from grasp_cert.sim.truth import grip_force

TICK = 0.01  # s
NUDGE = 0.01  # flexion
SETTLE, LONGEST_LAG = 0.2, 0.6  # s
CLEARANCE = 0.06  # flexion
SAFETY = 1.3
TRANSPORT = 0.04  # s from contacts to command, beside the actuator's own lag


def fitted(scene: Scene) -> Scene:
    """The scene with a stiffness for every actuator, and gate settings to suit. Given values stay."""
    hand = scene.hand()
    if all(actuator.stiffness for actuator in hand.actuators):
        return scene
    sim = Simulator(scene)
    limits = scene.certificate_settings()
    first_touch, rises = _squeeze(sim, limits.crush_force)
    stiffness = SAFETY * rises.max() / np.abs(hand.travel)
    gains, springs = (
        sim.model.actuator_gainprm[sim.parts.actuators, 0],
        -sim.model.actuator_biasprm[sim.parts.actuators, 1],
    )
    spring = np.where(
        springs > 0, gains**2 / np.maximum(springs, 1e-12), stiffness**2 / limits.contact_stiffness
    )
    data = scene.model_dump()
    for finger in data["fingers"].values():
        for name, entry in finger["actuators"].items():
            if not entry["stiffness"]:
                index = hand.actuator_names.index(name)
                entry["stiffness"], entry["spring"] = (
                    stiffness[index],
                    entry["spring"] or spring[index],
                )
    data["gate"] = {
        "latency": TRANSPORT + _lag(sim),
        "approach_force": limits.crush_force / 2,
        "usual_stiffness": max(float(np.median(rises) / rises.max()) / SAFETY, 0.01),
        "clear_flexion": max(first_touch - CLEARANCE, 0.0),
    } | data["gate"]
    return Scene.model_validate(data)


def _squeeze(sim: Simulator, crush_force: float) -> tuple[float, Floats]:
    """Close in small steps up to the crush limit. Returns the first touch and the slopes after it."""
    forces, first_touch = [0.0], 1.0
    for flexion in np.arange(NUDGE, 1, NUDGE):
        sim.command = sim.hand.commands(np.full(len(sim.command), flexion))
        settled = [grip_force(sim.step(TICK)) for _ in range(round(SETTLE / TICK))]
        forces.append(float(np.median(settled[len(settled) // 2 :])))
        first_touch = min(first_touch, float(flexion)) if any(settled) else first_touch
        if forces[-2] > 0 and forces[-1] > crush_force:
            break
    if not max(forces):
        raise GraspCertError(
            f"closing the hand never presses on {sim.scene.object!r}. Check that it rests within reach, "
            "and that `open` and `closed` are the right way round"
        )
    rises = np.diff(forces) / NUDGE
    return first_touch, rises[rises > 0]


def _lag(sim: Simulator) -> float:
    """How far the free fingers trail a steady command, from their response to a small step."""
    sim.reset()
    sim.model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)
    lengths = []
    for flexion in (0.1, 0.12):
        sim.command = sim.hand.commands(np.full(len(sim.command), flexion))
        lengths = [sim.data.actuator_length[sim.parts.actuators]]
        for _ in range(round(LONGEST_LAG / TICK)):
            sim.step(TICK)
            lengths.append(sim.data.actuator_length[sim.parts.actuators])
    to_go = np.abs(np.array(lengths) - lengths[-1])
    return float(TICK * np.minimum(to_go / np.maximum(to_go[0], 1e-12), 1).sum(axis=0).max())
