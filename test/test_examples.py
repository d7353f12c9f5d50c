"""The scripts in examples/ that need no ROS, run as a person runs them."""

import re
import runpy
import subprocess
import sys

import mujoco
import numpy as np
import pytest
from support.commands import ROOT

from grasp_cert import MujocoHand, load_scene
from grasp_cert.sim.truth import grip_force


def run(name):
    return subprocess.check_output([sys.executable, ROOT / "examples" / name], text=True)


def test_own_mujoco_loop():
    closed, pulled, opened = re.findall(r": (\w+), (\w+), grip ([\d.]+)", run("own_mujoco_loop.py"))
    assert closed[:2] == pulled[:2] == ("held", "certified")
    assert float(pulled[2]) > 1.4 * float(closed[2])
    assert opened[0] == "released"


def test_contacts_from_arrays():
    said = run("contacts_from_arrays.py")
    found = re.findall(r"uses (\d+)% of the grip: (\w+)", said)
    assert [verdict for _, verdict in found] == ["certified", "certified", "tighten"]
    for (percent, _), weight in zip(found, [1.0, 2.0, 2.8], strict=True):
        assert abs(int(percent) - 100 * weight / (0.9 * 0.5 * 6)) <= 1
    assert "Limited by friction" in said


def test_hammer():
    said = run("hammer.py")
    assert "change_grasp: no grip within the crush limit holds twist" in said
    balance = (0.1 * 20 + 0.15 * 155) / 0.25  # mm from the first grasp, by the model's masses
    assert abs(sum(map(int, re.findall(r"grasp by (-?\d+) mm", said))) - balance) < 15
    (height,) = re.findall(r"carried (\d+) mm above the table: certified", said)
    assert int(height) > 50


def test_pybullet_panda():
    pytest.importorskip("pybullet", reason="needs pybullet")
    heights = re.findall(r"([\d.]+) m up", run("pybullet_panda.py"))
    assert sum(float(height) > 0.2 for height in heights) >= 19


def test_gymnasium_wrapper():
    gymnasium = pytest.importorskip("gymnasium", reason="needs gymnasium")
    scene = load_scene("pinch")

    class Pinch(gymnasium.Env):
        """Steps as gymnasium-robotics' environments do. Left to itself, its action crushes."""

        model = mujoco.MjModel.from_xml_path(str(scene.model))
        data = mujoco.MjData(model)
        n_substeps = round(0.05 / model.opt.timestep)

        def reset(self, **_):
            mujoco.mj_resetData(self.model, self.data)
            mujoco.mj_forward(self.model, self.data)
            return None, {}

        def step(self, action):
            self.data.ctrl[:] = scene.hand().commands(float(action[-1] < 0))
            self._mujoco_step(action)
            return None, 0.0, False, False, {"own": True}

        def _mujoco_step(self, _):
            mujoco.mj_step(self.model, self.data, self.n_substeps)

    def grips(env, gripper):
        infos, forces = [], []
        for _ in range(60):
            infos.append(env.step(np.array([gripper]))[-1])
            forces.append(grip_force(truth.read().contacts))
        return infos[-1], max(forces)

    plain, crush = Pinch(), scene.certificate_settings().crush_force
    truth = MujocoHand(plain.model, plain.data, scene)
    assert grips(plain, -1)[1] > crush
    env = runpy.run_path(ROOT / "examples" / "gymnasium_wrapper.py")["CertifiedGrip"](plain, scene)
    for _ in range(2):
        assert env.reset()[1]["certificate"].verdict == "no_contact"
        info, peak = grips(env, -1)
        assert (info["own"], info["outcome"], info["certificate"].verdict) == (
            True,
            "held",
            "certified",
        )
        assert peak < crush
    assert grips(env, 1)[0]["outcome"] == "released"
