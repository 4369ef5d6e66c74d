"""A pool of worker processes that never outlives the process that started it."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

from oddsmith.garbage import collect_rarely


@contextmanager
def pool(workers: int) -> Iterator[Executor]:
    """So many processes, each on one core. They are killed on the way out."""
    # Unlike the standard pool, loky's needs no `if __name__` guard in the user's script.
    from loky import ProcessPoolExecutor

    threads = {"ODDSMITH_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    # Only this process holds the writing end, so the pipe closes however it ends.
    # `multiprocessing.parent_process()` would not do: loky sets it only on Windows.
    lifeline, held = multiprocessing.Pipe(duplex=False)
    with lifeline, held:
        executor = ProcessPoolExecutor(
            workers, initializer=_serve, initargs=[lifeline], env=threads
        )
        try:
            yield executor
        finally:
            executor.shutdown(kill_workers=True)


def _serve(lifeline: Connection) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
