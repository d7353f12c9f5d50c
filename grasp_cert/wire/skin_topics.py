"""Which topic brings each skin's numbers, and how to take them out of its messages."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.field_path import FieldPath
from grasp_cert.files.skin_entry import SkinEntry


class SkinTopics:
    """Several skins may share a topic. `types` has the message type of each topic."""

    def __init__(self, skins: Mapping[str, SkinEntry]) -> None:
        self.types: dict[str, str] = {}
        self._fields: dict[str, dict[str, FieldPath | None]] = {}  # by topic, and then by skin
        self._readings: dict[str, dict[str, Floats]] = {}  # likewise, since the last whole set
        for name, skin in skins.items():
            topic = skin.topic or f"skins/{name}"
            kind = skin.type or f"std_msgs/msg/{skin.message}MultiArray"
            if self.types.setdefault(topic, kind) != kind:
                raise GraspCertError(f"two skins give the topic {topic} different types")
            self._fields.setdefault(topic, {})[name] = FieldPath(skin.field) if skin.field else None

    @property
    def awaited(self) -> list[str]:
        """The topics that have not spoken since the last whole set."""
        return [topic for topic in self.types if topic not in self._readings]

    def take(self, topic: str, message: Any) -> dict[str, Floats] | None:
        """Every skin's numbers, once each topic has brought a new message."""
        self._readings[topic] = {
            name: field.numbers(message) if field else _multi_array(message, topic)
            for name, field in self._fields[topic].items()
        }
        if self.awaited:
            return None
        readings, self._readings = self._readings, {}
        return {name: numbers for each in readings.values() for name, numbers in each.items()}


def _multi_array(message: Any, topic: str) -> Floats:
    if not hasattr(message, "layout"):
        raise GraspCertError(f"{topic} is no std_msgs MultiArray, so its skin needs a `field`")
    return np.array(message.data[message.layout.data_offset :], float)
