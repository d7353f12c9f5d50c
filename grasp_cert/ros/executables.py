"""The nodes' entry points: `python -m grasp_cert.ros.executables NAME` runs one too."""

import contextlib
import gc
import os
import signal
import sys
import threading
import warnings
from importlib import import_module
from pathlib import Path
from typing import Any

from grasp_cert.core.errors import DoubtWarning, GraspCertError
from grasp_cert.core.resources import expanded, writable
from grasp_cert.core.streams import outlive_the_readers, show_warnings_plainly
from grasp_cert.ros.graph import BAD_INPUT, NO_ROS

QUIT_SIGNALS = (signal.SIGINT, signal.SIGTERM)
NICENESS = 10


def main() -> None:
    """Run the node that this program is named after."""
    _run(os.path.basename(sys.argv[0]))


def _run(name: str) -> None:
    # Before the slow imports, so that Ctrl-C is quiet from the start.
    _on_quit(lambda: os._exit(0))
    outlive_the_readers()
    show_warnings_plainly()
    # Every node reads the same files, and one may speak for all.
    if name not in ("certificate_node", "composed_node"):
        warnings.simplefilter("ignore", DoubtWarning)
    if name == "view_node":
        _give_way()
    gc.disable()  # until the start is over, during which it would take a tenth of the time
    os.environ.setdefault("MUJOCO_GL", "disable")  # no node draws with OpenGL
    # Nothing here is large enough for a BLAS thread pool, whose idle threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        import rclpy
        from rclpy.signals import SignalHandlerOptions
    except ImportError as error:
        print(f"{name}: {NO_ROS} ({error})", file=sys.stderr)
        sys.exit(BAD_INPUT)
    try:
        rclpy.init(args=sys.argv + _log_arguments(), signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        print(f"{name}: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    try:
        _spin(import_module(f"grasp_cert.ros.nodes.{name}").create())
    except GraspCertError as error:
        print(f"{name}: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    finally:
        rclpy.try_shutdown()


def _give_way() -> None:
    """Let the control loop come first. Linux may weigh whole sessions, each by its own niceness."""
    os.nice(NICENESS)
    if os.getsid(0) == os.getpid():
        with contextlib.suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(NICENESS))


def _log_arguments() -> list[str]:
    """ROS refuses to start where it cannot keep a log file, such as in a read-only home."""
    folder = os.environ.get("ROS_LOG_DIR") or f"{os.environ.get('ROS_HOME') or '~/.ros'}/log"
    return [] if writable(expanded(folder)) else ["--ros-args", "--disable-external-lib-logs"]


def _spin(first: Any) -> None:
    from rclpy.executors import SingleThreadedExecutor

    from grasp_cert.ros.node_settings import ProcessSettings
    from grasp_cert.ros.parameters import declare, warn_of_unused

    nodes, loop = [first, *first.companions], first.loop
    processes = [declare(node, ProcessSettings()) for node in nodes]
    warn_of_unused(nodes)
    executor = SingleThreadedExecutor()
    for node in nodes:
        executor.add_node(node)
    rare = threading.Thread(target=_serve, args=(loop, executor), daemon=True)
    rare.start()
    # Later collections then have nothing to walk but what the loop itself leaves.
    gc.collect()
    gc.freeze()
    gc.enable()
    sys.setswitchinterval(0.0005)
    _on_quit(lambda: setattr(loop, "running", False))
    try:
        for node, process in zip(nodes, processes, strict=True):
            _schedule(node, process.priority, process.cpu)
            node.get_logger().info("ready")
        first.run()
    finally:
        loop.running = False
        executor.wake()
        rare.join(timeout=2)
        for node in nodes:
            node.finish()
            node.destroy_node()


def _serve(loop: Any, executor: Any) -> None:
    try:
        while loop.running:
            executor.spin_once(timeout_sec=0.5)
    finally:
        loop.running = False  # a node that can no longer hear `stop` must not carry on


def _schedule(node: Any, priority: int, cpu: int) -> None:
    if cpu >= 0:
        if cpu not in os.sched_getaffinity(0):
            raise GraspCertError(f"cpu must be one of {sorted(os.sched_getaffinity(0))}, not {cpu}")
        os.sched_setaffinity(0, {cpu})
    if priority:
        try:
            os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(priority))
        except PermissionError:
            node.get_logger().warning(
                "real-time priority is not permitted (see `ulimit -r`); running without"
            )


def _on_quit(action: Any) -> None:
    for number in QUIT_SIGNALS:
        signal.signal(number, lambda *_: action())


if __name__ == "__main__":
    _run(sys.argv.pop(1))
