"""seconds from `grasp` to `held`, with two of the tests' hands or those in GRASP_CERT_BENCH_HANDS"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from support.ros import Graph

from benchmarks.grippers import MODELS, SEEDS
from benchmarks.release import COMMIT, Version, both_versions
from benchmarks.report import show
from grasp_cert.ros.graph import NodeSpec
from grasp_cert.ros.supervisor import node_command

EXCESS = 0.005  # m by which the width that is given is too large
RUNS = 3  # through the nodes
# Each version drafts its own scene, and runs its own tests' loop.
OWN_LOOP = f"""
import json, sys
from pathlib import Path
sys.path.append("test")
from support.hands import HANDS, drafted
from support.unknown_objects import attempt
source, folder, options = sys.argv[1:]
scene = drafted(source if source in HANDS else Path(source), Path(folder))
results = [attempt(scene, seed, **json.loads(options)) for seed in {SEEDS}]
assert all(result.outcome == "held" and result.peak <= 1 for result in results), results
print(json.dumps([result.time for result in results]))
"""


def in_own_loop(source: Path | str, folder: str, version: Version, **options: float) -> str:
    """The median and the slowest. It leaves the scene in the folder."""
    command = [sys.executable, "-W", "ignore", "-c", OWN_LOOP, source, folder, json.dumps(options)]
    times = json.loads(subprocess.check_output(command, **version))
    return f"{np.median(times):.2f} / {max(times):.2f}"


def through_the_nodes(folder: str, version: Version) -> float:
    """On the draft's own block."""
    with Graph(shows_log=False) as graph:
        for name in ("sim_node", "certificate_node", "gripper_node"):
            command = node_command(
                NodeSpec(name, {"scene": f"{folder}/scene.yaml"}), graph.namespace
            )
            graph.processes[name] = subprocess.Popen(command, stderr=subprocess.DEVNULL, **version)
        graph.wait_for_state("idle")
        time.sleep(2.0)
        assert graph.call("grasp").success
        began = time.monotonic()
        graph.wait_for_state("closing")
        while graph.status("gripper_state")[1]["outcome"] == "pending":
            time.sleep(0.01)
        assert graph.status("gripper_state")[1]["outcome"] == "held"
        return graph.arrived["gripper_state"][-1] - began


def row(source: Path | str, versions: dict[str, Version]) -> list[str]:
    own, nodes = [], []
    for name, version in versions.items():
        with tempfile.TemporaryDirectory() as folder:
            own.append(in_own_loop(source, folder, version))
            if name != COMMIT:
                own.append(in_own_loop(source, folder, version, excess=EXCESS))
            nodes.append(np.median([through_the_nodes(folder, version) for _ in range(RUNS)]))
    return ["/".join(Path(source).parts[-2:]), *own, *(f"{each:.2f}" for each in nodes)]


def run() -> None:
    with both_versions() as versions:
        rows = [row(source, versions) for source in MODELS or ("weak", "linkage")]
    print("In a loop of one's own, the median and the slowest of 20 objects:")
    show(("Model", COMMIT, "Now", "With a width", f"Nodes, {COMMIT}", "Nodes, now"), rows)
