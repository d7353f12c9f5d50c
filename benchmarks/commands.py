"""whole commands, warm, from start to exit"""

import subprocess
import tempfile
import time
from pathlib import Path

from support.bags import write_bag
from support.commands import GRASP_CERT, ROOT
from support.grasps import recorded_grasp

from benchmarks.report import show

# A child's peak memory counts its parent's at the fork, so it is read from the child itself.
MEASURED = "import atexit, sys; atexit.register(lambda: print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0], file=sys.stderr)); from grasp_cert.cli.main import main; main()"


def measure(*arguments: object) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    began = time.perf_counter()
    result = subprocess.run(
        [GRASP_CERT[0], "-c", MEASURED, *map(str, arguments)], capture_output=True, text=True
    )
    assert result.returncode in (0, 1), result.stderr
    return time.perf_counter() - began, int(result.stderr.split()[-1]) / 1000


def run() -> None:
    rows = []

    def add(name: str, *arguments: object, recorded: float = 0) -> None:
        seconds, megabytes = measure(*arguments)
        rows.append(
            (
                name,
                f"{seconds:.1f}",
                f"{megabytes:.0f}",
                f"{recorded / seconds:.1f}" if recorded else "",
            )
        )

    measure("check", ROOT / "examples" / "tripod.csv")
    for path in sorted((ROOT / "examples").iterdir()):
        add(f"check {path.name}", "check", path)
    with tempfile.TemporaryDirectory() as scratch:
        folder, ticks = Path(scratch), recorded_grasp("cylinder")
        add("reproduce", "reproduce", "--out", folder)
        for repeats in (4, 40):
            bag, seconds = (
                write_bag(folder / f"bag{repeats}", ticks * repeats),
                0.002 * len(ticks) * repeats,
            )
            add(
                f"score, {seconds:.0f} s of contacts",
                "score",
                bag,
                "--csv",
                folder / "out.csv",
                recorded=seconds,
            )
        subprocess.run(
            [*GRASP_CERT, "demo", "--no-view", "--duration", "30", "--record", folder / "demo"],
            capture_output=True,
            check=True,
        )
        add(
            "score, a 30 s demo with joint states",
            "score",
            folder / "demo",
            "--csv",
            folder / "out.csv",
            recorded=30,
        )
    show(("Command", "Seconds", "Peak MB", "Times real time"), rows)
