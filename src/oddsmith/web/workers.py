"""The lab's work, in processes that can be ended, so that nothing it does can stall the table."""

import asyncio
import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack
from multiprocessing.connection import Connection
from typing import NamedTuple, TypeVar

from starlette.requests import Request

from oddsmith import processes
from oddsmith.errors import LimitError, OddsmithError
from oddsmith.front import Front, asking, front

T = TypeVar("T")

MOST_FIGHTS, MOST_SECONDS, MOST_SECONDS_IF_LONG = 1_000_000, 60, 300
# A page that names its question in this header can ask how far it has got.
TICKET = "x-oddsmith-ticket"
# In seconds. A worker takes a while to replace, so work that nobody waits for gets a moment to end.
_BETWEEN_LOOKS, _GRACE = 0.1, 1.0
_BUSY = "The lab is busy with other questions. Try again in a moment."


class Progress(NamedTuple):
    """How far a question has got, or the compiler that it waits for."""

    done: int = 0
    planned: int = 0
    is_compiling: bool = False


# Of each question under way, by its ticket.
progress: dict[str, Progress] = {}
_reports: list[Connection] = []


class BusyError(OddsmithError):
    pass


class _Worker:
    def __init__(self) -> None:
        self._open = ExitStack()
        self._executor = self._open.enter_context(processes.pool(1))

    async def answer(
        self, request: Request, job: Callable[[], T], deadline: float
    ) -> T | OddsmithError:
        """What the job returns or is refused with. Past the deadline, raises TimeoutError."""
        ticket = request.headers.get(TICKET, "")
        heard, told = multiprocessing.Pipe(duplex=False)
        with heard, told:
            answer = asyncio.wrap_future(self._executor.submit(_serve, job, told, front()))
            progress[ticket], last_look = Progress(), time.monotonic()
            try:
                while not (await asyncio.wait([answer], timeout=_BETWEEN_LOOKS))[0]:
                    while heard.poll():
                        progress[ticket] = heard.recv()
                    now = time.monotonic()
                    if await request.is_disconnected():
                        deadline = min(deadline, now + _GRACE)
                    elif progress[ticket].is_compiling:
                        deadline += now - last_look
                    last_look = now
                    if time.monotonic() > deadline:
                        raise TimeoutError
                return answer.result()
            finally:
                answer.cancel()
                progress.pop(ticket, None)

    def end(self) -> None:
        self._open.close()


class Lane:
    """A queue for workers: `at_once` jobs are worked on, and there is `room` for more to wait."""

    def __init__(self, at_once: int, room: int) -> None:
        self._free, self._room = at_once, at_once + room
        self._idle: list[_Worker] = []

    async def run(self, request: Request, job: Callable[[], T], is_long: bool = False) -> T:
        """Run a job in a worker. The job is pickled, so it must not hold the request."""
        if not self._room:
            raise BusyError(_BUSY)
        seconds = MOST_SECONDS_IF_LONG if is_long else MOST_SECONDS
        deadline = time.monotonic() + seconds
        self._room -= 1
        try:
            while not self._free:
                if time.monotonic() > deadline or await request.is_disconnected():
                    raise BusyError(_BUSY)
                await asyncio.sleep(_BETWEEN_LOOKS)
            answer = await self._worked(request, job, deadline)
        except TimeoutError:
            raise LimitError(
                f"This takes over {seconds} seconds, so it was stopped. "
                "Ask something smaller, or use the command line, which has no such limit."
            ) from None
        except BrokenExecutor:
            raise BusyError(
                "The lab stopped before it had an answer, perhaps for lack of memory. "
                "Try again, or ask something smaller."
            ) from None
        finally:
            self._room += 1
        if isinstance(answer, OddsmithError):
            raise answer
        return answer

    async def _worked(
        self, request: Request, job: Callable[[], T], deadline: float
    ) -> T | OddsmithError:
        self._free -= 1
        worker = self._idle.pop() if self._idle else _Worker()
        try:
            answer = await worker.answer(request, job, deadline)
        except BaseException:
            await asyncio.to_thread(worker.end)
            raise
        finally:
            self._free += 1
        self._idle.append(worker)
        return answer

    def close(self) -> None:
        while self._idle:
            self._idle.pop().end()


FIGHTS, QUICK = Lane(3, 24), Lane(2, 64)


def _serve(job: Callable[[], T], told: Connection, asker: Front) -> T | OddsmithError:
    _reports[:] = [told]
    with told, asking(asker):
        try:
            return job()
        except OddsmithError as error:
            # Not every kind of error survives being pickled.
            refusal = OddsmithError(str(error))
            refusal.field = error.field
            return refusal


def report(done: int, planned: int, is_compiling: bool = False) -> None:
    """Tell the page that waits for this worker's job how far the job has got."""
    for told in _reports:
        told.send(Progress(done, planned, is_compiling))
