"""What a creature can do to another, read from the tables: which moves, and for how much."""

from oddsmith.engine.contract import Reach
from oddsmith.lab.kernels.source import helper, inlined
from oddsmith.lab.step.board import IS_HELPLESS, Board, blow_row, seen
from oddsmith.lab.step.cast import MENU, Cast
from oddsmith.lab.tables.book import (
    ACTOR,
    AVAILABLE,
    COMPETES,
    IS_SPENT,
    PROMISE,
    PROMISES_AT,
    SPREADS,
    USER,
    Book,
    find,
)

FOE, ALLY = int(Reach.FOE), int(Reach.ALLY)


@inlined
def usable_moves(cast: Cast, place: int) -> tuple[int, int]:
    """Where a creature's usable moves start in `cast.moves`, and how many there are."""
    first = cast.menus[MENU * place + 1]
    return first, cast.menus[MENU * place + 2] - first


@inlined
def is_closed(book: Book, cast: Cast, board: Board, actor: int, move: int) -> bool:
    """Whether a move is spent, or is the last resort of one who has no need of it."""
    if cast.is_last_resort[move]:
        return not board.sums[IS_HELPLESS]
    if not cast.is_elaborate[move]:
        return False
    row = find(book, AVAILABLE, move, seen(book, board, actor, USER), 0)
    return bool(book.rows.cells[row + IS_SPENT])


@inlined
def list_available(book: Book, cast: Cast, board: Board, actor: int) -> int:
    first, usable = usable_moves(cast, actor)
    count = 0
    for i in range(first, first + usable):
        board.candidates[count] = cast.moves[i]
        count += not is_closed(book, cast, board, actor, cast.moves[i])
    if not count:
        board.candidates[0] = cast.moves[first]
    return max(count, 1)


@inlined
def promise_of(book: Book, board: Board, move: int, target: int) -> float:
    parts = seen(book, board, target, book.masks[PROMISES_AT] + move)
    worth: float = book.reals[find(book, PROMISE, move, parts, 0)]
    return worth


@inlined
def blow_worth(
    book: Book, cast: Cast, board: Board, row: int, move: int, target: int, with_promise: bool
) -> float:
    """The mean harm in a move's row, with or without the move's other worth on that target."""
    harm: float = book.reals[row]
    if with_promise and cast.is_elaborate[move]:
        harm = max(harm + promise_of(book, board, move, target), 0.0)
    return harm


@helper
def best_blow(
    book: Book, cast: Cast, board: Board, actor: int, target: int, crowd: int, with_promise: bool
) -> tuple[float, bool]:
    """The most harm that a creature can do, and whether that blow competes with others."""
    me, most, competes = seen(book, board, actor, ACTOR), 0.0, False
    for i in range(list_available(book, cast, board, actor)):
        move = board.candidates[i]
        if cast.reaches[move] == FOE and (cast.is_attack[move] or cast.is_elaborate[move]):
            row = blow_row(book, board, move, me, target)
            harm = blow_worth(book, cast, board, row, move, target, with_promise)
            harm *= crowd if book.rows.cells[row + SPREADS] else 1
            if harm > most:
                most, competes = harm, book.reals[row + COMPETES] != 0
    return most, competes


@inlined
def best_harm(book: Book, cast: Cast, board: Board, actor: int, target: int) -> float:
    return best_blow(book, cast, board, actor, target, 1, False)[0]
