"""Gazebo's contact sensors, as ros_gz_interfaces/Contacts.

A sensor says nothing while it touches nothing. Its own collision comes first in each pair, but the
normal and the force may be those of either body.
"""

from typing import Any

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.contacts import WORLD_FRAME, Contacts
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.latest import Latest
from grasp_cert.files.scene import Scene

CONTACTS = "ros_gz_interfaces/msg/Contacts"
SILENCE = 0.03  # s, after which a sensor touches nothing


class GazeboContacts:
    def __init__(self, scene: Scene | None) -> None:
        fingers = scene.fingers.values() if scene else ()
        self._fingers = {
            topic: index for index, finger in enumerate(fingers) for topic in finger.gazebo_contacts
        }
        self.topics = list(self._fingers)
        self._messages = {topic: Latest[Any](SILENCE) for topic in self.topics}

    def take(self, topic: str, message: Any, now: float) -> None:
        self._messages[topic].put(message, now)

    def contacts(self, now: float) -> Contacts:
        """Normals are turned toward the middle of the contacts, as on a convex object."""
        pairs = [
            (pair, topic)
            for topic in self.topics
            if (message := self._messages[topic].get(now))
            for pair in message.contacts
            if _model(pair.collision1, topic) != _model(pair.collision2, topic)
        ]
        if len(touched := sorted({_model(pair.collision2, topic) for pair, topic in pairs})) > 1:
            raise GraspCertError(f"the fingers touch several things: {', '.join(touched)}")
        rows = [
            [*row, self._fingers[topic]] for pair, topic in pairs for row in _points(pair, topic)
        ]
        table = np.array(rows, float).reshape(-1, 10)
        positions, normals, forces = np.hsplit(table[:, :9], 3)
        if len(table):
            normals *= _signs(normals, positions.mean(axis=0) - positions)
            forces *= _signs(forces, normals)
        return Contacts.from_arrays(
            positions, normals, forces, frame=WORLD_FRAME, finger=table[:, 9]
        )


def _model(collision: Any, topic: str) -> str:
    if not collision.name:
        raise GraspCertError(f"{topic} does not name its collisions; turn on include_entity_names")
    return collision.name.partition("::")[0]


def _points(pair: Any, topic: str) -> list[list[float]]:
    """Each point's position, normal and force."""
    if not len(pair.positions) == len(pair.normals) == len(pair.wrenches):
        raise GraspCertError(f"{topic} has no forces; this Gazebo or its physics engine gives none")
    forces = (wrench.body_1_wrench.force for wrench in pair.wrenches)
    return [
        [part for vector in vectors for part in (vector.x, vector.y, vector.z)]
        for vectors in zip(pair.positions, pair.normals, forces, strict=True)
    ]


def _signs(vectors: Floats, along: Floats) -> Floats:
    """-1 for each vector that points against the other, beyond rounding."""
    return np.where((vectors * along).sum(axis=1, keepdims=True) < -1e-9, -1.0, 1.0)
