"""The joints that a driver leaves out, because the hand's linkage ties them to one that it reports."""

from dataclasses import replace
from typing import NamedTuple

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.observation import Observation
from grasp_cert.files.scene import Scene, actuator_entries
from grasp_cert.model.bodies import ancestors, joints_of
from grasp_cert.model.empty_hand import EmptyHand

LEADS = 0.2  # share of its linkage's largest motion, below which a joint tells too little
SHARES = (0.0, 0.5, 1.0)  # of the stroke, at which the linkage is looked at


class Leader(NamedTuple):
    name: str
    followers: list[str]
    curves: Floats  # (followers, 3): each one's angle as a polynomial in the leader's


class Couplings:
    """Missing joints are put where they stand in the empty hand, as a URDF's mimic joints are."""

    def __init__(self, scene: Scene, empty: EmptyHand) -> None:
        parts, model = empty.parts, empty.parts.model
        joints = parts.finger_joints()
        self.names = names = parts.joint_names(joints)
        self._leaders: list[Leader] = []
        linkages = _linkages(model, joints)
        entries = list(actuator_entries(scene).values())
        if not (model.neq or any(entry.joint for entry in entries)):
            return
        angles = np.array([empty.open, empty.half_closed(), empty.closed])
        angles = angles[:, model.jnt_qposadr[joints]]
        motions = np.abs(angles[-1] - angles[0])

        def lead(name: str, positions: Floats, linkage: int) -> None:
            own = np.flatnonzero(linkages == linkage)
            curves = np.polyfit(positions, angles[:, own], 2).T
            self._leaders.append(Leader(name, [names[each] for each in own], curves))

        for index, linkage in enumerate(linkages):
            own_motions = motions[linkages == linkage]
            if len(own_motions) > 1 and motions[index] > LEADS * own_motions.max() > 1e-6:
                lead(names[index], angles[:, index], linkage)
        for entry, actuator in zip(entries, parts.actuators, strict=True):
            real = entry.joint
            if real and real.name not in names and real.open != real.closed:
                driven = np.isin(joints, joints_of(model, actuator)[0])
                positions = real.open + np.array(SHARES) * (real.closed - real.open)
                for linkage in set(linkages[driven]):
                    lead(real.name, positions, linkage)

    def completed(self, observation: Observation) -> Observation:
        """With the joints that follow from the reported ones, which are never replaced."""
        joints = observation.joints
        if not (self._leaders and joints) or all(name in joints for name in self.names):
            return observation
        found = dict(joints)
        for name, followers, curves in self._leaders:
            if name in joints:
                angles = curves @ [joints[name] * joints[name], joints[name], 1.0]
                found = dict(zip(followers, angles.tolist(), strict=True)) | found
        return replace(observation, joints=found)


def _linkages(model: mujoco.MjModel, joints: np.ndarray) -> np.ndarray:
    """A label for each joint. Those that constraints tie together, or close into a loop, share one."""
    ties = np.eye(model.njnt, dtype=bool)
    for index in range(model.neq):
        pair = np.array([model.eq_obj1id[index], model.eq_obj2id[index]])
        if model.eq_type[index] == mujoco.mjtEq.mjEQ_JOINT and pair.min() >= 0:
            ties[tuple(pair)] = True
        elif model.eq_type[index] == mujoco.mjtEq.mjEQ_CONNECT:
            by_sites = model.eq_objtype[index] == mujoco.mjtObj.mjOBJ_SITE
            first, second = (
                set(ancestors(model, body))
                for body in (model.site_bodyid[pair] if by_sites else pair)
            )
            in_loop = np.isin(model.jnt_bodyid, list(first ^ second))
            ties |= np.outer(in_loop, in_loop)
    # SciPy's connected_components would add a tenth to a node's start.
    own = ties[np.ix_(joints, joints)]
    return np.linalg.matrix_power(own | own.T, len(joints)).argmax(axis=1)
