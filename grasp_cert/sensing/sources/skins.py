"""A scene's tactile skins: raw numbers in, one row for each taxel out."""

from collections.abc import Mapping
from pathlib import Path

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
from grasp_cert.sensing.baseline import FORCES, NORMALS
from grasp_cert.sensing.sources.empty_readings import PLACES, load_empty_readings

GIVEN = frozenset({"finger", "link", "basis"})
LOCATES = 0.05  # N; under a lighter force, a torque tells nothing of where it acts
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
        self.rows[:, column.BASIS] = MEASURED if len(entry.axes) > 1 else ASSUMED_LOAD
        signs = [-1.0 if axis.startswith("-") else 1.0 for axis in entry.axes]
        self._units = np.eye(6)[entry.axis_indices] * (np.array(entry.scale) * signs)[:, None]
        self._axes = axes if entry.frame == "taxel" else np.tile(np.eye(3), (entry.count, 1, 1))
        self._matrix = np.array(entry.matrix or np.eye(1))
        zero = np.zeros(1) if entry.zero == "tare" else np.array(entry.zero)
        self._zero = np.resize(zero, (entry.count, len(entry.axes)))
        self.pitch = _pitch(positions)

    def pressed(self, reading: ArrayLike) -> Floats:
        """The rows with each taxel's force on the object, or an error that names what is wrong."""
        wrenches = self.wrenches(self._checked(reading) - self._zero)
        rows = self.rows.copy()
        rows[:, FORCES] = wrenches[:, 0]
        if len(self._entry.axes) == 6:
            _move_to_centres_of_pressure(rows, wrenches[:, 1], self._entry.torque_about)
        return rows

    def wrenches(self, values: Floats) -> Floats:
        """Each taxel's force and torque (n, 2, 3), from its numbers less their zeros."""
        mixed = values.reshape(-1, len(self._matrix)) @ self._matrix.T
        return (mixed.reshape(self._zero.shape) @ self._units).reshape(-1, 2, 3) @ self._axes

    def _checked(self, reading: ArrayLike) -> Floats:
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
        return values


class _EmptyForces:
    """The forces that the skins would report in an empty hand, at each place of its closing."""

    def __init__(self, path: Path, skins: Mapping[str, Skin]) -> None:
        self._readings = learnt = load_empty_readings(path)
        try:
            forces = [
                [skin.wrenches(values)[:, 0] for values in learnt.changes[name]]
                for name, skin in skins.items()
            ]
        except (KeyError, ValueError):
            raise GraspCertError(f"{path} was learnt for other skins; learn it again") from None
        self._forces = np.concatenate(forces, axis=1)

    def take_off(self, table: Floats, joints: Mapping[str, float] | None) -> None:
        """Joints are read at other instants than skins, so the change nearby counts as error."""
        place = self._readings.place(joints)
        below = min(int(place), PLACES - 2)
        first, second = self._forces[below : below + 2]
        forces = first + (place - below) * (second - first)
        nearby = self._forces[max(below - 1, 0) : below + 3]
        table[:, FORCES] -= forces
        table[:, column.FORCE_ERROR] = np.linalg.norm(nearby - forces, axis=2).max(axis=0)


class Skins:
    """All of a scene's skins as one table, whose rows are each in the frame of their own link."""

    def __init__(self, scene: Scene, parts: SceneModel) -> None:
        self._skins = {name: Skin(name, entry, parts) for name, entry in scene.skins.items()}
        self.pitch = max(skin.pitch for skin in self._skins.values())
        has_torques = any(len(entry.axes) == 6 for entry in scene.skins.values())
        self._given = GIVEN | {"torsion"} if has_torques else GIVEN
        self.needs_tare = any(entry.zero == "tare" for entry in scene.skins.values())
        self._empty = None
        if scene.empty_readings:
            self._empty = _EmptyForces(scene.empty_readings, self._skins)
            self._given |= {"force_error"}

    def taxels(
        self, readings: Mapping[str, ArrayLike], joints: Mapping[str, float] | None = None
    ) -> Contacts:
        for name in readings:
            if name not in self._skins:
                raise unknown_name("skin", name, self._skins)
        if missing := [name for name in self._skins if name not in readings]:
            raise GraspCertError(f"no reading is arriving from skin {', '.join(missing)}")
        table = np.vstack([skin.pressed(readings[name]) for name, skin in self._skins.items()])
        if self._empty:
            self._empty.take_off(table, joints)
        return Contacts(table, self._given, WORLD_FRAME)

    def place(self, table: Floats, hand: HandState | None) -> None:
        """Move each row from the frame of its link into the model's world."""
        if hand is None:
            raise GraspCertError("the skins cannot be placed, because no joint angles are arriving")
        poses = hand.linkage.link_poses[table[:, column.LINK].astype(int)]
        vectors = table[:, : column.FORCE + 3].reshape(-1, 3, 3)
        turned = vectors @ poses[:, 3:].reshape(-1, 3, 3).transpose(0, 2, 1)
        turned[:, 0] += poses[:, :3]
        table[:, : column.FORCE + 3] = turned.reshape(-1, 9)


def _move_to_centres_of_pressure(
    rows: Floats, torques: Floats, about: tuple[float, float, float] | None
) -> None:
    """Within each taxel's plane, τ = r × f + torsion · n gives r = n × τ / (n · f)."""
    positions, normals, forces = rows[:, :3], rows[:, NORMALS], rows[:, FORCES]
    if about:
        torques = torques + np.cross(about - positions, forces)
    pressing = (normals * forces).sum(axis=1, keepdims=True)
    shifts = np.cross(normals, torques) / np.where(pressing > LOCATES, pressing, np.inf)
    rows[:, column.TORSION] = ((torques - np.cross(shifts, forces)) * normals).sum(axis=1)
    positions += shifts


def _pitch(positions: Floats) -> float:
    """The usual distance from a taxel to its nearest neighbour."""
    from scipy.spatial import KDTree  # slow to import, and most scenes have no skin

    if len(positions) < 2:
        return LONE_TAXEL_BLUR
    return float(np.median(KDTree(positions).query(positions, [2])[0]))
