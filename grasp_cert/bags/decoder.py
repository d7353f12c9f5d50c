"""Recorded bytes to messages, without ROS."""

from functools import cache
from typing import Any

from rosbags.typesys import Stores, get_types_from_idl, get_types_from_msg, get_typestore

from grasp_cert.core.errors import GraspCertError
from grasp_cert.wire.from_bytes import READERS

CLOUD = "sensor_msgs/msg/PointCloud2"


def decode(data: bytes, kind: str, definition: str = "") -> Any:
    """By our own reader if the type has one, which is the faster.

    A type that is not part of ROS itself needs the `definition` that the bag gives for it.
    """
    if kind in READERS:
        return READERS[kind](bytes(data))
    try:
        return _store_for(kind, definition).deserialize_cdr(data, kind)
    except Exception as error:
        raise GraspCertError(f"a message cannot be decoded: {error!r}") from None


def type_store(definitions: dict[str, str]) -> Any:
    """ROS's own types, and these others, whose texts are those of .msg or .idl files."""
    store = get_typestore(Stores.ROS2_JAZZY)
    for kind, text in definitions.items():
        if "\nIDL: " in text:
            parts = (part.partition("\n")[2] for part in text.split("=" * 80 + "\n")[1:])
            types = {
                name: each for part in parts for name, each in get_types_from_idl(part).items()
            }
        else:
            types = get_types_from_msg(text, kind)
        store.register({name: each for name, each in types.items() if name not in store.types})
    return store


@cache
def _store_for(kind: str, definition: str) -> Any:
    return type_store({kind: definition} if definition else {})
