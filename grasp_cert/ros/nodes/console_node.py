"""The terminal's view of a graph. It takes keys, and in a demo it plays the script."""

import math
import time
from typing import Any

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped, WrenchStamped
from std_msgs.msg import String
from std_srvs.srv import Trigger

from grasp_cert.core.certificate import NOT_ARRIVING, SHOWN_FOR
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.gate_state import STATE_SHOWN_FOR, UNHEARD_OF, Action
from grasp_cert.files.hand_file import load_config, locate
from grasp_cert.files.scene import load_scene
from grasp_cert.ros.loop import LATCHED, LoopNode
from grasp_cert.ros.markers import MarkerPublisher
from grasp_cert.ros.node_settings import ConsoleNodeSettings
from grasp_cert.ros.parameters import declare
from grasp_cert.studies.demo_script import DemoScript
from grasp_cert.view.status import demo_line, hand_line
from grasp_cert.view.terminal import Terminal
from grasp_cert.wire.decode import decode_certificate, decode_gate_state, pose_values
from grasp_cert.wire.from_bytes import find_number
from grasp_cert.wire.to_bytes import wrench_bytes

TICK = 0.01  # s
READ_PERIOD = 0.05  # s
REDRAW = 0.1  # s
ARMING_PERIOD = 2.0  # s between the script's tries to arm the emulated hand
NO_TWIST = (0.0, 0.0, 0.0)
KEYS = {" ": "stop", "a": "resume", "g": "grasp", "r": "release"}
KEY_HELP = "Keys: space stop, a arm or resume, g grasp, r release, Ctrl-C quit"


class ConsoleNode(LoopNode):
    def __init__(self) -> None:
        super().__init__("console_node")
        self._own = declare(self, ConsoleNodeSettings(), self._configure)
        config = load_config(locate(self._own.config)) if self._own.config else None
        scene = config.load_scene() if config else load_scene(self._own.scene)
        self._markers = MarkerPublisher(self, scene.certificate_settings().mu)
        self._pose: Any = PoseStamped()
        self._newest = b""  # certificate, unread
        self._script = DemoScript(scene, self._call)
        self._display = Terminal()
        self._began: float | None = None
        self._received = 0
        self._certified_at = -math.inf
        self._told_at = -math.inf
        self._pulled = np.zeros(3)
        self._triggers = {
            name: self.create_client(Trigger, name) for name in (*KEYS.values(), "reset")
        }
        self._loads = self.create_publisher(WrenchStamped, "disturbance", 1)
        self._steps = self.create_publisher(String, "demo_step", 1)
        self._certificates = self.feed(
            DiagnosticArray,
            "grasp_certificate",
            self._on_certificate,
            depth=100,
            wake=False,
            raw=True,
        )
        self._poses = self.feed(PoseStamped, "object_pose", self._on_pose, wake=False)
        self.listen(DiagnosticArray, "gripper_state", self._on_state, LATCHED)
        self.every(READ_PERIOD, self._read)
        self.every(TICK, self._tick)
        self.every(REDRAW, self._redraw)
        if self._own.script:
            self.every(ARMING_PERIOD, self._arm_once)
        if self._display.has_keyboard:
            print(KEY_HELP, flush=True)

    def finish(self) -> None:
        rate = self._received / (time.monotonic() - self._began) if self._began else 0.0
        self._display.end_with(
            self._script.summary(self._own.script) | {"rate": f"{rate:.0f} certificates a second"}
        )

    def _configure(self, settings: ConsoleNodeSettings) -> None:
        if (settings.scene, settings.config) != (self._own.scene, self._own.config):
            raise GraspCertError("the scene cannot change while the node runs")
        if settings.script != self._own.script:
            self._script.restart()
            self._pull()
        self._own = settings

    def _call(self, name: str) -> None:
        self._triggers[name].call_async(Trigger.Request())

    def _on_certificate(self, data: bytes) -> None:
        """Every certificate counts toward the summary's peaks, and only the newest is shown."""
        self._received += self._began is not None
        self._newest = data
        self._script.note_peaks(find_number(data, "grip_force"), find_number(data, "stored_energy"))

    def _on_pose(self, message: PoseStamped) -> None:
        self._pose = message
        self._script.position = np.array(pose_values(message)[:3])

    def _on_state(self, message: DiagnosticArray) -> None:
        self._told_at = time.monotonic()
        self._script.gate = decode_gate_state(message)

    def _arm_once(self) -> None:
        if self._began is None and self._script.gate.action is Action.DISARMED:
            self._call("resume")

    def _read(self) -> None:
        now = time.monotonic()
        self._poses.drain()
        if self._certificates.drain():
            self._certified_at = now
            self._script.observe(decode_certificate(self._newest))
        if now - self._certified_at > SHOWN_FOR:
            self._script.observe(NOT_ARRIVING)
        if now - self._told_at > STATE_SHOWN_FOR:
            self._script.gate = UNHEARD_OF

    def _tick(self) -> None:
        if service := KEYS.get(self._display.key().lower()):
            self._call(service)
        now = time.monotonic()
        if self._began is None:
            if not self._graph_is_up():
                return
            self._began = now
        if 0 < self._own.duration <= now - self._began:
            self.loop.running = False
        if self._own.script:
            self._play(now)

    def _play(self, now: float) -> None:
        self._script.advance(now)
        self._pull()

    def _pull(self) -> None:
        if self._script.pull.tolist() != self._pulled.tolist():
            self._pulled = self._script.pull
            self._loads.publish(
                wrench_bytes(self.header("world"), np.append(self._pulled, NO_TWIST))
            )

    def _graph_is_up(self) -> bool:
        return self._triggers["grasp"].service_is_ready() and (
            not self._own.script
            or (
                self._script.can_begin()
                and self._loads.get_subscription_count() > 0
                and self._poses.handled > 0
                and self._triggers["reset"].service_is_ready()
            )
        )

    def _redraw(self) -> None:
        script = self._script
        self._markers.publish(script.certificate, self._pose)
        if self._began is None:
            self._display.show("waiting for the nodes; the first start compiles the kernels")
        elif self._own.script:
            self._steps.publish(String(data=script.phase))
            self._display.show(demo_line(script))
        else:
            self._display.show(hand_line(script.certificate, script.gate))


create = ConsoleNode
