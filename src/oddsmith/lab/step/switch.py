"""The switching of `engine/tactics/switching.py`, over tables."""

from math import inf

from oddsmith.engine.tactics.switching import LEAST_HARM, MARGIN, SWITCHES_PER_STAY
from oddsmith.lab.kernels.source import helper, inlined
from oddsmith.lab.step.board import Board, change, health_of, in_play, places_of, seen
from oddsmith.lab.step.cast import Cast
from oddsmith.lab.step.choose import TACTICAL
from oddsmith.lab.step.luck import Luck, pick
from oddsmith.lab.step.weigh import best_harm
from oddsmith.lab.tables.book import (
    ABSENT,
    BENCHED,
    FLIPS,
    WITHDRAW,
    WITHDRAWN,
    Book,
    find,
)


@helper
def make_switches(book: Book, cast: Cast, board: Board, luck: Luck, side: int, actors: int) -> int:
    """Make a side's switches, drop those who switch from the actors, and count the rest."""
    foes = in_play(cast, board, 1 - side, board.foes)
    staying = 0
    for i in range(actors):
        actor = board.actors[staying] = board.actors[i]
        incoming = _incoming(book, cast, board, luck, side, actor, foes)
        if incoming < 0:
            staying += 1
            continue
        row = find(book, WITHDRAW, 0, seen(book, board, actor, WITHDRAWN), 0)
        change(cast, board, actor, book.rows.cells[row + FLIPS] | BENCHED)
        change(cast, board, incoming, BENCHED)
    return staying


@inlined
def _incoming(
    book: Book, cast: Cast, board: Board, luck: Luck, side: int, actor: int, foes: int
) -> int:
    """Who takes the actor's place, or -1."""
    own_toll, own_risk = _outlook(book, cast, board, actor, foes, 0)
    is_forced = own_toll == inf
    if not is_forced and cast.policies[side] != TACTICAL:
        return -1
    found, least = -1, own_toll / MARGIN
    low, high = places_of(cast, side)
    for place in range(low, high):
        if board.states[place] & ABSENT == BENCHED and cast.teams[place] == cast.teams[actor]:
            toll, risk = _outlook(book, cast, board, place, foes, 1)
            if toll < least and (is_forced or risk * MARGIN <= own_risk):
                found, least = place, toll
    return found if found >= 0 and (is_forced or pick(luck, 1 + SWITCHES_PER_STAY)) else -1


@helper
def _outlook(
    book: Book, cast: Cast, board: Board, place: int, foes: int, turns_lost: int
) -> tuple[float, float]:
    deal = risk = health = 0.0
    for i in range(foes):
        foe = board.foes[i]
        deal = max(deal, best_harm(book, cast, board, place, foe))
        risk += best_harm(book, cast, board, foe, place)
        health += health_of(book, board, foe)
    risk = max(risk, LEAST_HARM)
    return risk * (health / deal + turns_lost) if deal > 0 else inf, risk
