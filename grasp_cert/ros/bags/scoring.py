"""The certificate over a recording."""

import struct
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from rosbags.typesys import Stores, get_typestore

from grasp_cert.certificate.certifier import Certifier
from grasp_cert.certificate.result import Certificate
from grasp_cert.certificate.settings import CertificateSettings
from grasp_cert.errors import GraspCertError, unknown_name
from grasp_cert.ros.bags.reader import Bag
from grasp_cert.ros.cloud import decode_cloud
from grasp_cert.ros.hand_tracker import HandTracker
from grasp_cert.scene import load_scene

CLOUD = "sensor_msgs/msg/PointCloud2"
HAND_TOPICS = ("joint_states", "tendon_state", "object_pose", "gripper_state")


def contacts_topic(bag: Bag, wanted: str) -> str:
    """The named topic; else the only `contact_wrenches` in any namespace; else the only cloud."""
    clouds = sorted(topic for topic, kind in bag.types.items() if kind == CLOUD)
    if not clouds:
        raise GraspCertError(
            f"the bag has no contact_wrenches or other PointCloud2 topic; it has: {', '.join(bag.types) or 'nothing'}"
        )
    ending = "/" + (wanted.lstrip("/") or "contact_wrenches")
    matches = (
        [ending]
        if wanted and ending in clouds
        else [topic for topic in clouds if f"/{topic}".endswith(ending)]
    )
    if wanted and not matches:
        raise unknown_name("topic", wanted, clouds)
    if len(matches := matches or clouds) > 1:
        raise GraspCertError(
            f"several topics could hold the contacts; pass --topic with one of: {', '.join(matches)}"
        )
    if not bag.counts.get(matches[0]):
        raise GraspCertError(f"the bag holds no message on {matches[0]}")
    return matches[0]


def score_bag(
    bag: Bag, topic: str, scene: str, changes: Mapping[str, Any], joints: bool
) -> Iterator[tuple[float, Certificate]]:
    """Each cloud's stamp and certificate. Without `scene`, the bag's own record of its settings applies."""
    recorded = {} if scene else bag.recorded_with
    loaded = (
        load_scene(scene or recorded["scene"])
        if scene or (joints and recorded.get("scene"))
        else None
    )
    settings = loaded.certificate_settings() if loaded else CertificateSettings()
    certifier = Certifier(settings.updated(recorded.get("certificate", {}) | dict(changes)))
    tracker = HandTracker(loaded) if loaded and joints else None
    namespace = topic.rpartition("/")[0]
    listeners = {
        f"{namespace}/{name}": getattr(tracker, f"on_{name}") for name in HAND_TOPICS if tracker
    }
    decoder = _Decoder()
    for source, recorded_at, data in bag.messages({topic, *listeners}):
        time = 1e-9 * recorded_at
        try:
            if source != topic:
                listeners[source](decoder.message(data, bag.types[source]))
                continue
            cloud = decoder.cloud(data)
            stamped = cloud.header.stamp.sec + 1e-9 * cloud.header.stamp.nanosec
            hand = tracker.state(cloud.header.frame_id, time) if tracker else None
            time = stamped or time
            yield time, certifier.update(decode_cloud(cloud), time, hand)
        except GraspCertError as error:
            if source == topic:
                yield time, certifier.unknown(str(error))


class _Decoder:
    """Most of a cloud's bytes describe its fields, and repeat in every message. Those are skipped."""

    def __init__(self) -> None:
        self._store = get_typestore(Stores.ROS2_JAZZY)
        self._cloud: Any = None
        self._frame = self._fields = b""

    def message(self, data: bytes, kind: str) -> Any:
        try:
            return self._store.deserialize_cdr(data, kind)
        except Exception as error:
            raise GraspCertError(f"a message cannot be decoded: {error!r}") from None

    def cloud(self, data: bytes) -> Any:
        data, cloud, shape_at = bytes(data), self._cloud, 12 + len(self._frame)
        sizes_at = shape_at + 8 + len(self._fields)
        if (
            cloud
            and data.startswith(self._frame, 12)
            and data.startswith(self._fields, shape_at + 8)
            and len(data) >= sizes_at + 8
        ):
            cloud.header.stamp.sec, cloud.header.stamp.nanosec = struct.unpack_from("<iI", data, 4)
            cloud.height, cloud.width = struct.unpack_from("<II", data, shape_at)
            cloud.row_step, size = struct.unpack_from("<II", data, sizes_at)
            cloud.data = np.frombuffer(data, np.uint8)[sizes_at + 8 :][:size]
            return cloud
        cloud = self.message(data, CLOUD)
        self._remember(cloud, data)
        return cloud

    def _remember(self, cloud: Any, data: bytes) -> None:
        def padded(text: str, more: int = 0) -> int:
            return 4 + (len(text.encode()) + 4) // 4 * 4 + more

        shape_at = 12 + padded(cloud.header.frame_id)
        sizes_at = shape_at + 12 + sum(padded(field.name, 12) for field in cloud.fields) + 8
        self._cloud = cloud if data[1] == 1 else None  # little-endian
        self._frame, self._fields = data[12:shape_at], data[shape_at + 8 : sizes_at]
