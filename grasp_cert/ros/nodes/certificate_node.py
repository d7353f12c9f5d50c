"""contact_wrenches in; grasp_margin and grasp_certificate out."""

import math
import time

from sensor_msgs.msg import PointCloud2

from grasp_cert.certificate.certifier import Certifier
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.scene import load_scene
from grasp_cert.ros.hand_feed import HandFeed
from grasp_cert.ros.health import report_drops
from grasp_cert.ros.loop import LoopNode
from grasp_cert.ros.messages import CertificatePublisher, header_now
from grasp_cert.ros.node_settings import DEFAULT_SCENE, CertificateNodeSettings
from grasp_cert.ros.parameters import declare
from grasp_cert.wire.cloud import decode_cloud

BACKLOG = 8  # clouds; older ones are dropped
UNKNOWN_PERIOD = 0.1  # s


class CertificateNode(LoopNode):
    def __init__(self) -> None:
        super().__init__("certificate_node")
        own = declare(self, CertificateNodeSettings())
        scene = load_scene(own.scene or DEFAULT_SCENE)
        defaults = scene.certificate_settings() if own.scene else CertificateSettings()
        self._configure(declare(self, defaults, self._configure))
        self._timeout = own.timeout
        self._last_cloud = -math.inf
        self._hand = HandFeed(self, scene) if own.scene and own.joints else None
        self._output = CertificatePublisher(self, list(scene.fingers))
        report_drops(self, self.feed(PointCloud2, "contact_wrenches", self._on_cloud, BACKLOG))
        self.every(UNKNOWN_PERIOD, self._say_if_silent)

    def _configure(self, settings: CertificateSettings) -> None:
        self._certifier = Certifier(settings)

    def _on_cloud(self, cloud: PointCloud2) -> None:
        self._last_cloud = time.monotonic()
        stamp = cloud.header.stamp
        try:
            contacts = decode_cloud(cloud)
            hand = self._hand.state(contacts.frame, self._last_cloud) if self._hand else None
            certificate = self._certifier.update(contacts, stamp.sec + 1e-9 * stamp.nanosec, hand)
        except GraspCertError as error:
            certificate = self._certifier.unknown(str(error))
        self._output.publish(certificate, cloud.header)

    def _say_if_silent(self) -> None:
        if time.monotonic() - self._last_cloud > self._timeout:
            self._output.publish(
                self._certifier.unknown("no cloud is arriving on contact_wrenches"),
                header_now(self),
            )


create = CertificateNode
