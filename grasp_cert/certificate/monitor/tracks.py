"""Two measurements of how far a grasp is from its rest position: by its points, and by its joints.

Once the hand has tightened, a finger's motion into the object is taken to be its own doing, and is
left out. A load that moves the object along a normal still shows, in the finger that it pries open.
"""

import math
from dataclasses import dataclass

from grasp_cert.certificate.tick import Tick
from grasp_cert.core import contacts as column
from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import ENVIRONMENT
from grasp_cert.jit.compile import helper
from grasp_cert.jit.filters import blend
from grasp_cert.jit.records import zeros
from grasp_cert.jit.vectors import (
    Vector,
    dot3,
    into_frame,
    norm3,
    out_of_frame,
    plus3,
    store3,
    turned,
    turned_back,
    vector_at,
)
from grasp_cert.model.hand_state import Linkage
from grasp_cert.sensing.rows import normal_force

REST, LAST, FINGER, LINK = 0, 3, 6, 7  # columns of a track
NO_ROW = -1
MOST_TRACKS = 64


@dataclass
class Tracks:
    """Taxels are followed as they are, and not as patches, whose centres move with the load alone."""

    count: int = 0
    has_tightened: bool = False  # since the rest position was taken
    weight: float = 0.0  # N on the points that were found again
    moved: float = 0.0  # m: the root of their mean squared displacement, weighted by normal force
    shifted: float = 0.0  # m: the displacement of their centre
    deformed: float = 0.0  # m: the RMS of what is left without that, and without the hand's squeeze
    radius: float = 0.0  # m: their RMS distance from their centre
    rest_radius: float = 0.0
    rows: Floats = zeros(MOST_TRACKS, LINK + 1)
    advances: Floats = zeros(column.MAX_FINGERS)  # m: each finger's mean travel along its normals


@helper
def start_tracks(tracks: Tracks, points: Floats, pose: Floats) -> None:
    """Follow the hand's loaded points, or of a great many, some that press harder than most."""
    total = 0.0
    for index in range(len(points)):
        total += normal_force(points[index])
    least = 0.0 if len(points) <= MOST_TRACKS else 0.99 * total / len(points)
    candidates = seen = tracks.count = 0
    for index in range(len(points)):
        candidates += _presses(points[index], least)
    stride = (candidates - 1) // MOST_TRACKS + 1
    for index in range(len(points)):
        row = points[index]
        seen += _presses(row, least)
        if seen > tracks.count * stride and _presses(row, least):
            track = tracks.rows[tracks.count]
            store3(track, REST, out_of_frame(pose, vector_at(row, column.POSITION)))
            store3(track, LAST, vector_at(track, REST))
            track[FINGER], track[LINK] = row[column.FINGER], row[column.LINK]
            tracks.count += 1
    tracks.moved = tracks.shifted = tracks.deformed = tracks.radius = tracks.rest_radius = 0.0


@helper
def follow_tracks(
    tracks: Tracks, points: Floats, pose: Floats, longest_step: float, has_joints: bool
) -> None:
    """Find each point again, and measure them all. One that has jumped further is left out."""
    weights = counted = squares = inward = squares_now = squares_rest = 0.0
    sum_now = sum_rest = (0.0, 0.0, 0.0)
    for index in range(tracks.count):
        track = tracks.rows[index]
        last = into_frame(pose, vector_at(track, LAST))
        found = _nearest_row(points, track, last, longest_step, has_joints)
        if found == NO_ROW:
            continue
        row = points[found]
        now, rest = out_of_frame(pose, vector_at(row, column.POSITION)), vector_at(track, REST)
        store3(track, LAST, now)
        normal = turned(pose, vector_at(row, column.NORMAL))
        moved, weight = plus3(now, -1.0, rest), normal_force(row)
        weights += weight
        counted += weight * norm3(_unexplained(tracks, moved, normal)) ** 2
        squares, inward = (
            squares + weight * dot3(moved, moved),
            inward + weight * dot3(moved, normal),
        )
        squares_now, sum_now = squares_now + weight * dot3(now, now), plus3(sum_now, weight, now)
        squares_rest += weight * dot3(rest, rest)
        sum_rest = plus3(sum_rest, weight, rest)
    tracks.weight = weights
    if weights:
        tracks.moved = math.sqrt(counted / weights)
        tracks.shifted = norm3(plus3(sum_now, -1.0, sum_rest)) / weights
        squeezed = max(inward / weights, 0.0) * tracks.has_tightened
        tracks.deformed = math.sqrt(max(squares / weights - tracks.shifted**2 - squeezed**2, 0.0))
        tracks.radius = _radius(squares_now, sum_now, weights)
        tracks.rest_radius = _radius(squares_rest, sum_rest, weights)


