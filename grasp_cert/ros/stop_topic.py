"""A stop latch on the `stopped` topic."""

from collections.abc import Callable

from std_msgs.msg import Bool

from grasp_cert.control.link.stop_latch import StopLatch
from grasp_cert.ros.loop import EVERY_LATCH, LATCHED, LoopNode


def join_stop(node: LoopNode, obey: Callable[[bool], None] = lambda stopped: None) -> StopLatch:
    """Make the node a party to the stop. `obey` is told of each stop and resume."""
    publisher = node.create_publisher(Bool, "stopped", LATCHED)

    def announce(stopped: bool) -> None:
        publisher.publish(Bool(data=stopped))

    def withdraw() -> None:
        nonlocal publisher
        node.destroy_publisher(publisher)
        publisher = node.create_publisher(Bool, "stopped", LATCHED)

    latch = StopLatch(obey, announce, withdraw)
    node.listen(Bool, "stopped", lambda message: latch.hear_live(message.data))
    # Each publisher's latch arrives at once, and a `false` must not push a `true` out of the queue.
    node.listen(
        Bool, "stopped", lambda message: latch.hear_recorded(message.data), EVERY_LATCH, quiet=True
    )
    return latch
