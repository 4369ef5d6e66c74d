"""Sample fights until their odds are known well enough, in memory that stays flat."""

from collections.abc import Callable, Iterator
from math import ceil

import numpy as np

from oddsmith.engine.fight import Fight
from oddsmith.engine.tactics.policies import Plans
from oddsmith.lab.kernels import running
from oddsmith.lab.kernels.running import Runner
from oddsmith.lab.kernels.source import Array
from oddsmith.lab.simulator.simulate import BOOKMARK, UNPLAYED, Batch, Record, simulate
from oddsmith.lab.simulator.stalemate import Stalemates
from oddsmith.lab.simulator.starts import Endings, Starts, rolled_starts, seed_number
from oddsmith.lab.simulator.totals import (
    FIGHTS,
    STALEMATE,
    UNFINISHED,
    LineUp,
    add_fight,
    new_totals,
    tally_of,
)
from oddsmith.lab.step.board import new_board
from oddsmith.lab.step.cast import Advice, cast_of
from oddsmith.lab.step.luck import new_stream
from oddsmith.lab.tables.book import A_WON, FATE
from oddsmith.lab.tables.filling import Tables
from oddsmith.lab.tally import Z_95, Tally, wilson

SIMULATOR = Runner()
MARGIN = 0.005
MOST_ROUNDS = 1000
# Turns without progress before we look for a stalemate, and then again.
PATIENCE = (24, 240)

_ENDLESS = 1 << 40
_FIRST_LOOK = 1000
_SECONDS_A_FIGHT, _SECONDS_A_ROUND = 4e-5, 1e-5  # for each creature, in plain Python
_FIRST_IF_PLAIN, _FIRST_IF_COMPILED = 16, 1024
# The most and the least for one thread, in fights times creatures.
_CHUNK, _WORTH_A_THREAD = 1 << 16, 1 << 13

Progress = Callable[[int, int], None]
# Plays at most `count` fights from number `first`, out of `planned`, and gives their totals.
Player = Callable[[int, int, int], Array]


def sample(
    play: Player,
    fight: Fight,
    fights: int | None = None,
    margin: float = MARGIN,
    progress: Progress | None = None,
) -> Tally:
    """Play `fights` fights, or until the 95% interval of A's wins is within the margin."""
    totals = new_totals(len(fight.fighters))

    def so_far() -> tuple[int, float]:
        return int(totals[FIGHTS]), int(totals[-A_WON]) / int(totals[FIGHTS])

    for batch in batches(so_far, fights, margin, progress):
        totals += play(*batch)
    return tally_of(totals)


def batches(
    so_far: Callable[[], tuple[int, float]],
    fights: int | None,
    margin: float,
    progress: Progress | None,
) -> Iterator[tuple[int, int, int]]:
    """Yield each batch as (first, count, planned). `so_far` gives (played, share in doubt)."""
    played, wanted = 0, fights or _FIRST_LOOK
    planned = fights or enough(0.5, margin)
    while played < wanted:
        yield played, wanted - played, planned
        played, share = so_far()
        low, high = wilson(share, played)
        if not fights and played == wanted and high - low > 2 * margin:
            wanted = planned = max(played + 200, enough(share, margin))
        if progress:
            progress(played, max(wanted, planned))


def enough(share: float, margin: float) -> int:
    """The fights needed to know such a share to within the margin."""
    return ceil(share * (1 - share) * (Z_95 / margin) ** 2)


