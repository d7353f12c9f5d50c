"""the demo for 15 minutes"""

from benchmarks import demo


def run() -> None:
    demo.run(900.0)
