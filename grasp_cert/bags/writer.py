"""A rosbag2 that is whole on disk at every checkpoint, so that a kill loses only what came since."""

import io
import json
from collections.abc import Collection
from pathlib import Path
from typing import Any, cast

from rosbags.interfaces import (
    Qos,
    QosDurability,
    QosHistory,
    QosLiveliness,
    QosReliability,
    QosTime,
)
from rosbags.rosbag2 import StoragePlugin, Writer, WriterError
from rosbags.typesys import Stores, get_typestore

from grasp_cert.core.errors import GraspCertError

CUSTOM_KEY = "grasp_cert"
VERSION = 1
NEVER = QosTime(9223372036, 854775807)  # as rmw writes an endless duration
BUFFER = 1 << 24  # bytes; a checkpoint reaches the file in one write


class _StaysOpen(io.BufferedWriter):
    def close(self) -> None:
        self.flush()


def _qos(is_latched: bool) -> Qos:
    durability = QosDurability.TRANSIENT_LOCAL if is_latched else QosDurability.VOLATILE
    return Qos(
        history=QosHistory.KEEP_LAST,
        depth=10,
        reliability=QosReliability.RELIABLE,
        durability=durability,
        deadline=NEVER,
        lifespan=NEVER,
        liveliness=QosLiveliness.AUTOMATIC,
        liveliness_lease_duration=NEVER,
        avoid_ros_namespace_conventions=False,
    )


class Recording:
    def __init__(self, folder: Path, topics: dict[str, str], latched: Collection[str] = ()) -> None:
        """`topics` maps each name to its message type. Those in `latched` are replayed as such."""
        try:
            if folder.is_dir() and not any(folder.iterdir()):
                folder.rmdir()
            self._writer = Writer(folder, version=8, storage_plugin=StoragePlugin.MCAP)
            self._writer.open()
        except (WriterError, OSError) as error:
            raise GraspCertError(f"cannot record to {folder}: {error}") from None
        self._storage = cast(Any, self._writer.storage)
        self._storage.bio = _StaysOpen(self._storage.bio.detach(), BUFFER)
        store = get_typestore(Stores.ROS2_JAZZY)
        self._connections = {
            name: self._writer.add_connection(
                name, kind, typestore=store, offered_qos_profiles=[_qos(name in latched)]
            )
            for name, kind in topics.items()
        }

    def describe(self, scene: str, settings: dict[str, Any]) -> None:
        """What scoring needs in order to give the live numbers again."""
        self._writer.set_custom_data(
            CUSTOM_KEY, json.dumps({"version": VERSION, "scene": scene, "certificate": settings})
        )

    def write(self, topic: str, nanoseconds: int, data: bytes) -> None:
        self._writer.write(self._connections[topic], nanoseconds, data)

    def checkpoint(self) -> None:
        """rosbags writes the index only when it closes. So close, and write on over that index."""
        if self._storage.chunk.msgs:
            self._storage.close_chunk()
            end_of_data = self._storage.bio.tell()
            self._writer.close()
            self._storage.bio.truncate()
            self._writer.storage = self._storage
            self._storage.bio.seek(end_of_data)
