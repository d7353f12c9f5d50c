"""`make bench` runs the usual ones; `make bench ARGS="quality soak"` runs those that it names."""

import os
import sys
from importlib import import_module

from grasp_cert.core.errors import unknown_name
from grasp_cert.ros.discovery import discovery_environment

USUAL = [
    "quality",
    "tick",
    "steady",
    "controller",
    "start",
    "grasp_time",
    "loop",
    "demo",
    "bridge",
    "commands",
    "glitches",
]
ON_REQUEST = ["soak", "sensors", "grippers", "roll", "rules", "shake"]


def main() -> None:
    os.environ.update(discovery_environment(network=False))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for name in sys.argv[1:] or USUAL:
        if name not in USUAL + ON_REQUEST:
            sys.exit(str(unknown_name("benchmark", name, USUAL + ON_REQUEST)))
        module = import_module(f"benchmarks.{name}")
        print(f"\n{name}: {module.__doc__}", flush=True)
        module.run()


if __name__ == "__main__":  # a benchmark's workers import this module too
    main()
