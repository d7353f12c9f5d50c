"""A simulated skin: taxels laid over every link of a hand, and the contacts as they feel them."""

import itertools
import math
from typing import NamedTuple

import mujoco
import numpy as np

from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import MAX_POINTS, Contacts
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.skin_entry import SkinEntry, Taxel
from grasp_cert.model.scene_model import SceneModel
from grasp_cert.sim.simulator import Simulator

FINEST_PITCH = 0.003  # m; it grows until the taxels are within the limit
SPREAD = 0.5  # pitches: the standard deviation with which the rubber spreads a point's force
X_AXIS = (0.8, 0.36, 0.48)  # along no usual normal


class LinkSkin(NamedTuple):
    link: int
    positions: Floats  # (n, 3), in the link's frame
    axes: Floats  # (n, 3, 3): each taxel's x, y and z


class TaxelSkin:
    """`entries` describes it as a scene file would."""

    def __init__(self, parts: SceneModel) -> None:
        self._pitch = FINEST_PITCH
        while sum(map(len, (by_link := _cover(parts, self._pitch)).values())) > MAX_POINTS:
            self._pitch *= 1.1
        self.entries: dict[str, SkinEntry] = {}
        self._skins: dict[str, LinkSkin] = {}
        for link, taxels in by_link.items():
            entry = SkinEntry(
                link=parts.model.body(link).name,
                x_axis=X_AXIS,
                taxels=[Taxel(position=row[:3], normal=row[3:]) for row in taxels.tolist()],
            )
            self.entries[f"link{link}"] = entry
            self._skins[f"link{link}"] = LinkSkin(link, *entry.layout())

    def feel(self, sim: Simulator, true: Contacts) -> dict[str, tuple[int, Floats]]:
        """For each skin: its link, and each taxel's force in its own axes. `true` is in the world."""
        felt = {}
        for name, skin in self._skins.items():
            turn = sim.data.xmat[skin.link].reshape(3, 3)
            forces = np.zeros_like(skin.positions)
            for row in true.table[true.table[:, column.LINK] == skin.link]:
                point, normal, force = row[: column.FORCE + 3].reshape(3, 3)
                point = (point - sim.data.xpos[skin.link]) @ turn
                forces += self._spread(
                    skin, point, normal @ turn, force @ turn, row[column.TORSION]
                )
            felt[name] = (skin.link, np.einsum("tak,tk->ta", skin.axes, forces))
        return felt

    def _spread(
        self, skin: LinkSkin, point: Floats, normal: Floats, force: Floats, torsion: float
    ) -> Floats:
        """The force shared among the nearest taxels, with the torsion as a couple of their shears."""
        squares = ((skin.positions - point) ** 2).sum(axis=1)
        weights = np.exp((squares.min() - squares) / (2 * (SPREAD * self._pitch) ** 2))
        weights /= weights.sum()
        around = np.cross(normal, skin.positions - weights @ skin.positions)
        inertia = max(weights @ (around**2).sum(axis=1), (SPREAD * self._pitch) ** 2)
        return weights[:, None] * (force + torsion / inertia * around)


def _cover(parts: SceneModel, pitch: float) -> dict[int, Floats]:
    """Each link's taxels as rows of a position and a normal."""
    model = parts.model
    by_link: dict[int, list[Floats]] = {}
    for geom in parts.hand_geoms():
        turn = np.empty(9)
        mujoco.mju_quat2Mat(turn, model.geom_quat[geom])
        taxels = _surface(model.geom_type[geom], model.geom_size[geom], pitch)
        taxels = taxels.reshape(-1, 2, 3) @ turn.reshape(3, 3).T
        taxels[:, 0] += model.geom_pos[geom]
        by_link.setdefault(int(model.geom_bodyid[geom]), []).append(taxels.reshape(-1, 6))
    return {link: np.vstack(taxels) for link, taxels in by_link.items()}


def _surface(kind: int, size: Floats, pitch: float) -> Floats:
    if kind == mujoco.mjtGeom.mjGEOM_BOX:
        return _box(size, pitch)
    if kind == mujoco.mjtGeom.mjGEOM_SPHERE:
        return _capsule(size[0], 0.0, pitch)
    if kind == mujoco.mjtGeom.mjGEOM_CAPSULE:
        return _capsule(size[0], size[1], pitch)
    raise GraspCertError("a simulated skin covers only boxes, spheres and capsules")


def _centres(half_length: float, pitch: float) -> Floats:
    """The middles of equal cells, each about a pitch long, from -half_length to half_length."""
    count = max(round(2 * half_length / pitch), 1)
    return half_length * ((2 * np.arange(count) + 1) / count - 1)


def _box(size: Floats, pitch: float) -> Floats:
    taxels = []
    for axis, side in itertools.product(range(3), (-1.0, 1.0)):
        ranges = [[side * size[k]] if k == axis else _centres(size[k], pitch) for k in range(3)]
        taxels += [[*point, *side * np.eye(3)[axis]] for point in itertools.product(*ranges)]
    return np.array(taxels)


def _capsule(radius: float, half_length: float, pitch: float) -> Floats:
    """Rings, evenly spaced along the outline from pole to pole."""
    taxels = []
    for along in _centres(half_length + math.pi / 2 * radius, pitch):
        height = min(max(along, -half_length), half_length)
        latitude = (along - height) / radius
        across = math.cos(latitude)
        for angle in _centres(math.pi, pitch / (radius * across)):
            normal = np.array(
                [across * math.cos(angle), across * math.sin(angle), math.sin(latitude)]
            )
            taxels.append([*radius * normal + [0, 0, height], *normal])
    return np.array(taxels)
