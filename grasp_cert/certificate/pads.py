"""Each finger's contacts as one pad, followed from tick to tick."""

import math

import numpy as np

from grasp_cert.certificate.survey import Survey, normal_force
from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import MAX_FINGERS, PALM, UNLABELLED
from grasp_cert.wrench.jit import helper, kernel
from grasp_cert.wrench.vectors import Vector, dot3, norm3, plus3, scaled3, vector_at

# Columns: centre of pressure, normal force as a vector, tangential force, and Σ f_n.
CENTRE, PUSH, DRAG, PRESSING = 0, 3, 6, 9
ALONG_FRICTION = 0.8  # cosine


def new_pads() -> Floats:
    """A row for each finger and one for the palm."""
    return np.zeros((MAX_FINGERS + 1, PRESSING + 1))


@kernel
def follow_pads(pads: Floats, before: Floats, survey: Survey, table: Floats) -> tuple[float, float]:
    """Move `pads` to `before` and fill it anew.

    Returns the work that squeezing did meanwhile, and the least distance that any pad moved the
    way its friction drags, which is zero unless all of them did.
    """
    for pad in range(len(pads)):
        for k in range(PRESSING + 1):
            before[pad, k], pads[pad, k] = pads[pad, k], 0.0
    for contact in range(survey.totals[0].contacts):
        row = table[survey.rows[contact]]
        finger, pressing = int(row[column.FINGER]), normal_force(row)
        pad = pads[
            contact % MAX_FINGERS
            if finger == UNLABELLED
            else MAX_FINGERS
            if finger == PALM
            else finger
        ]
        pad[PRESSING] += pressing
        for k in range(3):
            pad[CENTRE + k] += (
                (row[column.POSITION + k] - pad[CENTRE + k]) * pressing / pad[PRESSING]
            )
            pad[PUSH + k] += pressing * row[column.NORMAL + k]
            pad[DRAG + k] += row[column.FORCE + k] - pressing * row[column.NORMAL + k]
    work, slid, count = 0.0, math.inf, 0
    all_pushes = all_steps = (0.0, 0.0, 0.0)
    for index in range(len(pads)):
        if pads[index, PRESSING] > 0 and before[index, PRESSING] > 0:
            step = plus3(vector_at(pads[index], CENTRE), -1.0, vector_at(before[index], CENTRE))
            push = scaled3(
                plus3(vector_at(pads[index], PUSH), 1.0, vector_at(before[index], PUSH)), 0.5
            )
            work, count = work + dot3(push, step), count + 1
            all_pushes, all_steps = plus3(all_pushes, 1.0, push), plus3(all_steps, 1.0, step)
            slid = min(slid, _along(step, vector_at(pads[index], DRAG)))
    if count < 2:
        return 0.0, 0.0
    return work - dot3(
        all_pushes, all_steps
    ) / count, slid  # carrying the object is not squeezing it


@helper
def _along(step: Vector, drag: Vector) -> float:
    return norm3(step) if dot3(step, drag) > ALONG_FRICTION * norm3(step) * norm3(drag) else 0.0
