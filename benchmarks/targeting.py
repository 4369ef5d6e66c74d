"""Sensible targeting against exact best play, on generated small groups."""

import random
from statistics import mean

from group_solver import BEATS, Creature, Group, at_random, best
from timing import agree, table

import oddsmith

GROUPS, FIGHTS = 40, 200_000


def generated(luck: random.Random, is_typed: bool) -> Group:
    """Larger groups have frailer members, so that the solver's array stays small."""
    sizes = luck.choice([(2, 2), (2, 2), (3, 2), (2, 3), (3, 3)])
    hp, strength = {4: (8, 14), 5: (8, 9), 6: (2, 6)}[sum(sizes)]

    def one() -> Creature:
        scores = luck.randint(1, hp), luck.choice([0, 0, 1, 2]), luck.randint(4, strength)
        kind = luck.choice(list(BEATS)) if is_typed else ""
        return Creature(*scores, luck.choice([4, 6, 6, 8, 8, 10, 12]), kind)

    a, b = ([one() for _ in range(size)] for size in sizes)
    return Group(a, b, "each" if is_typed else luck.choice(["each", "highest"]))


def sampled(group: Group, a: str, b: str) -> float:
    sides = ([str(group.everyone[place]) for place in side] for side in group.sides)
    options = {"gang_up": group.gang_up, "targets_a": a, "targets_b": b}
    return oddsmith.fight(*sides, options=options, first="a", fights=FIGHTS, seed=1).win


def gaps(group: Group) -> list[float]:
    agree(
        "random targets",
        sampled(group, "random", "random"),
        group.wins(at_random, at_random),
        0.005,
    )
    against_random, against_best = group.wins(best, at_random), group.wins(best, best)
    return [
        *(against_random - sampled(group, a, "random") for a in ("sensible", "focus", "random")),
        *(against_best - sampled(group, both, both) for both in ("sensible", "random")),
    ]


def main() -> None:
    luck, rows = random.Random(1), []
    for name, is_typed in (("Plain", False), ("Typed", True)):
        found = [gaps(generated(luck, is_typed)) for _ in range(GROUPS)]
        columns = ([100 * abs(gap) for gap in column] for column in zip(*found, strict=True))
        rows.append([name, *(f"{mean(each):.1f} ({max(each):.1f})" for each in columns)])
    aims = ("`sensible`", "`focus`", "`random`", "Both `sensible`", "Both `random`")
    table(["Groups", *aims], rows)


if __name__ == "__main__":
    main()
