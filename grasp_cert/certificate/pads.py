"""Each finger's contacts as one pad, followed from cloud to cloud."""

import math
from dataclasses import dataclass

from grasp_cert.certificate.tick import Tick
from grasp_cert.certificate.tuning import Tuning
from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import MAX_FINGERS, PALM, UNLABELLED
from grasp_cert.jit.compile import helper
from grasp_cert.jit.records import zeros
from grasp_cert.jit.vectors import Vector, dot3, norm3, plus3, scaled3, store3, vector_at
from grasp_cert.sensing.rows import normal_force

# Columns of a pad's row.
CENTRE = 0  # of pressure
PUSH = 3  # normal force, as a vector
DRAG = 6  # tangential force
PRESSING = 9  # Σ f_n
RECENT = 10  # its motion of late, as a vector that fades
WORK = 13  # its part of the last step's work
WIDTH = 14


@dataclass
class Pads:
    """A row for each finger and one for the palm, and what they did since the last cloud."""

    squeeze: float = 0.0  # N now: half the sum of the normal forces
    work: float = 0.0  # J of squeezing, without that of carrying the object
    all_slide: bool = False  # every pad is moving the way its friction drags, and has come some way
    now: Floats = zeros(MAX_FINGERS + 1, WIDTH)
    before: Floats = zeros(MAX_FINGERS + 1, WIDTH)


@helper
def follow_pads(pads: Pads, tick: Tick, table: Floats) -> None:
    """Move `now` to `before`, and fill it anew."""
    survey = tick.survey
    for pad in range(MAX_FINGERS + 1):
        if pads.now[pad, PRESSING] or pads.before[pad, PRESSING]:
            for k in range(WIDTH):
                pads.before[pad, k] = pads.now[pad, k]
                pads.now[pad, k] = 0.0
    pads.squeeze = 0.0
    for contact in range(survey.totals.contacts):
        row = table[survey.rows[contact]]
        _add_contact(pads.now[_pad_of(row, contact)], row)
        pads.squeeze += normal_force(row) / 2
    pads.work, pads.all_slide = _work_and_slide(pads.now, pads.before, tick)


@helper
def _pad_of(row: Floats, contact: int) -> int:
    finger = int(row[column.FINGER])
    if finger == UNLABELLED:
        return contact % MAX_FINGERS
    return MAX_FINGERS if finger == PALM else finger


@helper
def _add_contact(pad: Floats, row: Floats) -> None:
    pressing = normal_force(row)
    pad[PRESSING] += pressing
    for k in range(3):
        pad[CENTRE + k] += (row[column.POSITION + k] - pad[CENTRE + k]) * pressing / pad[PRESSING]
        pad[PUSH + k] += pressing * row[column.NORMAL + k]
        pad[DRAG + k] += row[column.FORCE + k] - pressing * row[column.NORMAL + k]


@helper
def _work_and_slide(pads: Floats, before: Floats, tick: Tick) -> tuple[float, bool]:
    """Work is Σ push · (step - mean step): moving all pads alike only carries the object."""
    tuning, dt = tick.tuning, tick.dt
    work, count, all_slide = 0.0, 0, dt > 0
    kept = math.exp(-dt / tuning.settling) if dt > 0 else 0.0
    all_pushes = all_steps = (0.0, 0.0, 0.0)
    for index in range(len(pads)):
        pad = pads[index]
        old = before[index]
        if pad[PRESSING] > 0 and old[PRESSING] > 0:
            step = plus3(vector_at(pad, CENTRE), -1.0, vector_at(old, CENTRE))
            push = scaled3(plus3(vector_at(pad, PUSH), 1.0, vector_at(old, PUSH)), 0.5)
            recent = plus3(step, kept, vector_at(old, RECENT))
            store3(pad, RECENT, recent)
            drag = vector_at(pad, DRAG)
            has_slid = _is_dragged(recent, drag, tuning.least_slide, tuning)
            all_slide = (
                all_slide and has_slid and _is_dragged(step, drag, tuning.sliding * dt, tuning)
            )
            pad[WORK] = dot3(push, step)
            work += pad[WORK]
            all_pushes = plus3(all_pushes, 1.0, push)
            all_steps = plus3(all_steps, 1.0, step)
            count += 1
    carrying = dot3(all_pushes, all_steps) / max(count, 1)
    for index in range(len(pads)):
        if pads[index, PRESSING] > 0 and before[index, PRESSING] > 0:
            # Only in the object's own frame do the steps show which side gave.
            push = plus3(vector_at(pads[index], PUSH), 1.0, vector_at(before[index], PUSH))
            own = carrying if tick.given.object_frame else dot3(push, all_steps) / 2
            pads[index, WORK] -= own / count
    return work - carrying, all_slide and count >= 2


@helper
def _is_dragged(motion: Vector, drag: Vector, least: float, tuning: Tuning) -> bool:
    distance = norm3(motion)
    return distance > least and dot3(motion, drag) > tuning.aligned * distance * norm3(drag)
