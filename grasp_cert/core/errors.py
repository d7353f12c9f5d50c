"""The one exception that bad input raises."""

from collections.abc import Iterable


class GraspCertError(ValueError):
    """Input that cannot be used. The message names the cause."""


def unknown_name(kind: str, name: object, valid: Iterable[str]) -> GraspCertError:
    """The error for a name that is not among the valid ones."""
    return GraspCertError(f"unknown {kind} {name!r}; choose from: {', '.join(valid) or '(none)'}")
