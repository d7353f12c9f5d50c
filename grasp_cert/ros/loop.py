"""The node that all of ours build on: a lean loop for hot topics, an executor for the rest.

rclpy's executor rebuilds its wait set and makes a task for every message, which costs several
times the certificate itself. So hot topics have a wait set of their own in the main thread, and
are taken as bytes.
Services, parameters and rare topics stay with the standard executor in a second thread, which
sleeps until one of them is used. One lock keeps the two apart.
"""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.context import Context
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from std_srvs.srv import Trigger

from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.health import Health
from grasp_cert.core.words import printable
from grasp_cert.wire.cdr import Header, stamp_at
from grasp_cert.wire.encode import status_message
from grasp_cert.wire.from_bytes import READERS

try:
    from rclpy.event_handler import SubscriptionEventCallbacks
except ImportError:  # Humble
    from rclpy.qos_event import SubscriptionEventCallbacks

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
EVERY_LATCH = QoSProfile(depth=100, durability=LATCHED.durability)  # one from each publisher
LONGEST_SLEEP = 0.1  # s, so that a request to quit is noticed
NO_SEQUENCE_NUMBER = 2**64 - 1


class _HiddenFromExecutor(ReentrantCallbackGroup):
    def can_execute(self, entity: Any) -> bool:
        return False


@dataclass(kw_only=True)
class Counts:
    """Of the samples that have come to a node."""

    handled: int = 0
    dropped: int = 0


@dataclass
class Feed(Counts):
    """A hot subscription. DDS keeps its newest few messages, so no queue can build."""

    subscription: Any
    handle: Callable[[bytes], None]
    depth: int
    _sequence: dict[bytes, int] = field(default_factory=dict)  # the last seen from each publisher

    def drain(self) -> int:
        """Handle the messages that wait. Returns how many there were."""
        for count in range(self.depth):
            if not self.take():
                return count
        return self.depth

    def take(self) -> bool:
        """Handle the oldest message that waits. False if there is none."""
        taken = self.subscription.handle.take_message(self.subscription.msg_type, True)
        if taken is None:
            return False
        self.handle(taken[0])
        self._count(taken[1])
        return True

    def _count(self, info: dict[str, Any]) -> None:
        self.handled += 1
        number = info.get("publication_sequence_number")
        if number is not None and number != NO_SEQUENCE_NUMBER:
            publisher = (info.get("publisher_gid") or {}).get("data", b"")
            self.dropped += max(number - self._sequence.get(publisher, number) - 1, 0)
            self._sequence[publisher] = number


@dataclass
class _Periodic:
    period: float
    action: Callable[[], object]
    due: float


