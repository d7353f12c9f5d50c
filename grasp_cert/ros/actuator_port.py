"""The actuators' end of `tendon_command`, which the sim and the bridge share."""

import math
import time
import uuid
from collections.abc import Callable

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.duration import Duration
from rclpy.qos import QoSProfile
from sensor_msgs.msg import JointState

from grasp_cert.control.gate import GateState
from grasp_cert.core.arrays import Floats
from grasp_cert.ros.loop import LATCHED, LoopNode
from grasp_cert.ros.messages import gate_state_message, header_now, joint_message, updated_commands

DISARMED = "disarmed"  # stands for the run while commands move nothing
SILENCE, REPEAT = 0.07, 0.25  # s
GATE_GONE = GateState("stale", "holding: the gate has fallen silent on tendon_command")
# It expires, so that a late subscriber does not hear it after the gate is back.
BRIEFLY_LATCHED = QoSProfile(
    depth=1, durability=LATCHED.durability, lifespan=Duration(seconds=REPEAT)
)


class ActuatorPort:
    """Takes commands, and reports on `tendon_state` the one in force so that a gate can rejoin.

    That report's `frame_id` names the present run. After a reset, commands that still name the
    last run are ignored: they were meant for a hand that is no longer where the gate thinks.
    So are those of a gate that has heard of no run yet, whose steps may have piled up unseen.
    Whatever follows a slash in a command's `frame_id` is echoed, as its receipt. When a gate's
    commands stop, the port says so on `gripper_state`, since that gate no longer can.
    """

    def __init__(
        self,
        node: LoopNode,
        names: list[str],
        in_force: Callable[[], Floats],
        apply: Callable[[Floats], None],
        wake: bool,
        period: float = 0.02,
    ) -> None:
        self._node, self._names, self._in_force, self._apply = node, names, in_force, apply
        self._states = node.create_publisher(JointState, "tendon_state", 1)
        self._gate_states = node.create_publisher(DiagnosticArray, "gripper_state", BRIEFLY_LATCHED)
        self.feed = node.feed(JointState, "tendon_command", self._on_command, depth=2, wake=wake)
        self.begin_run()
        node.every(period, self._report)

    def begin_run(self) -> None:
        self._run, self._receipt = f"run_{uuid.uuid4().hex[:8]}", ""
        self._gate_due = math.inf

    def end_run(self) -> None:
        self._run = DISARMED

    @property
    def in_run(self) -> bool:
        return self._run != DISARMED

    def _on_command(self, message: JointState) -> None:
        run, _, receipt = message.header.frame_id.partition("/")
        from_a_gate = run.startswith("run_") or (not run and receipt.isdecimal())
        if run == self._run or not from_a_gate:
            self._apply(updated_commands(message, self._names, self._in_force()))
            if receipt:
                self._receipt, self._gate_due = receipt, time.monotonic() + SILENCE

    def _report(self) -> None:
        if time.monotonic() > self._gate_due:
            self.feed.drain()  # it may be this node that was held up
        if self.in_run and time.monotonic() > self._gate_due:
            self._gate_due = time.monotonic() + REPEAT
            self._gate_states.publish(gate_state_message(self._node, GATE_GONE))
        self._states.publish(
            joint_message(
                header_now(self._node, f"{self._run}/{self._receipt}"),
                self._names,
                self._in_force(),
            )
        )
