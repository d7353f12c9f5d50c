"""tendon_command in; goals for a gripper's own GripperCommand action out."""

import time
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.action import ActionClient
from sensor_msgs.msg import JointState

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.hand import OPEN
from grasp_cert.core.health import Health, Level
from grasp_cert.files.scene import load_scene
from grasp_cert.hardware.goal_pacer import Goal, GoalPacer
from grasp_cert.hardware.real_joints import RealJoints
from grasp_cert.ros.actuator_port import ActuatorPort
from grasp_cert.ros.health import report_health
from grasp_cert.ros.loop import LoopNode
from grasp_cert.ros.node_settings import SceneChoice
from grasp_cert.ros.parameters import declare
from grasp_cert.ros.stop_topic import join_stop
from grasp_cert.wire.decode import decode_certificate

PERIOD = 0.02  # s between looks at whether a goal is due
BACKLOG = 8  # messages; an arm's may come between the hand's


class ActionBridgeNode(LoopNode):
    """It sends nothing until the gate first moves, so a hand that is found gripping goes on so."""

    def __init__(self) -> None:
        super().__init__("action_bridge_node")
        scene = load_scene(declare(self, SceneChoice()).scene)
        if not scene.gripper_action:
            raise GraspCertError(
                "the scene needs a `gripper_action`; see docs/how-to/real-grippers.md"
            )
        try:
            from control_msgs.action import GripperCommand
        except ImportError:
            raise GraspCertError("it needs the ROS package control_msgs") from None
        self._kind, self._gripper = GripperCommand, scene.gripper_action
        self._client = ActionClient(self, GripperCommand, self._gripper.name)
        self._joints = RealJoints(scene)
        self._pacer = GoalPacer(self._gripper.stroke_time)
        self._in_force: Floats | None = None
        self._handle: Any = None
        self._halt: Goal | None = None  # the last goal that served as a stop
        self._has_server = False
        self._feels_nothing = False
        self._certificates = self.feed(
            DiagnosticArray, "grasp_certificate", self._on_certificate, wake=False, raw=True
        )
        self._latch = join_stop(self, self._on_stop)
        self.feed(JointState, "joint_states", self._on_joint_states, BACKLOG)
        self._port = ActuatorPort(
            self,
            self._joints.hand,
            lambda: self._joints.hand.open if self._in_force is None else self._in_force,
            self._command,
            wake=True,
            is_up=lambda: not self._trouble(),
        )
        self.every(PERIOD, self._send_if_due)
        report_health(self, self._health)

    def _on_joint_states(self, message: JointState) -> None:
        self._joints.hear(dict(zip(message.name, message.position, strict=False)), time.monotonic())
        if self._in_force is None and self._joints.are_known:
            self._in_force = self._joints.as_commands()

    def _command(self, commands: Floats) -> None:
        if self._latch.stopped or self._in_force is None:
            return
        hand, gripper = self._joints.hand, self._gripper
        flexion, before = hand.flexion(hand.within_travel(commands)), hand.flexion(self._in_force)
        if self._pacer.wanted or abs(flexion - before).max() > 1e-9:
            force = min(max(gripper.least_force, self._port.force), gripper.most_force)
            if self._pacer.wanted and flexion[0] == before[0] > OPEN:  # a restarted gate asks less
                force = max(force, self._pacer.wanted.force)
            self._pacer.wanted = Goal(self._joints.positions(flexion)[0], force)
            if flexion[0] < before[0]:  # an opening does not wait for a closing to end
                self._cancel()
        self._in_force = commands

    def _send_if_due(self) -> None:
        self._has_server = self._client.server_is_ready()
        if self._has_server and (goal := self._pacer.due(time.monotonic())):
            message = self._kind.Goal()
            message.command.position, message.command.max_effort = goal
            self._handle = None
            self._client.send_goal_async(message).add_done_callback(
                lambda answer: self._on_answer(goal, answer.result())
            )

    def _on_answer(self, goal: Goal, handle: Any) -> None:
        if not handle.accepted:
            self.complain(f"{self._gripper.name} refused a goal; is its controller active?")
            with self.lock:
                self._start_again()
            return
        with self.lock:
            self._handle = handle
            if self._latch.stopped and goal is not self._halt:
                self._on_stop(True)
        handle.get_result_async().add_done_callback(lambda _: self._on_end(goal))

    def _on_certificate(self, data: bytes) -> None:
        self._feels_nothing = decode_certificate(data).grip_force == 0

    def _on_stop(self, stopped: bool) -> None:
        """A jaw that may touch something keeps its goal, because halting it would let go."""
        if not (stopped and self._pacer.sent):
            return
        self._pacer.wanted = self._pacer.sent
        self._certificates.drain()
        if self._pacer.is_moving and self._feels_nothing and self._handle:
            self._cancel()
            self._start_again()
            # Not every driver heeds a cancel, so it is also sent to where it is.
            (position,) = self._joints.positions(self._joints.flexion.clip(0, 1))
            self._pacer.wanted = self._halt = Goal(position, self._gripper.least_force)

    def _cancel(self) -> None:
        """The next goal is due once the driver has ended this one, or has said that it will."""
        if self._handle and (goal := self._pacer.sent):
            self._handle.cancel_goal_async().add_done_callback(lambda _: self._on_end(goal))
            self._handle = None

    def _on_end(self, goal: Goal) -> None:
        with self.lock:
            self._pacer.ended(goal)

    def _start_again(self) -> None:
        """The gripper is not where it was sent, so the gate must start from where it is."""
        self._pacer = GoalPacer(self._gripper.stroke_time)
        self._in_force = self._joints.as_commands()
        self._port.link.begin_run()

    def _trouble(self) -> str:
        if self._in_force is None:
            return f"joint_states has given no position for {self._joints.names[0]}"
        return "" if self._has_server else f"no action server answers at {self._gripper.name}"

    def _health(self) -> Health:
        if trouble := self._trouble():
            self.complain(trouble)
            return Health(Level.WARN, trouble)
        return Health(Level.OK, "running")


create = ActionBridgeNode
