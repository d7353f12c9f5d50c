"""tendon_command in; pulses out. It imports neither MuJoCo nor numba, to suit a small computer."""

import math
import time

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import JointState

from grasp_cert.core.arrays import Floats
from grasp_cert.files.hand_file import load_config, locate
from grasp_cert.hardware.bridge import Bridge
from grasp_cert.ros.actuator_port import ActuatorPort
from grasp_cert.ros.health import Health, report_health
from grasp_cert.ros.loop import LoopNode
from grasp_cert.ros.messages import ERROR, OK, WARN, decode_certificate, header_now, joint_message
from grasp_cert.ros.node_settings import BridgeNodeSettings
from grasp_cert.ros.parameters import declare
from grasp_cert.ros.stop_latch import StopLatch

TICK = 0.004  # s
SHORTEST_GAP = 0.0015  # s between frames; one takes 1 ms on the wire
STATE_PERIOD, FORCE_PERIOD = 0.01, 0.02  # s


class ServoBridgeNode(LoopNode):
    def __init__(self) -> None:
        super().__init__("servo_bridge_node")
        own = declare(self, BridgeNodeSettings())
        self._config = config = load_config(locate(own.config))
        hand = config.load_scene().hand()
        self._bridge = bridge = Bridge(config, hand, config.board.backend(own.port))
        self._stepped = -math.inf
        self._readings = self.create_publisher(JointState, "sensor_counts", 1)
        self._port = ActuatorPort(
            self,
            hand.actuator_names,
            lambda: bridge.lengths,
            self._command,
            wake=True,
            period=STATE_PERIOD,
        )
        self._port.end_run()
        self._latch = StopLatch(self, lambda stopped: bridge.stop() if stopped else bridge.resume())
        forces = self.feed(DiagnosticArray, "grasp_certificate", self._on_certificate, wake=False)
        self.every(TICK, self._step)
        self.every(FORCE_PERIOD, forces.drain)
        report_health(self, self._health)

    def finish(self) -> None:
        self._bridge.backend.close()

    def _command(self, lengths: Floats) -> None:
        self._bridge.command(lengths)
        self._step()

    def _on_certificate(self, message: DiagnosticArray) -> None:
        self._bridge.report_forces(decode_certificate(message))

    def _step(self) -> None:
        now = time.monotonic()
        if now - self._stepped < SHORTEST_GAP:
            return
        self._stepped = now
        analog = self._bridge.step(now)
        if self._bridge.ready != self._port.in_run:
            (self._port.begin_run if self._bridge.ready else self._port.end_run)()
        if analog and self._config.sensors:
            counts = np.array(
                [analog[sensor.pin] for sensor in self._config.sensors.values()], float
            )
            self._readings.publish(
                joint_message(header_now(self), list(self._config.sensors), counts)
            )

    def _health(self) -> Health:
        bridge = self._bridge
        values = {
            "armed": int(bridge.ready),
            "handled": self._port.feed.handled,
            "dropped": self._port.feed.dropped,
        }
        trouble = bridge.problem or bridge.disarmed_because.startswith("the grasp is lost")
        level = ERROR if trouble else OK if bridge.condition() == "armed" else WARN
        return level, bridge.condition(), values


create = ServoBridgeNode
