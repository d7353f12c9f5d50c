"""An MCAP file read record by record, finding the next sound record after any damage.

The libraries follow each record's length blindly. After a damaged one they either give up, or skip
the rest of its chunk without a word.
"""

import io
import mmap
import re
import struct
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from mcap.data_stream import ReadDataStream
from mcap.opcode import Opcode
from mcap.records import Chunk, Statistics
from mcap.stream_reader import get_chunk_data_stream

from grasp_cert.bags.survey import Gap, Message, Survey

Bytes = bytes | mmap.mmap
Place = tuple[int, int, Bytes, int, int]  # a message's channel and time, and where its bytes are
MAGIC = b"\x89MCAP0\r\n"
RECORD = struct.Struct("<BQ")  # the opcode, and the length of what follows
MESSAGE = struct.Struct("<BQH4xQ8x")  # those, the channel and the time
CHUNK = struct.Struct(
    "<9xQQQII"
)  # first and last time, size, CRC, length of the compression's name
ANY_TIME = (0, 2**64)
# How the records that matter begin: a message in CDR, a chunk, a schema, a channel, the statistics.
RECORD_START = re.compile(
    rb"\x05.{4}\0{4}.{22}\0\x01\0[\0-\3]"
    rb"|\x06.{4}\0{4}.{28}(?:\0{4}|\x04\0{3}zstd|\x03\0{3}lz4)"
    rb"|\x03.{4}\0{4}..[^\0]\0{3}\w+/"
    rb"|\x04.{4}\0{4}.{4}[^\0]\0{3}[/\w]{2}"
    rb"|\x0b..\0{6}",
    re.DOTALL,
)


