"""Sample fights, with the kernel or with the referee, in memory that stays flat."""

import hashlib
from collections.abc import Callable
from math import ceil

import numpy as np

from oddsmith.chance.dice import Dice
from oddsmith.chance.rolled import SeededDice
from oddsmith.engine import referee
from oddsmith.engine.chances import chances_of
from oddsmith.engine.contract import Side
from oddsmith.engine.fight import Fight
from oddsmith.engine.policies import SETUPS_PER_ATTACK, Plans, declare
from oddsmith.engine.rules import Rules
from oddsmith.lab.kernels.running import Array, run_all
from oddsmith.lab.simulator.simulate import (
    A_WON,
    B_WON,
    RECENT,
    SUMS,
    UNPLAYED,
    Record,
    Scratch,
    simulate,
)
from oddsmith.lab.simulator.stalemate import Stalemates
from oddsmith.lab.tables.book import OUT
from oddsmith.lab.tables.filling import Tables
from oddsmith.lab.tally import Z_95, Tally, wilson

MARGIN = 0.005
MOST_ROUNDS = 1000
# Turns without a change of health before we look for a stalemate, and then again.
PATIENCE = (24, 240)
STALEMATE, UNFINISHED = -4, -5

_FIRST_LOOK = 1000
_PLAIN_SECONDS = 4e-5  # for each creature in each fight
_CHUNK = 1 << 16  # one thread's share, in fights times creatures

Progress = Callable[[int, int], None]
# Plays at most `count` fights from number `first`, out of `planned`.
Player = Callable[[int, int, int], list[Record]]


def sample(
    play: Player,
    fight: Fight,
    fights: int | None = None,
    margin: float = MARGIN,
    progress: Progress | None = None,
) -> Tally:
    """Play `fights` fights, or until the 95% interval of A's wins is within the margin."""
    size, first_b = len(fight.fighters), len(fight.places(Side.A))
    already_out = np.array([not fighter.standing for fighter in fight.fighters])
    ends = np.zeros(1 - UNFINISHED, np.int64)
    down, marks = np.zeros(size), np.zeros(size)
    whole, rounds, played = [0, 0], 0, 0
    wanted = fights or _FIRST_LOOK
    planned = fights or _enough(0.5, margin)
    while played < wanted:
        for record in play(played, wanted - played, planned):
            count = len(record.ends)
            played += count
            ends += np.bincount(-record.ends, minlength=len(ends))
            rounds += int(record.rounds @ (record.ends >= B_WON))
            # A row for each place makes the sums run along memory.
            fallen = (record.states.reshape(count, size) & OUT != 0).T.copy()
            down += np.count_nonzero(fallen, axis=1)
            fallen[already_out] = False
            for side, places in enumerate((fallen[:first_b], fallen[first_b:])):
                whole[side] += count - int(np.count_nonzero(places.any(axis=0)))
            if record.marks.any():
                marks += record.marks.reshape(count, size).sum(axis=0)
        low, high = wilson(ends[-A_WON] / played, played)
        if not fights and played == wanted and high - low > 2 * margin:
            wanted = planned = max(played + 200, _enough(ends[-A_WON] / played, margin))
        if progress:
            progress(played, max(wanted, planned))
    shares = (ends / played).tolist()
    ended = int(ends[-A_WON] + ends[-B_WON])
    return Tally(
        win=shares[-A_WON],
        loss=shares[-B_WON],
        stalemate=shares[-STALEMATE],
        unfinished=shares[-UNFINISHED],
        rounds=rounds / ended if ended else None,
        down=(down / played).tolist(),
        marks=(marks / played).tolist(),
        nobody_down=(whole[0] / played, whole[1] / played),
        fights=played,
    )


def _enough(share: float, margin: float) -> int:
    return ceil(share * (1 - share) * (Z_95 / margin) ** 2)


