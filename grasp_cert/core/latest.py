"""The newest value of something that is reported again and again."""

import math
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Latest(Generic[Value]):
    """A value counts for `timeout` seconds after it arrives."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._value: Value | None = None
        self._arrived = -math.inf

    def put(self, value: Value, now: float) -> None:
        self._value = value
        self._arrived = now

    def get(self, now: float) -> Value | None:
        """The value, or None if it is stale."""
        return self._value if now - self._arrived < self._timeout else None
