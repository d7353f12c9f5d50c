"""A node's report on /diagnostics."""

import math
import time
from collections.abc import Callable

from diagnostic_msgs.msg import DiagnosticArray

from grasp_cert.core.health import DropWatch, Health, Level
from grasp_cert.core.words import printable
from grasp_cert.ros.loop import Counts, LoopNode

LOOK_PERIOD = 0.05  # s
REPEAT = 1.0  # s


def report_health(node: LoopNode, look: Callable[[], Health]) -> None:
    """Publish what `look` says each second and whenever it changes. New trouble is logged too."""
    publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
    said = ""
    said_at = -math.inf

    def report() -> None:
        nonlocal said, said_at
        health = look()
        is_news = health.message != said
        if is_news and health.level is not Level.OK:
            node.get_logger().warning(printable(health.message))
        if is_news or time.monotonic() - said_at >= REPEAT - LOOK_PERIOD / 2:
            said = health.message
            said_at = time.monotonic()
            publisher.publish(node.status(health))

    node.every(LOOK_PERIOD, report)


def report_drops(node: LoopNode, counts: Counts) -> None:
    """Publish the counts of a node's samples each second."""
    publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
    watch = DropWatch()
    node.every(
        REPEAT, lambda: publisher.publish(node.status(watch.look(counts.handled, counts.dropped)))
    )
