"""An MJCF that includes the user's own, starts with its hand open, and gives it a block to hold."""

import os
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from grasp_cert.core.arrays import Floats
from grasp_cert.model.draft.stroke import LEVEL, Stroke

BLOCK = "sample_block"
STAND = "sample_stand"
MOORING = "sample_mooring"
KEYFRAME = "open_round_sample"
STAND_BIT = 1 << 30  # of contype, so that the stand touches the block alone
STAND_THICKNESS = 0.002  # m, half
CLEARANCE = 0.001  # m from a fixed jaw
FURTHEST_OUT = 0.03  # m by which the block may be moved, to be clear of the palm
FACE = 0.7  # the block's height, over its width
# The included model's own defaults would otherwise apply to the block too.
PLAIN = {
    "friction": "1 0.003",
    "condim": "4",
    "solref": "0.01 1",
    "solimp": "0.9 0.95 0.001 0.5 2",
    "group": "0",
}
UP = np.array([0.0, 0, 1])


def moor(spec: mujoco.MjSpec, body: str) -> None:
    """Weld a robot with a free base to the world, which may have no floor."""
    weld = spec.add_equality(name=MOORING, type=mujoco.mjtEq.mjEQ_WELD, name1=body)
    weld.objtype = mujoco.mjtObj.mjOBJ_BODY
    weld.data[:] = 0.0  # where the model puts it
    weld.data[10] = 1.0  # torquescale
    weld.solimp[:2] = 0.99, 0.999


def staged(
    source: Path,
    spec: mujoco.MjSpec,
    target: Path,
    stroke: Stroke,
    mass: float,
    has_fixed_jaw: bool,
) -> str:
    """The text of the file `target`. `spec` is that of `source`."""
    root = Element("mujoco", model=target.stem)
    SubElement(root, "include", file=relative(source, target.parent))
    folders = {"meshdir": spec.meshdir, "texturedir": spec.texturedir}
    SubElement(
        root,
        "compiler",
        {key: relative(source.parent / name, target.parent) for key, name in folders.items()},
    )

    for weld in spec.equalities:
        if weld.name == MOORING:
            firm = {"solref": _text(weld.solref), "solimp": _text(weld.solimp)}
            SubElement(SubElement(root, "equality"), "weld", firm, name=MOORING, body1=weld.name1)

    axes = _axes(stroke.ends[1] - stroke.ends[0])
    width = float(np.linalg.norm(stroke.ends[1] - stroke.ends[0]))
    half = (np.array([1, FACE, FACE]) * width + np.abs(stroke.breadth @ axes) * [0, 1, 1]) / 2
    centre = stroke.ends.mean(axis=0) - has_fixed_jaw * CLEARANCE * axes[:, 0]
    turned = np.empty(4)
    mujoco.mju_mat2Quat(turned, axes.ravel())
    world = SubElement(root, "worldbody")
    block = SubElement(world, "body", name=BLOCK, pos=_text(centre), quat=_text(turned))
    SubElement(block, "freejoint")
    shape = {"type": "box", "size": _text(half), "mass": _text(mass)}
    collides = {"contype": "1", "conaffinity": str(2 * STAND_BIT - 1)}
    SubElement(block, "geom", PLAIN | shape | collides, rgba="0.2 0.55 0.85 1")

    lowest = int(np.argmax(np.abs(axes[2])))  # the block's axis that is nearest to upright
    down = -np.sign(axes[2, lowest]) * axes[:, lowest]
    below = centre + (half[lowest] + STAND_THICKNESS) * down
    size = half + 0.01
    size[lowest] = STAND_THICKNESS
    stand = SubElement(
        world, "body", name=STAND, pos=_text(below), quat=_text(turned), mocap="true"
    )
    friction = 0.3 + 1.5 * np.hypot(*down[:2]) / abs(down[2])
    plate = {"type": "box", "size": _text(size), "friction": _text(friction), "priority": "10"}
    plate["condim"] = "3"
    SubElement(
        stand,
        "geom",
        PLAIN | plate,
        contype=str(STAND_BIT),
        conaffinity="0",
        rgba="0.55 0.57 0.6 1",
    )

    start = {
        "qpos": _text(np.r_[stroke.start.qpos, centre, turned]),
        "ctrl": _text(stroke.start.ctrl),
    }
    SubElement(SubElement(root, "keyframe"), "key", start, name=KEYFRAME)
    indent(root)
    return tostring(root, encoding="unicode") + "\n"


def way_out(model: mujoco.MjModel, outward: Floats) -> Floats:
    """The least move that frees a staged model's block from the open hand; zero if none does."""
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, model.key(KEYFRAME).id)
    block, stand = model.body(BLOCK).id, model.body(STAND).id
    start = data.qpos[-7:-4].copy()
    for distance in np.arange(0.0, FURTHEST_OUT, 2 * CLEARANCE):
        data.qpos[-7:-4] = start + distance * outward
        mujoco.mj_forward(model, data)
        pairs = model.geom_bodyid[data.contact.geom[data.contact.dist < -CLEARANCE / 2]]
        if not any(block in pair and stand not in pair for pair in pairs):
            return distance * outward
    return np.zeros(3)


def relative(path: Path, folder: Path) -> str:
    return os.path.relpath(path.resolve(), folder.resolve())


def _axes(closing: Floats) -> Floats:
    """The block's axes as columns: x lies along the closing, and y is level."""
    x = closing / np.linalg.norm(closing)
    if abs(x[2]) < LEVEL:
        x = x * [1, 1, 0] / np.hypot(*x[:2])
    y = np.cross(UP, x) if np.hypot(*x[:2]) > 1e-3 else np.cross([1.0, 0, 0], x)
    y /= np.linalg.norm(y)
    return np.column_stack([x, y, np.cross(x, y)])


def _text(values: ArrayLike) -> str:
    return " ".join(f"{value:g}" for value in np.round(np.atleast_1d(np.asarray(values)), 6) + 0.0)
