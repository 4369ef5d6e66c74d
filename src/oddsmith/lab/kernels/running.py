"""Run a kernel plain or compiled, on one core or all."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

from oddsmith.engine.options import whole
from oddsmith.lab.kernels.native import Arguments, Kernel, Native

F = TypeVar("F", bound=Callable[..., Any])

# A flat NumPy array. A kernel sees a pointer and a length when compiled, and a memoryview when
# plain, which Python indexes much faster. No index may be negative.
Array = Any
BITS_63 = (1 << 63) - 1

# The seconds of plain Python that justify loading a kernel, and compiling it once for all.
_WORTH_LOADING, _WORTH_COMPILING = 0.01, 0.5

# The functions that kernels call, and whether each is to be inlined.
CALLED: dict[Callable[..., Any], bool] = {}
_natives: dict[Kernel, Native] = {}
_spent: dict[Kernel, float] = defaultdict(float)


def wrapped(value: int, times: int, plus: int) -> int:
    """Multiply and add, keeping the low 63 bits."""
    return (value * times + plus) & BITS_63


def inlined(function: F) -> F:
    """Mark a small function that kernels call in their inner loops."""
    CALLED[function] = True
    return function


def helper(function: F) -> F:
    """Mark a function that kernels call."""
    CALLED[function] = False
    return function


@cache
def can_compile() -> bool:
    return os.environ.get("ODDSMITH_COMPILE") != "off" and find_spec("numba") is not None


def is_native(kernel: Kernel) -> bool:
    return kernel in _natives and _natives[kernel].is_loaded


def run(kernel: Kernel, *arguments: Any, seconds: float = 0.0) -> int:
    return run_all(kernel, [arguments], seconds)[0]


def run_all(kernel: Kernel, jobs: Sequence[Arguments], seconds: float = 0.0) -> list[int]:
    """Call a kernel for each job. `seconds` is a guess at all that lies ahead in plain Python.

    Time already spent counts too, so a process with many small jobs changes over by itself.
    """
    native = _native(kernel, jobs[0], _spent[kernel] + seconds)
    if native is None:
        start = perf_counter()
        results = [kernel(*map(_plain, job)) for job in jobs]
        _spent[kernel] += perf_counter() - start
        return results
    if len(jobs) == 1 or cores() == 1:
        return [native(job) for job in jobs]
    return list(_threads(cores(), os.getpid()).map(native, jobs))


def cores() -> int:
    if wanted := os.environ.get("ODDSMITH_THREADS"):
        return whole(wanted, 1, 1024, "ODDSMITH_THREADS")
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def _native(kernel: Kernel, sample: Arguments, seconds: float) -> Native | None:
    if not is_native(kernel):
        if seconds < _WORTH_LOADING or not can_compile():
            return None
        if kernel not in _natives:
            _natives[kernel] = Native(kernel, sample)
        if not _natives[kernel].load(may_compile=seconds >= _WORTH_COMPILING):
            return None
    return _natives[kernel]


@cache
def _threads(count: int, process: int) -> ThreadPoolExecutor:
    """A pool for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(count, thread_name_prefix="oddsmith")


def _plain(argument: Any) -> Any:
    if isinstance(argument, np.ndarray):
        return argument.data
    if isinstance(argument, tuple):
        return type(argument)(*map(_plain, argument))
    return argument
