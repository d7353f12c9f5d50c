"""The `stopped` topic, which outlives any one node."""

from collections.abc import Callable
from typing import Any

from std_msgs.msg import Bool

from grasp_cert.ros.loop import LATCHED, LoopNode


class StopLatch:
    """Obeys `stopped`, and latches a stop itself so that a restarted node still learns of it.

    A latched `false` may be older than someone else's latched `true`, so only a live `false`
    resumes. Whoever hears it withdraws their own latch; an echo could answer back for ever.
    """

    def __init__(self, node: LoopNode, on_change: Callable[[bool], None]) -> None:
        self.stopped = False
        self._node = node
        self._on_change = on_change
        self._publisher: Any = None
        node.listen(Bool, "stopped", lambda message: self._hear(message.data))
        node.listen(
            Bool, "stopped", lambda message: self._hear(message.data or self.stopped), LATCHED
        )

    def announce(self, stopped: bool) -> None:
        """Stop or resume this node, and tell the others."""
        if self._publisher is None:
            self._publisher = self._node.create_publisher(Bool, "stopped", LATCHED)
        self._publisher.publish(Bool(data=stopped))
        self._set(stopped)

    def _hear(self, stopped: bool) -> None:
        if stopped == self.stopped:
            return
        if stopped:
            self.announce(True)
        else:
            self._node.destroy_publisher(self._publisher)
            self._publisher = None
            self._set(False)

    def _set(self, stopped: bool) -> None:
        self.stopped = stopped
        self._on_change(stopped)
