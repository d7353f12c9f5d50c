"""How kernels are compiled and where they are cached."""

import ast
import hashlib
import os
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

from grasp_cert.core.resources import cache_folder, writable
from grasp_cert.jit.records import unpacked

Function = TypeVar("Function", bound=Callable[..., Any])
SOURCE_ROOT = Path(__file__).parents[2]  # the folder that holds the package
# "contract" lets a product and a sum round once, and changes no other arithmetic.
_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "fastmath": {"contract"},
}


def kernel(function: Function) -> Function:
    """Compile on first call. Without numba's runtime, a kernel cannot allocate."""
    return _cached(function, frees_the_interpreter=False)


def parallel_kernel(function: Function) -> Function:
    """A kernel that several threads can run at once."""
    return _cached(function, frees_the_interpreter=True)


def _cached(function: Function, frees_the_interpreter: bool) -> Function:
    if numba.config.DISABLE_JIT:
        return _interpreted(function)
    folder = _cache_folder(function.__module__)
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = folder or users_folder
    try:
        compile_ = numba.njit(cache=bool(folder), nogil=frees_the_interpreter, **_OPTIONS)
        return cast(Function, compile_(function))
    finally:
        numba.config.CACHE_DIR = users_folder


def _interpreted(function: Function) -> Function:
    """The kernel in plain Python, for debuggers and coverage. As there, x / 0 is no error."""

    @wraps(function)
    def run(*arguments: Any) -> Any:
        with np.errstate(all="ignore"):
            return function(*map(unpacked, arguments))

    return cast(Function, run)


def helper(function: Function) -> Function:
    """A plain function that kernels can call too. It is compiled and cached as part of them."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A helper that is copied into each caller, so that the caller's constants unroll its loops."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


@cache
def _cache_folder(module: str) -> str | None:
    """A writable folder named after every source that the module's kernels can see, or None.

    numba notices a change to a kernel's own file, but not to the files that it takes helpers or
    constants from. A stale kernel could then certify wrongly after an upgrade.
    """
    digest = hashlib.sha256()
    for name in sorted(_reachable_from(module)):
        digest.update(_source_file(name).read_bytes())
    name = f"kernels/{digest.hexdigest()[:16]}"
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    folder = writable(Path(chosen, "grasp_cert", name)) if chosen else cache_folder(name)
    return str(folder) if folder else None


def _reachable_from(module: str) -> set[str]:
    """The module, and all of ours that it imports, directly or not."""
    found: set[str] = set()
    waiting = {module}
    while waiting:
        found |= waiting
        waiting = {name for each in waiting for name in _own_imports(each)} - found
    return found


@cache
def _own_imports(module: str) -> frozenset[str]:
    """Our modules that this one imports at its top level, which is all that a kernel can see."""
    names = set()
    for statement in ast.parse(_source_file(module).read_bytes()).body:
        if isinstance(statement, ast.Import):
            names |= {alias.name for alias in statement.names}
        elif isinstance(statement, ast.ImportFrom):
            names.add(str(statement.module))
            names |= {f"{statement.module}.{alias.name}" for alias in statement.names}
    ours = (name for name in names if name.startswith("grasp_cert."))
    return frozenset(name for name in ours if _source_file(name).is_file())


def _source_file(module: str) -> Path:
    path = SOURCE_ROOT.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
