"""Slices 1, 2 and 5: the pinch rig in MuJoCo."""

from typing import Any

import mujoco
import numpy as np

from grasp_cert.control.controller import Controller
from grasp_cert.files.scene import load_scene
from grasp_cert.sim.sensors import TICK
from grasp_cert.sim.simulator import Simulator
from grasp_cert.sim.truth import grip_force
from grasp_cert.studies.lockstep import Lockstep
from grasp_cert.studies.margin_gate import MarginController
from grasp_cert.studies.paper.finding import Finding, Row
from grasp_cert.studies.ramp import ramp

SOFT_PADS = (-15000.0, -60.0)  # solref: springy, about 2 N/mm
DELAY = 0.01  # s
NOT_FITTED = "None. The effect is measured on our SG90-scale pinch rig."
DIRECTIONS = ("force x (grip axis)", "force y", "force z", "twist about x", "torque y", "torque z")
TORQUE_LENGTH = 0.022  # m, the block's half-width


def _holding(controller: str) -> Lockstep:
    scene = load_scene("pinch").with_settings(gate={"gate": controller != "fixed grip"})
    kind = MarginController if controller == "m_c gate" else Controller
    loop = Lockstep(scene, DELAY, controller=kind(scene))
    loop.grasp()
    return loop


def runtime_gate(axes: Any) -> Finding:
    held = {}
    for controller in ("fixed grip", "m_c gate", "our gate"):
        for duration in (1.0, 0.25):
            loop = _holding(controller)
            trace = [
                (11.1 * share, grip_force(loop.contacts))
                for share in ramp(loop, np.array([0, 11.1, 0, 0, 0, 0]), duration)
            ]
            held[controller, duration] = f"{trace[-1][0] / 11.1:.0%}"
            if duration == 1:
                axes.plot(*np.transpose(trace), marker="x", markevery=[-1], label=controller)
    axes.plot([0, 10], [0, 10], "k:", label="Coulomb's limit")
    axes.set(xlabel="drag, N (a cross marks failure)", ylabel="grip, N")
    rows = [
        Row("Ramp held by a fixed grip, 1 s", "45%", held["fixed grip", 1.0]),
        Row("Ramp held with the gate, 1 s", "87%", held["m_c gate", 1.0], held["our gate", 1.0]),
        Row("The same over 0.25 s", "", held["m_c gate", 0.25], held["our gate", 0.25]),
    ]
    difference = (
        "Both of the paper's figures are close to ratios of its settings: starting grip and crush limit over the ramp's end. "
        "Ours are 5 N and 10 N over 11.1 N, plus the time that the block takes to move 2 mm. "
        "A gate that only reacts to m_c falls behind a fast ramp; ours sets its reserve by the load's rate."
    )
    return Finding("The runtime gate", rows, difference, NOT_FITTED)


def envelope(axes: Any) -> Finding:
    held = {}
    for offset, controller in enumerate(("fixed grip", "our gate")):
        loops = (_holding(controller) for _ in DIRECTIONS)
        peaks = np.diag([12, 12, 12, *[TORQUE_LENGTH * size for size in (2, 12, 12)]])
        shares = [
            max(ramp(loop, peak, 2.0, longest=2.0)) for loop, peak in zip(loops, peaks, strict=True)
        ]
        held[controller] = np.array(shares) * [12, 12, 12, 2, 12, 12]
        axes.barh(np.arange(6) + 0.4 * offset - 0.2, held[controller], 0.4, label=controller)
    axes.set(
        yticks=range(6), yticklabels=DIRECTIONS, xlabel="load at failure, N (torques over 22 mm)"
    )
    fixed = held["fixed grip"]
    gated = held["our gate"]
    rows = [
        Row(f"Failure load, {name}", "", f"{fixed[k]:.2f} N fixed", f"{gated[k]:.2f} N gated")
        for k, name in enumerate(DIRECTIONS)
    ]
    rows += [
        Row(
            "Weakest direction",
            "twist about the grip axis",
            DIRECTIONS[fixed.argmin()],
            DIRECTIONS[gated.argmin()],
        ),
        Row(
            "The gate's gain in it",
            "0.25 to 0.46 (1.84 times)",
            "",
            f"{gated.min() / fixed.min():.2f} times",
        ),
    ]
    difference = (
        "The paper gives no scale for its numbers, so only the ratio compares. Failure is 2 mm or 5° of motion. "
        "Along the grip axis that comes from tendon stretch, not from slip."
    )
    return Finding("The envelope, probed to failure", rows, difference, NOT_FITTED)


