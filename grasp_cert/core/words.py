"""The base of the enums that users see."""

from enum import Enum


class Word(str, Enum):
    """A member equals its name as text, and prints as it."""

    def __str__(self) -> str:
        return str(self.value)
