"""Recorded bytes to messages, without ROS."""

import struct
from typing import Any

from rosbags.typesys import Stores, get_typestore

from grasp_cert.core.errors import GraspCertError
from grasp_cert.wire.cloud import Fields, fields_of

CLOUD = "sensor_msgs/msg/PointCloud2"


class Decoder:
    """Decodes messages. A cloud whose frame and fields repeat the last one's is only patched."""

    def __init__(self) -> None:
        self._store = get_typestore(Stores.ROS2_JAZZY)
        self._cloud: Any = None
        self._frame = b""
        self._fields = b""
        self.fields: Fields = ()  # of the latest cloud

    def message(self, data: bytes, kind: str) -> Any:
        try:
            return self._store.deserialize_cdr(data, kind)
        except Exception as error:
            raise GraspCertError(f"a message cannot be decoded: {error!r}") from None

    def cloud(self, data: bytes) -> Any:
        data = bytes(data)
        cloud = self._cloud
        shape_at = 12 + len(self._frame)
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
            cloud.data = data[sizes_at + 8 : sizes_at + 8 + size]
            return cloud
        cloud = self.message(data, CLOUD)
        self._remember(cloud, data)
        return cloud

    def _remember(self, cloud: Any, data: bytes) -> None:
        def padded(text: str, more: int = 0) -> int:
            return 4 + (len(text.encode()) + 4) // 4 * 4 + more

        shape_at = 12 + padded(cloud.header.frame_id)
        sizes_at = shape_at + 12 + sum(padded(field.name, 12) for field in cloud.fields) + 8
        self.fields = fields_of(cloud)
        self._cloud = cloud if data[1] == 1 else None  # little-endian
        self._frame = data[12:shape_at]
        self._fields = data[shape_at + 8 : sizes_at]
