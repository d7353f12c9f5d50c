"""The demo without ROS: the same script and objects, in one process."""

import contextlib
import time

import numpy as np

from grasp_cert.files.scene import Scene
from grasp_cert.studies.demo_script import DemoScript
from grasp_cert.studies.lockstep import TICK, Lockstep
from grasp_cert.view.terminal import Terminal

TICKS_PER_REDRAW = 50


def run_demo(scene: Scene, gate: bool, duration: float) -> None:
    """Play at the pace of the wall clock until `duration` (0 for no end) or Ctrl-C."""
    loop = Lockstep(scene)
    loop.gate.settings = loop.gate.settings.updated({"gate": gate})
    for correction in loop.sim.parts.corrections:
        print(f"In the model, {correction}.")
    services = {"grasp": loop.gate.grasp, "release": loop.gate.release, "reset": loop.reset}
    script = DemoScript(np.array(scene.pull), lambda name: services[name]())
    display, began = Terminal(), time.monotonic()
    with contextlib.suppress(KeyboardInterrupt):
        while not 0 < duration <= loop.time:
            for _ in range(TICKS_PER_REDRAW):
                script.observe(loop.tick())
                script.gate, script.position = loop.gate.state, loop.sim.object_pose()[0]
                script.advance(loop.time)
                loop.sim.disturbance[:3] = script.pull
            display.show(script.status())
            time.sleep(max(began + loop.time - time.monotonic(), 0.0))
    rate = loop.time / TICK / (time.monotonic() - began)
    display.end_with(script.summary() | {"rate": f"{rate:.0f} certificates a second, in lockstep"})
