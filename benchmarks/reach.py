"""How far the lab reaches: random duels from the dex, and large sides."""

import json
import multiprocessing
import os
import random
import resource
from collections.abc import Iterator
from statistics import median

from timing import ODDSMITH, agree, duration, output, table, timed

import oddsmith
from oddsmith.api.reading import gather
from oddsmith.engine.tactics.policies import plans_for
from oddsmith.lab.simulator.refereed import RefereePlayer
from oddsmith.lab.simulator.sampler import sample

DUELS, AS_COMMANDS = 200, 21


def dex_duel(pair: list[str]) -> tuple[float, int, bool]:
    seconds, verdict = timed(lambda: oddsmith.fight(*pair, seed=1))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    if verdict.method == "solved" and seconds < 1:
        played = oddsmith.fight(*pair, fights=20_000, seed=1)
        agree(" against ".join(pair), verdict.win, played.win, 0.016)
    return seconds, megabytes, verdict.method == "solved"


def dex_duels() -> Iterator[list[str]]:
    luck, names = random.Random(1), sorted(each.name for each in oddsmith.dex(limit=None).creatures)
    pairs = [[f"{name}[]" for name in luck.sample(names, 2)] for _ in range(DUELS)]
    # Each duel has a process of its own, for the memory, forked from one that has the kernels.
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        seconds, megabytes, solved = zip(*pool.map(dex_duel, pairs, chunksize=1), strict=True)
    commands = [
        timed(lambda a=a, b=b: output(ODDSMITH, "fight", a, "vs", b))[0]
        for a, b in pairs[:AS_COMMANDS]
    ]
    times = median(seconds), max(seconds), median(commands)
    yield [f"{sum(solved)} of {DUELS}", *map(duration, times), f"{max(megabytes)} MB"]


def horde(size: int, luck: random.Random) -> list[str]:
    return [
        f"Beast {luck.getrandbits(40)}: {luck.randint(2, 12)} HP, {luck.randint(0, 2)} Armor, "
        f"{luck.randint(6, 18)} STR, {luck.randint(5, 18)} DEX, {luck.randint(4, 18)} WIL, "
        f"{luck.choice(['bite', 'claw', 'axe', 'spear'])} (d{luck.choice([4, 6, 8, 10, 12])})"
        for _ in range(size)
    ]


def mixed_sides() -> Iterator[list[str]]:
    os.environ["ODDSMITH_THREADS"] = "1"
    for size in (20, 200):
        luck = random.Random(size)
        a, b = horde(size, luck), horde(size, luck)
        command = ("fight", *a, "vs", *b, "--rules", "cairn", "--seed", 1, "--json")
        seconds, printed = timed(lambda command=command: output(ODDSMITH, *command), 2)
        verdict = json.loads(printed)
        met, fights = gather(a, b, "cairn", None, None), 20_000 // size
        referee = RefereePlayer(met.rules, met.line_up(), plans_for(met.rules, ["damage"] * 2), 1)
        wins = sample(referee, met.line_up(), fights).win
        agree(f"{size} a side", verdict["win"], wins, 2 / fights**0.5)
        yield [str(size), duration(seconds), duration(seconds / size)]


def able_sides() -> Iterator[list[str]]:
    """Both sizes play as many fights, or the lopsided one would stop sooner."""
    os.environ["ODDSMITH_THREADS"] = ""
    sides, fights = (
        ("Wolf + bite (30% poisoned)", "Poacher + potion (heals d6, ally, once)"),
        10_000,
    )
    times = []
    for size in (20, 200):
        a, b = (f"{size}x {each}" for each in sides)
        command = ("fight", a, "vs", b, "--fights", fights, "--seed", 1)
        times.append(timed(lambda command=command: output(ODDSMITH, *command), 2)[0])
        yield [str(size), f"{fights:,}", duration(times[-1]), f"{times[-1] / times[0]:.1f}"]


if __name__ == "__main__":
    oddsmith.fight("Charizard", "Blastoise", fights=100_000)  # loads every kernel
    table(("Solved", "Median", "Longest", "Median command", "Peak memory"), dex_duels())
    table(("Different creatures a side", "Whole command", "For each"), mixed_sides())
    table(("A side, with abilities", "Fights", "Whole command", "Times as long"), able_sides())
