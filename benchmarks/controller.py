"""Controller.step on a held pinch, and a controller for the next episode"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from support.hands import drafted

from benchmarks.release import COMMIT, both_versions
from benchmarks.report import show

TURNS = 5  # so that a change in the computer's speed meets both versions
PLAYER = """
import json, statistics, sys, time
import mujoco
from grasp_cert import Controller, MujocoHand, load_scene

def timed(action, *arguments):
    began = time.perf_counter()
    result = action(*arguments)
    return time.perf_counter() - began, result

scene = load_scene("pinch")
model = mujoco.MjModel.from_xml_path(str(scene.model))
data = mujoco.MjData(model)
hand, controller = MujocoHand(model, data, scene), Controller(scene)
controller.grasp()
steps = []
while data.time < 5:
    mujoco.mj_step(model, data, round(0.002 / model.opt.timestep))
    seconds, commands = timed(controller.step, hand.read())
    hand.write(commands)
    steps += [seconds] * (data.time > 3)
assert controller.state.outcome == "held"
jaws = load_scene(sys.argv[1])
again = getattr(Controller(jaws), "reset", lambda: Controller(jaws))
resets = [timed(again)[0] for _ in range(5)]
print(json.dumps([statistics.median(steps), statistics.mean(steps), statistics.median(resets)]))
"""


def run() -> None:
    with both_versions() as versions, tempfile.TemporaryDirectory() as folder:
        drafted("linkage", Path(folder))
        command = [sys.executable, "-c", PLAYER, f"{folder}/scene.yaml"]
        turns = [
            [json.loads(subprocess.check_output(command, **each)) for each in versions.values()]
            for _ in range(TURNS)
        ]
    names = ("step, median", "step, mean", "reset, or else a new one")
    rows = [
        (name, f"{1e3 * old:.3f}", f"{1e3 * new:.3f}", f"{new / old:.2f}")
        for name, old, new in zip(names, *np.median(turns, axis=0), strict=True)
    ]
    show(("Call", f"{COMMIT}, ms", "Now, ms", "Ratio"), rows)
