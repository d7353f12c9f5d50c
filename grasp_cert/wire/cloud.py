"""Contacts to and from sensor_msgs/PointCloud2. Decoding takes any object with its fields."""

import struct
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from grasp_cert.core.contacts import FIELDS, MAX_POINTS, REQUIRED, Contacts
from grasp_cert.core.errors import GraspCertError
from grasp_cert.wire.cdr import Header, Stamp, pack_count, stamped, text_bytes
from grasp_cert.wire.from_bytes import Field

# NumPy's code for each PointField.datatype.
_TYPES = dict(enumerate(("i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8", "i8", "u8"), 1))
INT16, INT32, FLOAT32, FLOAT64 = 3, 5, 7, 8
# rviz needs FLOAT32. All other fields are FLOAT64.
_WRITTEN_AS = {
    "x": FLOAT32,
    "y": FLOAT32,
    "z": FLOAT32,
    "basis": INT16,
    "finger": INT16,
    "link": INT32,
}
LONGEST_POINT = 1 << 16  # bytes
_pack_pair = struct.Struct("<II").pack


class _Layout(NamedTuple):
    """The same fields as two structured types, so that one assignment converts them all."""

    point: np.dtype[Any]  # where they are in a cloud's point
    row: np.dtype[Any]  # where they are in a row of the contacts' table
    given: frozenset[str]  # the optional ones among them


class _Written(NamedTuple):
    """How we write contacts that have certain optional fields."""

    layout: _Layout
    description: bytes  # the message's `fields`, `is_bigendian` and `point_step`


def decode_cloud(cloud: Any) -> Contacts:
    """The contacts in a cloud, read by field name. Raises if the cloud's structure is wrong."""
    height = cloud.height
    width = cloud.width
    point_step = cloud.point_step
    data = bytes(cloud.data)
    count = width * height
    if count > MAX_POINTS:
        raise GraspCertError(f"{count} points are more than the limit of {MAX_POINTS}")
    table = np.zeros((count, len(FIELDS)))
    if not count:
        if data:
            raise GraspCertError("the cloud holds data, but its width or height is 0")
        return Contacts(table, frozenset(), cloud.header.frame_id)
    fields = cloud.fields
    if not isinstance(fields, tuple):  # as they are when read from bytes
        fields = tuple(Field(each.name, each.offset, each.datatype, each.count) for each in fields)
    layout = _layout_of(fields, point_step, bool(cloud.is_bigendian))
    row_step = max(cloud.row_step, width * point_step)
    if not (height - 1) * row_step + width * point_step <= len(data) <= height * row_step:
        raise GraspCertError(
            f"the cloud holds {len(data)} bytes, but {count} points take {height * row_step}"
        )
    points = np.ndarray((height, width), layout.point, data, strides=(row_step, point_step))
    with np.errstate(invalid="ignore"):  # a NaN is refused later, by name
        np.ndarray((height, width), layout.row, table)[...] = points
    return Contacts(table, layout.given, cloud.header.frame_id)


def cloud_bytes(stamp: Stamp, contacts: Contacts) -> bytes:
    """A whole message, as rclpy would send it: one row of points, dense and little-endian."""
    layout, description = _written(contacts.given)
    count = len(contacts.table)
    rows = np.ndarray(count, layout.row, np.ascontiguousarray(contacts.table))
    points = rows.astype(layout.point).tobytes()
    start = stamped(Header(stamp, contacts.frame)) + _pack_pair(1, count)
    return b"".join((start, description, _pack_pair(len(points), len(points)), points, b"\1"))


@lru_cache(maxsize=16)
def _layout_of(fields: tuple[Field, ...], point_step: int, is_bigendian: bool) -> _Layout:
    known: dict[str, tuple[np.dtype[Any], int]] = {}
    for name, offset, datatype, count in fields:
        if name not in FIELDS:
            continue
        if name in known:
            raise GraspCertError(f"the cloud has two fields named {name}")
        if datatype not in _TYPES or count > 1:
            raise GraspCertError(f"field {name} is not a single number")
        kind = np.dtype((">" if is_bigendian else "<") + _TYPES[datatype])
        if not 0 <= offset <= point_step - kind.itemsize:
            raise GraspCertError(f"field {name} lies outside the point_step of {point_step}")
        known[name] = (kind, offset)
    if missing := [name for name in REQUIRED if name not in known]:
        raise GraspCertError(f"the cloud lacks the fields {' '.join(missing)}")
    if point_step > LONGEST_POINT:
        raise GraspCertError(
            f"a point_step of {point_step} is more than the limit of {LONGEST_POINT}"
        )
    columns = {name: (np.dtype(float), 8 * FIELDS.index(name)) for name in known}
    given = frozenset(known) - frozenset(REQUIRED)
    return _Layout(_structure(known, point_step), _structure(columns, 8 * len(FIELDS)), given)


def _structure(fields: dict[str, tuple[np.dtype[Any], int]], size: int) -> np.dtype[Any]:
    """From each field's type and offset."""
    formats, offsets = zip(*fields.values(), strict=True)
    return np.dtype(
        {"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": size}
    )


@lru_cache(maxsize=16)
def _written(given: frozenset[str]) -> _Written:
    fields = []
    point_step = 0
    for name in FIELDS:
        if name in REQUIRED or name in given:
            fields.append(Field(name, point_step, _WRITTEN_AS.get(name, FLOAT64), 1))
            point_step += np.dtype(_TYPES[fields[-1].datatype]).itemsize
    described = b"".join(text_bytes(name) + struct.pack("<IB3xI", *rest) for name, *rest in fields)
    description = pack_count(len(fields)) + described + struct.pack("<?3xI", False, point_step)
    return _Written(_layout_of(tuple(fields), point_step, False), description)
