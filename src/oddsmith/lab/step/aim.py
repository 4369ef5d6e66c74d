"""Sensible targets, chosen from tables as `engine.tactics.policies` chooses them."""

from oddsmith.engine.tactics.targeting import IF_HINDERED, combined, foes_seen, gain, sample_step
from oddsmith.lab.kernels.source import helper, inlined
from oddsmith.lab.step.board import Board, blow_row, health_of, in_play, seen
from oddsmith.lab.step.cast import Cast
from oddsmith.lab.step.luck import Luck, pick
from oddsmith.lab.step.weigh import best_blow, blow_worth
from oddsmith.lab.tables.book import ACTOR, COMPETES, SPREADS, Book

for _rule in (combined, foes_seen, gain, sample_step):
    inlined(_rule)


@helper
def size_up(book: Book, cast: Cast, board: Board, side: int, foes: int, with_promise: bool) -> None:
    """Note each foe's threat to a side, and the harm that is already pending on it."""
    # The targets are yet to be chosen, so their array is free.
    allies = in_play(cast, board, side, board.targets)
    for i in range(foes):
        foe, total, sampled = board.foes[i], 0.0, 0
        for at in range(0, allies, sample_step(allies)):
            total += best_blow(book, cast, board, foe, board.targets[at], allies, with_promise)[0]
            sampled += 1
        board.threats[foe] = total / sampled
        board.declared[foe] = cast.pending_harms[foe] if board.ranks[foe] else 0


@inlined
def best_foe(
    book: Book,
    cast: Cast,
    board: Board,
    luck: Luck,
    actor: int,
    actors: int,
    foes: int,
    with_promise: bool,
) -> int:
    count = foes_seen(actors, foes)
    at = pick(luck, foes) if count < foes else 0
    best, most = -1, -1.0
    for _ in range(count):
        foe, at = board.foes[at], at + 1 if at + 1 < foes else 0
        harm, competes = best_blow(book, cast, board, actor, foe, 1, with_promise)
        declared = board.declared[foe]
        added = combined(declared, harm, competes) - declared
        worth = gain(board.threats[foe], health_of(book, board, foe), declared, harm, added)
        if worth > most:
            best, most = foe, worth
    return best


@helper
def note_declared(
    book: Book, cast: Cast, board: Board, i: int, foes: int, with_promise: bool
) -> None:
    """Add the move of the actor at `i` to the harm that is declared on each foe that it reaches."""
    move, target, cells = board.moves[i], board.targets[i], book.rows.cells
    me = seen(book, board, board.actors[i], ACTOR)
    spreads = cells[blow_row(book, board, move, me, target) + SPREADS]
    board.threats[target] *= 1 if cast.is_attack[move] or spreads else IF_HINDERED
    for at in range(foes if spreads else 1):
        foe = board.foes[at] if spreads else target
        row = blow_row(book, board, move, me, foe)
        if cells[row + SPREADS] == spreads:
            harm = blow_worth(book, cast, board, row, move, foe, with_promise)
            competes = book.reals[row + COMPETES] != 0
            board.declared[foe] = combined(board.declared[foe], harm, competes)