class KernelPlayer:
    """Raises OverBudgetError if the tables grow too large."""

    def __init__(self, tables: Tables, plans: Plans, seed: int) -> None:
        self._tables, self._cast = tables, tables.cast(plans)
        self._stalemates = Stalemates(tables.chances, plans)
        self._seed = int.from_bytes(hashlib.sha256(str(seed).encode()).digest()[:7])
        self._size = len(tables.fight.fighters)
        self._judged: dict[bytes, bool] = {}
        self._has_stalled = False

    def __call__(self, first: int, count: int, planned: int) -> list[Record]:
        # Early fights are replayed once for each row that they lack, so start with few.
        chunk = max(1, _CHUNK // self._size)
        end = first + min(count, 16 + 3 * first, 16 * chunk)
        chunk = min(chunk, max(64, (end - first + 7) // 8))
        records = {at: self._record(min(chunk, end - at)) for at in range(first, end, chunk)}
        seconds = planned * self._size * _PLAIN_SECONDS
        todo = records
        # Playing on costs far less than a failed proof, so be quick to look only after a success.
        for patience in (*PATIENCE[not self._has_stalled :], 2 * MOST_ROUNDS):
            self._play(todo, patience, seconds)
            todo = {at: record for at, record in todo.items() if self._judge(record)}
        for record in todo.values():
            record.ends[record.ends == UNPLAYED] = UNFINISHED
        return list(records.values())

    def _record(self, count: int) -> Record:
        shape = count * self._size
        return Record(
            np.full(count, UNPLAYED, np.int64),
            np.empty(count, np.int64),
            np.empty(shape, np.int64),
            np.empty(shape, np.int32),
        )

    def _play(self, records: dict[int, Record], patience: int, seconds: float) -> None:
        room = max(RECENT * self._size, len(self._cast.moves) + SETUPS_PER_ATTACK) + SUMS
        firsts = list(records)
        while firsts:
            books = [self._tables.book() for _ in firsts]
            jobs = []
            for first, book in zip(firsts, books, strict=True):
                work = Scratch(*np.zeros((len(Scratch._fields), room), np.int64))
                limits = (self._seed, first, patience, MOST_ROUNDS)
                jobs.append((book, self._cast, work, records[first], *limits))
            lacking = run_all(simulate, jobs, seconds)
            self._tables.fill(books)
            firsts = [first for first, lacks in zip(firsts, lacking, strict=True) if lacks]

    def _judge(self, record: Record) -> bool:
        """Call each fight that was cut off a stalemate, or put it up for another, longer try."""
        states: Array = record.states.reshape(-1, self._size)
        again = False
        for fight in np.flatnonzero(record.ends >= 0).tolist():
            key = record.ends[fight].tobytes() + states[fight].tobytes()
            if key not in self._judged:
                if len(self._judged) * self._size > 16 * _CHUNK:
                    self._judged.clear()
                now = self._tables.fight_at(int(record.ends[fight]), states[fight].tolist())
                self._judged[key] = now in self._stalemates
                self._has_stalled |= self._judged[key]
            record.ends[fight] = STALEMATE if self._judged[key] else UNPLAYED
            again = again or not self._judged[key]
        return again


class RefereePlayer:
    """Slow, but needs no tables."""

    def __init__(self, rules: Rules, fight: Fight, plans: Plans, seed: int) -> None:
        self._rules, self._fight, self._plans, self._seed = rules, fight, plans, seed
        self._stalemates = Stalemates(chances_of(rules), plans)

    def __call__(self, first: int, count: int, planned: int) -> list[Record]:
        numbers = range(first, first + min(count, 50))
        played = [self.play(SeededDice(f"{self._seed} {number}")) for number in numbers]
        fighters = [fighter for fight, _ in played for fighter in fight.fighters]
        earlier = np.tile([fighter.marks for fighter in self._fight.fighters], len(played))
        record = Record(
            np.array([end for _, end in played]),
            np.array([fight.round - self._fight.round for fight, _ in played]),
            np.array([OUT * fighter.parts.out for fighter in fighters]),
            np.array([fighter.marks for fighter in fighters]) - earlier,
        )
        return [record]

    def play(self, dice: Dice) -> tuple[Fight, int]:
        """One fight, as it stood at its end, and how it ended."""
        rules, fight = self._rules, self._fight
        if fight.clock is None:
            fight = referee.open_fight(rules, fight, dice)
        while fight.winner is None:
            if fight.round - self._fight.round > MOST_ROUNDS:
                return fight, STALEMATE if fight in self._stalemates else UNFINISHED
            assert fight.clock is not None
            if fight.clock.new_round and fight.round % 12 == 0 and fight in self._stalemates:
                return fight, STALEMATE
            fight = play_turn(rules, fight, self._plans, dice)
        return fight, B_WON if fight.winner else A_WON


def play_turn(rules: Rules, fight: Fight, plans: Plans, dice: Dice) -> Fight:
    assert fight.clock is not None
    for choice in declare(chances_of(rules), fight, plans[fight.clock.side], dice):
        if choice.actor in fight.waiting:
            fight = referee.step(rules, fight, choice, dice)
    return referee.end_turn(rules, fight, dice)