def blind_spot(axes: Any) -> Finding:
    stored = {}
    reported = {}
    snapped = {}
    gentle = {}
    for name, budget in (("naive", 1.0), ("aware", 0.01)):
        scene = load_scene("pinch").with_settings(certificate={"energy_budget": budget})
        loop = Lockstep(scene, DELAY)
        loop.sim.model.opt.enableflags |= int(mujoco.mjtEnableBit.mjENBL_ENERGY)
        loop.sim.model.geom_solref[:] = SOFT_PADS
        loop.sim.model.geom_solimp[:, :2] = 0.9
        loop.controller.set_goal(dict.fromkeys(scene.fingers, 1.0))
        loop.run(3.0, lambda loop=loop: loop.certificate.grip_force > 0)  # type: ignore[misc]
        at_touch = loop.sim.data.energy[0]
        loop.run(3.0)
        stored[name] = loop.certificate.stored_energy
        reported[name] = loop.sim.data.energy[0] - at_touch
        snapped[name] = _recoil(loop.sim.copy(), _cut_tendons)
        loop.controller.release()
        gentle[name] = _recoil(loop.sim, lambda _, loop=loop: loop.tick())
    for offset, (label, values) in enumerate(
        {
            "stored": stored,
            "seen by MuJoCo's energy": reported,
            "recoil when let go at once": snapped,
        }.items()
    ):
        axes.bar_label(
            axes.bar(
                np.arange(2) + 0.25 * offset - 0.25,
                [1000 * value for value in values.values()],
                0.25,
                label=label,
            ),
            fmt="%.1f",
        )
    axes.set(xticks=range(2), xticklabels=list(stored), ylabel="mJ")
    rows = [
        Row("Stored energy, naive", "296.9 mJ", f"{1000 * stored['naive']:.1f} mJ"),
        Row(
            "Of that, in the simulator's reported energy",
            "about 0",
            f"{1000 * reported['naive']:.2f} mJ",
        ),
        Row("Stored energy, aware", "3.4 mJ", f"{1000 * stored['aware']:.1f} mJ"),
        Row(
            "Recoil, naive",
            "13.6 mJ",
            f"{1000 * snapped['naive']:.3f} mJ",
            f"{1000 * gentle['naive']:.3f} mJ with `release`",
        ),
        Row(
            "Recoil, aware",
            "0.8 mJ",
            f"{1000 * snapped['aware']:.3f} mJ",
            f"{1000 * gentle['aware']:.3f} mJ with `release`",
        ),
    ]
    difference = (
        "The naive grip goes to the crush limit; the aware one has a 10 mJ budget. The pads are softened for this slice. Our rig is weaker than the paper's, and most of its "
        "energy is in the tendons, which the paper does not count. Recoil is the jaws' peak kinetic energy while they still touch."
    )
    return Finding("The stored-energy blind spot", rows, difference, NOT_FITTED)


def _cut_tendons(sim: Simulator) -> None:
    sim.data.ctrl[:] = sim.hand.open
    mujoco.mj_step(sim.model, sim.data)


def _recoil(sim: Simulator, step: Any) -> float:
    jaws = sim.model.jnt_dofadr[sim.parts.finger_joints()]
    masses = sim.model.dof_M0[jaws]
    peak = 0.0
    for _ in range(round(2.0 / TICK)):
        step(sim)
        if not sim.is_touched():
            break
        peak = max(peak, 0.5 * masses @ sim.data.qvel[jaws] ** 2)
    return peak
