"""The actuators' end of `tendon_command`, which the sim and the bridge share."""

import uuid
from collections.abc import Callable

from sensor_msgs.msg import JointState

from grasp_cert.arrays import Floats
from grasp_cert.ros.loop import LoopNode
from grasp_cert.ros.messages import header_now, joint_message, updated_commands

DISARMED = "disarmed"  # stands for the run while commands move nothing


class ActuatorPort:
    """Takes commands, and reports on `tendon_state` the one in force so that a gate can rejoin.

    That report's `frame_id` names the present run. After a reset, commands that still name the
    last run are ignored: they were meant for a hand that is no longer where the gate thinks.
    Whatever follows a slash in a command's `frame_id` is echoed, as its receipt.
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
        self.feed = node.feed(JointState, "tendon_command", self._on_command, depth=2, wake=wake)
        self.begin_run()
        node.every(period, self._report)

    def begin_run(self) -> None:
        self._run, self._receipt = f"run_{uuid.uuid4().hex[:8]}", ""

    def end_run(self) -> None:
        self._run = DISARMED

    @property
    def in_run(self) -> bool:
        return self._run != DISARMED

    def _on_command(self, message: JointState) -> None:
        run, _, receipt = message.header.frame_id.partition("/")
        if run == self._run or not run.startswith("run_"):
            self._apply(updated_commands(message, self._names, self._in_force()))
            self._receipt = receipt or self._receipt

    def _report(self) -> None:
        self._states.publish(
            joint_message(
                header_now(self._node, f"{self._run}/{self._receipt}"),
                self._names,
                self._in_force(),
            )
        )
