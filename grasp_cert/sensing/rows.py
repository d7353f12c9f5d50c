"""Rows of a contact table, for kernels."""

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import FORCE, NORMAL, POSITION
from grasp_cert.jit.compile import helper, kernel
from grasp_cert.jit.vectors import dot3, norm3, out_of_frame, plus3, store3, turned, vector_at


@helper
def normal_force(row: Floats) -> float:
    """f · n, in N."""
    return dot3(vector_at(row, FORCE), vector_at(row, NORMAL))


@helper
def distance(row: Floats, other: Floats) -> float:
    """Between two rows' points, in m."""
    return norm3(plus3(vector_at(row, POSITION), -1.0, vector_at(other, POSITION)))


@helper
def copy_row(target: Floats, source: Floats) -> None:
    for k in range(len(source)):
        target[k] = source[k]


@kernel
def move_rows(table: Floats, pose: Floats) -> None:
    """Carry each row's position, normal and force out of the frame that has this pose."""
    for index in range(len(table)):
        row = table[index]
        store3(row, POSITION, out_of_frame(pose, vector_at(row, POSITION)))
        for start in (NORMAL, FORCE):
            store3(row, start, turned(pose, vector_at(row, start)))
