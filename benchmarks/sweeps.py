"""A round robin on two Dask workers against one, and on two local processes against one.

Runs on one worker and on two take turns, since a machine's speed drifts over minutes.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from distributed import Client
from timing import duration, spread, table, timed

import oddsmith

ENTRANTS, WARM_UP, RUNS = 40, 12, 2
# Local workers are given these. Without them, a lone Dask worker starts a thread for every core.
ONE_THREAD = {"ODDSMITH_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
DASK = str(Path(sys.executable).with_name("dask"))


@contextmanager
def cluster(workers: int, folder: str) -> Iterator[str]:
    contact = ["--scheduler-file", str(Path(folder, f"{workers}.json")), "--host", "127.0.0.1"]
    quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    commands = [["scheduler", "--port", "0"]] + [["worker", "--nthreads=1", "--no-nanny"]] * workers
    with ExitStack() as stack:
        for command in commands:
            process = subprocess.Popen(
                [DASK, *command, *contact, *quiet],
                stderr=subprocess.DEVNULL,
                env=os.environ | ONE_THREAD,
            )
            stack.callback(process.kill)
        with Client(scheduler_file=contact[1]) as client:
            client.wait_for_workers(workers)
            yield client.scheduler.address


def sweep(where: dict[str, object], entrants: int) -> tuple[float, list[oddsmith.Result]]:
    roster = [
        f"Beast {n}: {4 + n % 13} HP, {n % 3} Armor, {8 + n % 11} STR, bite (d{6 + n % 4 * 2})"
        for n in range(entrants)
    ]
    running = oddsmith.sweep.Running(fresh=True, **where)
    return timed(lambda: oddsmith.sweep.round_robin(roster, rules="cairn", running=running).fights)


def race(name: str, both: list[dict[str, object]], answers: list[object]) -> list[str]:
    for where in both:
        sweep(where, WARM_UP)  # so that no timed run compiles, or is a Dask worker's first
    runs = [sweep(where, ENTRANTS) for _ in range(RUNS) for where in both]
    answers += [fights for _, fights in runs]
    if any(each != answers[0] for each in answers):
        sys.exit(f"The answers differ on {name}.")
    ones, twos = ([seconds for seconds, _ in runs[first::2]] for first in (0, 1))
    ratios = [one / two for one, two in zip(ones, twos, strict=True)]
    remark = " (over 2x is noise: run it again)" if max(ratios) > 2 else ""
    return [name, duration(min(ones)), duration(min(twos)), spread(ratios, "{:.2f}x") + remark]


def rows(folder: str) -> Iterator[list[str]]:
    answers: list[object] = []
    yield race("Local processes", [{"workers": 1}, {"workers": 2}], answers)
    with cluster(1, folder) as one, cluster(2, folder) as two:
        yield race("Dask workers", [{"scheduler": one}, {"scheduler": two}], answers)


if __name__ == "__main__":
    oddsmith.fight("Charizard", "Blastoise")  # so that no worker has to compile
    with tempfile.TemporaryDirectory() as home:
        os.environ["ODDSMITH_HOME"] = home
        table((f"{ENTRANTS * (ENTRANTS - 1):,} duels on", "One", "Two", "Ratio"), rows(home))