class KernelPlayer:
    """Plays fights with the compiled step. Raises OverBudgetError if the tables grow too large."""

    def __init__(self, tables: Tables, plans: Plans, seed: int, advice: Advice | None) -> None:
        self._tables, self._cast = tables, cast_of(tables, plans, advice)
        self._stalemates = Stalemates(tables.chances, plans)
        self._seed, self._stream = seed, seed_number(seed)
        self._size, self._is_rolled = len(tables.fight.fighters), tables.fight.is_rolled
        self._judged: dict[bytes, bool] = {}
        self._has_stalled = False

    def __call__(self, first: int, count: int, planned: int) -> Array:
        if not first:
            SIMULATOR.expect(planned * self._size * _SECONDS_A_FIGHT)
        if self._is_rolled:
            starts = rolled_starts(self._tables.rules, self._tables.fight, self._seed, first, count)
            return self.follow(first, starts).totals
        return sum(record.totals for record in self._records(first, count, None))

    def follow(self, first: int, starts: Starts) -> Endings:
        """Play one fight from each start, numbered from `first`, and say how each ended."""
        states, done = starts.states(self._tables.codes, self._cast.states), 0
        SIMULATOR.expect(states.size * _SECONDS_A_FIGHT)
        records: list[Record] = []
        while done < len(states):
            records += self._records(first + done, len(states) - done, states[done:])
            done = sum(len(record.ends) for record in records)
        last = np.concatenate([record.states for record in records]).reshape(states.shape)
        return Endings(
            sum(record.totals for record in records),
            np.concatenate([record.ends for record in records]),
            np.concatenate([record.marks for record in records]).reshape(states.shape),
            last & FATE,
            last,
            self._tables.parts_at,
        )

    def _records(self, first: int, count: int, starts: Array | None) -> list[Record]:
        # Early fights stop at each row that they lack, so start with few.
        chunk = max(1, _CHUNK // self._size)
        at_first = _FIRST_IF_COMPILED if running.is_loaded(simulate) else _FIRST_IF_PLAIN
        count = min(count, at_first + 3 * self._tables.played, 16 * chunk)
        chunk = min(chunk, max(_WORTH_A_THREAD // self._size, -(-count // running.cores())))
        records = {}
        for at in range(0, count, chunk):
            end = min(at + chunk, count)
            states = self._cast.states if starts is None else starts[at:end].ravel()
            records[first + at] = self._record(end - at, states)
        todo = records
        # Playing on costs far less than a failed proof, so be quick to look only after a success.
        for patience in (*PATIENCE[not self._has_stalled :], _ENDLESS):
            self._play(todo, patience, differ=starts is not None)
            is_last = patience == _ENDLESS
            todo = {at: record for at, record in todo.items() if self._judge(record, is_last)}
        self._tables.played += count
        return list(records.values())

    def _record(self, count: int, starts: Array) -> Record:
        shape = count * self._size
        return Record(
            starts,
            np.full(count, UNPLAYED, np.int64),
            new_totals(self._size),
            np.zeros(1, np.int64),
            np.empty(shape, np.int64),
            np.empty(shape, np.int32),
            np.zeros(count * BOOKMARK, np.int64),
        )

    def _play(self, records: dict[int, Record], patience: int, differ: bool) -> None:
        cast, firsts = self._cast, list(records)
        rest = {
            first: (
                *(cast, new_board(cast), new_stream(), record),
                Batch(self._stream, first, len(record.ends), patience, MOST_ROUNDS, differ),
            )
            for first, record in records.items()
        }
        while firsts:
            books = [self._tables.book() for _ in firsts]
            jobs = [(book, *rest[first]) for first, book in zip(firsts, books, strict=True)]
            lacking = SIMULATOR.run_all(simulate, jobs)
            for first in firsts:
                rounds, records[first].work[0] = int(records[first].work[0]), 0
                SIMULATOR.expect(rounds * self._size * _SECONDS_A_ROUND)
            self._tables.fill(books)
            firsts = [first for first, lacks in zip(firsts, lacking, strict=True) if lacks]

    def _judge(self, record: Record, is_last: bool) -> bool:
        """Call each fight that was cut off a stalemate, or put it up for another, longer try."""
        states: Array = record.states.reshape(-1, self._size)
        marks, again = record.marks.reshape(-1, self._size), False
        for fight in np.flatnonzero(record.ends >= 0).tolist():
            key = record.ends[fight].tobytes() + states[fight].tobytes()
            if key not in self._judged:
                if len(self._judged) * self._size > 16 * _CHUNK:
                    self._judged.clear()
                clock = self._tables.clocks[int(record.ends[fight])]
                now = Fight(self._tables.fighters_at(states[fight].tolist()), clock)
                self._judged[key] = self._stalemates.holds(now, begun=False)
                self._has_stalled |= self._judged[key]
            if self._judged[key] or is_last:
                end = record.ends[fight] = STALEMATE if self._judged[key] else UNFINISHED
                # Fights that do not differ all share the first start.
                first = fight * self._size % len(record.starts)
                line = LineUp(record.starts, first, self._cast.first_b, self._size)
                add_fight(record.totals, line, end, 0, states[fight].data, marks[fight].data)
            else:
                record.ends[fight], again = UNPLAYED, True
        return again
