"""The `stopped` topic, which outlives any one node."""

from collections.abc import Callable

from rclpy.qos import QoSProfile
from std_msgs.msg import Bool

from grasp_cert.ros.loop import LATCHED, LoopNode

# Each publisher's latch arrives at once, and a `false` must not push a `true` out of the queue.
EVERY_LATCH = QoSProfile(depth=100, durability=LATCHED.durability)


class StopLatch:
    """Obeys `stopped`, and latches a stop itself so that a restarted node still learns of it.

    A latched `false` may be older than someone else's latched `true`, so only a live `false`
    resumes. Whoever hears it withdraws their own latch; an echo could answer back for ever.
    """

    def __init__(self, node: LoopNode, obey: Callable[[bool], None]) -> None:
        self.stopped = False
        self._node, self._obey = node, obey
        self._publisher = node.create_publisher(Bool, "stopped", LATCHED)
        node.listen(Bool, "stopped", self._hear_live)
        node.listen(Bool, "stopped", self._hear_latched, EVERY_LATCH, quiet=True)

    def announce(self, stopped: bool) -> None:
        """Stop or resume this node, and tell the others."""
        self._publisher.publish(Bool(data=stopped))
        self.stopped = stopped
        self._obey(stopped)

    def _hear_latched(self, message: Bool) -> None:
        if message.data and not self.stopped:
            self.announce(True)

    def _hear_live(self, message: Bool) -> None:
        if message.data:
            self._hear_latched(message)
            return
        if self.stopped:
            self._node.destroy_publisher(self._publisher)
            self._publisher = self._node.create_publisher(Bool, "stopped", LATCHED)
        self.stopped = False
        self._obey(False)
