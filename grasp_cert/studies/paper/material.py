"""Slices 8 and 9: strain inside the object, against the run-time ledger."""

import math
from typing import Any

import mujoco
import numpy as np

from grasp_cert.certificate.certifier import Certifier
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Certificate
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import Contacts
from grasp_cert.studies.paper.finding import Finding, Row

SIDE = 0.045  # m
YOUNG = 5e4  # Pa
SQUEEZE = 0.006  # m
SQUEEZE_TIME = 1.5  # s
# Stiff contacts with priority, or they would take much of the work themselves.
BLOCK = f"""
<mujoco>
  <option timestep="0.0002" gravity="0 0 0"><flag energy="enable"/></option>
  <worldbody>
    <geom type="plane" size="1 1 1" pos="0 0 {-SIDE / 2 - 0.001}"/>
    <body mocap="true" pos="0 0 {SIDE / 2 + 0.001}"><geom type="box" pos="0 0 0.05" size="0.1 0.1 0.05"/></body>
    <flexcomp name="block" type="grid" dim="3" count="4 4 4" spacing="{SIDE / 3} {SIDE / 3} {SIDE / 3}" radius="0.001" mass="0.3">
      <elasticity young="{YOUNG}" poisson="0" damping="0.002"/>
      <contact priority="1" condim="3" solimp="0.999 0.9999 0.001" solref="0.002 1" selfcollide="none"/>
    </flexcomp>
  </worldbody>
</mujoco>"""

RELAXED = 2000.0  # N/m
MAXWELL = 6000.0  # N/m
TAU = 0.2  # s
DEPTH = 0.005  # m
LOADING = 0.022  # s
STEP = 0.0005  # s


def flex_block(axes: Any) -> Finding:
    model = mujoco.MjModel.from_xml_string(BLOCK)
    if discrete := getattr(
        mujoco.mjtIntegrator, "mjINT_DISCRETE", None
    ):  # MuJoCo 4's elasticity needs it
        model.opt.integrator = discrete
    data = mujoco.MjData(model)
    certifier = Certifier(CertificateSettings(deformable=True))
    top = data.mocap_pos[0, 2]
    trace = []
    for squeezed in np.linspace(0, SQUEEZE, round(SQUEEZE_TIME / model.opt.timestep / 5)):
        data.mocap_pos[0, 2] = top - squeezed
        mujoco.mj_step(model, data, 5)
        contacts, reaction = _plate_contacts(model, data)
        certificate = certifier.update(contacts, data.time)
        trace.append(
            (
                squeezed,
                reaction,
                certificate.stored_energy,
                certificate.stored_energy - certificate.body_energy,
                data.energy[0],
            )
        )
    travel, force, ledger, contact, reported = np.transpose(trace)
    work = np.r_[0, np.cumsum(np.diff(travel) * (force[1:] + force[:-1]) / 2)]
    for label, values, style in (
        ("work, ∫F dδ", work, "-"),
        ("our ledger", ledger, "--"),
        ("contacts alone", contact, "-"),
        ("MuJoCo's energy", reported, ":"),
    ):
        axes.plot(1000 * travel, 1000 * values, style, label=label)
    axes.set(xlabel="compression, mm", ylabel="mJ")
    rows = [
        Row(
            "Strain energy at 6 mm, ∫F dδ",
            "195.7 mJ",
            f"{1000 * work[-1]:.1f} mJ",
            f"{1000 * ledger[-1]:.1f} mJ in the ledger",
        ),
        Row("The simulator's reported energy", "0.00 mJ", f"{1000 * reported[-1]:.2f} mJ"),
        Row("Seen by contact depth alone", "", f"{1000 * contact[-1]:.2f} mJ"),
        Row("Linear elasticity, ½ E h δ²", "", f"{500 * YOUNG * SIDE * SQUEEZE**2:.1f} mJ"),
    ]
    difference = "The paper does not give its block. Ours is a 45 mm flexcomp cube of 50 kPa, which softens a little at this strain. The ledger has `deformable` on."
    return Finding("A finite-element block", rows, difference, "None.")


def _plate_contacts(model: mujoco.MjModel, data: mujoco.MjData) -> tuple[Contacts, float]:
    """The contacts, with a plate for each finger, and the upper plate's force."""
    found = data.contact
    wrench = np.zeros(6)
    pressing = np.zeros(data.ncon)
    for index in range(data.ncon):
        mujoco.mj_contactForce(model, data, index, wrench)
        pressing[index] = wrench[0]
    upper = found.geom.max(axis=1) == 1
    normals = np.outer(np.where(upper, -1.0, 1.0), [0, 0, 1])
    contacts = Contacts.from_arrays(
        found.pos,
        normals,
        normals * pressing[:, None],
        finger=upper,
        depth=-found.dist,
        frame="world",
    )
    return contacts, float(pressing[upper].sum())


