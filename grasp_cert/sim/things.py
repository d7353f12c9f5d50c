"""What an emulated hand meets: an object that no scene describes, and its own other fingers."""

import re
from collections.abc import Callable
from typing import NamedTuple

import mujoco
import numpy as np

from grasp_cert.core.errors import unknown_name
from grasp_cert.files.scene import Scene
from grasp_cert.model.scene_model import OBJECT, SceneModel, load_model
from grasp_cert.model.self_contact import colliding_with_itself

NOTHING = "none"
SCENES_OWN = "scene"
RANDOM = re.compile(r"(random|small)(?:-(\d{1,9}))?")
LYING = (0.5**0.5, 0.5**0.5, 0.0, 0.0)  # turns a cylinder's axis from z to y


class Thing(NamedTuple):
    """A rigid object. Its long side lies along y, across the shipped hand's palm."""

    shape: str  # ellipsoid, cylinder or box
    half: tuple[float, float, float]  # m, from its centre along x, y and z
    mass: float  # kg
    friction: float
    shift: tuple[float, float] = (0.0, 0.0)  # m along x and y, from the scene's own object


THINGS = {
    "egg": Thing("ellipsoid", (0.022, 0.029, 0.022), 0.06, 0.6),
    "cup": Thing("cylinder", (0.036, 0.045, 0.036), 0.25, 0.6),
    "can": Thing("cylinder", (0.033, 0.058, 0.033), 0.35, 0.6),
}


def default_thing(contacts: str) -> str:
    """An egg for a hand that needs no model of its object; otherwise the one in its scene."""
    return "egg" if contacts == "current" else SCENES_OWN


def thing_named(name: str) -> Thing | None:
    """One of THINGS, `random-SEED` or `small-SEED`. None leaves the scene's own object in the model."""
    if name in (NOTHING, SCENES_OWN):
        return None
    if match := RANDOM.fullmatch(name):
        thing = random_thing(np.random.default_rng(int(match[2] or 0)))
        return thing if match[1] == "random" else _smaller(thing)
    if name not in THINGS:
        raise unknown_name(
            "object", name, [NOTHING, SCENES_OWN, *THINGS, "random-SEED", "small-SEED"]
        )
    return THINGS[name]


def random_thing(rng: np.random.Generator) -> Thing:
    """From 35 to 75 mm across and from 20 to 300 g, up to 5 mm off centre."""
    shape = str(rng.choice(["ellipsoid", "cylinder", "box"]))
    across = rng.uniform(0.0175, 0.0375)
    length = rng.uniform(0.03, 0.06)
    high = across
    if shape == "ellipsoid":
        length = across * rng.uniform(1.0, 1.4)
    elif shape == "box":
        across = rng.uniform(0.0175, 0.028)
        high = rng.uniform(0.0175, 0.03)
    x, y = rng.uniform(-0.005, 0.005, 2).tolist()
    mass = rng.uniform(0.02, 0.3)
    return Thing(shape, (across, length, high), mass, rng.uniform(0.5, 1.0), (x, y))


def _smaller(thing: Thing) -> Thing:
    """For a jaw: from 21 to 45 mm across, and from 7 to 100 g."""
    x, y, z = (0.6 * half for half in thing.half)
    shift = (0.6 * thing.shift[0], 0.6 * thing.shift[1])
    return thing._replace(half=(x, y, z), mass=thing.mass / 3, shift=shift)


def world_edit(scene: Scene, thing: Thing | None) -> Callable[[mujoco.MjSpec], None]:
    """Lets the hand collide with itself, and stands `thing` where the scene's own object stood."""
    parts = load_model(scene)
    collide = colliding_with_itself(parts)
    base = _base_of_object(parts)

    def edit(spec: mujoco.MjSpec) -> None:
        collide(spec)
        if thing:
            _replace_object(spec, parts.model.body(parts.object_body).name, thing, base)

    return edit


def _base_of_object(parts: SceneModel) -> np.ndarray:
    """The point below the scene's object's centre, level with its lowest point."""
    model = parts.model
    data = mujoco.MjData(model)
    parts.reset(data)
    mujoco.mj_kinematics(model, data)
    lowest = np.inf
    for geom in np.flatnonzero(parts.body_roles[model.geom_bodyid] == OBJECT):
        up = data.geom_xmat[geom, 6:]
        centre, half = model.geom_aabb[geom].reshape(2, 3)
        lowest = min(lowest, data.geom_xpos[geom, 2] + up @ centre - np.abs(up) @ half)
    return np.r_[data.xipos[parts.object_body, :2], lowest]


def _replace_object(spec: mujoco.MjSpec, name: str, thing: Thing, base: np.ndarray) -> None:
    body = spec.body(name)
    geom, *others = body.geoms
    for other in others:
        spec.delete(other)
    x, y, z = thing.half
    body.pos = base + [*thing.shift, z]
    geom.type = getattr(mujoco.mjtGeom, f"mjGEOM_{thing.shape.upper()}")
    geom.meshname = ""
    geom.alt.type = mujoco.mjtOrientation.mjORIENTATION_QUAT
    geom.pos = np.zeros(3)
    geom.quat = LYING if thing.shape == "cylinder" else (1, 0, 0, 0)
    geom.size = (x, y, 0) if thing.shape == "cylinder" else thing.half
    geom.mass = thing.mass
    geom.friction[0] = thing.friction
    # Otherwise MuJoCo takes the larger friction of the two sides, and the object's would not count.
    for each in spec.geoms:
        if each.contype or each.conaffinity:
            each.friction[0] = min(each.friction[0], thing.friction)
