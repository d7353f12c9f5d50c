"""A .db3 file read row by row, so that a damaged page costs only the rows that depend on it."""

import contextlib
import sqlite3
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from grasp_cert.bags.survey import Gap, Message, Survey, listed_counts

LONGEST_GAP = 100_000  # rows; after so many in a row have failed, the rest is taken to be gone
FAILURES = (sqlite3.Error, UnicodeError, MemoryError)  # a damaged length may be huge


class SqliteSurvey(Survey):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        topics = self._rows("SELECT id, name, type FROM topics")
        named = [row for row in topics if all(isinstance(text, str) for text in row[1:])]
        self._topics = {key: name for key, name, _ in named}
        self.types = {name: kind for _, name, kind in named}
        self.definitions = dict(
            self._rows("SELECT topic_type, encoded_message_definition FROM message_definitions")
        )
        if self._rows("PRAGMA integrity_check(1)") == [("ok",)]:
            for key, count in self._rows("SELECT topic_id, count(*) FROM messages GROUP BY 1"):
                self.found[self._topics.get(key, "")] += count
            if "" not in self.found:
                return
        self.is_damaged = True
        self.found.clear()
        for (text,) in self._rows("SELECT metadata FROM metadata ORDER BY id DESC LIMIT 1"):
            with contextlib.suppress(YAMLError):
                self.listed = listed_counts(YAML(typ="safe").load(str(text)))
        self._find_the_gaps()

    def messages(self, topics: Collection[str]) -> Iterator[Message]:
        return (message for message in self._each_row() if message and message[0] in topics)

    def _find_the_gaps(self) -> None:
        last, is_in_gap = None, False
        for message in self._each_row():
            if message is None:
                is_in_gap = True
                continue
            topic, time, _ = message
            if is_in_gap:
                self.gaps.append(Gap(last, time))
            if last is None:
                self.start = time
            self.found[topic] += 1
            last, is_in_gap = time, False
        # A damaged last page can look like the end of the table, but the index still has its rows.
        later = self._rows(f"SELECT 1 FROM messages WHERE timestamp > {last or 0} LIMIT 1")
        if is_in_gap or later:
            self.gaps.append(Gap(last, None))

    def _each_row(self) -> Iterator[Message | None]:
        """Recorders number the rows from 1. Each is looked up alone, and None if that fails.

        A page fills from its end, so damage that reaches a row's start has usually hit the end of
        the next row too. That row is therefore not trusted either.
        """
        query = "SELECT id, topic_id, timestamp, data FROM messages WHERE id >= ? LIMIT 1"
        key = last_read = 0
        with contextlib.suppress(*FAILURES), self._opened() as database:
            while (key := key + 1) - last_read < LONGEST_GAP and self._topics:
                try:
                    row = database.execute(query, (key,)).fetchone()
                except FAILURES:
                    row = ()
                if row is None:
                    return
                if row and row[0] == key and row[1] in self._topics and _is_message(*row[2:]):
                    yield (self._topics[row[1]], row[2], row[3]) if last_read == key - 1 else None
                    last_read = key
                else:
                    yield None

    def _rows(self, query: str) -> list[Any]:
        """As many as can be read."""
        rows: list[Any] = []
        with contextlib.suppress(*FAILURES), self._opened() as database:
            rows.extend(database.execute(query))
        return rows

    @contextlib.contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        address = f"{self._path.absolute().as_uri()}?mode=ro&immutable=1"
        with contextlib.closing(sqlite3.connect(address, uri=True)) as database:
            database.execute("PRAGMA writable_schema = ON")  # or a cut-off file is refused whole
            yield database


def _is_message(time: object, data: object) -> bool:
    """The bytes follow the time in a row, so damage to the time shows in how they begin."""
    return (
        isinstance(time, int) and isinstance(data, bytes) and data[:1] == b"\0" and any(data[:32])
    )
