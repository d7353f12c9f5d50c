"""How kernels are compiled and where they are cached."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from grasp_cert.resources import cache_folder, writable

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call. Without numba's runtime, a kernel cannot allocate."""
    folder = _cache_folder()
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = folder or users_folder
    try:
        compile_ = numba.njit(cache=bool(folder), _nrt=False, error_model="numpy")
        return cast(Function, compile_(function))
    finally:
        numba.config.CACHE_DIR = users_folder


def helper(function: Function) -> Function:
    """A function that only kernels call. It is compiled and cached as part of them."""
    compile_ = numba.njit(
        _nrt=False, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True
    )
    return cast(Function, compile_(function))


@cache
def _cache_folder() -> str | None:
    """A writable folder named after all kernel sources, or None.

    numba notices a change to a kernel's own file but not to the files it calls into, and a stale
    kernel could certify wrongly after an upgrade.
    """
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    digest = hashlib.sha256(b"".join(text for text in sources if b"certificate.jit" in text))
    name = f"kernels-{digest.hexdigest()[:16]}"
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    folder = writable(Path(chosen, "grasp_cert", name)) if chosen else cache_folder(name)
    return str(folder) if folder else None
