"""How far the load has moved the contact points. It shows the fingers' give without their angles.

Each point that the grasp had at rest is followed from cloud to cloud. The give is the root of
their mean squared displacement, weighted by normal force. A point that jumps is left out.
Taxels are followed as they are, not as patches, whose centres move with the load alone.
"""

import math

import numpy as np

from grasp_cert.certificate import tuning
from grasp_cert.certificate.tick import Tick
from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import ENVIRONMENT
from grasp_cert.core.filters import blended, sample_weight
from grasp_cert.model.hand_state import SAME_FRAME
from grasp_cert.sensing.rows import normal_force, store3
from grasp_cert.wrench.jit import helper, kernel
from grasp_cert.wrench.vectors import (
    Vector,
    dot3,
    into_frame,
    norm3,
    out_of_frame,
    plus3,
    vector_at,
)

# Columns of a track.
REST = 0
LAST = 3
FINGER = 6
LINK = 7
NO_ROW = -1
MOST_TRACKS = 64


class Give:
    """Motion counts only while the load differs from that at rest, which is then taken anew."""

    def __init__(self, max_travel: float) -> None:
        self._max_travel = max_travel
        self._tracks = np.zeros((MOST_TRACKS, LINK + 1))
        self.forget()

    def forget(self) -> None:
        self.restarted = True  # the last result does not follow on from the one before
        self.rearranged = 0.0  # m: the give, with a shift of all the points alike counting for less
        self.by_load = 0.0  # how surely the load is the cause of any motion, from 0 to 1
        self._count = 0
        self._is_carried = False
        self._is_placed = False
        self._rest_load: list[float] = [0.0] * 6
        self._rest_grip = 0.0
        self._lasting_load: list[float] = []
        self._steady_load = self._rest_load
        self._steady_for = 0.0

    def update(self, tick: Tick, load: list[float], noise: float) -> float:
        """The give in m, under this net wrench, whose components have this much noise (N)."""
        grip = tick.totals.grip
        pose = tick.hand.linkage.cloud_pose if tick.hand else SAME_FRAME
        moved, shifted, stretched = _follow(
            self._tracks[: self._count], tick.points, pose, self._max_travel
        )
        # Only an arm moves all the contacts so far without changing their shape.
        is_rigid = stretched < tuning.RIGID * self._max_travel
        self._is_carried |= is_rigid and moved > tuning.CARRIED * self._max_travel
        changed = math.dist(load, self._rest_load)
        share = moved / self._max_travel
        is_idle = share > tuning.IDLE_GIVE and changed < tuning.SOFTEST * grip * share
        is_squeezed = abs(grip - self._rest_grip) > tuning.WEDGING * changed + tuning.REGRIP * grip
        has_stood = self._has_stood(load, tick)
        self.restarted = (
            has_stood
            or not self._count
            or tick.repositioning
            or is_idle
            or is_squeezed
            or self._is_placed != bool(tick.hand)
        )
        if self.restarted:
            self._count = _start_tracks(self._tracks, tick.points, pose)
            self._is_placed = bool(tick.hand)
            self._rest_load = self._lasting_load if has_stood else load
            self._rest_grip = grip
            self.by_load = 0.0
            self.rearranged = 0.0
            return 0.0
        surely = changed - tuning.LOAD_SIGMAS * noise
        self.by_load = min(max(surely / (tuning.SOFTEST * grip or math.inf) - 1, 0.0), 1.0)
        if self._is_carried:
            self.rearranged = stretched
            return stretched
        self.rearranged = math.sqrt(max(moved**2 - (1 - tuning.SHIFT**2) * shifted**2, 0.0))
        return moved

    def _has_stood(self, load: list[float], tick: Tick) -> bool:
        """True once for each `STOOD` seconds of one load, which the grasp has thus been seen to bear."""
        self._lasting_load = blended(
            self._lasting_load, load, sample_weight(tick.dt, tuning.LASTING)
        )
        self._steady_for += tick.dt
        strayed = math.dist(self._lasting_load, self._steady_load)
        is_same = strayed < tuning.SOFTEST * tick.totals.grip
        if is_same and 0 <= self._steady_for < tuning.STOOD:
            return False
        self._steady_load = self._lasting_load
        self._steady_for = 0.0
        return is_same or math.isnan(tick.dt)


@kernel
def _start_tracks(tracks: Floats, points: Floats, pose: Floats) -> int:
    """Follow the hand's loaded points, or of a great many, some that press harder than most."""
    total = 0.0
    for index in range(len(points)):
        total += normal_force(points[index])
    least = 0.0 if len(points) <= len(tracks) else 0.99 * total / len(points)
    candidates = 0
    for index in range(len(points)):
        candidates += _presses(points[index], least)
    stride = (candidates - 1) // len(tracks) + 1
    seen = 0
    count = 0
    for index in range(len(points)):
        row = points[index]
        seen += _presses(row, least)
        if seen > count * stride and _presses(row, least):
            point = out_of_frame(pose, vector_at(row, column.POSITION))
            store3(tracks[count], REST, point)
            store3(tracks[count], LAST, point)
            tracks[count, FINGER] = row[column.FINGER]
            tracks[count, LINK] = row[column.LINK]
            count += 1
    return count


@kernel
def _follow(
    tracks: Floats, points: Floats, pose: Floats, longest_step: float
) -> tuple[float, float, float]:
    """In m: the points' displacement, that of their centre, and the change in their spread."""
    weights = 1e-12
    squares = 0.0
    sum_now = (0.0, 0.0, 0.0)
    sum_rest = (0.0, 0.0, 0.0)
    squares_now = 0.0
    squares_rest = 0.0
    for index in range(len(tracks)):
        track = tracks[index]
        found = _nearest_row(points, track, into_frame(pose, vector_at(track, LAST)), longest_step)
        if found == NO_ROW:
            continue
        now = out_of_frame(pose, vector_at(points[found], column.POSITION))
        store3(track, LAST, now)
        rest = vector_at(track, REST)
        weight = normal_force(points[found])
        weights += weight
        squares += weight * norm3(plus3(now, -1.0, rest)) ** 2
        sum_now = plus3(sum_now, weight, now)
        sum_rest = plus3(sum_rest, weight, rest)
        squares_now += weight * dot3(now, now)
        squares_rest += weight * dot3(rest, rest)
    stretched = _radius(squares_now, sum_now, weights) - _radius(squares_rest, sum_rest, weights)
    return (
        math.sqrt(squares / weights),
        norm3(plus3(sum_now, -1.0, sum_rest)) / weights,
        abs(stretched),
    )


@helper
def _presses(row: Floats, least: float) -> bool:
    return row[column.FINGER] != ENVIRONMENT and normal_force(row) > max(least, 0.0)


@helper
def _nearest_row(points: Floats, track: Floats, last: Vector, within: float) -> int:
    """The point of the track's link that is nearest to where it last was, if that one presses."""
    found = NO_ROW
    for index in range(len(points)):
        row = points[index]
        if row[column.LINK] == track[LINK] and row[column.FINGER] == track[FINGER]:
            gap = norm3(plus3(vector_at(row, column.POSITION), -1.0, last))
            if gap < within:
                found = index
                within = gap
    return found if found != NO_ROW and _presses(points[found], 0.0) else NO_ROW


@helper
def _radius(squares: float, total: Vector, weights: float) -> float:
    """The points' RMS distance from their centre, from Σ w |p|², Σ w p and Σ w."""
    return math.sqrt(max(squares / weights - dot3(total, total) / weights**2, 0.0))
