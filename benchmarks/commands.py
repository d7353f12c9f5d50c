"""whole commands, warm, from start to exit"""

import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from rosbags.rosbag2 import Reader, StoragePlugin, Writer
from support.bags import STORE, write_bag
from support.commands import GRASP_CERT, GRASP_FILES, ROOT
from support.grasps import recorded_grasp

from benchmarks.report import show

# A child's peak memory counts its parent's at the fork, so it is read from the child itself.
MEASURED = """
import resource, sys
from grasp_cert.cli.main import main
try:
    main()
finally:
    own = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
    print(own + resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


def measure(*arguments: object) -> tuple[float, float]:
    """Seconds, and peak megabytes of the command and its largest child together."""
    began = time.perf_counter()
    result = subprocess.run(
        [GRASP_CERT[0], "-c", MEASURED, *map(str, arguments)], capture_output=True, text=True
    )
    assert result.returncode in (0, 1), result.stderr
    return time.perf_counter() - began, int(result.stderr.split()[-1]) / 1000


def repeated(bag: Path, times: int) -> tuple[Path, float]:
    """A bag with every message played so many times over, and its length in seconds."""
    path = bag.with_name("repeated")
    with (
        Reader(bag) as reader,
        Writer(path, version=8, storage_plugin=StoragePlugin.MCAP) as writer,
    ):
        topics = {
            old.id: writer.add_connection(old.topic, old.msgtype, typestore=STORE)
            for old in reader.connections
        }
        for key, value in (reader.storage.metadata.custom or {}).items():
            writer.set_custom_data(key, value)
        for lap in range(times):
            for connection, recorded_at, data in reader.messages():
                writer.write(topics[connection.id], recorded_at + lap * reader.duration, data)
        return path, 1e-9 * times * reader.duration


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
    for path in GRASP_FILES:
        add(f"check {path.name}", "check", path)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        ticks = recorded_grasp("cylinder")
        add("reproduce", "reproduce", "--out", folder)
        demo = folder / "demo"
        subprocess.run(
            [*GRASP_CERT, "demo", "--no-view", "--duration", "30", "--record", demo],
            capture_output=True,
            check=True,
        )
        for name, bag in (
            ("contacts alone", write_bag(folder / "contacts", ticks * 3)),
            ("a recorded demo", demo),
        ):
            for times in (1, 10):
                longer, seconds = repeated(bag, times)
                add(
                    f"score, {seconds:.0f} s of {name}",
                    "score",
                    longer,
                    "--csv",
                    folder / "out.csv",
                    recorded=seconds,
                )
                shutil.rmtree(longer)
    show(("Command", "Seconds", "Peak MB", "Times real time"), rows)
