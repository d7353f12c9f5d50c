"""Python objects as records, whose fields a kernel reads and writes by name.

A class describes the state, with its types and first values. `packed` lays an instance out in one
block of memory, so a kernel is handed a single pointer however much it keeps. Records have no
methods; the functions beside each class take one as their first argument.
"""

import mmap
from dataclasses import field
from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike

Kind = TypeVar("Kind")


def zeros(*shape: int, dtype: DTypeLike = float) -> Any:
    """A dataclass field that is an array in the record. Its memory is not touched until it is used."""
    return field(default_factory=lambda: blank(*shape, dtype=dtype))


def blank(*shape: int, dtype: DTypeLike = float) -> Any:
    """The value of such a field."""
    return np.broadcast_to(np.zeros((), dtype), shape)


def part(kind: type[Kind], *arguments: float) -> Kind:
    """A dataclass field that is a record itself."""
    return field(default_factory=lambda: kind(*arguments))


def packed(state: object) -> Any:
    """An array of one record, with the object's numbers, arrays and parts. Text is left out."""
    layout = _layout_of(state)
    # Fresh pages cost nothing until they are used, whereas malloc may clear all 20 MB of a polytope.
    memory = np.frombuffer(mmap.mmap(-1, layout.itemsize, access=mmap.ACCESS_COPY), layout)
    _fill(memory, state)
    return memory


class Record:
    """A packed record, or an array of them, that plain Python reads and writes as a kernel does."""

    memory: Any

    def __init__(self, memory: Any) -> None:
        vars(self)["memory"] = memory

    def __len__(self) -> int:
        return len(self.memory)

    def __getitem__(self, key: Any) -> Any:
        return unpacked(self.memory[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        self.memory[key] = value.memory if isinstance(value, Record) else value

    __getattr__, __setattr__ = __getitem__, __setitem__


def unpacked(value: Any) -> Any:
    """A kernel's value for plain Python, in which whatever has fields is a `Record`."""
    has_fields = isinstance(value, np.ndarray | np.void) and value.dtype.names
    return Record(value) if has_fields else value


def _fields(state: object) -> dict[str, Any]:
    declared = getattr(type(state), "__annotations__", {})
    return {
        name: float(value) if declared.get(name) is float else value
        for name, value in vars(state).items()
        if not isinstance(value, str)
    }


def _layout_of(value: Any) -> np.dtype[Any]:
    if isinstance(value, int | float):
        return np.dtype(type(value))
    if isinstance(value, np.ndarray):
        return np.dtype((value.dtype, value.shape))
    return _layout(tuple((name, _layout_of(each)) for name, each in _fields(value).items()))


@cache
def _layout(fields: tuple[tuple[str, np.dtype[Any]], ...]) -> np.dtype[Any]:
    """Always the same object, which numba then recognises at once."""
    return np.dtype(list(fields), align=True)


def _fill(memory: Any, state: object) -> None:
    for name, value in _fields(state).items():
        if isinstance(value, np.ndarray):
            if any(value.strides):
                memory[name] = value
        elif isinstance(value, int | float):
            memory[name] = value
        else:
            _fill(memory[name], value)
