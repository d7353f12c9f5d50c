"""What the skins read while the empty hand closes. Magnetic ones, for example, feel each other."""

import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.observation import Observation
from grasp_cert.model.hand_state import in_order

VERSION = 1
PLACES = 41  # from open to closed, at which readings are kept
LONGEST_GAP = 4  # places that may have no reading
SKIN = "skin_"  # before each skin's name in the file


class EmptyReadings(NamedTuple):
    joints: list[str]
    ends: Floats  # (2, joints): their angles in the open hand, and in the closed one
    changes: dict[str, Floats]  # by skin, (PLACES, numbers): its readings less the open hand's

    def place(self, joints: Mapping[str, float] | None) -> float:
        """How far the hand has closed, from 0 to PLACES - 1."""
        angles = in_order(joints, self.joints)
        if angles is None:
            raise GraspCertError("the skins cannot be placed, because no joint angles are arriving")
        return float(_places(angles, self.ends))

    def save(self, path: Path) -> None:
        skins = {SKIN + name: changes for name, changes in self.changes.items()}
        with path.open("wb") as file:
            np.savez(file, version=VERSION, joints=self.joints, ends=self.ends, **skins)  # type: ignore[arg-type]


def load_empty_readings(path: Path) -> EmptyReadings:
    try:
        with np.load(path) as file:
            stored = dict(file)
        version, joints, ends = (stored.pop(key) for key in ("version", "joints", "ends"))
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise GraspCertError(f"cannot read {path} as a file of `learn-empty`: {error}") from None
    if version != VERSION:
        raise GraspCertError(f"{path} is of version {version}, and this release reads {VERSION}")
    changes = {key.removeprefix(SKIN): value for key, value in stored.items()}
    return EmptyReadings(joints.tolist(), ends, changes)


def learn_empty_readings(seen: Iterable[Observation], joints: list[str]) -> EmptyReadings:
    """From a hand that starts open and closes on nothing. `joints` are the fingers' own."""
    usable = [
        (angles, each.skins)
        for each in seen
        if each.skins and (angles := in_order(each.joints, joints)) is not None
    ]
    if not usable:
        raise GraspCertError("no reading of the skins comes with the hand's joint angles")
    poses = np.array([angles for angles, _ in usable])
    ends = poses[[0, np.linalg.norm(poses - poses[0], axis=1).argmax()]]
    if np.allclose(*ends):
        raise GraspCertError("the hand never closes in this recording")
    places = _places(poses, ends)
    bins = np.rint(places)
    filled = np.unique(bins)
    if np.diff(filled).max() > LONGEST_GAP + 1:
        raise GraspCertError("the hand closes too fast for its readings; close it more slowly")
    centres = [places[bins == each].mean() for each in filled]
    changes = {}
    for name in usable[0][1]:
        rows = [np.ravel(skins[name]) for _, skins in usable]
        if len(set(map(len, rows))) > 1 or not np.isfinite(rows).all():
            raise GraspCertError(f"skin {name} has readings that are cut short or are not numbers")
        readings = np.array(rows, float)
        means = np.array([readings[bins == each].mean(axis=0) for each in filled])
        curves = [np.interp(range(PLACES), centres, channel) for channel in means.T]
        changes[name] = np.transpose(curves) - means[0]
    return EmptyReadings(joints, ends, changes)


def _places(angles: Floats, ends: Floats) -> Floats:
    stroke = ends[1] - ends[0]
    return (PLACES - 1) * np.clip((angles - ends[0]) @ stroke / (stroke @ stroke), 0.0, 1.0)
