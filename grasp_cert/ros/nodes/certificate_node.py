"""contact_wrenches, skins or servo_efforts in; grasp_margin and grasp_certificate out."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped, Vector3Stamped, WrenchStamped
from sensor_msgs.msg import JointState, PointCloud2

from grasp_cert.control.pipeline import Pipeline
from grasp_cert.core.certificate import Certificate, Verdict
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.contacts import WORLD_FRAME
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.hand_file import current_sensing, load_description
from grasp_cert.files.scene import Scene
from grasp_cert.ros.health import report_drops
from grasp_cert.ros.loop import EVERY_LATCH, LATCHED, Feed, LoopNode
from grasp_cert.ros.message_types import message_class
from grasp_cert.ros.node_settings import DEFAULT_SCENE, CertificateNodeSettings
from grasp_cert.ros.optional import TFMessage
from grasp_cert.ros.parameters import declare
from grasp_cert.wire.cdr import Header
from grasp_cert.wire.cloud import cloud_bytes
from grasp_cert.wire.decode import expected_load, seconds
from grasp_cert.wire.gazebo import CONTACTS, GazeboContacts
from grasp_cert.wire.reading_certifier import ReadingCertifier
from grasp_cert.wire.to_bytes import CertificateWriter, margin_bytes

BACKLOG = 8  # messages; older ones are dropped
TF_BACKLOG = 32
LIMITS = ("crush_force", "energy_budget", "friction", "mu", "reserve", "assumed_load")
UNKNOWN_PERIOD = 0.1  # s


class CertificateNode(LoopNode):
    def __init__(self) -> None:
        super().__init__("certificate_node")
        self.hand_over: Callable[[Certificate, float], None] | None = None  # with its stamp, in s
        own = declare(self, CertificateNodeSettings())
        description = load_description(own.scene or DEFAULT_SCENE, own.config)
        pipeline = Pipeline(description)
        scene = pipeline.scene
        has_scene = bool(own.scene or own.config)
        defaults = scene.certificate_settings() if has_scene else CertificateSettings()
        settings = declare(self, defaults, self._configure)
        by_current = current_sensing(description) is not None
        uses_joints = has_scene and own.joints and not by_current
        certifier = pipeline.certifier(settings, uses_joints)
        self._source = ReadingCertifier(
            certifier, own.timeout, scene if uses_joints else None, by_current
        )
        self._tell_limits()
        self._writer = CertificateWriter(list(scene.fingers))
        # Reliable, as default subscribers need.
        self._margins = self.create_publisher(Vector3Stamped, "grasp_margin", 10)
        self._certificates = self.create_publisher(DiagnosticArray, "grasp_certificate", 10)
        self.listen(
            DiagnosticArray, "gripper_state", self._source.observer.on_gripper_state, LATCHED
        )
        self.listen(
            WrenchStamped, "expected_load", lambda load: certifier.expect(*expected_load(load))
        )
        self.offer("tare", certifier.tare)
        report_drops(
            self, self._read_efforts() if by_current else self._read_contacts(scene, uses_joints)
        )
        self.every(UNKNOWN_PERIOD, self._answer_silence)

    def _read_efforts(self) -> Feed:
        source = self._source
        counts = self.feed(
            JointState, "sensor_counts", source.observer.on_sensor_counts, wake=False
        )

        def answer(message: JointState) -> None:
            counts.drain()
            self._publish(source.answer_efforts(message, time.monotonic()), message.header)

        return self.feed(JointState, "servo_efforts", answer, BACKLOG)

    def _read_contacts(self, scene: Scene, uses_joints: bool) -> Feed:
        self._joints: Feed | None = None
        self._tf: Feed | None = None
        if uses_joints:
            self._follow_the_hand()
            if self._source.observer.gazebo.topics:
                return self._read_gazebo()
            on_joints = self._source.observer.on_joint_states
            self._joints = self.feed(JointState, "joint_states", on_joints, BACKLOG, wake=False)
        elif scene.skins or GazeboContacts(scene).topics:
            raise GraspCertError("the scene's sensors need joint angles, so `joints` must be on")
        if scene.skins:
            self._read_skins()
        return self.feed(PointCloud2, "contact_wrenches", self._on_cloud, BACKLOG, raw=True)

    def _follow_the_hand(self) -> None:
        """These topics are read when a cloud comes, so that they never wake the node themselves."""
        observer = self._source.observer
        self._beside_joints = [
            self.feed(JointState, "tendon_state", observer.on_tendon_state, wake=False),
            self.feed(PoseStamped, "object_pose", observer.on_object_pose, 2, wake=False),
        ]
        if TFMessage:
            self._tf = self.feed(TFMessage, "tf", observer.on_tf, TF_BACKLOG, wake=False)
            self.listen(TFMessage, "tf_static", observer.on_tf_static, EVERY_LATCH)

    def _read_gazebo(self) -> Feed:
        gazebo = self._source.observer.gazebo

        def keep(topic: str, message: Any) -> None:
            gazebo.take(topic, message, time.monotonic())

        kind = message_class(CONTACTS)
        feeds = [self.feed(kind, name, partial(keep, name), wake=False) for name in gazebo.topics]

        def answer(message: JointState) -> None:
            self._catch_up_with_the_hand()
            for feed in (*feeds, *self._beside_joints):
                feed.drain()
            self._publish(self._source.answer_gazebo(message, time.monotonic()), message.header)

        return self.feed(JointState, "joint_states", answer)

    def _read_skins(self) -> None:
        self._patches = self.create_publisher(PointCloud2, "skin_contacts", 10)
        for topic, kind in self._source.observer.skins.types.items():
            self.feed(message_class(kind), topic, partial(self._on_skin, topic))

    def _configure(self, settings: CertificateSettings) -> None:
        self._source.certifier.settings = settings
        self._tell_limits()

    def _tell_limits(self) -> None:
        certifier = self._source.certifier
        basis = certifier.unknown("").basis
        self.get_logger().info(f"in force: {certifier.settings.in_words(*LIMITS)}, basis {basis}")

    def _catch_up_with_the_hand(self) -> None:
        if self._tf:
            self._tf.drain()
        if self._joints and self._joints.drain():
            for feed in self._beside_joints:
                feed.drain()

    def _on_cloud(self, data: bytes) -> None:
        if not self._source.reads_skins:
            self._catch_up_with_the_hand()
            certificate, header = self._source.answer(data, time.monotonic())
            self._publish(certificate, header or self.header())

    def _on_skin(self, topic: str, message: Any) -> None:
        self._catch_up_with_the_hand()
        if certificate := self._source.answer_skin(topic, message, time.monotonic()):
            header = self.header(WORLD_FRAME)
            self._publish(certificate, header)
            if certificate.verdict is not Verdict.UNKNOWN:
                patches = self._source.certifier.contacts
                self._patches.publish(cloud_bytes(header.stamp, patches))

    def _answer_silence(self) -> None:
        if certificate := self._source.answer_silence(time.monotonic()):
            self._publish(certificate, self.header())

    def _publish(self, certificate: Certificate, header: Header) -> None:
        if self.hand_over:  # first, because a command is the most urgent answer
            self.hand_over(certificate, seconds(header))
        self._margins.publish(margin_bytes(header, certificate))
        if self._certificates.get_subscription_count():
            self._certificates.publish(self._writer.write(header, certificate))


create = CertificateNode
