"""Fingertip sensors in; contact_wrenches out."""

import math
import time
from functools import partial

from geometry_msgs.msg import WrenchStamped
from sensor_msgs.msg import JointState

from grasp_cert.core.contacts import ASSUMED_LOAD, MEASURED
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.hand_file import load_config, locate
from grasp_cert.ros.health import Health, report_health
from grasp_cert.ros.loop import LoopNode
from grasp_cert.ros.messages import (
    ERROR,
    OK,
    CloudPublisher,
    header_now,
    named_positions,
    updated_commands,
    wrench_values,
)
from grasp_cert.ros.node_settings import HandChoice
from grasp_cert.ros.parameters import declare
from grasp_cert.sensing.fingertips import FAILED, Fingertips, Reading, read_resistors

PERIOD = 0.01  # s between clouds made from wrenches
TIMEOUT = 0.1  # s


class FingertipNode(LoopNode):
    def __init__(self) -> None:
        super().__init__("fingertip_node")
        self._config = config = load_config(locate(declare(self, HandChoice()).config))
        if config.contacts not in ("fsr", "wrenches"):
            raise GraspCertError(
                f"it serves `contacts: fsr` and `contacts: wrenches`, and the hand file says {config.contacts}"
            )
        scene = config.load_scene()
        self._hand, self._tips = scene.hand(), Fingertips(scene)
        self._commands = self._hand.open
        self._commands_at = -math.inf
        self._faults: dict[str, str] = {}
        self._wrenches = dict.fromkeys(self._hand.fingers, (-math.inf, FAILED))
        self._clouds = CloudPublisher(self)
        self._states = self.feed(JointState, "tendon_state", self._on_state, wake=False)
        if config.contacts == "fsr":
            self.feed(JointState, "sensor_counts", self._on_counts)
        else:
            self._sensors = [
                self.feed(
                    WrenchStamped,
                    f"fingertips/{name}/wrench",
                    partial(self._on_wrench, name),
                    wake=False,
                )
                for name in self._hand.fingers
            ]
            self.every(PERIOD, self._gather_wrenches)
        report_health(self, self._health)

    def _on_state(self, message: JointState) -> None:
        self._commands = updated_commands(message, self._hand.actuator_names, self._commands)
        self._commands_at = time.monotonic()

    def _on_counts(self, message: JointState) -> None:
        readings, self._faults = read_resistors(
            self._config.sensors, self._hand.fingers, named_positions(message)
        )
        self._publish(readings, ASSUMED_LOAD)

    def _on_wrench(self, name: str, message: WrenchStamped) -> None:
        x, y, z, _, _, torsion = wrench_values(message)
        self._wrenches[name] = time.monotonic(), Reading((x, y, z), torsion)

    def _gather_wrenches(self) -> None:
        for feed in self._sensors:
            feed.drain()
        oldest = time.monotonic() - TIMEOUT
        self._faults = {
            name: "no wrench is arriving" for name, (at, _) in self._wrenches.items() if at < oldest
        }
        self._publish(
            {
                k: reading if at >= oldest else FAILED
                for k, (at, reading) in enumerate(self._wrenches.values())
            },
            MEASURED,
        )

    def _publish(self, readings: dict[int, Reading], basis: int) -> None:
        self._states.drain()
        if time.monotonic() - self._commands_at < TIMEOUT:
            self._clouds.publish(
                self._tips.place(self._commands, readings, basis), header_now(self).stamp
            )

    def _health(self) -> Health:
        faults = "; ".join(f"{name} sensor: {fault}" for name, fault in self._faults.items())
        return (ERROR, faults, {}) if faults else (OK, "reading", {})


create = FingertipNode
