"""What the gate must know of a hand whose scene gives no stiffness, found by closing its model."""

import mujoco
import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.scene import Scene
from grasp_cert.model.scene_model import OBJECT, load_model

TICK = 0.01  # s between readings
NUDGE = 0.01  # flexion of each closing step
SETTLE = 0.2  # s after each step
LONGEST_LAG = 0.6  # s
CLEARANCE = 0.06  # flexion short of the first touch, up to which the hand may hurry
SAFETY = 1.3  # times the steepest rise in force that was seen
TRANSPORT = 0.04  # s from contacts to command, beside the actuator's own lag
SERVO_LAGS = {"ideal": 0.0, "sg90": 0.02}  # s that a servo waits for its next pulse


def rehearsed(scene: Scene) -> Scene:
    """The scene with a stiffness for every actuator, and gate settings to suit. Given values stay."""
    hand = scene.hand()
    limits = scene.certificate_settings()
    rig = _Rig(scene)
    first_touch, slopes = rig.squeeze(limits.crush_force)
    stiffness = SAFETY * slopes.max() / np.abs(hand.travel)
    springs = rig.springs(otherwise=stiffness**2 / limits.contact_stiffness)
    keys = scene.model_dump()
    for finger in keys["fingers"].values():
        for name, entry in finger["actuators"].items():
            if not entry["stiffness"]:
                index = hand.actuator_names.index(name)
                entry["stiffness"] = stiffness[index]
                entry["spring"] = entry["spring"] or springs[index]
    keys["gate"] = {
        "latency": TRANSPORT + SERVO_LAGS[scene.servo] + rig.lag(),
        "approach_force": limits.crush_force / 2,
        "usual_stiffness": max(float(np.median(slopes) / slopes.max()) / SAFETY, 0.01),
        "clear_flexion": max(first_touch - CLEARANCE, 0.0),
    } | keys["gate"]
    return Scene.model_validate(keys)


class _Rig:
    """A private copy of the scene's model, with all actuators at one flexion."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._hand = scene.hand()
        self._parts = load_model(scene)
        self._model = self._parts.model
        self._data = mujoco.MjData(self._model)

    def squeeze(self, crush_force: float) -> tuple[float, Floats]:
        """Close in small steps up to the crush limit.

        Returns the flexion of the first touch, and each rise in force after it, in N per flexion.
        """
        self._parts.reset(self._data)
        forces = [0.0]
        first_touch = 1.0
        for flexion in np.arange(NUDGE, 1, NUDGE).tolist():
            readings = []
            for _ in range(round(SETTLE / TICK)):
                self._tick(flexion)
                readings.append(self._grip_force())
            forces.append(float(np.median(readings[len(readings) // 2 :])))
            if any(readings):
                first_touch = min(first_touch, flexion)
            if forces[-2] > 0 and forces[-1] > crush_force:
                break
        if not max(forces):
            raise GraspCertError(
                f"closing the hand never presses on {self._scene.object!r}. Check that it rests "
                "within reach, and that `open` and `closed` are the right way round"
            )
        slopes = np.diff(forces) / NUDGE
        return first_touch, slopes[slopes > 0]

    def springs(self, otherwise: Floats) -> Floats:
        """Each position actuator's stiffness in J per unit² of command: gain² / kp."""
        gains = self._model.actuator_gainprm[self._parts.actuators, 0]
        kp = -self._model.actuator_biasprm[self._parts.actuators, 1]
        return np.where(kp > 0, gains**2 / np.maximum(kp, 1e-12), otherwise)

    def lag(self) -> float:
        """Seconds by which free fingers trail their command: the area above a small step's response."""
        self._parts.reset(self._data)
        self._model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)
        ticks = range(round(LONGEST_LAG / TICK))
        for _ in ticks:
            start = self._tick(0.1)
        lengths = np.array([start, *(self._tick(0.12) for _ in ticks)])
        to_go = np.abs(lengths - lengths[-1])
        return float(TICK * np.minimum(to_go / np.maximum(to_go[0], 1e-12), 1).sum(axis=0).max())

    def _tick(self, flexion: float) -> Floats:
        """Step at this flexion, and return the actuators' lengths."""
        self._data.ctrl[self._parts.actuators] = self._hand.open + flexion * self._hand.travel
        mujoco.mj_step(self._model, self._data, round(TICK / self._model.opt.timestep))
        return self._data.actuator_length[self._parts.actuators]

    def _grip_force(self) -> float:
        """The largest normal force of any finger on the object. The cones are elliptic."""
        found = self._data.contact
        counted = (found.efc_address >= 0) & (found.geom >= 0).all(axis=1)
        roles = self._parts.body_roles[self._model.geom_bodyid[found.geom[counted]]]
        forces = self._data.efc_force[found.efc_address[counted]]
        fingers = roles.max(axis=1)
        pressing = (roles.min(axis=1) == OBJECT) & (fingers >= 0)
        return float(np.bincount(fingers[pressing], forces[pressing], 1).max())
