"""The whole `tune` command on generated monsters, with each proposal checked by `fight`."""

import json
import random
from collections.abc import Iterator
from statistics import median

from abilities import creature
from timing import ODDSMITH, duration, output, table, timed

import oddsmith

ORDERS = 12
WANTS = (("somebody_down", 1 / 3), ("nobody_lost", 0.4), ("win", 0.75), ("somebody_dies", 0.2))


def orders() -> Iterator[list[str]]:
    luck, seconds, misses, met = random.Random(1), [], [], 0
    for number in range(ORDERS):
        party, foe = repr(oddsmith.roll_up(4, seed=number)), f"Foe: {creature(luck)}"
        (measure, target), rules = WANTS[number % len(WANTS)], luck.choice(["odd", "cairn"])
        command = ("tune", party, "vs", foe, "--want", f"{measure}={target}", "--rules", rules)
        took, printed = timed(lambda it=command: output(ODDSMITH, *it, "--fresh", "--json"))
        proposals = json.loads(printed)["proposals"]
        seconds.append(took)
        met += bool(proposals)
        for proposal in proposals:
            verdict = oddsmith.fight(party, proposal["b"], rules=rules, seed=99)
            got = (
                1 - verdict.nobody_lost if measure == "somebody_down" else getattr(verdict, measure)
            )
            misses.append(abs(got - target))
    near = sum(miss <= 0.04 for miss in misses)
    yield [
        f"{met} of {ORDERS}",
        f"{near} of {len(misses)}",
        *map(duration, (median(seconds), max(seconds))),
    ]


if __name__ == "__main__":
    table(("Targets reached", "Proposals within 4 points", "Median", "Longest"), orders())
