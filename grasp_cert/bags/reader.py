"""Messages from a bag, one at a time, as far as it can be read."""

import json
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from mcap.records import Channel, Message, Schema
from mcap.stream_reader import StreamReader
from rosbags.rosbag2 import Reader
from ruamel.yaml import YAML, YAMLError

from grasp_cert.bags.decoder import decode
from grasp_cert.bags.writer import CUSTOM_KEY, SETTINGS_TOPIC, TEXT, VERSION
from grasp_cert.core.errors import GraspCertError


def description(text: str) -> dict[str, Any]:
    """What the recorder wrote of the scene and the settings."""
    try:
        found = dict(json.loads(text))
    except (TypeError, ValueError):
        raise GraspCertError("the bag's record of its settings is damaged") from None
    if found.get("version", VERSION) != VERSION:
        raise GraspCertError(
            f"the bag was recorded in version {found['version']}, and this release reads version {VERSION}"
        )
    return found


class Bag:
    """A rosbag2 folder, or one .mcap or .db3 file. `damage` says what could not be read, if any."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise GraspCertError(f"there is no bag at {path}")
        self._fault = ""  # that ended the reading
        self._read: dict[str, int] = {}  # the messages that each topic gave, once read to its end
        self.types: dict[str, str] = {}
        self.definitions: dict[str, str] = {}  # by type, where the bag has them
        self.counts: dict[str, int] = {}
        self._custom_data: dict[str, Any] = {}
        self._files = (
            sorted(path.glob("*.mcap"), key=lambda file: (len(file.name), file.name))
            if path.is_dir()
            else [path]
        )
        self._reader: Any = None
        try:
            self._open(path)
            self._written = self.counts
        except GraspCertError:
            raise
        except Exception as error:  # rosbags passes on whatever its storage raises
            self._reader = None
            self._written = _listed_counts(path)
            self.counts = {}
            for topic, _, _ in self._salvage():
                self.counts[topic] = self.counts.get(topic, 0) + 1
            if not self.counts:
                raise GraspCertError(
                    f"{path} is not a readable MCAP or db3 bag; it may be cut off: {error}"
                ) from None

    @property
    def damage(self) -> str:
        """A reader skips a damaged stretch without a word, so only the counts can show one."""
        losses = [
            f"lost {self._written[topic] - count} of {self._written[topic]} messages on {topic}"
            for topic, count in sorted(self._read.items())
            if count < self._written.get(topic, 0)
        ]
        if losses:
            return f"{self._fault or 'the bag is damaged'}: {', '.join(losses)}"
        is_uncounted = self._fault and not self._written
        return (
            f"{self._fault}, and cannot tell how many messages it lost"
            if is_uncounted
            else self._fault
        )

    def recorded_with(self, namespace: str) -> dict[str, Any]:
        """The scene and the first settings, from the bag's own messages or else its metadata."""
        found = self._custom_data
        topic = f"{namespace}/{SETTINGS_TOPIC}"
        for _, _, data in self.messages([topic]) if self.types.get(topic) == TEXT else ():
            found = description(decode(data, TEXT).data)
            if found.get("certificate"):
                break
        return found

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, int, bytes]]:
        """Topic, time of recording in nanoseconds, and CDR bytes."""
        read = Counter[str]()
        for message in self._messages(topics):
            read[message[0]] += 1
            yield message
        self._read |= {topic: read[topic] for topic in topics}

    def _messages(self, topics: Collection[str]) -> Iterator[tuple[str, int, bytes]]:
        if self._reader is None:
            yield from (message for message in self._salvage() if message[0] in topics)
            return
        try:
            for connection, time, data in self._reader.messages(
                [c for c in self._reader.connections if c.topic in topics]
            ):
                yield connection.topic, time, data
        except Exception as error:
            self._fault = f"the bag is damaged or cut off ({error})"

    def _open(self, path: Path) -> None:
        if (
            not (path / "metadata.yaml").exists()
            and len(databases := list(path.glob("*.db3"))) == 1
        ):
            path = databases[0]
        self._reader = Reader(path)
        self._reader.open()
        for connection in self._reader.connections:
            self.types[connection.topic] = connection.msgtype
            self.definitions[connection.msgtype] = connection.msgdef.data
            self.counts[connection.topic] = (
                self.counts.get(connection.topic, 0) + connection.msgcount
            )
        self._custom_data = description(
            (self._reader.storage.metadata.custom or {}).get(CUSTOM_KEY, "{}")
        )

    def _salvage(self) -> Iterator[tuple[str, int, bytes]]:
        """Read MCAP files from their start, with no use of the index that a cut has lost."""
        for file in self._files:
            schemas: dict[int, str] = {}
            topics: dict[int, str] = {}
            try:
                with file.open("rb") as stream:
                    for record in StreamReader(stream).records:
                        if isinstance(record, Message):
                            yield topics[record.channel_id], record.log_time, record.data
                        elif isinstance(record, Schema):
                            schemas[record.id] = record.name
                            self.definitions[record.name] = record.data.decode()
                        elif isinstance(record, Channel):
                            topics[record.id] = record.topic
                            self.types[record.topic] = schemas.get(record.schema_id, "")
            except Exception:
                self._fault = f"{file.name} is cut off or damaged"


def _listed_counts(folder: Path) -> dict[str, int]:
    """The number of messages on each topic by the folder's metadata; empty if it has none."""
    try:
        listing = YAML(typ="safe").load(folder / "metadata.yaml")["rosbag2_bagfile_information"]
        return {
            each["topic_metadata"]["name"]: int(each["message_count"])
            for each in listing["topics_with_message_count"]
        }
    except (OSError, YAMLError, KeyError, TypeError, ValueError):
        return {}
