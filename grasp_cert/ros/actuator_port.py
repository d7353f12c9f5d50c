"""The actuators' end of the link on its topics, which the sim and the bridge share."""

import math
import time
from collections.abc import Callable

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.duration import Duration
from rclpy.qos import QoSProfile
from sensor_msgs.msg import JointState

from grasp_cert.control.link.actuator_link import SILENCE_REPEAT, ActuatorLink, Label
from grasp_cert.core.arrays import Floats
from grasp_cert.core.hand import Hand
from grasp_cert.ros.loop import LATCHED, LoopNode
from grasp_cert.wire.decode import named_positions
from grasp_cert.wire.encode import gate_status
from grasp_cert.wire.to_bytes import joint_bytes

# It expires, so that a late subscriber does not hear it after the gate is back.
BRIEFLY_LATCHED = QoSProfile(
    depth=1, durability=LATCHED.durability, lifespan=Duration(seconds=SILENCE_REPEAT)
)


class ActuatorPort:
    """Takes `tendon_command` and reports `tendon_state`, with the link's label as their frame_id."""

    def __init__(
        self,
        node: LoopNode,
        hand: Hand,
        in_force: Callable[[], Floats],
        apply: Callable[[Floats], None],
        wake: bool,
        period: float = 0.02,
        is_up: Callable[[], bool] = lambda: True,
        is_direct: bool = False,
    ) -> None:
        """While not `is_up`, it takes no command and reports nothing, so the gate holds."""
        self._is_up = is_up
        self.force = 0.0  # N that came with the last command, for a gripper that limits its own
        self.link = ActuatorLink(is_direct)
        self._node = node
        self._hand = hand
        self._in_force = in_force
        self._apply = apply
        self._states = node.create_publisher(JointState, "tendon_state", 1)
        self._gate_states = node.create_publisher(DiagnosticArray, "gripper_state", BRIEFLY_LATCHED)
        self.feed = node.feed(JointState, "tendon_command", self._on_command, depth=2, wake=wake)
        node.every(period, self._report)

    def _on_command(self, message: JointState) -> None:
        label = Label.parse(message.header.frame_id)
        if self._is_up() and self.link.accepts(label):
            self.force = max(filter(math.isfinite, message.effort.tolist()), default=0.0)
            self._apply(self._hand.updated(self._in_force(), named_positions(message)))
            self.link.acknowledge(label, time.monotonic())

    def _report(self) -> None:
        if not self._is_up():
            return
        if self.link.gate_is_overdue(time.monotonic()):
            self.feed.drain()  # it may be this node that was held up
        if state := self.link.state_to_tell(time.monotonic()):
            self._gate_states.publish(self._node.status(gate_status(state)))
        header = self._node.header(str(self.link.label))
        self._states.publish(joint_bytes(header, self._hand.actuator_names, self._in_force()))
