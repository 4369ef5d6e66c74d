"""Run a plan: resume what is saved, share out the rest, and outlast a bad fight or worker."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import ExitStack
from dataclasses import dataclass

from oddsmith.errors import OddsmithError, within
from oddsmith.lab.judge import Method
from oddsmith.lab.kernels.running import cores
from oddsmith.studies import workers
from oddsmith.studies.bouts import Outcome, judge_batch, judge_bout, packed
from oddsmith.studies.fingerprint import Fingerprints
from oddsmith.studies.plans import SweepPlan
from oddsmith.studies.saved import Saved, saved_for

# A sweep that is done in this many seconds is not worth starting processes for.
_WORTH_SHARING = 2.0
_LARGEST_BATCH, _BATCHES_A_WORKER = 40, 3
_SECONDS_BETWEEN_CHECKS = 1.0


@dataclass(frozen=True)
class Running:
    """Where a sweep runs. `fresh` ignores saved results."""

    workers: int | None = None
    scheduler: str | None = None
    fresh: bool = False
    progress: Callable[[int, int], None] | None = None


HERE = Running()


def run(plan: SweepPlan, method: Method, running: Running) -> list[Outcome]:
    with Sweeper(running) as sweeper:
        return sweeper.run(plan, method)


class Sweeper(ExitStack):
    """Runs one plan after another on the same workers, which it starts once they are worth it."""

    def __init__(self, running: Running) -> None:
        super().__init__()
        count = running.workers
        self._count = cores() if count is None else within(count, 1, 1024, "The number of workers")
        self._running, self._judged = running, 0
        self._seconds_here = _WORTH_SHARING if count is None and not running.scheduler else 0.0
        self._pool: workers.Workers | None = None
        self._fingerprints = Fingerprints()

    def run(self, plan: SweepPlan, method: Method) -> list[Outcome]:
        def report(done: int) -> None:
            if self._running.progress:
                self._running.progress(self._judged + done, self._judged + plan.size)

        with saved_for(self._fingerprints.of_a_plan(plan, method), self._running.fresh) as saved:
            sweep = _Sweep(plan, method, saved, report)
            while sweep.has_work and self._seconds_here > 0:
                started = time.monotonic()
                sweep.judge_one()
                self._seconds_here -= time.monotonic() - started
            while sweep.has_work:
                if not sweep.share(self._workers()):
                    self.close()
                    self._pool = None
        self._judged += plan.size
        return [sweep.done[number] for number in range(plan.size)]

    def _workers(self) -> workers.Workers:
        if self._pool is None:
            address = self._running.scheduler
            pool = workers.cluster(address) if address else workers.local(self._count)
            self._pool = self.enter_context(pool)
        return self._pool


class _Sweep:
    def __init__(
        self, plan: SweepPlan, method: Method, saved: Saved, report: Callable[[int], None]
    ) -> None:
        self._plan, self._method, self._saved, self._report = plan, method, saved, report
        self.done = saved.outcomes()
        self._todo = deque(number for number in range(plan.size) if number not in self.done)
        # Fights that were under way when a worker died. Each is tried again by itself.
        self._suspects: deque[int] = deque()

    @property
    def has_work(self) -> bool:
        return bool(self._todo or self._suspects)

    def judge_one(self) -> None:
        bout = self._plan.bout(self._todo[0])
        outcome = judge_bout(self._plan.rules[bout.rules], bout, self._method)
        self._record([self._todo.popleft()], [outcome])

    def share(self, pool: workers.Workers) -> bool:
        """Send out fights until none is left. False if a worker's death has broken the pool."""
        rules = [packed(each) for each in self._plan.rules]
        sent: dict[Future[list[Outcome]], list[int]] = {}
        alone = bool(self._suspects)
        queue, room = (self._suspects, 1) if alone else (self._todo, _BATCHES_A_WORKER * pool.size)
        batch: list[int] = []
        try:
            while queue or sent:
                while queue and len(sent) < room:
                    length = 1 if alone else min(_LARGEST_BATCH, 1 + len(queue) // (4 * room))
                    batch = [queue.popleft() for _ in range(length)]
                    bouts = [(rules[bout.rules], bout) for bout in map(self._plan.bout, batch)]
                    sent[pool.executor.submit(judge_batch, bouts, self._method)] = batch
                    batch = []
                finished = wait(sent, _SECONDS_BETWEEN_CHECKS, FIRST_COMPLETED).done
                if not finished:
                    pool.check()
                for future in finished:
                    self._record(sent[future], future.result())
                    del sent[future]
        except ImportError as error:
            raise OddsmithError(
                f"The workers cannot go on ({error}). Install Oddsmith, and whatever the rules "
                "import, on each of them. Then run this again to resume."
            ) from None
        except Exception as error:
            if not isinstance(error, BrokenExecutor) and type(error).__name__ != "KilledWorker":
                raise
            lost = [number for numbers in (*sent.values(), batch) for number in numbers]
            if alone:
                self._record(lost, [Outcome(error="It killed the worker that was judging it.")])
            else:
                self._suspects.extend(lost)
            return False
        return True

    def _record(self, numbers: Sequence[int], outcomes: Sequence[Outcome]) -> None:
        found = list(zip(numbers, outcomes, strict=True))
        self._saved.add(found)
        self.done.update(found)
        self._report(len(self.done))
