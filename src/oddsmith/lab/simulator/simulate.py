"""Play fights with seeded luck, turn after turn of the step."""

from typing import NamedTuple

from oddsmith.lab.kernels.source import Array, helper, inlined
from oddsmith.lab.simulator.totals import LineUp, add_fight
from oddsmith.lab.step import turn
from oddsmith.lab.step.board import CHANGED, Board, set_up
from oddsmith.lab.step.cast import Cast
from oddsmith.lab.step.flee import flee_if_planned
from oddsmith.lab.step.luck import STREAM, Luck, seed_fight
from oddsmith.lab.step.switch import make_switches
from oddsmith.lab.tables.book import HEALTHY, MOST_LACKS, NEW_ROUND, OUT, UNOPENED, UPKEEP, Book

# `Record.ends` holds a fight's winner, or the clock at which it was cut off, or this.
UNPLAYED = UNOPENED
# The cells of a fight's bookmark, and the values of the first. Most fights need only one try, so
# only a later try notes each turn as it starts, and the next then goes on from the last of those.
TRIED, CLOCK, ROUNDS, QUIET, LUCK, BOOKMARK = range(6)
_ONCE, _MARKED = 1, 2


class Record(NamedTuple):
    """Where each fight of a batch stopped. Those that somebody won are in `totals`.

    For one that was cut off, is bookmarked or is followed, `states` and `marks` have an entry for
    each place.
    """

    starts: Array
    ends: Array
    totals: Array
    work: Array  # one cell: the rounds played, in vain or not
    states: Array
    marks: Array
    bookmarks: Array


class Batch(NamedTuple):
    """Which fights to play. One is cut off after `patience` turns without progress.

    If fights `differ`, the record has each one's starting states, and keeps its last.
    """

    seed: int
    first: int
    fights: int
    patience: int
    most_rounds: int
    differ: bool


@helper
def simulate(book: Book, cast: Cast, board: Board, luck: Luck, record: Record, batch: Batch) -> int:
    """Play each unplayed fight of the record. One that lacks a row stays unplayed.

    Returns how many look-ups failed.
    """
    # As a constant, this lets the compiler drop all that only the odometer needs.
    luck = Luck(True, *luck[1:])
    for fight in range(batch.fights):
        if record.ends[fight] != UNPLAYED or book.lacks[0] >= MOST_LACKS:
            continue
        seed_fight(luck, batch.seed, batch.first + fight)
        line = LineUp(
            record.starts, fight * cast.size if batch.differ else 0, cast.first_b, cast.size
        )
        set_up(cast, board, line.starts, line.first)
        end, rounds = _play(book, cast, board, luck, batch, record, fight)
        record.ends[fight] = end
        record.work[0] += rounds
        if UNPLAYED < end < 0:
            add_fight(record.totals, line, end, rounds, board.states, board.marks)
        if end >= 0 or (batch.differ and end != UNPLAYED):
            _keep_states(cast, board, record, fight)
    lacked: int = book.lacks[0]
    return lacked


@inlined
def _keep_states(cast: Cast, board: Board, record: Record, fight: int) -> None:
    for place in range(cast.size):
        record.states[fight * cast.size + place] = board.states[place]
        record.marks[fight * cast.size + place] = board.marks[place]


@inlined
def _play(
    book: Book, cast: Cast, board: Board, luck: Luck, batch: Batch, record: Record, fight: int
) -> tuple[int, int]:
    lacked, resumed = book.lacks[0], cast.clock != UNOPENED
    noted, at = record.bookmarks, fight * BOOKMARK
    tried, rounds, quiet, side = noted[at + TRIED], 0, 0, 0
    if tried == _MARKED:
        set_up(cast, board, record.states, fight * cast.size)
        for place in range(cast.size):
            board.marks[place] = record.marks[fight * cast.size + place]
        clock, rounds, quiet = noted[at + CLOCK], noted[at + ROUNDS], noted[at + QUIET]
        luck.dials[STREAM], resumed = noted[at + LUCK], False
    else:
        noted[at + TRIED] = _ONCE
        if cast.active and not resumed:
            turn.fill_places(cast, board)
        clock = cast.clock if resumed else turn.open_fight(book, cast, board, luck)
    while book.lacks[0] == lacked:
        if tried and not resumed:
            _keep_states(cast, board, record, fight)
            noted[at + TRIED], noted[at + LUCK] = _MARKED, luck.dials[STREAM]
            noted[at + CLOCK], noted[at + ROUNDS], noted[at + QUIET] = clock, rounds, quiet
        if clock < 0 or quiet >= batch.patience:
            return clock, rounds
        # Sides mostly alternate. Asking so lets the processor start on a turn before it is sure.
        side = 1 - side
        if side != clock & 1:
            continue
        if resumed:
            actors, resumed = turn.resume(cast, board), False
        elif clock & NEW_ROUND and rounds >= batch.most_rounds:
            return clock, rounds
        else:
            rounds += clock & NEW_ROUND != 0
            actors = turn.begin(book, cast, board, luck, clock)
        if cast.retreat and not side:
            actors = flee_if_planned(book, cast, board, luck, actors)
        if cast.active and cast.switching[side]:
            actors = make_switches(book, cast, board, luck, side, actors)
        turn.move(book, cast, board, luck, clock, actors)
        clock = turn.close(book, cast, board, luck, clock)
        # Where there is upkeep, health may rise and fall for ever.
        progress = OUT if book.masks[UPKEEP] else book.masks[HEALTHY] | OUT
        quiet = 0 if board.sums[CHANGED] & progress else quiet + 1
        board.sums[CHANGED] = 0
    return UNPLAYED, rounds
