"""Side A runs away when its plan says so, as in `engine.tactics.switching.make_moves`."""

from oddsmith.engine.fates import runs
from oddsmith.lab.kernels.source import helper, inlined
from oddsmith.lab.step.board import UNFALLEN, Board, change, seen
from oddsmith.lab.step.cast import Cast
from oddsmith.lab.step.luck import Luck, draw_if_open
from oddsmith.lab.tables.book import (
    AWAY,
    FLED,
    FLEE,
    FLEER,
    IS_AWAY,
    IS_WOUNDED,
    OUT,
    WOUND,
    WOUNDABLE,
    Book,
    find,
)

inlined(runs)


@helper
def flee_if_planned(book: Book, cast: Cast, board: Board, luck: Luck, actors: int) -> int:
    """Have side A's actors flee if it is time to, and return how many still have their move."""
    size = down = wounded = 0
    for place in range(cast.first_b):
        state = board.states[place]
        size += not state & AWAY
        down += state & (OUT | FLED | AWAY) == OUT
        wounded += state & FLED != 0
        if not state & OUT:
            row = find(book, WOUND, 0, seen(book, board, place, WOUNDABLE), 0)
            wounded += book.rows.cells[row + IS_WOUNDED]
    if not runs(cast.retreat, size, down, wounded):
        return actors
    for i in range(actors):
        actor = board.actors[i]
        row = find(book, FLEE, 0, seen(book, board, actor, FLEER), 0)
        if book.rows.cells[draw_if_open(book, luck, row) + IS_AWAY]:
            change(cast, board, actor, OUT | FLED)
            # Flight is no fall, and sets nothing off.
            board.has_fallen[actor] = 1
            board.sums[UNFALLEN] -= 1
    return 0
