"""tendon_command and joint_states in; a ros2_control position controller's commands out."""

import time

from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.health import Health, Level
from grasp_cert.files.scene import load_scene
from grasp_cert.hardware.position_bridge import PositionBridge
from grasp_cert.hardware.shared_controller import SharedController
from grasp_cert.ros.actuator_port import ActuatorPort
from grasp_cert.ros.health import report_health
from grasp_cert.ros.loop import LoopNode
from grasp_cert.ros.node_settings import PositionBridgeSettings
from grasp_cert.ros.parameters import declare
from grasp_cert.ros.stop_topic import join_stop
from grasp_cert.wire.decode import decode_certificate

CHECK_PERIOD = 0.02  # s
BACKLOG = 8  # messages; an arm's may come between the hand's


class PositionBridgeNode(LoopNode):
    def __init__(self) -> None:
        super().__init__("position_bridge_node")
        own = declare(self, PositionBridgeSettings())
        scene = load_scene(own.scene)
        if scene.gripper_action:
            raise GraspCertError("a scene with a `gripper_action` needs action_bridge_node")
        self._bridge = bridge = PositionBridge(scene)
        self._positions = self.create_publisher(Float64MultiArray, f"{own.controller}/commands", 1)
        joints = own.joints.replace(",", " ").split()
        self._controller = SharedController(joints or bridge.joint_names, bridge.joint_names)
        self._is_shared = len(joints) > len(bridge.joint_names)
        if self._is_shared:
            self.feed(Float64MultiArray, "arm_commands", self._on_arm_commands)
        self._latch = join_stop(self)
        self.feed(JointState, "joint_states", self._on_joint_states, BACKLOG)
        self._port = ActuatorPort(
            self,
            bridge.hand,
            lambda: bridge.in_force,
            self._command,
            wake=True,
            is_up=lambda: not self._trouble(),
        )
        self._certificates = self.feed(
            DiagnosticArray, "grasp_certificate", self._on_certificate, wake=False, raw=True
        )
        self.every(CHECK_PERIOD, self._withdraw_unanswered)
        report_health(self, self._health)

    def _on_certificate(self, data: bytes) -> None:
        self._bridge.feel(decode_certificate(data).grip_force)

    def _withdraw_unanswered(self) -> None:
        self._certificates.drain()
        if positions := self._bridge.take_back(time.monotonic()):
            self._send(self._controller.with_gripper(positions))
            self._port.link.begin_run()  # the gate ends its request, and starts again from there

    def _on_joint_states(self, message: JointState) -> None:
        measured = dict(zip(message.name, message.position, strict=False))
        self._bridge.hear(measured, time.monotonic())
        self._controller.hear(measured)

    def _on_arm_commands(self, message: Float64MultiArray) -> None:
        if self._bridge.may_be_found_gripping:
            raise GraspCertError(
                "the hand may hold something under an unknown command, which any message to its "
                "controller would replace; support the object, and call release"
            )
        self._send(self._controller.with_others(message.data))

    def _send(self, positions: list[float]) -> None:
        self._positions.publish(Float64MultiArray(data=positions))

    def _command(self, commands: Floats) -> None:
        if self._latch.stopped:
            return
        if positions := self._bridge.command(commands, time.monotonic()):
            self._send(self._controller.with_gripper(positions))

    def _trouble(self) -> str:
        if silent := self._bridge.silent_joints(time.monotonic()) or self._controller.unknown:
            return f"joint_states gives no position for {', '.join(silent)}"
        if not self._positions.get_subscription_count():
            return f"no controller subscribes to {self._positions.topic_name}"
        if self._is_shared and self.count_publishers(self._positions.topic_name) > 1:
            return f"another node publishes on {self._positions.topic_name}; use arm_commands"
        return ""

    def _doubt(self) -> str:
        if stuck := self._bridge.stuck_joints():
            return f"{', '.join(stuck)} did not follow the command; is the controller active?"
        return ""

    def _health(self) -> Health:
        counts = {"handled": self._port.feed.handled, "dropped": self._port.feed.dropped}
        if trouble := self._trouble() or self._doubt():
            self.complain(trouble)
            return Health(Level.WARN, trouble, counts)
        return Health(Level.OK, "running", counts)


create = PositionBridgeNode
