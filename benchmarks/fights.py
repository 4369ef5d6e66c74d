"""The solver and the simulator against their rivals, at ten times the size, and from cold."""

import json
import os
import resource
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from timing import HERE, ODDSMITH, RIVALS, agree, duration, output, table, timed

import oddsmith
from oddsmith.engine.chances import chances_of

RUNS = 3
TEAMS = (
    "Garchomp Corviknight Toxapex Clefable Heatran Greninja",
    "Excadrill Ferrothorn Rotom-Heat Mimikyu Snorlax Pelipper",
)


def fixed_duel(scale: int) -> oddsmith.Result:
    a, b = (
        f"{24 * scale} HP, 3 Armor, 18 STR, a (d10)",
        f"{30 * scale} HP, 3 Armor, 18 STR, b (d12)",
    )
    return oddsmith.fight(a, b, first="a")


def best_play(hp: int) -> oddsmith.Result:
    a = f"{hp} HP, 10 STR, electric type, shock (d6, electric), growl (attack -1)"
    b = f"{hp + 1} HP, 11 STR, normal/flying type, peck (d6, flying), sand (accuracy -1)"
    return oddsmith.fight(a, b, first="b")


def group(fights: int, size: int = 4) -> oddsmith.Result:
    a, b = f"{size}x 4 HP, 1 Armor, 11 STR, a (d8)", f"{size}x 6 HP, 12 STR, b (d8)"
    return oddsmith.fight(a, b, first="a", options={"targets": "random"}, fights=fights, seed=1)


def measure(job: str, size: int) -> None:
    """In a process of its own, for the memory. Kernels are loaded; no table is kept."""
    work = {"fixed": fixed_duel, "best": best_play, "group": group}[job]
    best_play(20) if job != "group" else group(100_000)

    def cold_tables() -> oddsmith.Result:
        chances_of.cache_clear()
        return work(size)

    seconds, verdict = timed(cold_tables, RUNS)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(json.dumps({"seconds": seconds, "mb": megabytes, **verdict.to_json()}))


def ours(job: str, size: int, threads: str = "") -> dict:
    os.environ["ODDSMITH_THREADS"] = threads
    return json.loads(output(sys.executable, __file__, job, size))


def race(work: str, job: tuple, rival: str, theirs: Callable[[], dict], within: float) -> list[str]:
    """By turns, so that both meet the same machine."""
    runs = [(ours(*job), theirs()) for _ in range(RUNS)]
    mine, other = (min(each, key=lambda run: run["seconds"]) for each in zip(*runs, strict=True))
    agree(work, mine["win"], other["win"], within)
    ratio = f"{other['seconds'] / mine['seconds']:.0f}x"
    return [work, duration(mine["seconds"]), rival, duration(other["seconds"]), ratio]


def against_rivals() -> Iterator[list[str]]:
    from rivals import icepool_duel, plain_loop

    def here(work: Callable[[], float]) -> Callable[[], dict]:
        return lambda: dict(zip(("seconds", "win"), timed(work), strict=True))

    def paynt() -> dict:
        return json.loads(output(RIVALS, HERE / "paynt_duel.py", 30, 31).splitlines()[-1])

    icepool = here(lambda: icepool_duel((24, 3, 18, 10), (30, 3, 18, 12)))
    yield race("Fixed duel", ("fixed", 1), "icepool", icepool, 1e-9)
    yield race("Best play", ("best", 30), "paynt", paynt, 1e-5)
    many = "4 against 4, 2,000,000 fights, one core"
    loop = here(lambda: plain_loop(2_000_000))
    yield race(many, ("group", 2_000_000, "1"), "plain Python", loop, 0.002)


def at_scale() -> Iterator[list[str]]:
    for job, name, sizes in (
        ("fixed", "Fixed duel", (3, 10)),
        ("best", "Best play", (15, 55)),
        ("group", "4 against 4", (1_000_000, 10_000_000)),
    ):
        for size in sizes:
            mine = ours(job, size)
            count, unit = (
                (mine["fights"], "fights") if mine["fights"] else (mine["states"], "states")
            )
            each = f"{mine['seconds'] / count * 1e6:.2f} µs"
            yield [name, f"{count:,} {unit}", duration(mine["seconds"]), each, f"{mine['mb']} MB"]


def from_cold() -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        pastes = [Path(folder, f"{number}.txt") for number in (1, 2)]
        for paste, team in zip(pastes, TEAMS, strict=True):
            paste.write_text("\n\n".join([f"=== {paste.stem} ===", *team.split()]))
        fights = {
            "Pikachu against Spearow": ["Pikachu", "vs", "Spearow"],
            "Four characters against four wolves": [
                *("Caravan Guard", "Poacher", "Cutpurse", "Hedge Witch", "vs", "4x Wolf")
            ],
            "A team of six against another": [pastes[0], "vs", pastes[1]],
        }
        for name, sides in fights.items():
            yield [
                name,
                duration(timed(lambda sides=sides: output(ODDSMITH, "fight", *sides), 5)[0]),
            ]


if __name__ == "__main__":
    if sys.argv[1:]:
        measure(sys.argv[1], int(sys.argv[2]))
    else:
        table(("Work", "Oddsmith", "Rival", "Its time", "Ratio"), against_rivals())
        table(("Work", "Size", "Time", "Each", "Peak memory"), at_scale())
        table(("Whole command", "Time"), from_cold())
