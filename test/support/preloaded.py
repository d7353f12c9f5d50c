"""What every node imports and compiles. The server that forks the tests' nodes does it once for all."""

import gc
from importlib import import_module

from grasp_cert.certificate.warm_up import warm_up
from grasp_cert.files.scene import load_scene
from grasp_cert.ros.node_settings import SETTINGS_OF
from grasp_cert.sim.simulator import Simulator

OPTIONAL = ("teleop_node", "view_node")

for name in SETTINGS_OF.keys() - OPTIONAL:
    import_module(f"grasp_cert.ros.nodes.{name}")
warm_up(has_hand=True)
Simulator(load_scene("pinch")).step(0.002)
gc.freeze()
