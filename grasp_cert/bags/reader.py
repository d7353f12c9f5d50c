"""Messages from a bag, one at a time, and an account of those that damage has cost."""

import contextlib
import json
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from rosbags.rosbag2 import Reader
from ruamel.yaml import YAML, YAMLError

from grasp_cert.bags.decoder import CLOUD, decode
from grasp_cert.bags.mcap_survey import McapSurvey
from grasp_cert.bags.sqlite_survey import SqliteSurvey
from grasp_cert.bags.survey import Gap, Message, Survey, listed_counts
from grasp_cert.bags.writer import CUSTOM_KEY, SETTINGS_TOPIC, TEXT, VERSION
from grasp_cert.core.errors import GraspCertError

GAPS_SHOWN = 5


class DamagedSettings(GraspCertError):
    """The recorder's description of the scene and the settings cannot be read."""


def description(text: str) -> dict[str, Any]:
    """What the recorder wrote of the scene and the settings."""
    try:
        found = dict(json.loads(text))
    except (TypeError, ValueError):
        raise DamagedSettings(
            "the bag's record of its settings is damaged; pass the scene or the hand file as --scene"
        ) from None
    if found.get("version", VERSION) != VERSION:
        raise GraspCertError(
            f"the bag was recorded in version {found['version']}, and this release reads version {VERSION}"
        )
    return found


class Bag:
    """A rosbag2 folder, or one .mcap or .db3 file.

    Each file is surveyed first. A sound bag is then read by rosbags, in the order of time. Of any
    other, the surveys give what is left, and `damage` says what was lost.
    """

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise GraspCertError(f"there is no bag at {path}")
        self.types: dict[str, str] = {}
        self.definitions: dict[str, str] = {}  # by type, where the bag has them
        self.counts = Counter[str]()  # the messages that can be read, by topic
        self._metadata = _metadata(path)
        self._listed = listed_counts(self._metadata)  # those that were written, if the bag says
        self._surveys = {file.name: _survey(file) for file in _files(path, self._metadata)}
        self._unread = Counter[str]()  # of `counts`, those that reading did not give after all
        self._asked_for: set[str] = set()
        self._failure = ""  # why rosbags gave up
        self._undecodable = Counter[str]()
        self._has_damaged_settings = False
        for survey in self._surveys.values():
            self.types |= survey.types
            self.definitions |= survey.definitions
            self.counts.update(survey.found)
        lists = [survey.listed for survey in self._surveys.values()]
        if self._listed is None and lists and None not in lists:
            self._listed = sum((Counter(each) for each in lists), Counter[str]())
        self._reader: Any = None
        if not any(survey.is_damaged for survey in self._surveys.values()):
            self._open(path)
        if not (self._reader or self.counts.total()):
            cause = self._failure or "no message in it can be read"
            raise GraspCertError(
                f"{path} is not a readable MCAP or db3 bag; it may be cut off: {cause}"
            )

    def recorded_with(self, namespace: str) -> dict[str, Any]:
        """The scene and the first settings, from the bag's own messages or else its metadata."""
        found = description((self._metadata.get("custom_data") or {}).get(CUSTOM_KEY, "{}"))
        topic = f"{namespace}/{SETTINGS_TOPIC}"
        for _, _, data in self.messages([topic]) if self.types.get(topic) == TEXT else ():
            if (own := self.settings_in(data)).get("certificate"):
                return own
            found = own or found
        return found

    def decoded(self, topic: str, data: bytes) -> Any:
        """One of this topic's messages. If it cannot be decoded, `damage` counts it too."""
        kind = self.types[topic]
        try:
            return decode(data, kind, self.definitions.get(kind, ""))
        except GraspCertError:
            self._undecodable[topic] += 1
            raise

    def settings_in(self, data: bytes) -> dict[str, Any]:
        """What a message on the recorder's own topic says. A damaged one is noted, and empty."""
        text = ""
        with contextlib.suppress(GraspCertError):
            text = decode(data, TEXT).data
        try:
            return description(text)
        except DamagedSettings:
            self._has_damaged_settings = True
            return {}

    def messages(self, topics: Collection[str]) -> Iterator[Message]:
        """Every message on these topics that can be read."""
        self._asked_for.update(topics)
        read, last = Counter[str](), -1
        if self._reader:
            connections = [each for each in self._reader.connections if each.topic in topics]
            try:
                for connection, last, data in self._reader.messages(connections):
                    read[connection.topic] += 1
                    yield connection.topic, last, data
            except Exception as error:  # rosbags passes on whatever its storage raises
                self._failure = str(error)
        if any(read[topic] < self.counts[topic] for topic in topics):
            for survey in self._surveys.values():
                for message in survey.messages(topics):
                    if message[1] > last:
                        read[message[0]] += 1
                        yield message
        for topic in self.counts.keys() & topics:
            self._unread[topic] = max(self.counts[topic] - read[topic], 0)

    @property
    def damage(self) -> str:
        """Where the bag is damaged, and what that cost. It is empty if it is sound."""
        starts = [survey.start for survey in self._surveys.values() if survey.start is not None]
        faults = [
            f"{name} is {_fault_of(survey, min(starts, default=0))}"
            for name, survey in self._surveys.items()
            if survey.is_damaged
        ]
        if losses := self._losses():
            cause = f" ({self._failure})" if self._failure else ""
            faults = faults or [f"the bag is damaged or incomplete{cause}"]
            faults.append(f"lost {', '.join(losses)}")
        elif any(survey.gaps for survey in self._surveys.values()) and not self._knows_its_counts:
            faults.append("the messages there were lost, and the bag cannot tell how many")
        elif faults:
            faults.append("no message is missing")
        for topic, count in self._undecodable.items():
            faults.append(f"could not decode {count} of the {self._things_on(topic)}")
        if self._has_damaged_settings:
            faults.append("a record of the bag's settings is damaged, and was left out")
        return "; ".join(faults)

    def _things_on(self, topic: str) -> str:
        return f"{'clouds' if self.types.get(topic) == CLOUD else 'messages'} on {topic}"

    @property
    def _knows_its_counts(self) -> bool:
        """After a kill, the metadata may be older than the data, and then says too little."""
        listed = self._listed
        return listed is not None and all(listed.get(t, 0) >= n for t, n in self.counts.items())

    def _losses(self) -> list[str]:
        """By topic for the clouds and for what has been read, and as one sum for the rest."""
        written = self._listed if self._listed and self._knows_its_counts else self.counts
        losses, others = [], 0
        for topic in sorted(written, key=lambda name: (self.types.get(name) != CLOUD, name)):
            lost = written[topic] - self.counts[topic] + self._unread[topic]
            is_named = topic in self._asked_for or self.types.get(topic) == CLOUD
            if lost and (is_named or not self.counts[topic]):
                losses.append(f"{lost} of {written[topic]} {self._things_on(topic)}")
            else:
                others += lost
        return losses + [f"{others} of the messages on topics that are not used"] * bool(others)

    def _open(self, path: Path) -> None:
        """Leave `_reader` unset if rosbags refuses the bag."""
        if path.is_dir() and not self._metadata and len(self._surveys) == 1:
            path /= next(iter(self._surveys))
        try:
            reader = Reader(path)
            reader.open()
        except Exception as error:  # rosbags passes on whatever its storage raises
            self._failure = str(error)
            return
        self._reader = reader
        for connection in reader.connections:
            self.types.setdefault(connection.topic, connection.msgtype)
            self.definitions.setdefault(connection.msgtype, connection.msgdef.data)
            if not self._surveys:
                self.counts[connection.topic] += connection.msgcount


