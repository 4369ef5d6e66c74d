"""The growing arrays behind a `Book`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oddsmith.lab.kernels.running import Array
from oddsmith.lab.tables.book import ALIAS_BITS, MOST_LACKS, SHARE_BITS, SLOT, Book, slot_of

Key = tuple[int, int, int]


class Row(NamedTuple):
    """Each outcome is its chance and three values."""

    outcomes: Sequence[tuple[float, int, int, int]] = ((1.0, 0, 0, 0),)
    flag: int = 0
    worth: float = 0.0


class Rows:
    def __init__(self) -> None:
        self._places: dict[Key, int] = {}
        self._slots = np.zeros(SLOT * 2048, np.int64)
        self._cells, self._reals = np.empty(0, np.int64), np.empty(0, np.float64)
        self._used = 0
        self._append([Row()])

    def __len__(self) -> int:
        return len(self._places)

    def book(self, masks: Array) -> Book:
        lacks = np.empty(1 + 3 * MOST_LACKS, np.int64)
        lacks[0] = 0
        return Book(self._slots, self._cells, self._reals, masks, lacks)

    def add(self, rows: Sequence[tuple[Key, Row]]) -> None:
        places = self._append([row for _, row in rows])
        new = {key: place for (key, _), place in zip(rows, places, strict=True)}
        self._places.update(new)
        # A sparse table seldom has collisions, and each one costs a kernel a wrong guess.
        if len(self._slots) < SLOT * min(16 * len(self), max(2 * len(self), 1 << 16)):
            self._slots = np.zeros(SLOT << min(64 * len(self), 1 << 19).bit_length(), np.int64)
            new = self._places
        slots = self._slots.data
        for (tag, x, y), place in new.items():
            at = slot_of(slots, tag, x, y)
            slots[at], slots[at + 1], slots[at + 2], slots[at + 3] = tag, x, y, place

    def _append(self, rows: Sequence[Row]) -> list[int]:
        places = []
        cells: list[int] = []
        reals: list[float] = []
        for outcomes, flag, worth in rows:
            places.append(self._used + len(cells))
            cells += (len(outcomes), flag, 0, 0)
            reals += (worth, 0, 0, 0)
            aliases = _aliases([outcome[0] for outcome in outcomes]) if outcomes[1:] else (0,)
            for alias, (chance, first, second, third) in zip(aliases, outcomes, strict=True):
                cells += (alias, first, second, third)
                reals += (chance, 0, 0, 0)
        start, self._used = self._used, self._used + len(cells)
        if self._used > len(self._cells):
            self._cells = np.resize(self._cells, 2 * self._used)
            self._reals = np.resize(self._reals, 2 * self._used)
        self._cells[start : self._used], self._reals[start : self._used] = cells, reals
        return places


def _aliases(chances: list[float]) -> list[int]:
    """Walker's alias method: equal columns, each shared by two outcomes at most."""
    shares = [chance * len(chances) for chance in chances]
    entries = list(range(len(chances)))
    short = [column for column in entries if shares[column] < 1]
    tall = [column for column in entries if shares[column] >= 1]
    while short and tall:
        column, donor = short.pop(), tall[-1]
        entries[column] = int(shares[column] * (1 << SHARE_BITS)) << ALIAS_BITS | donor
        shares[donor] -= 1 - shares[column]
        if shares[donor] < 1:
            short.append(tall.pop())
    return entries
