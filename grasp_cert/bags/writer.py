"""A rosbag2 that is whole on disk at every checkpoint, so that a kill loses only what came since."""

import contextlib
import io
import json
import os
from collections.abc import Collection, Iterator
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

from grasp_cert.bags.decoder import type_store
from grasp_cert.core.errors import GraspCertError

CUSTOM_KEY = "grasp_cert"
SETTINGS_TOPIC = "grasp_settings"
TEXT = "std_msgs/msg/String"
VERSION = 1
NEVER = QosTime(9223372036, 854775807)  # as rmw writes an endless duration
BUFFER = 1 << 24  # bytes; a checkpoint reaches the file in one write


class _StaysOpen(io.BufferedWriter):
    def close(self) -> None:
        if not self.raw.closed:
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
    def __init__(
        self,
        folder: Path,
        topics: dict[str, str],
        latched: Collection[str] = (),
        definitions: dict[str, str] | None = None,
    ) -> None:
        """`topics` maps each name to its message type. Those in `latched` are replayed as such.

        `definitions` has the .msg text of any types that are not part of ROS itself.
        """
        try:
            if folder.is_dir() and not any(folder.iterdir()):
                folder.rmdir()
            self._writer = Writer(folder, version=8, storage_plugin=StoragePlugin.MCAP)
            self._writer.open()
        except (WriterError, OSError) as error:
            raise GraspCertError(f"cannot record to {folder}: {error}") from None
        self._storage = cast(Any, self._writer.storage)
        self._storage.bio = _StaysOpen(self._storage.bio.detach(), BUFFER)
        self.failure = ""  # why nothing more is written
        self._metadata = folder / "metadata.yaml"
        self._last_whole = (
            0,
            b"",
            b"",
        )  # where the data ends, the index after it, and the metadata
        self._has_settings = False
        self._settings_topic = f"{next(iter(topics)).rpartition('/')[0]}/{SETTINGS_TOPIC}"
        topics = topics | {self._settings_topic: TEXT}
        self._store = type_store(definitions or {})
        self._connections = {
            name: self._writer.add_connection(
                name, kind, typestore=self._store, offered_qos_profiles=[_qos(name in latched)]
            )
            for name, kind in topics.items()
        }

    def describe(
        self, scene: str, more: dict[str, Any], settings: dict[str, Any], nanoseconds: int
    ) -> None:
        """What scoring needs in order to give the live numbers again, from this time on.

        `more` is what is too long for metadata.yaml, such as the keys of the scene and of the hand.

        It is a message, so that it outlives the loss of metadata.yaml and of the file's end.
        """
        description = {"version": VERSION, "scene": scene, "certificate": settings}
        if not self._has_settings:
            self._writer.set_custom_data(CUSTOM_KEY, json.dumps(description))
        self._has_settings |= bool(settings)
        text = self._store.types[TEXT](json.dumps(description | more))
        self.write(self._settings_topic, nanoseconds, bytes(self._store.serialize_cdr(text, TEXT)))

    def write(self, topic: str, nanoseconds: int, data: bytes) -> None:
        with self._unless_failed():
            if not self.failure:
                self._writer.write(self._connections[topic], nanoseconds, data)

    def checkpoint(self) -> None:
        """rosbags writes the index only when it closes. So close, and write on over that index."""
        if self.failure or not self._storage.chunk.msgs:
            return
        with self._unless_failed():
            file = self._storage.bio
            self._storage.close_chunk()
            end_of_data = file.tell()
            self._writer.close()
            file.truncate()
            self._writer.storage = self._storage
            with open(file.name, "rb") as written:
                written.seek(end_of_data)
                self._last_whole = (end_of_data, written.read(), self._metadata.read_bytes())
            file.seek(end_of_data)

    @contextlib.contextmanager
    def _unless_failed(self) -> Iterator[None]:
        """A write that fails ends the recording at its last checkpoint, which has room on the disk."""
        try:
            yield
        except OSError as error:
            self.failure = f"the recording has ended early: {error.strerror}"
            raw = self._storage.bio.raw
            end_of_data, index, metadata = self._last_whole
            with contextlib.suppress(OSError), raw:
                raw.truncate(end_of_data + len(index))
                os.pwrite(raw.fileno(), index, end_of_data)
                self._metadata.write_bytes(metadata)
