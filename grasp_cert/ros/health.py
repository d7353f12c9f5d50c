"""A node's report on /diagnostics."""

from collections.abc import Callable, Mapping

from diagnostic_msgs.msg import DiagnosticArray

from grasp_cert.ros.loop import Feed, LoopNode
from grasp_cert.ros.messages import OK, WARN, status_message

Health = tuple[bytes, str, Mapping[str, object]]  # level, message, values


def report_health(node: LoopNode, health: Callable[[], Health], period: float = 1.0) -> None:
    """Publish what `health` says, once a period."""
    publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
    node.every(period, lambda: publisher.publish(status_message(node, *health())))


def feed_health(feed: Feed) -> Callable[[], Health]:
    """Counts of a feed's messages; a warning while it drops more than one in a hundred."""
    last = (0, 0)

    def health() -> Health:
        nonlocal last
        behind = feed.dropped - last[1] > 0.01 * (feed.handled - last[0])
        last = (feed.handled, feed.dropped)
        counts = {"handled": feed.handled, "dropped": feed.dropped}
        return (WARN, "dropping old samples", counts) if behind else (OK, "keeping up", counts)

    return health
