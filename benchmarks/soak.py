"""the demo for 15 minutes, half of them with --composed"""

from benchmarks import demo


def run() -> None:
    demo.report("separate", demo.watch(450.0))
    demo.report("--composed", demo.watch(450.0, "--composed"))
