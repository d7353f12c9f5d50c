"""A rosbag2 that is whole on disk at every checkpoint, so that a kill loses only what came since."""

import io
import json
from pathlib import Path
from typing import Any, cast

from rosbags.rosbag2 import StoragePlugin, Writer, WriterError
from rosbags.typesys import Stores, get_typestore

from grasp_cert.core.errors import GraspCertError

CUSTOM_KEY = "grasp_cert"
VERSION = 1
BUFFER = 1 << 24  # bytes; a checkpoint reaches the file in one write


class _StaysOpen(io.BufferedWriter):
    def close(self) -> None:
        self.flush()


class Recording:
    def __init__(self, folder: Path, topics: dict[str, str]) -> None:
        """`topics` maps each name to its message type."""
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
            name: self._writer.add_connection(name, kind, typestore=store)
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
