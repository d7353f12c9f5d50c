"""How the keys of a scene file combine with those of the scene that it extends."""

from collections.abc import Callable, Sequence
from typing import Any

from grasp_cert.files.schema import tidy_settings
from grasp_cert.files.text import with_lower_keys

Keys = dict[str, Any]
SETTINGS = ("certificate", "gate")
MAY_BE_EMPTY = (*SETTINGS, "skins", "carry")  # with nothing under them, these change nothing
NESTED = ("fingers", "skins", "stand", "opening", "gripper_action")
BY_NAME = ("fingers", "actuators", "skins")  # the keys under these are names, whose case counts


def combined(layers: Sequence[Keys], is_complete: Callable[[str, Any, Keys], bool]) -> Keys:
    """One scene's keys, from those of a chain of files in which each extends the one before.

    Settings are merged one by one. A nested section replaces the base's if it is complete by
    itself, which is how a scene leaves a finger out. Otherwise it changes only what it gives.

    Args:
        layers: The keys of each file, the base first.
        is_complete: Takes a nested section's name, its value, and the whole scene's keys.
    """
    keys = dict(layers[0])
    for layer in layers[1:]:
        own = dict(_given(layer))
        for section in SETTINGS:
            if isinstance(own.get(section), dict) and isinstance(keys.get(section), dict):
                own[section] = tidy_settings(keys[section]) | tidy_settings(own[section])
        keys |= own
    # Only now, because what makes a finger complete depends on the `model` that the chain ends with.
    for section in NESTED:
        values = [given[section] for given in map(_given, layers) if section in given]
        changes = []
        while len(values) > 1 and not is_complete(section, values[-1], keys):
            changes.append(values.pop())
        if changes:
            value = values[-1]
            for change in reversed(changes):
                if section == "fingers":
                    value = _with_shared_actuators(value, change)
                value = _merged(value, change, section)
            keys[section] = value
    return keys


def _given(layer: Keys) -> Keys:
    return {
        key: value for key, value in layer.items() if value is not None or key not in MAY_BE_EMPTY
    }


def _merged(base: Any, change: Any, key: str = "") -> Any:
    """Mappings are merged at every depth, and any other value replaces. They stand under `key`."""
    if not (isinstance(base, dict) and isinstance(change, dict)):
        return change
    if key in BY_NAME:
        return base | {name: _merged(base.get(name), value) for name, value in change.items()}
    base, change = (with_lower_keys(each, "the scene") for each in (base, change))
    return base | {name: _merged(base.get(name), value, name) for name, value in change.items()}


def _with_shared_actuators(fingers: Any, change: Any) -> Any:
    """A change to an actuator under one finger applies under every finger that shares it."""
    if not (isinstance(fingers, dict) and isinstance(change, dict)):
        return fingers
    for changed in change.values():
        for actuator, values in _actuators(changed).items():
            sharing = {
                name: {"actuators": {actuator: values}}
                for name, finger in fingers.items()
                if actuator in _actuators(finger)
            }
            fingers = _merged(fingers, sharing, "fingers")
    return fingers


def _actuators(finger: Any) -> Keys:
    found = isinstance(finger, dict) and with_lower_keys(finger, "the scene").get("actuators")
    return found if isinstance(found, dict) else {}
