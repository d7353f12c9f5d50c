"""Contacts to and from sensor_msgs/PointCloud2. Decoding takes any object with its fields."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from grasp_cert.certificate.contacts import FIELDS, MAX_CONTACTS, REQUIRED, Contacts
from grasp_cert.errors import GraspCertError

# PointField.datatype
_TYPES = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 8: "f8", 9: "i8", 10: "u8"}
_DATATYPES = {code: number for number, code in _TYPES.items()}
_WRITTEN_AS = {
    "x": "f4",
    "y": "f4",
    "z": "f4",
    "basis": "i2",
    "finger": "i2",
    "link": "i4",
}  # rviz needs FLOAT32
_ROW = np.dtype([(name, "f8") for name in FIELDS])


class _Layout(NamedTuple):
    point: np.dtype[Any]  # the known fields, at their places in a point
    row: np.dtype[Any]  # the same fields, at their places in a row of the table
    given: frozenset[str]


def decode_cloud(cloud: Any) -> Contacts:
    """The contacts in a cloud, read by field name. Raises if the cloud's structure is wrong."""
    count = cloud.width * cloud.height
    if count > MAX_CONTACTS:
        raise GraspCertError(f"{count} contacts are more than the limit of {MAX_CONTACTS}")
    table = np.zeros((count, len(FIELDS)))
    if not count:
        if len(cloud.data):
            raise GraspCertError("the cloud holds data, but its width or height is 0")
        return Contacts(table, frozenset(), cloud.header.frame_id)
    fields = tuple(
        (field.name, field.offset, field.datatype, field.count) for field in cloud.fields
    )
    layout = _layout(fields, cloud.point_step, cloud.is_bigendian)
    row_bytes = cloud.width * cloud.point_step
    row_step = max(cloud.row_step, row_bytes)
    if not (cloud.height - 1) * row_step + row_bytes <= len(cloud.data) <= cloud.height * row_step:
        raise GraspCertError(
            f"the cloud holds {len(cloud.data)} bytes, but {count} points take {cloud.height * row_step}"
        )
    shape = (cloud.height, cloud.width)
    points = np.ndarray(shape, layout.point, cloud.data, strides=(row_step, cloud.point_step))
    with np.errstate(invalid="ignore"):  # a signalling NaN; the certifier names it
        np.ndarray(shape, layout.row, table)[...] = points
    return Contacts(table, layout.given, cloud.header.frame_id)


@lru_cache(maxsize=16)
def _layout(
    fields: tuple[tuple[str, int, int, int], ...], point_step: int, big_endian: bool
) -> _Layout:
    known: dict[str, tuple[np.dtype[Any], int]] = {}
    for name, offset, datatype, count in fields:
        if name not in FIELDS:
            continue
        if name in known:
            raise GraspCertError(f"the cloud has two fields named {name}")
        if datatype not in _TYPES or count > 1:
            raise GraspCertError(f"field {name} is not a single number")
        kind = np.dtype((">" if big_endian else "<") + _TYPES[datatype])
        if offset + kind.itemsize > point_step:
            raise GraspCertError(f"field {name} lies outside the point_step of {point_step}")
        known[name] = (kind, offset)
    if missing := [name for name in REQUIRED if name not in known]:
        raise GraspCertError(f"the cloud lacks the fields {' '.join(missing)}")
    if point_step > 1 << 16:
        raise GraspCertError(f"a point_step of {point_step} is more than the limit of {1 << 16}")
    names = list(known)
    kinds, offsets = zip(*known.values(), strict=True)
    point = np.dtype({"names": names, "formats": kinds, "offsets": offsets})
    return _Layout(point, _ROW[names], frozenset(names) - frozenset(REQUIRED))


@lru_cache(maxsize=16)
def written_layout(given: frozenset[str]) -> _Layout:
    """How we write contacts that have these optional fields."""
    names = [name for name in FIELDS if name in REQUIRED or name in given]
    return _Layout(
        np.dtype([(name, "<" + _WRITTEN_AS.get(name, "f8")) for name in names]), _ROW[names], given
    )


def field_list(given: frozenset[str]) -> list[dict[str, Any]]:
    """Arguments of the PointFields that describe `pack`'s bytes."""
    point = written_layout(given).point
    assert point.fields
    return [
        {"name": name, "offset": entry[1], "datatype": _DATATYPES[entry[0].str[1:]], "count": 1}
        for name, entry in point.fields.items()
    ]


def pack(contacts: Contacts) -> bytes:
    """The data of a cloud."""
    layout = written_layout(contacts.given)
    rows = np.ndarray(len(contacts), layout.row, np.ascontiguousarray(contacts.table))
    return rows.astype(layout.point).tobytes()
