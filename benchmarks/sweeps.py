"""A round robin on two Dask workers against one, and on two local processes against one."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from distributed import Client
from timing import duration, table, timed

import oddsmith

ENTRANTS, RUNS = 60, 2
DASK = str(Path(sys.executable).with_name("dask"))


@contextmanager
def cluster(workers: int, folder: str) -> Iterator[str]:
    contact = ["--scheduler-file", str(Path(folder, f"{workers}.json")), "--host", "127.0.0.1"]
    quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    commands = [["scheduler", "--port", "0"]] + [["worker", "--nthreads=1", "--no-nanny"]] * workers
    with ExitStack() as stack:
        for command in commands:
            process = subprocess.Popen(
                [DASK, *command, *contact, *quiet], stderr=subprocess.DEVNULL
            )
            stack.callback(process.kill)
        with Client(scheduler_file=contact[1]) as client:
            client.wait_for_workers(workers)
            yield client.scheduler.address


def sweep(**where: object) -> tuple[float, list[oddsmith.Result]]:
    roster = [
        f"Beast {n}: {4 + n % 13} HP, {n % 3} Armor, {8 + n % 11} STR, bite (d{6 + n % 4 * 2})"
        for n in range(ENTRANTS)
    ]
    running = oddsmith.sweep.Running(fresh=True, **where)
    return timed(
        lambda: oddsmith.sweep.round_robin(roster, rules="cairn", running=running).fights, RUNS
    )


def rows(folder: str) -> Iterator[list[str]]:
    runs = {"Local processes": [sweep(workers=count) for count in (1, 2)], "Dask workers": []}
    for count in (1, 2):
        with cluster(count, folder) as address:
            runs["Dask workers"].append(sweep(scheduler=address))
    for name, ((one, first), (two, second)) in runs.items():
        if not first == second == runs["Local processes"][0][1]:
            sys.exit(f"The answers differ on {name}.")
        yield [name, duration(one), duration(two), f"{one / two:.2f}x"]


if __name__ == "__main__":
    oddsmith.fight("Charizard", "Blastoise")  # so that no worker has to compile
    with tempfile.TemporaryDirectory() as home:
        os.environ["ODDSMITH_HOME"] = home
        table((f"{ENTRANTS * (ENTRANTS - 1):,} duels on", "One", "Two", "Ratio"), rows(home))
