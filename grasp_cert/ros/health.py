"""A node's report on /diagnostics."""

import math
import time
from collections.abc import Callable, Mapping

from diagnostic_msgs.msg import DiagnosticArray

from grasp_cert.ros.loop import Feed, LoopNode
from grasp_cert.ros.messages import OK, WARN, status_message

Health = tuple[bytes, str, Mapping[str, object]]  # level, message, values


LOOK_PERIOD, REPEAT = 0.05, 1.0  # s


def report_health(
    node: LoopNode, health: Callable[[], Health], period: float = LOOK_PERIOD
) -> None:
    """Publish what `health` says each second and whenever it changes. Trouble is logged too."""
    publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
    said, said_at = "", -math.inf

    def look() -> None:
        nonlocal said, said_at
        level, message, values = health()
        if message != said and level != OK and period < REPEAT:
            node.get_logger().warning(message)
        if message != said or time.monotonic() - said_at >= REPEAT - LOOK_PERIOD / 2:
            said, said_at = message, time.monotonic()
            publisher.publish(status_message(node, level, message, values))

    node.every(period, look)


def report_drops(node: LoopNode, feed: Feed) -> None:
    """Counts of a feed's messages; a warning while it drops more than one in a hundred."""
    last = (0, 0)

    def health() -> Health:
        nonlocal last
        behind = feed.dropped - last[1] > 0.01 * (feed.handled - last[0])
        last = (feed.handled, feed.dropped)
        counts = {"handled": feed.handled, "dropped": feed.dropped}
        return (WARN, "dropping old samples", counts) if behind else (OK, "keeping up", counts)

    report_health(node, health, REPEAT)