@helper
def shrink_tracks(tracks: Tracks, kept: float) -> None:
    """Move the points' rest position toward them, so that this share of the displacement is left."""
    for index in range(tracks.count):
        blend(tracks.rows[index, REST:LAST], tracks.rows[index, LAST:FINGER], 1 - kept)
    tracks.moved *= kept


@helper
def shrink_links(rest: Floats, linkage: Linkage, kept: float) -> None:
    """The same for the links, whose poses at rest are kept in `rest`."""
    for link in range(len(rest) if kept < 1 else 0):
        blend(rest[link], linkage.link_poses[link], 1 - kept)


@helper
def links_moved(tracks: Tracks, tick: Tick, table: Floats, linkage: Linkage, rest: Floats) -> float:
    """The largest displacement (m) of a link where it touches. It also fills in the advances."""
    survey = tick.survey
    furthest = 0.0
    tracks.advances[:] = 0.0
    for contact in range(survey.totals.contacts):
        row = table[survey.rows[contact]]
        link, finger = int(row[column.LINK]), int(row[column.FINGER])
        now = out_of_frame(linkage.cloud_pose, vector_at(row, column.POSITION))
        then = out_of_frame(rest[link], into_frame(linkage.link_poses[link], now))
        moved = turned_back(linkage.cloud_pose, plus3(now, -1.0, then))
        normal = vector_at(row, column.NORMAL)
        distance = norm3(_unexplained(tracks, moved, normal))
        furthest = max(furthest, distance)
        if finger >= 0:
            share = normal_force(row) / survey.finger_forces[finger]
            tracks.advances[finger] += share * dot3(moved, normal)
    return furthest


@helper
def _unexplained(tracks: Tracks, moved: Vector, normal: Vector) -> Vector:
    return plus3(moved, -max(dot3(moved, normal), 0.0) * tracks.has_tightened, normal)


@helper
def _presses(row: Floats, least: float) -> bool:
    return row[column.FINGER] != ENVIRONMENT and normal_force(row) > max(least, 0.0)


@helper
def _nearest_row(
    points: Floats, track: Floats, last: Vector, within: float, has_joints: bool
) -> int:
    """The point of the track's link that is nearest to where it last was, if that one presses.

    The corners of a flat contact wander as its outline changes, while nothing moves. So a link with
    more than two points is left to the joints, where there are any.
    """
    found, least, on_link = NO_ROW, math.inf, 0
    for index in range(len(points)):
        row = points[index]
        if row[column.LINK] == track[LINK] and row[column.FINGER] == track[FINGER]:
            on_link += 1
            gap = norm3(plus3(vector_at(row, column.POSITION), -1.0, last))
            if gap < least:
                found, least = index, gap
    is_near = least < within and not (has_joints and on_link > 2)
    return found if is_near and _presses(points[found], 0.0) else NO_ROW


@helper
def _radius(squares: float, total: Vector, weights: float) -> float:
    """The points' RMS distance from their centre, from Σ w |p|², Σ w p and Σ w."""
    return math.sqrt(max(squares / weights - dot3(total, total) / weights**2, 0.0))
