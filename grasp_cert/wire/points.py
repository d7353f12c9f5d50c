"""The bytes of a cloud's points, to and from a table of contacts.

A layout has a row for each field: its column in the table, and its offset, size and kind in a point.
"""

import numpy as np

from grasp_cert.core.arrays import Floats, Integers
from grasp_cert.jit.compile import helper, kernel

UNSIGNED, SIGNED, FLOAT = range(3)


@kernel
def read_points(
    table: Floats,
    data: bytes,
    layout: Integers,
    big_endian: bool,
    width: int,
    point_step: int,
    row_step: int,
) -> None:
    """Fill the layout's columns of every row. The caller has checked that the bytes are there."""
    for index in range(len(table)):
        point = index // width * row_step + index % width * point_step
        for field in range(len(layout)):
            size = layout[field, 2]
            bits = 0
            for k in range(size):
                place = k if big_endian else size - 1 - k
                bits = bits << 8 | data[np.uint64(point + layout[field, 1] + place)]
            table[index, layout[field, 0]] = _value(bits, size, layout[field, 3])


@helper
def _value(bits: int, size: int, kind: int) -> float:
    if kind == UNSIGNED:
        return float(np.uint64(bits))
    if kind == SIGNED:
        unused = 64 - 8 * size
        return float(bits << unused >> unused)
    if size == 4:
        return np.float64(np.int32(bits).view(np.float32))
    return np.int64(bits).view(np.float64)


@kernel
def write_points(data: bytearray, table: Floats, layout: Integers, point_step: int) -> None:
    """Little-endian, in one row."""
    for index in range(len(table)):
        for field in range(len(layout)):
            size = layout[field, 2]
            value = table[index, layout[field, 0]]
            if layout[field, 3] != FLOAT:
                bits = np.int64(value)
            elif size == 4:
                bits = np.int64(np.float32(value).view(np.int32))
            else:
                bits = np.float64(value).view(np.int64)
            for k in range(size):
                data[np.uint64(index * point_step + layout[field, 1] + k)] = bits >> 8 * k & 255
