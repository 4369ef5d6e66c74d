"""List all that can come of one choice in a duel, by taking every path through the step.

A list is kept under the bits of the two states that the step read, so that it serves every node
that agrees in those.
"""

from typing import NamedTuple

from oddsmith.lab.kernels.source import Array, helper, inlined, merged
from oddsmith.lab.solver.graph import (
    CHANCES,
    MARKS_BEFORE,
    MEMO_CELLS,
    MEMO_RECORDS,
    PATHS,
    Growth,
    claim,
)
from oddsmith.lab.step import turn
from oddsmith.lab.step.board import Board, set_up
from oddsmith.lab.step.cast import Cast
from oddsmith.lab.step.choose import BEST
from oddsmith.lab.step.flee import flee_if_planned
from oddsmith.lab.step.luck import SET, Luck, first_path, next_path
from oddsmith.lab.step.moments import (
    BEGINNING,
    CLOSING,
    MOVING,
    PASSING,
    PHASES,
    moment_of,
    side_of,
)
from oddsmith.lab.step.weigh import usable_moves
from oddsmith.lab.tables.book import FATE, OUT, UNOPENED, Book
from oddsmith.lab.tables.index import KEY, Index, enter, record_of

# A list is its key, its length and where its chances are; then for each outcome, the moment and
# the bits that flip in A and in B.
LENGTH, FIRST_CHANCE, LISTED, OUTCOME = KEY, KEY + 1, KEY + 2, 3


class Lister(NamedTuple):
    cast: Cast
    board: Board
    odometer: Luck
    probe: Luck  # to see whether the next phase has more than one path
    states: Array
    memo: Index
    # For A and B, all that any list has read so far; a pair for each choice, phase and side.
    reads: Array
    most_choices: int


@inlined
def choices_at(cast: Cast, moment: int) -> int:
    side = side_of(moment)
    if moment >= 0 and moment % PHASES == MOVING and cast.policies[side] == BEST:
        return usable_moves(cast, side)[1]
    return 1


@merged
def outcomes_of(
    book: Book, lister: Lister, growth: Growth, moment: int, choice: int, a: int, b: int
) -> int:
    """Where a choice's list of outcomes is in the memo; 0 if a row or room is lacking."""
    tag = moment * lister.most_choices + choice
    reads, pair = lister.reads, 2 * (moment % (2 * PHASES) * lister.most_choices + choice)
    listed = record_of(lister.memo, tag, a & reads[pair], b & reads[pair + 1])
    if listed:
        return listed
    cells, chances = growth.used[MEMO_CELLS], growth.used[CHANCES]
    listed = _list_paths(book, lister, growth, moment, choice, a, b)
    if not listed or claim(growth, MEMO_RECORDS, 1) < 0:
        growth.used[MEMO_CELLS], growth.used[CHANCES] = cells, chances
        return 0
    reads[pair] |= lister.board.read[0]
    reads[pair + 1] |= lister.board.read[1]
    memo = lister.memo.cells
    memo[listed], memo[listed + 1], memo[listed + 2] = tag, a & reads[pair], b & reads[pair + 1]
    enter(lister.memo, listed)
    return listed


@merged
def _list_paths(
    book: Book, lister: Lister, growth: Growth, moment: int, choice: int, a: int, b: int
) -> int:
    cast, board, odometer = lister.cast, lister.board, lister.odometer
    memo, chances, lacked = lister.memo.cells, growth.graph.chances, book.lacks[0]
    listed, marks = claim(growth, MEMO_CELLS, LISTED), claim(growth, CHANCES, MARKS_BEFORE)
    if listed < 0 or marks < 0:
        return 0
    memo[listed + LENGTH], memo[listed + FIRST_CHANCE] = 0, marks + MARKS_BEFORE
    chances[marks] = chances[marks + 1] = 0.0
    if choices_at(cast, moment) > 1:
        side = side_of(moment)
        cast.only_moves[side] = cast.moves[usable_moves(cast, side)[0] + choice]
    board.read[0] = board.read[1] = OUT
    first_path(odometer)
    while True:
        growth.used[PATHS] += 1
        lister.states[0], lister.states[1] = a, b
        after = _play_phase(book, lister, odometer, moment)
        chance = odometer.chance[0]
        chances[marks] += chance * board.marks[0]
        chances[marks + 1] += chance * board.marks[1]
        # After a row that is lacking, the rest would ask for rows that are not needed.
        if book.lacks[0] == lacked:
            after = _play_on(book, lister, after, chances, marks, chance)
        flips_a, flips_b = lister.states[0] ^ a, lister.states[1] ^ b
        if after < 0:
            flips_a = flips_a & FATE if lister.states[0] & OUT else flips_a
            flips_b = flips_b & FATE if lister.states[1] & OUT else flips_b
        if not _add(memo, growth, listed, after, flips_a, flips_b, chance):
            return 0
        if not next_path(odometer):
            return listed if book.lacks[0] == lacked else 0


@merged
def _play_on(
    book: Book, lister: Lister, moment: int, chances: Array, marks: int, chance: float
) -> int:
    """Play any phases without chance up to the next move, add their marks, return the moment."""
    states, lacked = lister.states, book.lacks[0]
    states[0], states[1] = lister.board.states[0], lister.board.states[1]
    while moment >= 0 and (moment % PHASES == CLOSING or moment % PHASES == BEGINNING):
        first_path(lister.probe)
        after = _play_phase(book, lister, lister.probe, moment)
        if lister.probe.dials[SET] or book.lacks[0] != lacked:
            break
        moment, states[0], states[1] = after, lister.board.states[0], lister.board.states[1]
        chances[marks] += chance * lister.board.marks[0]
        chances[marks + 1] += chance * lister.board.marks[1]
    return moment


@helper
def _play_phase(book: Book, lister: Lister, luck: Luck, moment: int) -> int:
    """Play one phase from `lister.states` onto the board, and return the next moment."""
    cast, board = lister.cast, lister.board
    set_up(cast, board, lister.states, 0)
    clock, phase = moment // PHASES, moment % PHASES
    if moment == UNOPENED:
        if cast.clock == UNOPENED:
            return moment_of(turn.open_fight(book, cast, board, luck), BEGINNING)
        return moment_of(cast.clock, MOVING if turn.resume(cast, board) else PASSING)
    if phase == BEGINNING:
        return moment_of(clock, MOVING if turn.begin(book, cast, board, luck, clock) else PASSING)
    if phase == CLOSING:
        return moment_of(turn.close(book, cast, board, luck, clock), BEGINNING)
    board.actors[0] = clock & 1
    actors = int(phase == MOVING)
    if cast.retreat and not clock & 1:
        actors = flee_if_planned(book, cast, board, luck, actors)
    turn.move(book, cast, board, luck, clock, actors)
    return moment_of(clock, CLOSING)


@inlined
def _add(
    memo: Array, growth: Growth, listed: int, moment: int, a: int, b: int, chance: float
) -> bool:
    """Add an outcome to the last list, or to its like there. False if there is no room."""
    chances, first = growth.graph.chances, memo[listed + FIRST_CHANCE]
    for i in range(memo[listed + LENGTH]):
        at = listed + LISTED + OUTCOME * i
        if memo[at] == moment and memo[at + 1] == a and memo[at + 2] == b:
            chances[first + i] += chance
            return True
    at, own = claim(growth, MEMO_CELLS, OUTCOME), claim(growth, CHANCES, 1)
    if at < 0 or own < 0:
        return False
    memo[at], memo[at + 1], memo[at + 2], chances[own] = moment, a, b, chance
    memo[listed + LENGTH] += 1
    return True
