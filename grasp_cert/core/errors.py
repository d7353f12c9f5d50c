"""The exception that bad input raises, and the warning about input that is merely unlikely."""

import difflib
import warnings
from collections.abc import Iterable
from typing import Any

from grasp_cert.core.words import printable


class GraspCertError(ValueError):
    """What a bad value or a bad file raises. The message names the cause.

    It is a `ValueError`. For an argument of the wrong type, it is a `TypeError` too.

    Examples:
        >>> from grasp_cert import CertificateSettings, GraspCertError
        >>> try:
        ...     CertificateSettings(mu=-1)
        ... except GraspCertError as error:
        ...     print(error)
        mu must be a number from 0 to 10, not -1
    """

    def __str__(self) -> str:
        return printable(super().__str__())


class WrongTypeError(GraspCertError, TypeError):
    """An argument of the wrong type. Either of its bases catches it."""


class DoubtWarning(UserWarning):
    """Input that is used as given, but is probably not what was meant."""


def doubt(text: str) -> None:
    warnings.warn(printable(text), DoubtWarning, stacklevel=2)


def unknown_name(kind: str, name: object, valid: Iterable[str]) -> GraspCertError:
    """The error for a name that is not among the valid ones."""
    valid = list(valid)
    close = difflib.get_close_matches(str(name), valid, 1, 0.85)
    hint = f" (did you mean {close[0]!r}?)" if close else ""
    return GraspCertError(
        f"unknown {kind} {name!r}{hint}; choose from: {', '.join(valid) or '(none)'}"
    )


def require(name: str, value: object, kind: Any, wanted: str) -> None:
    """Raise unless `value` is of this kind, which `wanted` puts in words."""
    if not isinstance(value, kind):
        raise WrongTypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def require_numbers_by_name(name: str, values: Any) -> None:
    try:
        sum(values.values(), 0.0).__float__()
    except (AttributeError, TypeError, ValueError):
        raise WrongTypeError(f"{name} must be a mapping from names to numbers") from None


def unit_hint(value: object, low: float, high: float) -> str:
    """For a number above its range that would fit as thousandths of the unit."""
    if isinstance(value, int | float) and value > high and low <= value / 1000 <= high:
        return (
            f". Units are SI; if that is in thousandths, such as mm or ms, write {value / 1000:g}"
        )
    return ""