class McapSurvey(Survey):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self._schemas: dict[int, str] = {}
        self._channels: dict[int, tuple[str, int]] = {}  # the topic and the schema
        self._statistics: dict[int, int] | None = None
        self._has_all_data = False  # the record that ends the data came before any further damage
        found = Counter[int]()
        last, is_in_gap = None, False
        for place in self._places():
            if place is None:
                self.is_damaged = True
                is_in_gap |= not self._has_all_data
                continue
            if is_in_gap:
                self.gaps.append(Gap(last, place[1]))
            if last is None:
                self.start = place[1]
            found[place[0]] += 1
            last, is_in_gap = place[1], False
        if is_in_gap:
            self.gaps.append(Gap(last, None))
        self._name_the_channels(found)

    def messages(self, topics: Collection[str]) -> Iterator[Message]:
        wanted = {key: topic for key, (topic, _) in self._channels.items() if topic in topics}
        for channel, time, data, start, end in filter(None, self._places()):
            if channel in wanted:
                yield wanted[channel], time, data[start:end]

    def _name_the_channels(self, found: Counter[int]) -> None:
        """Channels are described where they are first used and again at the end; either will do."""
        listed = Counter[str]()
        for key, (topic, schema) in self._channels.items():
            self.types[topic] = self._schemas.get(schema, "")
            self.found[topic] += found[key]
            listed[topic] += (self._statistics or {}).get(key, 0)
        self.listed = None if self._statistics is None else dict(listed)
        if found.keys() - self._channels.keys():
            self.is_damaged = True
            self.gaps.append(Gap(None, None))

    def _places(self) -> Iterator[Place | None]:
        """Each sound message, and None for each stretch of damage."""
        if not self._path.stat().st_size:
            self.is_cut_off = True
            yield None
            return
        with self._path.open("rb") as file:
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        with data:
            if not (has_start := data[: len(MAGIC)] == MAGIC):
                yield None
            is_whole = data[-len(MAGIC) :] == MAGIC
            start = len(MAGIC) if has_start else _next_record(data, 0)
            yield from self._walk(data, start, len(data) - is_whole * len(MAGIC))
            if not is_whole:
                self.is_cut_off = True
                yield None

    def _walk(self, data: Bytes, at: int, size: int) -> Iterator[Place | None]:
        """A message is given only once the next record is seen to be sound, as its end may not be."""
        held: Place | None = None
        chunk_end, (earliest, latest) = 0, ANY_TIME
        previous = (
            at  # the last record's start; damage may lie in its length, so look on from there
        )
        while at + RECORD.size <= size:
            if data[at] == Opcode.MESSAGE and at + MESSAGE.size <= size:
                _, length, channel, time = MESSAGE.unpack_from(data, at)
                start, end = at + MESSAGE.size, at + RECORD.size + length
                fits = at >= chunk_end or (end <= chunk_end and earliest <= time <= latest)
                if fits and start <= end <= size:
                    if held:
                        yield held
                    held, previous, at = (channel, time, data, start, end), at, end
                    continue
            opcode, length = RECORD.unpack_from(data, at)
            end = at + RECORD.size + length
            is_chunk = opcode == Opcode.CHUNK and _is_chunk(data, at)
            if not (is_chunk or (opcode not in (0, Opcode.MESSAGE, Opcode.CHUNK) and end <= size)):
                previous = at = _next_record(data, previous + 1)
                if held and opcode and at >= size:  # the file was only cut short
                    yield held
                held = None
                yield None
                continue
            if held:
                yield held
            held, previous = None, at
            if not is_chunk:
                self._note(opcode, data, at + RECORD.size, end)
                at = end
                continue
            if isinstance(data, mmap.mmap):
                data.madvise(mmap.MADV_DONTNEED)  # or the whole file would stay in memory
            first, last, _, checksum, compression = CHUNK.unpack_from(data, at)
            if compression or (checksum and end <= size):
                yield from self._unpacked(data[at + RECORD.size : end])
                previous, at = end - 1, end
            else:  # its records follow as they are
                chunk_end, earliest, latest = end, first, last
                at += CHUNK.size + 8
        if held:
            yield held

    def _unpacked(self, record: bytes) -> Iterator[Place | None]:
        """A chunk that fails its checksum is lost whole, since any of its messages may be wrong."""
        try:
            chunk = Chunk.read(ReadDataStream(io.BytesIO(record)))
            stream, size = get_chunk_data_stream(chunk, validate_crc=True)
            data = stream.read(size)
        except Exception:  # each decompressor raises a kind of its own
            yield None
        else:
            yield from self._walk(data, 0, size)

    def _note(self, opcode: int, data: Bytes, start: int, end: int) -> None:
        """Keep what a schema, a channel or the statistics say, as far as it is readable."""
        self._has_all_data |= opcode == Opcode.DATA_END
        if opcode not in (Opcode.SCHEMA, Opcode.CHANNEL, Opcode.STATISTICS):
            return
        stream = ReadDataStream(io.BytesIO(data[start:end]))
        try:
            if opcode == Opcode.SCHEMA:
                key, name = stream.read2(), _text(stream)
                self._schemas.setdefault(key, name)
                stream.read_prefixed_string()  # the encoding
                if "\0" not in (definition := stream.read_prefixed_string()):
                    self.definitions.setdefault(name, definition)
            elif opcode == Opcode.CHANNEL:
                key, schema = stream.read2(), stream.read2()
                self._channels.setdefault(key, (_text(stream), schema))
            else:
                statistics = Statistics.read(stream)
                counts = statistics.channel_message_counts
                if counts and sum(counts.values()) == statistics.message_count:
                    self._statistics = counts
        except Exception:  # the library has several kinds for a record that ends too soon
            return


def _text(stream: ReadDataStream) -> str:
    if not (text := stream.read_prefixed_string()) or "\0" in text:
        raise ValueError("a damaged name")
    return text


def _is_chunk(data: Bytes, at: int) -> bool:
    """Whether a chunk's lengths agree with each other. Its end may have been cut off."""
    try:
        _, _, size, _, compression = CHUNK.unpack_from(data, at)
        (stored,) = struct.unpack_from("<Q", data, at + CHUNK.size + compression)
    except struct.error:
        return False
    whole = RECORD.size + RECORD.unpack_from(data, at)[1]
    return whole == CHUNK.size + compression + 8 + stored and bool(compression or size == stored)


def _next_record(data: Bytes, at: int) -> int:
    """Where the next record that matters begins, or the end of the data if none does."""
    while found := RECORD_START.search(data, at):
        at = found.start()
        opcode, length = RECORD.unpack_from(data, at)
        if opcode == Opcode.CHUNK:
            is_sound = _is_chunk(data, at)
        elif (
            opcode == Opcode.STATISTICS
        ):  # 46 bytes, of which the last 4 give the length of the rest
            is_sound = length == 46 + int.from_bytes(data[at + 51 : at + 55], "little")
        else:
            is_sound = at + RECORD.size + length <= len(data)
        if is_sound:
            return at
        at += 1
    return len(data)
