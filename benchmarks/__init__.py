"""Speed and memory, each figure beside its baseline from the same run."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "test"))  # for the grasps and probes in support/
