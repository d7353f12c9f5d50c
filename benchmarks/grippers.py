"""`init`, then `grasp` on objects of unknown size, with the tests' hands or those in GRASP_CERT_BENCH_HANDS"""

import os
import tempfile
from pathlib import Path

from support.hands import HANDS, drafted
from support.unknown_objects import attempt

from benchmarks.report import show

MODELS = [
    Path(name).absolute()
    for name in os.environ.get("GRASP_CERT_BENCH_HANDS", "").split(":")
    if name
]
SEEDS = range(300, 320)


def row(source: Path | str) -> tuple[object, ...]:
    with tempfile.TemporaryDirectory() as folder:
        scene = drafted(source, Path(folder))
        results = [attempt(scene, seed) for seed in SEEDS]
    _, times, peaks, grips, moves, _ = zip(*results, strict=True)
    return (
        "/".join(Path(source).parts[-2:]),
        f"{scene.gate_settings().grip_force:g} N",
        f"{sum(result.is_good for result in results)} of {len(results)}",
        f"{max(times):.1f} s",
        f"{max(peaks):.0%}",
        f"{min(grips):.0%} to {max(grips):.0%}",
        f"{1000 * max(moves):.1f} mm",
    )


def run() -> None:
    columns = (
        "Model",
        "Asked",
        "Good",
        "Slowest",
        "Peak, of the limit",
        "Grip, of the asked",
        "Moved",
    )
    show(columns, map(row, MODELS or HANDS))
