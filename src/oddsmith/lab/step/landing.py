"""Land effects on a creature, and set off the triggers that follow."""

from oddsmith.engine.contract import Trigger
from oddsmith.lab.kernels.source import helper, inlined
from oddsmith.lab.step.board import STANDING, UNFALLEN, Board, change, places_of, seen
from oddsmith.lab.step.cast import Cast
from oddsmith.lab.step.luck import Luck, draw
from oddsmith.lab.tables.book import (
    ABSENT,
    CHANGE,
    HEADER,
    LAND,
    LANDING,
    LANDINGS,
    MARKS,
    NEXT_LANDING,
    ON_ACTOR,
    ON_TARGET,
    OUT,
    PAY,
    PAYER,
    TRIGGER,
    TRIGGERER,
    TRIGGERS,
    Book,
    find,
)

ENTERS, TURN_STARTS, FALLS = map(int, (Trigger.ENTERS, Trigger.TURN_STARTS, Trigger.FALLS))


@inlined
def land(book: Book, cast: Cast, board: Board, luck: Luck, landing: int, place: int) -> None:
    if not board.states[place] & OUT:
        _land_even_if_out(book, cast, board, luck, landing, place)


@inlined
def _land_even_if_out(
    book: Book, cast: Cast, board: Board, luck: Luck, landing: int, place: int
) -> None:
    while landing:
        row = find(book, LAND, landing, seen(book, board, place, LANDINGS + landing), 0)
        outcome = draw(book, luck, row)
        change(cast, board, place, book.rows.cells[outcome + CHANGE])
        board.marks[place] += book.rows.cells[outcome + MARKS]
        landing = book.rows.cells[outcome + NEXT_LANDING]


@helper
def land_and_follow_up(
    book: Book, cast: Cast, board: Board, luck: Luck, landing: int, place: int
) -> None:
    """Land effects, and then set off the triggers of all who have fallen."""
    land(book, cast, board, luck, landing, place)
    sums = board.sums
    while book.masks[TRIGGERS] and sums[UNFALLEN] > sums[STANDING] + sums[STANDING + 1]:
        sums[UNFALLEN] -= 1
        for fallen in range(cast.size):
            if board.states[fallen] & OUT and not board.has_fallen[fallen]:
                board.has_fallen[fallen] = 1
                _set_off(book, cast, board, luck, FALLS, fallen)
                break


@helper
def land_what_is_due(
    book: Book, cast: Cast, board: Board, luck: Luck, topic: int, reader: int, place: int
) -> None:
    """Ask a rule what lands on a creature now."""
    row = find(book, topic, 0, seen(book, board, place, reader), 0)
    landing = book.rows.cells[row + LANDING]
    if landing:
        land_and_follow_up(book, cast, board, luck, landing, place)


@helper
def pay(book: Book, cast: Cast, board: Board, luck: Luck, move: int, harm: int, place: int) -> None:
    """Land what a move costs its user. One who has fallen during the move may still owe some."""
    me = seen(book, board, place, PAYER) | board.states[place] & OUT
    landing = book.rows.cells[find(book, PAY, move, me, harm) + LANDING]
    if landing:
        _land_even_if_out(book, cast, board, luck, landing, place)
        if book.masks[TRIGGERS]:
            land_and_follow_up(book, cast, board, luck, 0, place)


@helper
def trigger(book: Book, cast: Cast, board: Board, luck: Luck, when: int, place: int) -> None:
    if not board.states[place] & ABSENT:
        _set_off(book, cast, board, luck, when, place)
        land_and_follow_up(book, cast, board, luck, 0, place)


@helper
def _set_off(book: Book, cast: Cast, board: Board, luck: Luck, when: int, place: int) -> None:
    cells = book.rows.cells
    blow = find(book, TRIGGER, when, seen(book, board, place, TRIGGERER), 0) + HEADER
    low, high = places_of(cast, int(place < cast.first_b))
    for foe in range(low, high if cells[blow + ON_TARGET] else low):
        if not board.states[foe] & ABSENT:
            land(book, cast, board, luck, cells[blow + ON_TARGET], foe)
    land(book, cast, board, luck, cells[blow + ON_ACTOR], place)
