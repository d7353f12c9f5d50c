"""Settings declared once, with unit and range, for Python, scene files and ROS parameters."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeVar

from grasp_cert.core.errors import GraspCertError, require, unit_hint, unknown_name

SettingsT = TypeVar("SettingsT", bound="Settings")


class Spec(NamedTuple):
    """What one setting means and which values it takes."""

    description: str
    unit: str = ""
    bounds: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()

    def allowed(self) -> str:
        """The valid values in words; empty when any value of the right type will do."""
        if self.bounds:
            return f"{self.bounds[0]:g} to {self.bounds[1]:g} {self.unit}".strip()
        return ", ".join(self.choices)


def number(default: float, unit: str, low: float, high: float, description: str) -> Any:
    """A numeric setting; an integer default makes it an integer."""
    return field(default=default, metadata={"spec": Spec(description, unit, (low, high))})


def option(default: str | bool, description: str, choices: tuple[str, ...] = ()) -> Any:
    """A switch, a free text or one of several words."""
    return field(default=default, metadata={"spec": Spec(description, choices=choices)})


@dataclass(frozen=True)
class Settings:
    """Base of every group of settings. An instance is always valid."""

    def __post_init__(self) -> None:
        for name, default, spec in self.specs():
            object.__setattr__(self, name, _checked(name, getattr(self, name), default, spec))

    @classmethod
    def specs(cls) -> Iterator[tuple[str, Any, Spec]]:
        """List the settings, in the order in which they are declared.

        Returns:
            For each setting, its name, its default, and a record of its `description`, its `unit`,
                and the `bounds` or `choices` that it allows.
        """
        return ((entry.name, entry.default, entry.metadata["spec"]) for entry in fields(cls))

    @classmethod
    def checked(cls, name: str, value: Any) -> Any:
        """Check one value by itself, without regard to the other settings.

        Args:
            name: The name of one of the settings.
            value: The value to check, in that setting's unit.

        Returns:
            The value as the setting would hold it, such as 5.0 for 5.

        Raises:
            GraspCertError: If the value has the wrong type, or is out of range.
        """
        default, spec = next((default, spec) for each, default, spec in cls.specs() if each == name)
        return _checked(name, value, default, spec)

    def in_words(self, *names: str) -> str:
        """Describe some of the settings for a log.

        Args:
            *names: The names of the settings to describe.

        Returns:
            Each name with its value and unit, such as "crush_force 10.0 N, mu 0.5".
        """
        units = {name: spec.unit for name, _, spec in self.specs()}
        return ", ".join(f"{name} {getattr(self, name)} {units[name]}".strip() for name in names)

    def updated(self: SettingsT, changes: Mapping[str, Any]) -> SettingsT:
        """Make a copy with some values changed.

        Args:
            changes: The new values, by the names of their settings.

        Returns:
            The copy. The original stays as it was.

        Raises:
            GraspCertError: If a name is unknown, or a value is not allowed.
        """
        require("changes", changes, Mapping, "a mapping from names to values")
        names = [entry.name for entry in fields(self)]
        for name in changes:
            if name not in names:
                raise unknown_name("setting", name, names)
        return replace(self, **changes)


def _checked(name: str, value: Any, default: Any, spec: Spec) -> Any:
    if spec.bounds:
        whole = isinstance(default, int)
        numeric = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
        if not (numeric and spec.bounds[0] <= value <= spec.bounds[1]):
            hint = unit_hint(value, *spec.bounds) if spec.unit else ""
            kind = "a whole number" if whole else "a number"
            raise GraspCertError(
                f"{name} must be {kind} from {spec.allowed()}, not {value!r}" + hint
            )
        return type(default)(value)
    if not isinstance(value, type(default)):
        kind = "true or false" if isinstance(default, bool) else "text"
        raise GraspCertError(f"{name} must be {kind}, not {value!r}")
    if spec.choices and value not in spec.choices:
        raise unknown_name(name, value, spec.choices)
    return value
