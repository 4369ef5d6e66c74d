"""Run a kernel as plain Python or compiled, on one core or all."""

import functools
import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from typing import TypeVar, cast

import numpy as np

from oddsmith.engine.options import whole
from oddsmith.lab.kernels import cache
from oddsmith.lab.kernels.source import Arguments, Kernel

T = TypeVar("T")

# The seconds of plain Python that justify compiling a kernel once for all, starting numba to load
# it, and loading it when numba has started.
_WORTH_COMPILING, _WORTH_STARTING, _WORTH_LOADING = 2.5, 0.2, 0.02

_LOADING = threading.Lock()
_loaded: dict[Kernel, Kernel] = {}
_failures: list[str] = []
_samples: list[dict[Kernel, Arguments]] = []
_is_sharing_cores = ContextVar("is_sharing_cores", default=False)


class Runner:
    """Runs the solver's or simulator's kernels, as plain Python until compiling would pay."""

    def __init__(self) -> None:
        self._seconds = 0.0

    def expect(self, seconds: float) -> None:
        """Count the seconds that coming work would take in plain Python toward compiling."""
        self._seconds += seconds

    def run(self, kernel: Kernel, *arguments: object) -> int:
        return self.run_all(kernel, [arguments])[0]

    def run_all(self, kernel: Kernel, jobs: Sequence[Arguments]) -> list[int]:
        fast = _loaded.get(kernel) or self._load(kernel, jobs[0])
        if fast is None:
            return [kernel(*map(plain, job)) for job in jobs]
        if len(jobs) == 1 or cores() == 1:
            return [fast(job) for job in jobs]
        return list(_threads(cores(), os.getpid()).map(fast, jobs))

    def _load(self, kernel: Kernel, sample: Arguments) -> Kernel | None:
        if _samples:
            _samples[-1].setdefault(kernel, sample)
            return None
        if stays_plain() or self._seconds < (_WORTH_LOADING if _loaded else _WORTH_STARTING):
            return None
        is_worth_compiling = self._seconds >= _WORTH_COMPILING
        if not (is_worth_compiling or cache.seems_compiled(kernel)):
            return None
        with _LOADING:
            if kernel not in _loaded and _numba_starts():
                from oddsmith.lab.kernels.compiler import compiled

                if not cache.is_compiled(kernel):
                    if not is_worth_compiling:
                        return None
                    from oddsmith.lab.kernels.building import wait_for

                    wait_for(kernel)
                _loaded[kernel] = compiled(kernel, sample)
        return _loaded.get(kernel)


@contextmanager
def samples() -> Iterator[dict[Kernel, Arguments]]:
    """Meanwhile nothing is loaded, and the first arguments of each kernel are noted."""
    _samples.append({})
    try:
        yield _samples[-1]
    finally:
        _samples.pop()


def is_loaded(kernel: Kernel) -> bool:
    return kernel in _loaded


def stays_plain() -> bool:
    """Whether it is known by now that nothing will be compiled."""
    return os.environ.get("ODDSMITH_COMPILE") == "off" or bool(_failures)


def notes() -> list[str]:
    return [
        f"The lab runs as plain Python, which is slower: numba could not be loaded ({failure})."
        for failure in _failures
    ]


@contextmanager
def on_one_core() -> Iterator[None]:
    """Meanwhile kernels keep to one thread, since workers have the other cores."""
    token = _is_sharing_cores.set(True)
    try:
        yield
    finally:
        _is_sharing_cores.reset(token)


def cores() -> int:
    if _is_sharing_cores.get():
        return 1
    if wanted := os.environ.get("ODDSMITH_THREADS"):
        return whole(wanted, 1, 1024, "ODDSMITH_THREADS")
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def plain(argument: T) -> T:
    """An argument for an uncompiled kernel, with memoryviews in place of arrays."""
    if isinstance(argument, np.ndarray):
        return cast(T, argument.data)
    if isinstance(argument, tuple):
        return type(argument)(*map(plain, argument))
    return argument


def _numba_starts() -> bool:
    try:
        import_module("numba")
    except Exception as error:  # a mismatched NumPy or LLVM raises all sorts
        _failures[:] = [str(error) or type(error).__name__]
    return not _failures


@functools.cache
def _threads(count: int, process: int) -> ThreadPoolExecutor:
    """A pool for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(count, thread_name_prefix="oddsmith")
