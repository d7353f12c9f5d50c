"""everyday objects shaken at 3 Hz and 0.3 g, by the MuJoCo arms in GRASP_CERT_BENCH_HANDS

The least fixed grip that holds each object through the same shake is the control.
"""

import math
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import mujoco
import numpy as np
from support.hands import drafted
from support.unknown_objects import with_unknown_object

from benchmarks.grippers import MODELS
from benchmarks.report import show
from grasp_cert import Controller, MujocoHand, Scene
from grasp_cert.model.draft.staging import BLOCK, STAND
from grasp_cert.sim.truth import grip_force

MASSES = (0.03, 0.08, 0.15, 0.3)  # kg
RATE, SHAKE = 3.0, 0.3 * 9.81  # Hz, and m/s²
SHOULDER = 1  # the arm's actuator that shakes
LOWERING, STILL, SHAKING = 0.5, 1.0, 3.0  # s
PERIOD = 0.004  # s between the controller's steps
HELD = 0.005  # m of sliding
FIXED_GRIPS = (0.5, 0.7, 1, 1.4, 2, 2.8, 4, 5.6, 8, 11, 16)  # N


class Carry(NamedTuple):
    slid: float  # m
    peak: float  # N
    certified: float  # share of the time aloft
    shake: float  # m/s², of the palm


def carry(scene: Scene, seed: int, swing: float) -> Carry:
    """The stand is lowered away, and then the shoulder swings by this many radians."""
    model, data = with_unknown_object(scene, seed)
    block, stand, palm = data.body(BLOCK), model.body(STAND), data.body(scene.palm)
    heavier = MASSES[seed] / model.body(BLOCK).mass[0]
    model.body(BLOCK).mass *= heavier
    model.body(BLOCK).inertia *= heavier
    mujoco.mj_setConst(model, mujoco.MjData(model))
    hand, controller = MujocoHand(model, data, scene, correct_solver=True), Controller(scene)

    def step() -> float:
        mujoco.mj_step(model, data, max(round(PERIOD / model.opt.timestep), 1))
        observation = hand.read()
        hand.write(controller.step(observation))
        return grip_force(observation.contacts)

    def in_palm() -> np.ndarray:
        return (block.xpos - palm.xpos) @ palm.xmat.reshape(3, 3)

    controller.grasp()
    while controller.state.outcome == "pending":
        step()
    began, start, shoulder = data.time, in_palm(), data.ctrl[SHOULDER]
    height = data.mocap_pos[stand.mocapid[0], 2]
    grips, verdicts, places = [], [], []
    while (time := data.time - began) < LOWERING + STILL + SHAKING:
        data.mocap_pos[stand.mocapid[0], 2] = height - 0.1 * min(time / LOWERING, 1.5) ** 3
        shaking = max(time - LOWERING - STILL, 0.0)
        data.ctrl[SHOULDER] = shoulder + swing * min(shaking, 1) * math.sin(math.tau * RATE * time)
        grips.append(step())
        verdicts += [controller.certificate.verdict == "certified"] * (time > LOWERING)
        places += [palm.xpos.copy()] * (shaking > SHAKING - 1)
        if (slid := float(np.linalg.norm(in_palm() - start))) > 4 * HELD:
            return Carry(slid, max(grips), 0.0, math.nan)
    reach = np.linalg.norm(np.ptp(places, axis=0)) / 2
    return Carry(slid, max(grips), float(np.mean(verdicts)), reach * (math.tau * RATE) ** 2)


def rows(source: Path) -> list[tuple[object, ...]]:
    with tempfile.TemporaryDirectory() as folder:
        scene = drafted(source, Path(folder))
        swing = 0.01 * SHAKE / carry(scene, 0, 0.01).shake
        found = []
        for seed, mass in enumerate(MASSES):
            fixed = (
                scene.with_settings(gate={"gate": False, "grip_force": n}) for n in FIXED_GRIPS
            )
            holds = (carry(each, seed, swing).slid < HELD for each in fixed)
            least = next((n for n, held in zip(FIXED_GRIPS, holds, strict=True) if held), math.nan)
            ours = carry(scene, seed, swing)
            allowed = np.fmax(3 * least, 2 * scene.gate_settings().grip_force)
            figures = f"{ours.shake / 9.81:.2f}", least, f"{ours.peak:.1f}", f"{allowed:.1f}"
            share = f"{ours.certified:.0%}"
            found.append((source.name, mass, *figures, share, f"{1000 * ours.slid:.1f}"))
    return found


def run() -> None:
    if not MODELS:
        sys.exit("name the models of some arms in GRASP_CERT_BENCH_HANDS, parted by colons")
    columns = ("Arm", "kg", "g", "Least fixed, N", "Peak, N", "Target, N", "Certified", "Slid, mm")
    show(columns, [row for source in MODELS for row in rows(source)])
