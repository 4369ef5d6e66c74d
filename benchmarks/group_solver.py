"""Exact best play for small Odd groups with one attack each. It shares no code with Oddsmith.

A creature's state is the damage that it has taken, or out. The chance that A wins is an array with
an axis for each creature, and a blow is a matrix along its target's axis.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np

BEATS = {"water": "fire", "fire": "grass", "grass": "water"}
SETTLED = 1e-7

# The attackers that stand, each with its target; and the wins after that, for each such choice.
Aims = tuple[tuple[int, int], ...]
Chooser = Callable[["Group", dict[Aims, np.ndarray]], np.ndarray]


class Creature(NamedTuple):
    hp: int
    armor: int
    strength: int
    die: int
    type: str = ""

    def __str__(self) -> str:
        own, its = (f"{self.type} type, ", f", {self.type}") if self.type else ("", "")
        scores = f"{self.hp} HP, {self.armor} Armor, {self.strength} STR, 10 DEX, 10 WIL"
        return f"{scores}, {own}blow (d{self.die}{its})"


def at_most(attacker: Creature, target: Creature) -> np.ndarray:
    """The chance that the kept roll is at most 0, 1 and so on up to 12."""
    boost = 0
    if attacker.type:
        is_resisted = attacker.type in (target.type, BEATS.get(target.type))
        boost = 1 + (BEATS[attacker.type] == target.type) - is_resisted
    return np.minimum(np.arange(13) / attacker.die, 1) ** (1 + boost)


def wounds(target: Creature, rolls: np.ndarray) -> np.ndarray:
    """From each state of the target to the next, after a roll with these cumulative chances."""
    out = target.hp + target.strength
    matrix = np.zeros((out + 1, out + 1))
    matrix[out, out] = 1
    for taken, (roll, chance) in product(range(out), enumerate(np.diff(rolls), 1)):
        now = min(taken + max(0, roll - target.armor), out)
        stands = 1 if now == taken or now <= target.hp else min(out - now, 19) / 20
        matrix[taken, now] += chance * stands
        matrix[taken, out] += chance * (1 - stands)
    return matrix


class Group:
    def __init__(self, a: Sequence[Creature], b: Sequence[Creature], gang_up: str) -> None:
        self.everyone, self.gang_up = [*a, *b], gang_up
        self.sides = range(len(a)), range(len(a), len(self.everyone))
        self.shape = [each.hp + each.strength + 1 for each in self.everyone]
        self._matrices: dict[tuple[tuple[int, ...], int], np.ndarray] = {}

    def wins(self, a: Chooser, b: Chooser) -> float:
        """The chance that A wins, moving first."""
        has_won, has_lost = (sum(map(self.stands, self.sides[side])) == 0 for side in (1, 0))
        wins = np.full(self.shape, 0.5)
        while True:
            before = wins
            for side, choose in ((1, b), (0, a)):
                wins = self._turn(np.where(has_lost, 0, np.where(has_won, 1, wins)), side, choose)
            if np.abs(wins - before).max() < SETTLED:
                return float(wins.flat[0])

    def along(self, place: int, values: np.ndarray) -> np.ndarray:
        return values.reshape([-1 if at == place else 1 for at in range(len(self.shape))])

    def stands(self, place: int) -> np.ndarray:
        return self.along(place, np.arange(self.shape[place]) < self.shape[place] - 1)

    def _turn(self, after: np.ndarray, side: int, choose: Chooser) -> np.ndarray:
        before = after.copy()
        for standing, corner in self._who_stands(side):
            choices = {}
            for targets in product(self.sides[1 - side], repeat=len(standing)):
                aims, wins = tuple(zip(standing, targets, strict=True)), after[corner]
                for target in set(targets):
                    matrix = self._matrix(tuple(who for who, at in aims if at == target), target)
                    wins = np.moveaxis(np.tensordot(matrix, wins, (1, target)), 0, target)
                choices[aims] = wins
            before[corner] = choose(self, choices)
        return before

    def _who_stands(self, side: int) -> Iterator[tuple[list[int], tuple[slice, ...]]]:
        places = self.sides[side]
        for stand in list(product((True, False), repeat=len(places)))[:-1]:
            corner = [slice(None)] * len(self.shape)
            for place, stands in zip(places, stand, strict=True):
                corner[place] = slice(-1) if stands else slice(-1, None)
            yield [at for at, stands in zip(places, stand, strict=True) if stands], tuple(corner)

    def _matrix(self, attackers: tuple[int, ...], target: int) -> np.ndarray:
        if (attackers, target) not in self._matrices:
            victim = self.everyone[target]
            rolls = [at_most(self.everyone[each], victim) for each in attackers]
            if self.gang_up == "highest":
                rolls = [np.prod(rolls, axis=0)]
            self._matrices[attackers, target] = reduce(
                np.matmul, (wounds(victim, r) for r in rolls)
            )
        return self._matrices[attackers, target]


def best(group: Group, choices: dict[Aims, np.ndarray]) -> np.ndarray:
    first_attacker = next(iter(choices))[0][0]
    return reduce(np.maximum if first_attacker in group.sides[0] else np.minimum, choices.values())


def at_random(group: Group, choices: dict[Aims, np.ndarray]) -> np.ndarray:
    """Every choice whose targets all stand is as likely. With no foe left, any will do."""
    weights = [
        reduce(np.multiply, (group.stands(at) for _, at in aims)) + 1e-30 for aims in choices
    ]
    return sum(map(np.multiply, weights, choices.values())) / sum(weights)
