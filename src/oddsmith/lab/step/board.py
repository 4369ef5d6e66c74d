"""One fight's working memory, and how the step reads and changes it."""

from typing import NamedTuple

import numpy as np

from oddsmith.lab.kernels.source import Array, inlined
from oddsmith.lab.step.cast import Cast
from oddsmith.lab.tables.book import (
    ABSENT,
    AWAY,
    BLOW,
    HEALTH,
    HEALTHY,
    OUT,
    TARGET,
    Book,
    find,
    is_row,
)

# Places in `sums`: the bits flipped lately, whether a blow is pending, how many are standing and
# how many are away on each side, how many have yet to be noted in `has_fallen`, and whether the one
# who is choosing a move can harm no foe.
CHANGED, PENDING, STANDING, MISSING, UNFALLEN, IS_HELPLESS, SUMS = 0, 1, 2, 4, 6, 7, 8


class Board(NamedTuple):
    """One fight in progress. Most of its arrays have an entry for each creature."""

    states: Array
    marks: Array
    actors: Array
    foes: Array
    moves: Array
    targets: Array
    # The blow that is pending on it.
    ranks: Array
    landings: Array
    backlashes: Array
    strikers: Array
    has_fallen: Array  # whether it is out, and has no trigger still to set off
    fielded: Array
    candidates: Array
    recent: Array  # the row of its last blow
    sums: Array
    # If `watched`, the bits of each state that have been read. What came of a phase then holds for
    # any states that agree in those.
    read: Array
    # As targets are chosen: its harm a turn, and the mean harm that has been declared on it.
    threats: Array
    declared: Array
    watched: bool


def new_board(cast: Cast, watched: bool = False) -> Board:
    moves = int(np.diff(cast.menus).max())
    room = max(cast.size, moves, SUMS)
    whole, real = np.zeros((len(Board._fields) - 3, room), np.int64), np.zeros((2, room))
    return Board._make([*whole, *real, watched])


@inlined
def set_up(cast: Cast, board: Board, states: Array, first: int) -> None:
    """Reset the board for a fight whose starting states are at `states[first:]`."""
    sums = board.sums
    sums[CHANGED] = sums[PENDING] = 0
    for side in range(2):
        low, high = places_of(cast, side)
        standing = away = 0
        for place in range(low, high):
            state = board.states[place] = states[first + place]
            board.marks[place] = board.ranks[place] = 0
            board.has_fallen[place] = state & OUT
            standing += not state & OUT
            away += state & AWAY != 0
        sums[STANDING + side], sums[MISSING + side] = standing, away
    sums[UNFALLEN] = sums[STANDING] + sums[STANDING + 1]


@inlined
def seen(book: Book, board: Board, place: int, reader: int) -> int:
    """The parts of a creature that a rule reads. The step must read parts in no other way."""
    mask = book.masks[reader]
    if board.watched:
        board.read[place] |= mask
    parts: int = board.states[place] & mask
    return parts


@inlined
def change(cast: Cast, board: Board, place: int, flips: int) -> None:
    board.states[place] ^= flips
    board.sums[CHANGED] |= flips
    board.sums[STANDING + (place >= cast.first_b)] -= flips & OUT != 0


@inlined
def is_decided(board: Board) -> bool:
    return not (board.sums[STANDING] and board.sums[STANDING + 1])


@inlined
def places_of(cast: Cast, side: int) -> tuple[int, int]:
    return (cast.first_b, cast.size) if side else (0, cast.first_b)


@inlined
def in_play(cast: Cast, board: Board, side: int, places: Array) -> int:
    """List a side's creatures that are in play, and return how many there are."""
    low, high = places_of(cast, side)
    count = 0
    for place in range(low, high):
        places[count] = place
        count += not board.states[place] & ABSENT
    return count


@inlined
def blow_row(book: Book, board: Board, move: int, actor_seen: int, target: int) -> int:
    """The row of a move's outcomes against a target. The row's worth is the mean harm."""
    return find(book, BLOW, move, actor_seen, seen(book, board, target, TARGET))


@inlined
def recalled_blow_row(
    book: Book, board: Board, move: int, actor_seen: int, actor: int, target: int
) -> int:
    """`blow_row`, trying the actor's last row first, so that the processor can run ahead."""
    row: int = board.recent[actor]
    if not is_row(book, row, BLOW, move, actor_seen, seen(book, board, target, TARGET)):
        row = board.recent[actor] = blow_row(book, board, move, actor_seen, target)
    return row


@inlined
def health_of(book: Book, board: Board, place: int) -> float:
    health: float = book.reals[find(book, HEALTH, 0, seen(book, board, place, HEALTHY), 0)]
    return health
