"""Bounded work. Each kind waits in a lane of its own, so a long solve never holds up the table."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from oddsmith.errors import LimitError, OddsmithError
from oddsmith.lab.judge import Method

T = TypeVar("T")

MOST_FIGHTS, MOST_SECONDS = 1_000_000, 60


class BusyError(OddsmithError):
    pass


class Lane:
    def __init__(self, room: int) -> None:
        self._worker, self._room = ThreadPoolExecutor(1), room

    async def run(self, job: Callable[[], T]) -> T:
        if not self._room:
            raise BusyError("The lab is busy with other questions. Try again in a moment.")
        self._room -= 1
        try:
            return await asyncio.wrap_future(self._worker.submit(job))
        finally:
            self._room += 1


FIGHTS, QUICK = Lane(24), Lane(64)


def bounded(
    policies: Sequence[str | None] = (None, None),
    fights: int | None = None,
    seed: int | None = None,
) -> Method:
    deadline = time.monotonic() + MOST_SECONDS

    def watch(done: int, planned: int) -> None:
        if time.monotonic() > deadline:
            raise LimitError(
                f"This takes over {MOST_SECONDS} seconds. The command line has no such limit."
            )

    return Method(policies, fights, seed, progress=watch)


@contextmanager
def field(name: str) -> Iterator[None]:
    """Note which field an error belongs beside."""
    try:
        yield
    except OddsmithError as error:
        error.__dict__.setdefault("field", name)
        raise
