"""Contacts as coloured lines, for the browser and for rviz, and an applied load as arrows."""

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import (
    ENVIRONMENT,
    FINGER,
    FORCE,
    MU,
    NORMAL,
    POSITION,
    Contacts,
)

CONE_HEIGHT = 0.026  # m; enough to stand out of a finger
METRES_PER_NEWTON = 0.012
EDGES = 10
FORCE_COLOUR = (0.15, 0.15, 0.2)
USE_COLOURS = np.array([[0.1, 0.65, 0.3], [0.95, 0.7, 0.1], [0.85, 0.1, 0.1]])  # at 0, ½ and 1
ARC = np.linspace(0, 2 * np.pi, 9)[:, None]  # rad, around a twist's axis


def contact_lines(contacts: Contacts, default_mu: float) -> tuple[Floats, Floats]:
    """(n, 2, 3) segments and (n, 3) colours. Cones and forces point outward, where they can be seen."""
    segments = [np.empty((0, 2, 3))]
    colours = [np.empty((0, 3))]
    turn = np.linspace(0, 2 * np.pi, EDGES + 1)[:, None]
    for row in contacts.table[np.isfinite(contacts.table).all(axis=1)]:
        point, normal, force = (row[start : start + 3] for start in (POSITION, NORMAL, FORCE))
        if row[FINGER] == ENVIRONMENT or normal @ force <= 0:
            continue
        normal = normal / np.linalg.norm(normal)
        mu = row[MU] if "mu" in contacts.given else default_mu
        first, second = np.linalg.svd(normal[None])[2][1:]
        rim = point + CONE_HEIGHT * (
            mu * (np.cos(turn) * first + np.sin(turn) * second) - normal
        ) / np.hypot(1, mu)
        use = np.linalg.norm(force - normal * (normal @ force)) / max(mu * (normal @ force), 1e-9)
        colour = [np.interp(use, [0, 0.5, 1], channel) for channel in USE_COLOURS.T]
        segments += [
            np.stack([rim[1:], rim[:-1]], 1),
            np.stack([rim[1:], np.tile(point, (EDGES, 1))], 1),
            np.array([[point, point - METRES_PER_NEWTON * force]]),
        ]
        colours += [np.tile(colour, (2 * EDGES, 1)), np.array([FORCE_COLOUR])]
    return np.concatenate(segments), np.concatenate(colours)


def pull_arrow(pull: Floats, radius: float) -> Floats:
    """The start and the end of an arrow, (2, 3), from the centre of an object of this radius.

    Its length grows as the root of the force, so that 1 N and 40 N both fit in the picture.
    """
    newtons = np.linalg.norm(pull)
    return np.outer([0.0, radius * (1.3 + 0.2 * np.sqrt(newtons))], pull / newtons)


def twist_arc(twist: Floats, radius: float) -> Floats:
    """(n, 2, 3) segments that run around the object's centre in the direction of the twist."""
    axis = twist / np.linalg.norm(twist)
    first = np.linalg.svd(axis[None])[2][1]
    points = 1.3 * radius * (np.cos(ARC) * first + np.sin(ARC) * np.cross(axis, first))
    return np.stack([points[:-1], points[1:]], 1)