class Loop:
    """The main thread's work, for one node or for several that share a process."""

    def __init__(self) -> None:
        self.running = True
        self.lock = threading.RLock()
        self._feeds: list[Feed] = []
        self._periodic: list[_Periodic] = []
        self._next_due = math.inf

    def wake_for(self, feed: Feed) -> None:
        self._feeds.append(feed)

    def every(self, period: float, action: Callable[[], object]) -> None:
        self._periodic.append(_Periodic(period, action, time.monotonic()))
        self._next_due = -math.inf

    def run(self, context: Context) -> None:
        """Serve feeds and periodic actions until `running` is cleared."""
        waits = rclpy_implementation.WaitSet(
            max(len(self._feeds), 1), 0, 0, 0, 0, 0, context.handle
        )
        while self.running:
            pause = min(max(self._next_due - time.monotonic(), 0.0), LONGEST_SLEEP)
            ready = self._wait(waits, pause)
            with self.lock:
                for feed in ready:
                    feed.take()
                if self._next_due <= time.monotonic():
                    self._run_due()

    def _wait(self, waits: Any, pause: float) -> list[Feed]:
        if not self._feeds:
            time.sleep(pause)
            return []
        waits.clear_entities()
        for feed in self._feeds:
            waits.add_subscription(feed.subscription.handle)
        waits.wait(int(pause * 1e9))
        return [
            feed for index, feed in enumerate(self._feeds) if waits.is_ready("subscription", index)
        ]

    def _run_due(self) -> None:
        now = time.monotonic()
        for entry in self._periodic:
            if entry.due <= now:
                entry.due += entry.period * (1 + (now - entry.due) // entry.period)
                entry.action()
        self._next_due = min(entry.due for entry in self._periodic)


class LoopNode(Node):
    """A node whose callbacks never run at the same time. Times are from the steady clock."""

    def __init__(self, name: str, beside: "LoopNode | None" = None) -> None:
        """A node that runs `beside` another shares its loop, its lock and its end."""
        super().__init__(name)
        self.loop: Loop = beside.loop if beside else Loop()
        self.lock = self.loop.lock
        self.companions: list[LoopNode] = []
        if beside:
            beside.companions.append(self)
        self._hidden = _HiddenFromExecutor()

    def feed(
        self,
        kind: type,
        topic: str,
        handle: Callable[[Any], None],
        depth: int = 1,
        wake: bool = True,
        latched: bool = False,
        raw: bool = False,
    ) -> Feed:
        """Subscribe on the hot path. Without `wake`, the caller drains the feed when it likes.

        With `raw`, `handle` is given each message's bytes.
        A best-effort subscription hears reliable and best-effort publishers alike.
        """
        qos = QoSProfile(depth=depth, reliability=ReliabilityPolicy.BEST_EFFORT)
        if latched:
            qos = QoSProfile(depth=depth, durability=LATCHED.durability)
        read = _reader_of(kind)
        careful = self._logging_refusals(topic, handle if raw else lambda data: handle(read(data)))
        feed = Feed(
            self.create_subscription(kind, topic, careful, qos, callback_group=self._hidden),
            careful,
            depth,
        )
        if wake:
            self.loop.wake_for(feed)
        return feed

    def every(self, period: float, action: Callable[[], object]) -> None:
        """Call `action` from the loop. Missed calls are not made up."""
        self.loop.every(period, action)

    def listen(
        self,
        kind: type,
        topic: str,
        handle: Callable[[Any], None],
        qos: Any = 10,
        quiet: bool = False,
    ) -> None:
        """Subscribe to a rare topic. `quiet` drops the warning about publishers that do not match."""
        handle = self._logging_refusals(topic, handle)

        def callback(message: Any) -> None:
            with self.lock:
                handle(message)

        self.create_subscription(
            kind,
            topic,
            callback,
            qos,
            event_callbacks=SubscriptionEventCallbacks(use_default_callbacks=not quiet),
        )

    def offer(self, name: str, action: Callable[[], None]) -> None:
        """Offer a Trigger service. A refusal is its answer."""

        def callback(_: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
            with self.lock:
                try:
                    action()
                    response.success = True
                except GraspCertError as error:
                    response.message = str(error)
            return response

        self.create_service(Trigger, name, callback)

    def header(self, frame: str = "") -> Header:
        """A header stamped with the node's own clock."""
        return Header(stamp_at(self.get_clock().now().nanoseconds), frame)

    def status(self, health: Health) -> DiagnosticArray:
        """One status under the node's name."""
        return status_message(self.header(), self.get_fully_qualified_name(), health)

    def complain(self, text: str) -> None:
        """Warn, but at most once a second."""
        self.get_logger().warning(printable(text), throttle_duration_sec=1.0)

    def run(self) -> None:
        """Work until the loop's `running` is cleared."""
        self.loop.run(self.context)

    def finish(self) -> None:
        """Called once when the loop has ended."""

    def _logging_refusals(self, topic: str, handle: Callable[[Any], None]) -> Callable[[Any], None]:
        def careful(message: Any) -> None:
            try:
                handle(message)
            except GraspCertError as error:
                self.complain(f"{topic} refused: {error}")

        return careful


def type_name(kind: type) -> str:
    """Such as sensor_msgs/msg/JointState."""
    return f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"


def _reader_of(kind: type) -> Callable[[bytes], Any]:
    """Our own, or else rclpy's."""

    def read_by_rclpy(data: bytes) -> Any:
        try:
            return deserialize_message(data, kind)
        except (RuntimeError, UnicodeDecodeError) as error:
            raise GraspCertError(f"a message cannot be decoded: {error}") from None

    return READERS.get(type_name(kind), read_by_rclpy)
