"""Compile a kernel with numba, which keeps the machine code in its own cache."""

from collections.abc import Callable
from contextlib import suppress
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba import extending

from oddsmith.lab.kernels import cache
from oddsmith.lab.kernels.pointers import as_pointers
from oddsmith.lab.kernels.source import BITS_63, CALLED, Arguments, Call, Kernel, wrapped

# Kernels allocate nothing and raise nothing, so they need no reference counts and no checks.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_registered: set[object] = set()


def compiled(kernel: Kernel, sample: Arguments) -> Kernel:
    """A kernel that takes one tuple like `sample`, from the cache or else newly compiled."""
    for function in CALLED.keys() - _registered:
        _register(function)
        _registered.add(function)

    def entry(arguments: Arguments) -> int:
        return kernel(*as_pointers(arguments))

    entry.__qualname__ = cache.name_of(kernel)
    signature = [(numba.typeof(sample),)]
    made: Kernel
    try:
        made = numba.njit(signature, cache=True, nogil=True, **_OPTIONS)(entry)
    except Exception:  # numba has no one error for a cache that is damaged or cannot be written
        for file in cache.files_of(kernel):
            with suppress(OSError):
                file.unlink()
        made = numba.njit(signature, nogil=True, **_OPTIONS)(entry)
    return made


def _register(function: Callable[..., object]) -> None:
    options = {"forceinline": CALLED[function] is Call.INLINED, **_OPTIONS}
    copy = _with_merged_calls(function)
    extending.overload(function, jit_options=options, strict=False)(lambda *types: copy)


def _with_merged_calls(function: Any) -> FunctionType:
    """A copy in which the names of merged functions stand for numba's inline versions."""
    names = dict(function.__globals__)
    for name in function.__code__.co_names:
        if isinstance(names.get(name), FunctionType) and CALLED.get(names[name]) is Call.MERGED:
            names[name] = numba.njit(inline="always")(_with_merged_calls(names[name]))
    return FunctionType(function.__code__, names)


@extending.overload(wrapped, jit_options={"forceinline": True, **_OPTIONS})
def _wrapped(value: Any, times: Any, plus: Any) -> Callable[..., Any]:
    """`wrapped` when compiled. It is unsigned, or the compiler could assume no overflow."""

    def unsigned(value: Any, times: Any, plus: Any) -> Any:
        product = np.uint64(value) * np.uint64(times) + np.uint64(plus)
        return np.int64(product & np.uint64(BITS_63))

    return unsigned
