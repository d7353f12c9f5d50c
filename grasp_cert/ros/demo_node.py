"""Plays the demo's script on the public topics, and shows how it goes."""

import time

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped, Vector3, Wrench, WrenchStamped
from std_srvs.srv import Trigger

from grasp_cert.certificate.result import Verdict
from grasp_cert.control.demo_script import DemoScript
from grasp_cert.control.gate import GateState
from grasp_cert.ros.loop import LATCHED, LoopNode
from grasp_cert.ros.messages import decode_certificate, header_now, status_values
from grasp_cert.ros.node_settings import DemoNodeSettings
from grasp_cert.ros.parameters import declare
from grasp_cert.scene import load_scene
from grasp_cert.terminal import StatusDisplay

TICK, REDRAW = 0.01, 0.1  # s


class DemoNode(LoopNode):
    def __init__(self) -> None:
        super().__init__("demo_node")
        own = declare(self, DemoNodeSettings())
        self._duration = own.duration
        self._script = DemoScript(np.array(load_scene(own.scene).pull), self._call)
        self._display = StatusDisplay()
        self._began: float | None = None
        self._received = 0
        self._pulled = np.zeros(3)
        self._triggers = {
            name: self.create_client(Trigger, name) for name in ("grasp", "release", "reset")
        }
        self._loads = self.create_publisher(WrenchStamped, "disturbance", 1)
        self._inputs = [
            self.feed(
                DiagnosticArray, "grasp_certificate", self._on_certificate, depth=100, wake=False
            ),
            self.feed(PoseStamped, "object_pose", self._on_pose, wake=False),
        ]
        self.listen(DiagnosticArray, "gripper_state", self._on_state, LATCHED)
        self.every(TICK, self._tick)
        self.every(REDRAW, self._redraw)

    def _call(self, name: str) -> None:
        self._triggers[name].call_async(Trigger.Request())

    def _on_certificate(self, message: DiagnosticArray) -> None:
        self._received += self._began is not None
        self._script.observe(decode_certificate(message))

    def _on_pose(self, message: PoseStamped) -> None:
        point = message.pose.position
        self._script.position = np.array([point.x, point.y, point.z])

    def _on_state(self, message: DiagnosticArray) -> None:
        self._script.gate = GateState(message.status[0].message, status_values(message)["reason"])

    def _tick(self) -> None:
        for feed in self._inputs:
            feed.drain()
        now = time.monotonic()
        if self._began is None:
            if not self._graph_is_up():
                return
            self._began = now
        if 0 < self._duration <= now - self._began:
            self.running = False
        self._script.advance(now)
        if not np.array_equal(self._script.pull, self._pulled):
            self._pulled = self._script.pull
            x, y, z = self._pulled.tolist()
            self._loads.publish(
                WrenchStamped(
                    header=header_now(self, "world"), wrench=Wrench(force=Vector3(x=x, y=y, z=z))
                )
            )

    def _graph_is_up(self) -> bool:
        return (
            self._script.certificate.verdict is not Verdict.UNKNOWN
            and self._script.gate.action not in ("waiting", "stale")
            and self._loads.get_subscription_count() > 0
            and self._inputs[1].handled > 0
            and self._triggers["grasp"].service_is_ready()
        )

    def _redraw(self) -> None:
        waiting = "waiting for the nodes; the first start compiles the kernels"
        self._display.show(waiting if self._began is None else self._script.status())

    def finish(self) -> None:
        rate = self._received / (time.monotonic() - self._began) if self._began else 0.0
        self._display.close(self._script.summary() | {"rate": f"{rate:.0f} certificates a second"})


create = DemoNode
