"""The growing arrays behind a `Book`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oddsmith.lab.kernels.source import Array
from oddsmith.lab.tables.book import ALIAS_BITS, MOST_LACKS, SHARE_BITS, Book
from oddsmith.lab.tables.index import KEY, Index, enter

Key = tuple[int, int, int]

# A sparse index seldom has collisions, and each one costs a kernel a wrong guess.
_SLOTS_A_ROW = 16


class Row(NamedTuple):
    """One rule's result: outcomes, each a chance and three values; or an answer or a worth."""

    outcomes: Sequence[tuple[float, int, int, int]] = ((1.0, 0, 0, 0),)
    answer: int = 0
    worth: float = 0.0
    competes: bool = False


class Rows:
    def __init__(self) -> None:
        self._starts: list[int] = []
        self._slots = np.zeros(1024 * _SLOTS_A_ROW, np.int32)
        self._cells, self._reals = np.empty(0, np.int64), np.empty(0, np.float64)
        self._used = 0
        self._append([((0, 0, 0), Row())])

    def __len__(self) -> int:
        return len(self._starts)

    def book(self, masks: Array) -> Book:
        lacks = np.zeros(1 + KEY * MOST_LACKS, np.int64)
        rows = Index(self._slots, len(self._slots) - 1, self._cells)
        return Book(rows, self._reals, masks, lacks)

    def add(self, rows: Sequence[tuple[Key, Row]]) -> None:
        new = self._append(rows)
        self._starts += new
        if len(self._slots) < _SLOTS_A_ROW * len(self):
            self._slots = np.zeros(2 << (_SLOTS_A_ROW * len(self)).bit_length(), np.int32)
            new = self._starts
        index = Index(self._slots.data, len(self._slots) - 1, self._cells.data)
        for start in new:
            enter(index, start)

    def _append(self, rows: Sequence[tuple[Key, Row]]) -> list[int]:
        starts = []
        cells: list[int] = []
        reals: list[float] = []
        for key, (outcomes, answer, worth, competes) in rows:
            starts.append(self._used + len(cells))
            cells += (*key, len(outcomes), answer)
            reals += (worth, competes, 0, 0, 0)
            aliases = _aliases([outcome[0] for outcome in outcomes]) if outcomes[1:] else (0,)
            for alias, (chance, *values) in zip(aliases, outcomes, strict=True):
                cells += (alias, *values)
                reals += (chance, 0, 0, 0)
        start, self._used = self._used, self._used + len(cells)
        if self._used > len(self._cells):
            self._cells = np.resize(self._cells, 2 * self._used)
            self._reals = np.resize(self._reals, 2 * self._used)
        self._cells[start : self._used], self._reals[start : self._used] = cells, reals
        return starts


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
