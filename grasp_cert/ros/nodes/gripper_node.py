"""hand_goal, grasp, release and the certificate in; tendon_command out."""

import math
import time

from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import JointState

from grasp_cert.control.link.actuator_link import GateLink, Label
from grasp_cert.control.pipeline import Pipeline
from grasp_cert.core.certificate import Certificate
from grasp_cert.core.gate_settings import GateSettings
from grasp_cert.files.hand_file import current_sensing, load_description
from grasp_cert.hardware.real_joints import RealJoints
from grasp_cert.ros.gripper_server import GripperServer
from grasp_cert.ros.health import report_drops
from grasp_cert.ros.loop import LATCHED, Counts, LoopNode
from grasp_cert.ros.node_settings import GripperNodeSettings
from grasp_cert.ros.parameters import declare
from grasp_cert.ros.stop_topic import join_stop
from grasp_cert.wire.decode import decode_certificate, named_positions, seconds, stamp_of
from grasp_cert.wire.encode import gate_status
from grasp_cert.wire.to_bytes import joint_bytes

TICK = 0.01  # s; the gate also steps on every certificate


class GripperNode(LoopNode):
    def __init__(self, beside: LoopNode | None = None) -> None:
        """Beside a certificate node, it is handed each certificate and reads none from the topic."""
        super().__init__("gripper_node", beside)
        own = declare(self, GripperNodeSettings())
        pipeline = Pipeline(load_description(own.scene, own.config))
        gate = pipeline.gate()
        self._link = GateLink(gate, time.monotonic())
        self._grip = "grip_tension" if current_sensing(pipeline.description) else "grip_force"
        self._advised = ""
        self._configure(declare(self, gate.settings, self._configure))
        self._stepped_at = -math.inf
        self._state_topic = self.resolve_topic_name("tendon_state")
        self._commands = self.create_publisher(JointState, "tendon_command", 1)
        self._states = self.create_publisher(DiagnosticArray, "gripper_state", LATCHED)
        latch = join_stop(self, lambda stopped: gate.stop() if stopped else gate.resume())
        self.offer("grasp", self._link.grasp)
        self.offer("release", gate.release)
        self.offer("stop", lambda: latch.set(True))
        self.offer("resume", lambda: latch.set(False))
        self._action = GripperServer(self, self._link, pipeline.scene)
        self.feed(JointState, "hand_goal", self._on_goal, depth=8)
        self.feed(JointState, "tendon_state", self._on_tendon_state)
        if pipeline.scene.gripper_action:
            self._joints = RealJoints(pipeline.scene)
            self.feed(JointState, "joint_states", self._on_joint_states, depth=8)
        self._handed = Counts()
        if beside:
            report_drops(self, self._handed)
        else:
            topic = self.feed(DiagnosticArray, "grasp_certificate", self._on_certificate, raw=True)
            report_drops(self, topic)
        self.every(TICK, self._step_if_idle)

    def take_certificate(self, certificate: Certificate, stamp: float) -> None:
        """Act at once on a certificate, whose reading has this stamp (s)."""
        now = time.monotonic()
        self._handed.handled += 1
        self._link.hear_certificate(certificate, stamp, now)
        self._step(now)

    def _configure(self, settings: GateSettings) -> None:
        self._link.gate.settings = settings
        limits = settings.in_words("gate", self._grip, "max_speed", "latency", "timeout")
        self.get_logger().info(f"in force: {limits}")

    def _on_goal(self, message: JointState) -> None:
        self._link.set_goal(named_positions(message))

    def _on_tendon_state(self, message: JointState) -> None:
        label = Label.parse(message.header.frame_id)
        in_force = named_positions(message)
        self._link.hear_actuators(label, in_force, time.monotonic(), seconds(message.header))

    def _on_joint_states(self, message: JointState) -> None:
        self._joints.hear(dict(zip(message.name, message.position, strict=False)), time.monotonic())
        if self._joints.are_known:
            self._link.gate.measured = self._joints.flexion.clip(0.0, 1.0)

    def _on_certificate(self, data: bytes) -> None:
        self.take_certificate(decode_certificate(data), stamp_of(data))

    def _step_if_idle(self) -> None:
        now = time.monotonic()
        if now - self._stepped_at >= TICK / 2:
            self._step(now)

    def _step(self, now: float) -> None:
        link = self._link
        self._stepped_at = now
        actuators_exist = link.is_searching and self.count_publishers(self._state_topic) > 0
        if command := link.step(now, actuators_exist):
            header = self.header(str(command.label))
            names = link.gate.hand.actuator_names
            forces = [force] * len(names) if (force := link.gate.policy.force) else []
            self._commands.publish(joint_bytes(header, names, command.positions, forces))
        if state := link.state_to_tell(now):
            self._states.publish(self.status(gate_status(state)))
            if link.gate.advice not in ("", self._advised):
                self.complain(link.gate.advice)
            self._advised = link.gate.advice


create = GripperNode
