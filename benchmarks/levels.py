"""What a level is worth, over the whole dex; and how many duels are solved at each level."""

import random
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import permutations
from statistics import mean

from timing import table

import oddsmith
from oddsmith.games.odd.dex.facts import all_species, level_up_list
from oddsmith.report.fights.verdicts import Verdict
from oddsmith.words import fold

STARTERS = ("Bulbasaur", "Charmander", "Squirtle", "Chikorita", "Cyndaquil", "Totodile")
LEGENDS = ("Mewtwo", "Lugia", "Ho-Oh", "Kyogre", "Groudon", "Rayquaza", "Dialga", "Zacian")
LEVELS, DUELS = (10, 50, 100), 20
SPECIES = sorted(each.name for each in all_species().values() if not each.is_a_forme)


def played(a: str | list[str], b: str | list[str]) -> Verdict:
    """Sampled with the tactical policy, since solving thousands of long duels takes days."""
    return oddsmith.fight(a, b, first="coin", policy="tactical", fights=500, seed=1)


def worth_of_levels(species: str) -> tuple[float, float, float]:
    """Wins with ten more levels, and at 50 against 5; and what a new move costs against a rival."""
    luck = random.Random(species)
    level = luck.randint(1, 90)
    new = luck.choice(
        [at for at, _ in level_up_list(all_species()[fold(species)]) if at > 1] or [2]
    )
    rival = f"{luck.choice(SPECIES)} L{new}"
    return (
        played(f"{species} L{level + 10}", f"{species} L{level}").win,
        played(f"{species} L50", f"{species} L5").win,
        played(f"{species} L{new - 1}", rival).win - played(f"{species} L{new}", rival).win,
    )


def figures() -> Iterator[list[str]]:
    with ProcessPoolExecutor() as pool:
        ten, fifty, falls = zip(*pool.map(worth_of_levels, SPECIES, chunksize=20), strict=True)
    yield ["Ten more levels win, like for like", "58%", f"{mean(ten):.0%}"]
    yield ["L50 beats L5", "90%", f"{mean(fifty):.0%}"]
    fell = sum(fall > 0.15 for fall in falls)
    yield ["A new set loses over 15 points against a rival", "Never", f"{fell} of {len(falls):,}"]
    for level, aim in ((5, 1.4), (30, 2.5)):
        pairs = permutations([f"{name} L{level}" for name in STARTERS], 2)
        rounds = mean(oddsmith.fight(*pair).rounds for pair in pairs)
        yield [f"Rounds in starters' duels at L{level}", str(aim), f"{rounds:.1f}"]
    four = [f"{name} L10" for name in STARTERS[:4]]
    wins = [played(f"{name} L100", four).win for name in LEGENDS]
    yield ["A legend at L100 beats four starters at L10", "Usually", f"{min(wins):.0%} at least"]


def solved() -> Iterator[list[str]]:
    for level in LEVELS:
        luck = random.Random(1)
        pairs = [[f"{name} L{level}" for name in luck.sample(SPECIES, 2)] for _ in range(DUELS)]
        verdicts = [oddsmith.fight(*pair, seed=1) for pair in pairs]
        exact = sum(each.method == "solved" for each in verdicts)
        close = sum(bool(it.bounds and it.bounds[1] - it.bounds[0] <= 0.1) for it in verdicts)
        yield [f"L{level}", f"{exact} of {DUELS}", f"{close} of {DUELS}"]


if __name__ == "__main__":
    table(["Levels", "Aim", "Measured"], figures())
    table(["Duels at", "Solved", "Bounds within 10 points"], solved())
