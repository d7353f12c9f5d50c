"""Message types that a scene names: their classes, and their definitions for a recording."""

import importlib
import re

from grasp_cert.core.errors import GraspCertError

IN_MSG_FILES = {"float": "float32", "double": "float64", "boolean": "bool", "octet": "byte"}
FIELD_TYPE = re.compile(r"(sequence<)?([\w/]+)[^\[]*(\[\d+\])?")


def message_class(kind: str) -> type:
    """The class of a type such as geometry_msgs/msg/WrenchStamped."""
    package, *_, name = kind.split("/")
    try:
        return getattr(importlib.import_module(f"{package}.msg"), name)
    except (ImportError, AttributeError):
        raise GraspCertError(
            f"the message type {kind} is not installed; source the workspace that has {package}"
        ) from None


def definitions(kind: str) -> dict[str, str]:
    """The text of this type's .msg file, and of each type that it holds, by their names."""
    found: dict[str, str] = {}
    lines = []
    for field, described in message_class(kind).get_fields_and_field_types().items():  # type: ignore[attr-defined]
        match = FIELD_TYPE.match(described)
        assert match
        is_sequence, base, size = match.groups()
        if "/" in base:
            found |= definitions(base.replace("/", "/msg/"))
        lines.append(f"{IN_MSG_FILES.get(base, base)}{'[]' if is_sequence else size or ''} {field}")
    return found | {kind: "\n".join(lines)}