def solid_history(depths: Floats) -> tuple[Floats, Floats]:
    """Force and true stored energy of the Standard Linear Solid, for depths a `STEP` apart."""
    arm = np.zeros(len(depths))
    decay = math.exp(-STEP / TAU)
    for k in range(1, len(depths)):
        arm[k] = arm[k - 1] * decay + (depths[k] - depths[k - 1]) * TAU / STEP * (1 - decay)
    return RELAXED * depths + MAXWELL * arm, (RELAXED * depths**2 + MAXWELL * arm**2) / 2


def squeeze(depths: Floats, forces: Floats, declared: bool, drag: float = 0.0) -> list[Certificate]:
    """The certificates of two soft pads that squeeze the solid."""
    material = {
        "relaxed_stiffness": RELAXED,
        "maxwell_stiffness": MAXWELL,
        "relaxation_time": TAU,
        "material_uncertainty": 0.0,
    }
    limits = {"crush_force": 1e3, "energy_budget": 10.0, "deformable": True}
    certifier = Certifier(CertificateSettings().updated(limits | (material if declared else {})))
    normals = np.array([[1.0, 0, 0], [-1.0, 0, 0]])
    return [
        certifier.update(
            Contacts.from_arrays(
                normals * (depth / 2 - 0.022),
                normals,
                normals * max(force, 0) + [0, drag / 2, 0],
                finger=[0, 1],
                energy=0,
                mu_torsion=0.003,
            ),
            k * STEP,
        )
        for k, (depth, force) in enumerate(zip(depths, forces, strict=True))
    ]


def viscoelastic_credit(axes: Any) -> Finding:
    times = np.arange(round((LOADING + 5 * TAU) / STEP) + 1) * STEP
    depths = DEPTH * np.minimum(times / LOADING, 1)
    forces, energies = solid_history(depths)
    ledgers = {
        declared: np.array([each.stored_energy for each in squeeze(depths, forces, declared)])
        for declared in (True, False)
    }
    rows = [
        Row(
            f"After {label}: force / energy",
            paper,
            f"{forces[k]:.2f} N / {1000 * energies[k]:.1f} mJ",
            f"{1000 * ledgers[True][k]:.1f} mJ declared, {1000 * ledgers[False][k]:.1f} mJ unmeasured",
        )
        for label, paper, k in (
            (label, paper, round((LOADING + held) / STEP))
            for label, paper, held in (
                ("loading", "38.4 N / 100 mJ", 0),
                ("τ", "20.5 N / 34 mJ", TAU),
                ("5τ", "10.2 N / 25 mJ", 5 * TAU),
            )
        )
    ]
    rates = np.logspace(-2, 2, 401)
    storage = RELAXED + MAXWELL * rates**2 / (1 + rates**2)
    loss = MAXWELL * rates / (1 + rates**2)
    eaten = np.pi / 4 * loss / (storage / 2 + np.pi / 4 * loss)  # of the work of a quarter cycle
    rows += [
        Row(
            "Largest share lost to hysteresis",
            "75% near ωτ = 1",
            f"k₁/(k∞+k₁) = {MAXWELL / (RELAXED + MAXWELL):.0%}",
            f"{eaten.max():.0%} at ωτ = {rates[eaten.argmax()]:.2f}",
        ),
        Row(
            "Compression within the same budget",
            "2 times",
            f"{math.sqrt(1 + MAXWELL / RELAXED):.0f} times",
            f"only if slow: a fast squeeze passes through {1000 * solid_history(2 * depths)[1].max():.0f} mJ",
        ),
    ]
    for label, values, style in (
        ("true", energies, "-"),
        ("ledger, declared", ledgers[True], "--"),
        ("ledger, unmeasured", ledgers[False], ":"),
    ):
        axes.plot(times, 1000 * values, style, label=label)
    axes.set(xlabel="time, s", ylabel="stored energy, mJ")
    axes.legend(loc="lower right")
    inset = axes.inset_axes([0.5, 0.48, 0.45, 0.35], xscale="log", xlabel="ωτ", ylabel="share lost")
    inset.plot(rates, eaten, "C3")
    difference = (
        "The paper's first row pairs the force after a ramp with the energy after a step. Its 75% is the relaxing share of the stiffness, not a loop's loss. "
        "The credit holds only at held position, and relaxation takes 73% of the grip with it, so we check slip at the relaxed force."
    )
    return Finding(
        "Relaxation and its credit",
        rows,
        difference,
        "k∞ = 2000 N/m, k₁ = 6000 N/m, τ = 0.2 s, 5 mm loaded in 22 ms.",
    )