def _metadata(path: Path) -> dict[str, Any]:
    """A folder's metadata.yaml. It is empty if there is none that can be read."""
    try:
        text = (path / "metadata.yaml").read_text(encoding="utf-8")
        return dict(YAML(typ="safe").load(text)["rosbag2_bagfile_information"])
    except (OSError, YAMLError, KeyError, TypeError, ValueError):
        return {}


def _files(path: Path, metadata: dict[str, Any]) -> list[Path]:
    """Those to survey. Only rosbags reads a bag that rosbag2 compressed by file or by message."""
    if not path.is_dir():
        return [path]
    if str(metadata.get("compression_mode")).lower() in ("file", "message"):
        return []
    named = [path / Path(str(name)).name for name in metadata.get("relative_file_paths") or ()]
    held = [*path.glob("*.mcap"), *path.glob("*.db3")]
    return [file for file in named if file.is_file()] or sorted(
        held, key=lambda file: (len(file.name), file.name)
    )


def _survey(file: Path) -> Survey:
    try:
        return SqliteSurvey(file) if file.suffix == ".db3" else McapSurvey(file)
    except OSError as error:
        raise GraspCertError(f"cannot read {file}: {error.strerror}") from None


def _fault_of(survey: Survey, start: int) -> str:
    if not survey.is_cut_off:
        return f"damaged{_where(survey.gaps, start)}"
    end = [gap for gap in survey.gaps if gap.before is None]
    within = _where([gap for gap in survey.gaps if gap not in end], start)
    return f"{within and f'damaged{within}, and '}cut off{_where(end, start)}"


def _where(gaps: list[Gap], start: int) -> str:
    """In seconds from the bag's first message that can be read, which came at `start` (ns)."""
    places = []
    for gap in gaps:
        after, before = (None if each is None else f"{1e-9 * (each - start):.3f} s" for each in gap)
        if after and before:
            places.append(f"between {after} and {before}")
        elif after or before:
            places.append(f"after {after}" if after else f"before {before}")
    if len(places) > GAPS_SHOWN:
        places[GAPS_SHOWN:] = [f"and in {len(places) - GAPS_SHOWN} more places"]
    return f" {', '.join(places)}".rstrip()
