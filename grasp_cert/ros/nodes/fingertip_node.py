"""Fingertip sensors in; contact_wrenches out."""

import time
from functools import partial

from geometry_msgs.msg import WrenchStamped
from sensor_msgs.msg import JointState, PointCloud2

from grasp_cert.core.contacts import Contacts
from grasp_cert.files.hand_file import load_config, locate
from grasp_cert.ros.health import report_health
from grasp_cert.ros.loop import LoopNode
from grasp_cert.ros.node_settings import HandChoice
from grasp_cert.ros.parameters import declare
from grasp_cert.sensing.sources.fingertip_feed import FingertipFeed
from grasp_cert.wire.cloud import cloud_bytes
from grasp_cert.wire.decode import named_positions, wrench_values

PERIOD = 0.01  # s between clouds made from wrenches


class FingertipNode(LoopNode):
    def __init__(self) -> None:
        super().__init__("fingertip_node")
        config = load_config(locate(declare(self, HandChoice()).config))
        self._tips = FingertipFeed(config)
        self._clouds = self.create_publisher(PointCloud2, "contact_wrenches", 10)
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
                for name in self._tips.hand.fingers
            ]
            self.every(PERIOD, self._gather_wrenches)
        report_health(self, self._tips.health)

    def _on_state(self, message: JointState) -> None:
        self._tips.hear_commands(named_positions(message), time.monotonic())

    def _on_counts(self, message: JointState) -> None:
        self._states.drain()
        self._publish(self._tips.from_counts(named_positions(message), time.monotonic()))

    def _on_wrench(self, finger: str, message: WrenchStamped) -> None:
        self._tips.hear_wrench(finger, wrench_values(message), time.monotonic())

    def _gather_wrenches(self) -> None:
        for feed in (self._states, *self._sensors):
            feed.drain()
        self._publish(self._tips.from_wrenches(time.monotonic()))

    def _publish(self, contacts: Contacts | None) -> None:
        if contacts is not None:
            self._clouds.publish(cloud_bytes(self.header().stamp, contacts))


create = FingertipNode
