"""hand_goal, grasp, release and the certificate in; tendon_command out."""

import math
import time
from collections.abc import Callable

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import JointState

from grasp_cert.control.gate import Gate, GateState
from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.gate_settings import GateSettings
from grasp_cert.files.scene import load_scene
from grasp_cert.ros.actuator_port import DISARMED
from grasp_cert.ros.health import report_drops
from grasp_cert.ros.loop import LATCHED, LoopNode
from grasp_cert.ros.messages import (
    decode_certificate,
    gate_state_message,
    header_now,
    joint_message,
    named_positions,
    updated_commands,
)
from grasp_cert.ros.node_settings import SceneChoice
from grasp_cert.ros.parameters import declare
from grasp_cert.ros.stop_latch import StopLatch

TICK = 0.01  # s; the gate also steps on every certificate
REPEAT = 0.02  # s after which an unchanged command is sent again
STATE_GAP = 0.02  # s between state messages at the least
STATE_REPEAT = 0.5  # s; the actuators may have said meanwhile that the gate is silent
SEARCH_TIME = 2.0  # s to look for actuators before taking the hand to be open
WAITING = GateState("waiting", "for the sim or the bridge to say on tendon_state where the hand is")
NOT_ARMED = GateState("disarmed", "the servos are not armed; call resume, and see /diagnostics")
CUT_OFF = GateState("stale", "holding: the sim or the bridge has fallen silent on tendon_state")
UNHEARD = GateState("stale", "holding: commands are not reaching the sim or the bridge")


class GripperNode(LoopNode):
    def __init__(self) -> None:
        super().__init__("gripper_node")
        scene = load_scene(declare(self, SceneChoice()).scene)
        if not all(actuator.stiffness for actuator in scene.hand().actuators):
            from grasp_cert.model.rehearsal import fitted  # MuJoCo, which our own scenes spare

            scene = fitted(scene)
        self._gate = Gate(scene.hand(), declare(self, scene.gate_settings(), self._configure))
        self._run: str | None = None  # of the actuators; None until the hand's position is known
        self._search_until = time.monotonic() + SEARCH_TIME
        self._sent: Floats = np.empty(0)
        self._received = -math.inf  # when the last command known to have arrived was sent
        self._troubled_at = -math.inf
        self._told: GateState | None = None
        self._state_at = self._sent_at = self._told_at = self._stepped_at = -math.inf
        self._commands = self.create_publisher(JointState, "tendon_command", 1)
        self._states = self.create_publisher(DiagnosticArray, "gripper_state", LATCHED)
        latch = StopLatch(
            self, lambda stopped: self._gate.stop() if stopped else self._gate.resume()
        )
        self.offer("grasp", lambda: self._when_armed(self._gate.grasp))
        self.offer("release", self._gate.release)
        self.offer("stop", lambda: latch.announce(True))
        self.offer("resume", lambda: latch.announce(False))
        self.feed(JointState, "hand_goal", self._on_goal, depth=8)
        self.feed(JointState, "tendon_state", self._on_tendon_state)
        report_drops(self, self.feed(DiagnosticArray, "grasp_certificate", self._on_certificate))
        self.every(TICK, self._step_if_idle)

    def _configure(self, settings: GateSettings) -> None:
        self._gate.settings = settings

    def _on_goal(self, message: JointState) -> None:
        self._when_armed(lambda: self._gate.set_goal(named_positions(message)))

    def _when_armed(self, request: Callable[[], None]) -> None:
        if self._run == DISARMED:
            raise GraspCertError(NOT_ARMED.reason)
        request()

    def _on_tendon_state(self, message: JointState) -> None:
        self._state_at = time.monotonic()
        run, _, receipt = message.header.frame_id.partition("/")
        if run != self._run:
            hand = self._gate.hand
            commands = updated_commands(message, hand.actuator_names, hand.open)
            self._gate.start_from(commands, keep_task=not self._run)
            self._run, self._sent = run, hand.commands(hand.flexion(commands))
        if receipt.isdecimal() and int(receipt) <= 1000 * self._state_at:
            self._received = int(receipt) / 1000

    def _on_certificate(self, message: DiagnosticArray) -> None:
        now = time.monotonic()
        self._gate.observe(decode_certificate(message), now)
        self._step(now)

    def _step_if_idle(self) -> None:
        now = time.monotonic()
        if now - self._stepped_at >= TICK / 2:
            self._step(now)

    def _step(self, now: float) -> None:
        self._stepped_at = now
        if self._run is None:
            if now < self._search_until or self.count_publishers("tendon_state"):
                self._tell(WAITING, now)
                return
            self._run = ""
        if self._run == DISARMED:
            self._tell(NOT_ARMED, now)
        elif trouble := self._link_trouble(now):
            self._send(self._sent, now)
            self._tell(
                GateState("stopped", "frozen until resume") if self._gate.stopped else trouble, now
            )
        else:
            self._send(self._gate.step(now), now)
            self._tell(self._gate.state, now)

    def _link_trouble(self, now: float) -> GateState | None:
        """Steps that never arrive add no force, so the gate would pile them up into one leap."""
        settings = self._gate.settings
        if not self._run:
            return None
        if now - self._state_at > settings.timeout:
            self._troubled_at = now
            return CUT_OFF
        if self._run.startswith("run_") and now - self._received > settings.timeout + 2 * REPEAT:
            self._troubled_at = now
        # What was held up has yet to show in a certificate.
        return UNHEARD if now - self._troubled_at < settings.latency else None

    def _send(self, commands: Floats, now: float) -> None:
        if now - self._sent_at >= REPEAT or commands.tobytes() != self._sent.tobytes():
            self._sent, self._sent_at = commands, now
            header = header_now(self, f"{self._run}/{int(1000 * now)}")
            self._commands.publish(joint_message(header, self._gate.hand.actuator_names, commands))

    def _tell(self, state: GateState, now: float) -> None:
        if now - self._told_at >= (STATE_REPEAT if state == self._told else STATE_GAP):
            self._told, self._told_at = state, now
            self._states.publish(gate_state_message(self, state))


create = GripperNode
