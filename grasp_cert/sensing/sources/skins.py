"""A scene's tactile skins: raw numbers in, one row for each taxel out."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import ASSUMED_LOAD, FIELDS, MEASURED, PALM, WORLD_FRAME, Contacts
from grasp_cert.core.errors import GraspCertError, unknown_name
from grasp_cert.files.scene import Scene
from grasp_cert.files.skin_entry import SkinEntry
from grasp_cert.model.hand_state import HandState
from grasp_cert.model.scene_model import SceneModel, find

GIVEN = frozenset({"finger", "link", "basis"})
LONE_TAXEL_BLUR = 1e-9  # m; any blur makes every pad a patch


class Skin:
    """One array of taxels, in the frame of its link."""

    def __init__(self, name: str, entry: SkinEntry, parts: SceneModel) -> None:
        self._name = name
        self._entry = entry
        link = find(parts.model, "body", entry.link)
        if parts.body_roles[link] < PALM:
            raise GraspCertError(f"skin {name} is on {entry.link!r}, which is not part of the hand")
        positions, axes = entry.layout()
        self.rows = np.zeros((entry.count, len(FIELDS)))
        self.rows[:, column.POSITION : column.POSITION + 3] = positions
        self.rows[:, column.NORMAL : column.NORMAL + 3] = axes[:, 2]
        self.rows[:, column.FINGER] = parts.body_roles[link]
        self.rows[:, column.LINK] = link
        self.rows[:, column.BASIS] = MEASURED if len(entry.axes) == 3 else ASSUMED_LOAD
        order = ["xyz".index(axis[-1]) for axis in entry.axes]
        signs = [-1.0 if axis.startswith("-") else 1.0 for axis in entry.axes]
        # (taxels, numbers of each, 3): the force that one unit of each number stands for.
        self._unit_forces = axes[:, order] * (np.array(entry.scale) * signs)[:, None]
        zero = np.zeros(1) if entry.zero == "tare" else np.array(entry.zero)
        self._zero = np.resize(zero, self._unit_forces.shape[:2])
        self.pitch = _pitch(positions)

    def forces(self, reading: ArrayLike) -> Floats:
        """Each taxel's force on the object (n, 3), or an error that names what is wrong."""
        try:
            values = np.asarray(reading, float).reshape(self._zero.shape)
        except (TypeError, ValueError):
            raise GraspCertError(
                f"skin {self._name} must give {self._zero.size} numbers: "
                f"{' '.join(self._entry.axes)} for each of {self._entry.count} taxels"
            ) from None
        low, high = self._entry.range or (-np.inf, np.inf)
        is_usable = ((low < values) & (values < high)).all(axis=1)
        if not is_usable.all():
            taxel = int(np.argmin(is_usable))
            fault = "is saturated" if np.isfinite(values[taxel]).all() else "is not a number"
            raise GraspCertError(f"taxel {taxel} of skin {self._name} {fault}")
        return np.einsum("ta,tak->tk", values - self._zero, self._unit_forces)


class Skins:
    """All of a scene's skins as one table, whose rows are each in the frame of their own link."""

    def __init__(self, scene: Scene, parts: SceneModel) -> None:
        self._skins = {name: Skin(name, entry, parts) for name, entry in scene.skins.items()}
        self._rows = np.vstack([skin.rows for skin in self._skins.values()])
        self.pitch = max(skin.pitch for skin in self._skins.values())
        self.needs_tare = any(entry.zero == "tare" for entry in scene.skins.values())

    def taxels(self, readings: Mapping[str, ArrayLike]) -> Contacts:
        for name in readings:
            if name not in self._skins:
                raise unknown_name("skin", name, self._skins)
        if missing := [name for name in self._skins if name not in readings]:
            raise GraspCertError(f"no reading is arriving from skin {', '.join(missing)}")
        table = self._rows.copy()
        forces = [skin.forces(readings[name]) for name, skin in self._skins.items()]
        table[:, column.FORCE : column.FORCE + 3] = np.vstack(forces)
        return Contacts(table, GIVEN, WORLD_FRAME)

    def place(self, table: Floats, hand: HandState | None) -> None:
        """Move each row from the frame of its link into the model's world."""
        if hand is None:
            raise GraspCertError("the skins cannot be placed, because no joint angles are arriving")
        poses = hand.linkage.link_poses[table[:, column.LINK].astype(int)]
        vectors = table[:, : column.FORCE + 3].reshape(-1, 3, 3)
        turned = vectors @ poses[:, 3:].reshape(-1, 3, 3).transpose(0, 2, 1)
        turned[:, 0] += poses[:, :3]
        table[:, : column.FORCE + 3] = turned.reshape(-1, 9)


def _pitch(positions: Floats) -> float:
    """The usual distance from a taxel to its nearest neighbour."""
    from scipy.spatial import KDTree  # slow to import, and most scenes have no skin

    if len(positions) < 2:
        return LONE_TAXEL_BLUR
    return float(np.median(KDTree(positions).query(positions, [2])[0]))
