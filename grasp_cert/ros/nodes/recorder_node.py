"""Writes the graph's topics to a rosbag2."""

import time
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped, Vector3Stamped, WrenchStamped
from rcl_interfaces.msg import ParameterEvent
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python
from sensor_msgs.msg import JointState, PointCloud2

from grasp_cert.bags.writer import Recording
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.health import Health, Level
from grasp_cert.core.resources import expanded
from grasp_cert.files.hand_file import load_hand
from grasp_cert.files.scene import load_scene, scene_names
from grasp_cert.ros.health import report_health
from grasp_cert.ros.loop import LoopNode, type_name
from grasp_cert.ros.message_types import definitions, message_class
from grasp_cert.ros.node_settings import RecorderNodeSettings
from grasp_cert.ros.optional import TFMessage
from grasp_cert.ros.parameters import declare
from grasp_cert.wire.gazebo import CONTACTS, GazeboContacts
from grasp_cert.wire.skin_topics import SkinTopics

TOPICS = {
    "contact_wrenches": PointCloud2,
    "grasp_margin": Vector3Stamped,
    "grasp_certificate": DiagnosticArray,
    "gripper_state": DiagnosticArray,
    "hand_goal": JointState,
    "tendon_command": JointState,
    "tendon_state": JointState,
    "servo_efforts": JointState,
    "sensor_counts": JointState,
    "joint_states": JointState,
    "object_pose": PoseStamped,
    "disturbance": WrenchStamped,
    "expected_load": WrenchStamped,
}
LATCHED_TOPICS = ("gripper_state", "tf_static")
PERIOD = 0.05  # s
CHECKPOINT = 1.0  # s
BACKLOG = 1000  # messages on each topic
SETTINGS = [name for name, _, _ in CertificateSettings.specs()] + ["joints"]


class RecorderNode(LoopNode):
    def __init__(self) -> None:
        super().__init__("recorder_node")
        own = declare(self, RecorderNodeSettings())
        if not own.folder:
            raise GraspCertError("set the parameter `folder` to a new folder for the bag")
        self._scene = (
            own.scene if own.scene in ("", *scene_names()) else str(expanded(own.scene).absolute())
        )
        scene = load_scene(own.scene) if own.scene else None
        sensors = SkinTopics(scene.skins if scene else {}).types
        sensors |= dict.fromkeys(GazeboContacts(scene).topics, CONTACTS)
        # A shipped scene's model is elsewhere in each install, so its name serves better.
        is_own = scene and own.scene not in scene_names()
        self._scene_keys = scene.model_dump(mode="json") if scene and is_own else None
        self._hand_keys = load_hand(own.config).model_dump(mode="json") if own.config else None
        topics = TOPICS | {topic: message_class(kind) for topic, kind in sensors.items()}
        if TFMessage:
            topics |= {"tf": TFMessage, "tf_static": TFMessage}
        self._sources = {
            self.resolve_topic_name(name): self.feed(
                kind, name, print, BACKLOG, wake=False, latched=name in LATCHED_TOPICS
            ).subscription
            for name, kind in topics.items()
        }
        types = {name: type_name(source.msg_type) for name, source in self._sources.items()}
        latched = [self.resolve_topic_name(name) for name in LATCHED_TOPICS]
        defined = {
            name: text for kind in sensors.values() for name, text in definitions(kind).items()
        }
        self._recording = Recording(expanded(own.folder), types, latched, defined)
        self._settings: dict[str, Any] = {}
        self._changed_at: int | None = time.time_ns()  # of settings that are not yet written
        self._getter = self.create_client(GetParameters, "certificate_node/get_parameters")
        self._certifier = self.resolve_topic_name("certificate_node")
        self.listen(ParameterEvent, "/parameter_events", self._on_event, BACKLOG)
        self.every(PERIOD, self._gather)
        self.every(CHECKPOINT, self._checkpoint)
        report_health(self, self._health)

    def finish(self) -> None:
        self._gather()
        self._recording.checkpoint()

    def _health(self) -> Health:
        if failure := self._recording.failure:
            return Health(Level.ERROR, f"{failure}. The bag is whole up to a second before that.")
        return Health(Level.OK, "recording")

    def _gather(self) -> None:
        """Write the waiting messages, undecoded and in the order of their arrival."""
        batch = []
        for name, source in self._sources.items():
            while taken := source.handle.take_message(source.msg_type, True):
                batch.append((taken[1].get("received_timestamp") or time.time_ns(), name, taken[0]))
        for arrived, name, data in sorted(batch):
            self._describe_by(arrived)
            self._recording.write(name, arrived, data)
        self._describe_by(time.time_ns())

    def _describe_by(self, nanoseconds: int) -> None:
        if self._changed_at is not None and self._changed_at <= nanoseconds:
            settings = dict(self._settings) if self._knows_settings() else {}
            uses_joints = settings.pop("joints", True)
            more = {
                "scene_keys": self._scene_keys,
                "hand_keys": self._hand_keys,
                "joints": uses_joints,
            }
            self._recording.describe(self._scene, more, settings, self._changed_at)
            self._changed_at = None

    def _knows_settings(self) -> bool:
        return len(self._settings) == len(SETTINGS)

    def _checkpoint(self) -> None:
        if not self._knows_settings() and self._getter.service_is_ready():
            request = GetParameters.Request(names=SETTINGS)
            self._getter.call_async(request).add_done_callback(self._on_answer)
        self._recording.checkpoint()

    def _on_answer(self, answer: Any) -> None:
        with self.lock:
            self._note(dict(zip(SETTINGS, answer.result().values, strict=False)))

    def _on_event(self, event: ParameterEvent) -> None:
        if event.node == self._certifier:
            changed = (*event.new_parameters, *event.changed_parameters)
            self._note({each.name: each.value for each in changed if each.name in SETTINGS})

    def _note(self, values: dict[str, Any]) -> None:
        for name, value in values.items():
            plain = parameter_value_to_python(value)
            if plain is not None and plain != self._settings.get(name):
                self._settings[name] = plain
                if self._knows_settings():
                    self._changed_at = self._changed_at or time.time_ns()


create = RecorderNode
