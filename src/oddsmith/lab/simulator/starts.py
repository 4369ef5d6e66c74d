"""Fights of one line-up that start differently: rolled head counts, rolled scores, or wounds."""

import hashlib
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from oddsmith.chance.enumerator import outcomes
from oddsmith.chance.rolled import QuietDice
from oddsmith.engine.contract import Creature, Parts, Side
from oddsmith.engine.fight import Fight
from oddsmith.engine.roll_line_up import groups, turn_up
from oddsmith.engine.rules import Rules
from oddsmith.errors import RuleError
from oddsmith.lab.kernels.source import Array
from oddsmith.lab.tables.book import AWAY, FATE, OUT
from oddsmith.lab.tables.codes import Codes
from oddsmith.lab.tables.filling import Numbered

# Line-ups are rolled for so many fights at a time, so that none depends on how work is shared out.
BLOCK = 1024


def seed_number(seed: int) -> int:
    return int.from_bytes(hashlib.sha256(str(seed).encode()).digest()[:7])


class Variants:
    """The different ways in which one creature may start, with their `fates` if any may be out."""

    def __init__(self, parts: Sequence[Parts], fates: Sequence[int] = ()) -> None:
        self.parts, self.fates = parts, np.array(fates, np.int64)

    @cached_property
    def columns(self) -> list[tuple[list[Hashable], Array]]:
        """For each part, its values and which each variant has: far fewer to encode."""
        columns = []
        for values in zip(*self.parts, strict=True):
            distinct = Numbered(dict.fromkeys(values))
            which = list(map(distinct.number, values)) if distinct.items[1:] else [0] * len(values)
            columns.append((distinct.items, np.array(which)))
        return columns


class Seat(NamedTuple):
    """How one creature starts in each fight: `picks` has an index into `variants` for each."""

    variants: Variants
    picks: Array


class Starts(NamedTuple):
    """How many fights start: who `comes` to each, and `seats` for places whose parts vary."""

    comes: Array
    seats: Mapping[int, Seat]

    def only(self, fights: slice | Array) -> "Starts":
        seats = {at: Seat(seat.variants, seat.picks[fights]) for at, seat in self.seats.items()}
        return Starts(self.comes[fights], seats)

    def states(self, codes: Codes, usual: Array) -> Array:
        states = np.tile(usual, (len(self.comes), 1))
        for place, (variants, picks) in self.seats.items():
            state = int(usual[place])
            for part, (values, which) in enumerate(variants.columns):
                if values != [codes.parts(state)[part]]:
                    flips = np.array([codes.flips(state, ((part, value),)) for value in values])
                    states[:, place] ^= flips[which[picks]]
            if variants.fates.size:
                states[:, place] = states[:, place] & ~FATE | variants.fates[picks]
        states[~self.comes] |= AWAY | OUT
        return states

    def line_up(self, fight: Fight, number: int) -> Fight:
        """The fight with this number as it starts, with only those who come."""
        for place, (variants, picks) in self.seats.items():
            fight = fight.with_fighter(place, parts=variants.parts[picks[number]])
        both = zip(fight.fighters, self.comes[number], strict=True)
        return fight._replace(fighters=tuple(each for each, comes in both if comes))


class Endings(NamedTuple):
    """How each fight ended, with a column for each place. `parts` reads one of `states`."""

    totals: Array
    ends: Array
    marks: Array
    fates: Array
    states: Array
    parts: Callable[[int], Parts]


def rolled_starts(
    rules: Rules, fight: Fight, seed: int, first: int, count: int, settled: int = 0
) -> Starts:
    """Roll head counts and scores for up to `count` fights, from the place `settled` on."""
    block, skipped = divmod(first, BLOCK)
    luck = np.random.default_rng([seed_number(seed), block])
    comes, seats = np.ones((BLOCK, len(fight.fighters)), bool), {}
    for places in (each for each in groups(fight) if each.start >= settled):
        fighter = fight.fighters[places.start]
        if head_count := fighter.creature.head_count:
            odds = _odds(head_count.roll)
            counts = luck.choice(list(odds), BLOCK, p=list(odds.values()))
            comes[:, places] = np.arange(len(places)) < counts[:, None]
        for place in places if fighter.creature.is_rolled_up else ():
            one = replace(fighter.creature, head_count=None)
            # Routs have no part in it, so the fight without them meets the same parties.
            variants = _rolled_up(rules.without_routs, one, fighter.side, f"{seed} {place} {block}")
            seats[place] = Seat(variants, np.arange(BLOCK))
    return Starts(comes, seats).only(slice(skipped, skipped + count))


@lru_cache(maxsize=32)
def _odds(roll: Callable[..., int]) -> dict[int, float]:
    return {count: float(chance) for count, chance in outcomes(roll).items()}


@lru_cache(maxsize=128)
def _rolled_up(rules: Rules, creature: Creature, side: Side, seed: str) -> Variants:
    """A block of random versions of a creature. Cached, as one party may meet many monsters."""
    dice = QuietDice(seed)
    rolled = [each for _ in range(BLOCK) for each in turn_up(rules, creature, dice)]
    if any(rules.moves(each) != rules.moves(creature) for each in rolled[:20]):
        raise RuleError("The rule roll_up may change a creature's scores, but not its moves.")
    return Variants([rules.start(each, side) for each in rolled])
