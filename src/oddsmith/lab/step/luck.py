"""The step's source of chance: a seeded stream, or an odometer that takes every path in turn."""

from typing import NamedTuple

import numpy as np

from oddsmith.engine.contract import Trigger
from oddsmith.lab.kernels.source import Array, inlined, wrapped
from oddsmith.lab.step.cast import Cast
from oddsmith.lab.tables.book import (
    ALIAS,
    ALIAS_BITS,
    COUNT,
    HEADER,
    MOST_EFFECTS,
    SHARE_BITS,
    WIDTH,
    Book,
)

# Places in `dials`: the stream; or how many dials this path has passed and how many are set, and
# then each dial's setting and size.
STREAM, PASSED, SET, FIRST_DIAL = range(4)


class Luck(NamedTuple):
    seeded: bool
    dials: Array
    chance: Array  # of the odometer's path so far


def new_stream() -> Luck:
    return Luck(True, np.zeros(FIRST_DIAL, np.int64), np.ones(1))


def new_odometer(cast: Cast) -> Luck:
    """An odometer with room for a turn in which all strike each other and set off every trigger."""
    landings = cast.size * (cast.size + 1) * (3 * int(cast.blows.max()) + len(Trigger) + 3)
    dials = 2 * landings * (MOST_EFFECTS + 2)
    return Luck(False, np.zeros(FIRST_DIAL + dials, np.int64), np.ones(1))


@inlined
def draw(book: Book, luck: Luck, row: int) -> int:
    """Pick one outcome of a row. The alias method leaves the processor no branch to guess."""
    cells = book.rows.cells
    if not luck.seeded:
        outcome = row + HEADER + WIDTH * _dial(luck, cells[row + COUNT])
        luck.chance[0] *= book.reals[outcome]
        return outcome
    spot = _random(luck) * cells[row + COUNT]
    column = spot >> SHARE_BITS
    entry = cells[row + HEADER + WIDTH * column + ALIAS]
    keeps = spot & ((1 << SHARE_BITS) - 1) < entry >> ALIAS_BITS
    drawn: int = column if keeps else entry & ((1 << ALIAS_BITS) - 1)
    return row + HEADER + WIDTH * drawn


@inlined
def draw_if_open(book: Book, luck: Luck, row: int) -> int:
    """`draw`, but using no luck if the row has only one outcome."""
    if book.rows.cells[row + COUNT] == 1:
        return row + HEADER
    return draw(book, luck, row)


@inlined
def pick(luck: Luck, count: int) -> int:
    """One of `count` equal choices, from 0."""
    if luck.seeded:
        return (_random(luck) * count) >> SHARE_BITS
    luck.chance[0] /= count
    return _dial(luck, count)


@inlined
def seed_fight(luck: Luck, seed: int, fight: int) -> None:
    """Give a fight its own random stream, whichever thread plays it: SplitMix on 63 bits."""
    mixed = wrapped(fight, 0x1E3779B97F4A7C15, seed)
    mixed = wrapped(mixed ^ (mixed >> 30), 0x3F58476D1CE4E5B9, 0)
    mixed = wrapped(mixed ^ (mixed >> 27), 0x14D049BB133111EB, 0)
    luck.dials[STREAM] = mixed ^ (mixed >> 31)


@inlined
def first_path(luck: Luck) -> None:
    luck.dials[PASSED] = luck.dials[SET] = 0
    luck.chance[0] = 1.0


@inlined
def next_path(luck: Luck) -> bool:
    """Move the odometer to its next path. False if every path has been taken."""
    dials = luck.dials
    dials[PASSED], luck.chance[0] = 0, 1.0
    while dials[SET]:
        at = FIRST_DIAL + 2 * (dials[SET] - 1)
        dials[at] += 1
        if dials[at] < dials[at + 1]:
            return True
        dials[SET] -= 1
    return False


@inlined
def _dial(luck: Luck, size: int) -> int:
    if size == 1:
        return 0
    dials = luck.dials
    at = FIRST_DIAL + 2 * dials[PASSED]
    dials[PASSED] += 1
    if dials[PASSED] > dials[SET]:
        dials[at], dials[at + 1], dials[SET] = 0, size, dials[PASSED]
    setting: int = dials[at]
    return setting


@inlined
def _random(luck: Luck) -> int:
    """A linear congruential step. Only its high bits, which are the good ones, are given."""
    stream = luck.dials[STREAM] = wrapped(
        luck.dials[STREAM], 6364136223846793005, 1442695040888963407
    )
    return stream >> (63 - SHARE_BITS)
