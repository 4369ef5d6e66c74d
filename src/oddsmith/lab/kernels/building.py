"""Compile all the kernels once, on two cores, in a process that outlives whoever asked."""

import hashlib
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_dir

from oddsmith import processes
from oddsmith.front import front
from oddsmith.lab.kernels import cache
from oddsmith.lab.kernels.source import Arguments, Kernel

KERNELS = 7
# It calls `build` with small fights of a game, of which the lab knows none.
BUILDER = "oddsmith.api.precompile"
# These share most of their code, and together take as long as all the rest.
_EXPANDERS = ("expand_all", "narrow")
_BETWEEN_LOOKS = 0.2
_started: list[subprocess.Popen[bytes]] = []


def start() -> subprocess.Popen[bytes]:
    """Start the builder, which waits its turn if another is at work."""
    if not _started or _started[-1].poll() is not None:
        quiet = subprocess.DEVNULL
        path = {"PYTHONPATH": os.pathsep.join([str(cache.HERE.parents[2]), *sys.path])}
        _started[:] = [
            subprocess.Popen(
                [sys.executable, "-P", "-m", BUILDER],
                stdin=quiet,
                stdout=quiet,
                stderr=quiet,
                env=os.environ | path,
                start_new_session=True,
            )
        ]
    return _started[-1]


def wait_for(kernel: Kernel) -> None:
    """Return once a kernel is compiled, or the builder has failed to keep it."""
    with suppress(OSError):
        builder = start()
        while builder.poll() is None and not cache.is_compiled(kernel):
            front().waits_for_the_compiler(cache.count(for_any_machine=False), KERNELS)
            time.sleep(_BETWEEN_LOOKS)
    front().waits_for_the_compiler(KERNELS, KERNELS)


def build(samples: Callable[[], Mapping[Kernel, Arguments]]) -> None:
    """Compile each kernel that is lacking, for arguments like its sample."""
    from filelock import FileLock

    installation = hashlib.sha256(os.fsencode(cache.HERE)).hexdigest()[:16]
    with FileLock(Path(user_cache_dir("oddsmith", appauthor=False), f"{installation}.lock")):
        if cache.count(for_any_machine=False) < KERNELS:
            lacking = {it: job for it, job in samples().items() if not cache.is_compiled(it)}
            longest = {it: lacking.pop(it) for it in list(lacking) if it.__name__ in _EXPANDERS}
            with processes.pool(2) as pool:
                list(pool.map(_compile, (longest, lacking)))


def _compile(samples: Mapping[Kernel, Arguments]) -> None:
    from oddsmith.lab.kernels.compiler import compiled

    for kernel, sample in samples.items():
        compiled(kernel, sample)
