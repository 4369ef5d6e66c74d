"""Whole commands beside the last release, and the first of them after installing."""

import json
import os
import random
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path
from statistics import median

from prep import bestiary
from timing import HERE, agree, duration, output, table, timed

import oddsmith

RELEASE, DUELS, RUNS = "6ee5d6f", 41, 3
OLD = Path(os.environ.get("RELEASE_FOLDER", HERE.parent / ".venv-rivals" / RELEASE))
NOW = HERE.parent
PARTY = ("Caravan Guard", "Poacher", "Cutpurse", "Hedge Witch")
LARGE = {
    "duel": ("fight", "Charizard", "vs", "Blastoise"),
    "group": ("fight", *PARTY, "vs", "4x Wolf", "--seed", 1),
}


def python(checkout: Path, *arguments: object) -> str:
    return output("env", f"PYTHONPATH={checkout / 'src'}", sys.executable, *arguments)


def fetch_the_release() -> None:
    if not OLD.exists():
        git = ["git", "archive", RELEASE, "src"]
        packed = subprocess.run(git, cwd=NOW, capture_output=True, check=True).stdout
        with tarfile.open(fileobj=BytesIO(packed)) as archive:
            archive.extractall(OLD, filter="data")
    for checkout in (OLD, NOW):
        python(checkout, "-m", "oddsmith", *LARGE["duel"], "--fights", 100_000)


def side_by_side(name: str, command: tuple[object, ...], runs: int = RUNS) -> list[str]:
    """By turns, so that both meet the same machine."""

    def run(checkout: Path) -> Callable[[], str]:
        return lambda: python(checkout, "-m", "oddsmith", *command, "--json")

    times = [[timed(run(checkout))[0] for checkout in (NOW, OLD)] for _ in range(runs)]
    now, old = map(min, zip(*times, strict=True))
    return [name, duration(now), duration(old), f"{now / old:.2f}"]


def against_the_release(folder: Path) -> Iterator[list[str]]:
    for number, text in enumerate(bestiary()):
        (folder / f"{number}.md").write_text(text, "utf-8")
    party = repr(oddsmith.roll_up(4, seed=1))
    prep = ("prep", folder, "--party", party, "--rules", "cairn", "--seed", 1)
    yield side_by_side("`prep` on 145 monsters", prep)
    # Only with random targets are the rules the same.
    same = ("-m", "oddsmith", *LARGE["group"], "--set", "targets=random", "--json")
    agree("4 against 4", *(json.loads(python(it, *same))["win"] for it in (NOW, OLD)), 0.01)
    yield side_by_side("Four against four", LARGE["group"], 2 * RUNS)
    yield from the_rivals_fights()
    yield dex_duels(folder)


def the_rivals_fights() -> Iterator[list[str]]:
    jobs = {"fixed": ("Fixed duel", 1), "best": ("Best play", 30), "group": ("Sampling", 2_000_000)}
    for job, (name, size) in jobs.items():
        runs = [
            [json.loads(python(it, HERE / "fights.py", job, size)) for it in (NOW, OLD)]
            for _ in range(RUNS)
        ]
        agree(name, *(run["win"] for run in runs[0]), 1e-6)
        now, old = (min(run["seconds"] for run in each) for each in zip(*runs, strict=True))
        yield [name, duration(now), duration(old), f"{now / old:.2f}"]


def dex_duels(folder: Path) -> list[str]:
    names = random.Random(1).sample(
        sorted(it.name for it in oddsmith.dex(limit=None).creatures), 2 * DUELS
    )
    shown = python(OLD, "-m", "oddsmith", "show", *(f"{name}[]" for name in names), "--json")
    lines = [each["line"] for each in json.loads(shown)["creatures"]]
    (folder / "duels").write_text(json.dumps(list(zip(lines[::2], lines[1::2], strict=True))))
    turns = (NOW, OLD, OLD, NOW)
    runs = [json.loads(python(it, HERE / "solve.py", folder / "duels")) for it in turns]
    now, old = list(map(min, runs[0], runs[3])), list(map(min, runs[1], runs[2]))
    alike = sum(abs(ours[1] - theirs[1]) < 0.002 for ours, theirs in zip(now, old, strict=True))
    ours, theirs = (median(seconds for seconds, _ in each) for each in (now, old))
    name = f"The median of {DUELS} dex duels, of which {alike} have the same edge"
    return [name, duration(ours), duration(theirs), f"{ours / theirs:.2f}"]


def after_installing(folder: Path) -> Iterator[list[str]]:
    output(sys.executable, "-m", "venv", folder)
    seconds, _ = timed(lambda: output(folder / "bin/pip", "install", NOW))
    clean = ("env", "-u", "PYTHONPATH", f"XDG_CACHE_HOME={folder}", folder / "bin/oddsmith")
    for name, command in LARGE.items():
        first, second = (timed(lambda it=command: output(*clean, *it))[0] for _ in range(2))
        yield [f"A large {name}", duration(first), duration(second), f"{first / second:.1f}"]
    yield ["`pip install .`", duration(seconds), "", ""]


if __name__ == "__main__":
    fetch_the_release()
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        table(("Work", "Now", RELEASE, "Times as long"), against_the_release(Path(one)))
        table(
            ("Just after installing", "First", "Second", "Times as long"),
            after_installing(Path(other)),
        )
