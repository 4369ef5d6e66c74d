"""Choose moves and targets: the policies of `engine.tactics.policies`, played from tables."""

from oddsmith.engine.options import TARGETING
from oddsmith.engine.tactics.policies import POLICIES, SETUPS_PER_ATTACK
from oddsmith.lab.kernels.source import helper, inlined
from oddsmith.lab.step.aim import best_foe, note_declared, size_up
from oddsmith.lab.step.board import IS_HELPLESS, Board, blow_row, health_of, places_of, seen
from oddsmith.lab.step.cast import MENU, Cast
from oddsmith.lab.step.luck import Luck, pick
from oddsmith.lab.step.moments import MOVING, known_node, moment_of
from oddsmith.lab.step.weigh import (
    ALLY,
    FOE,
    best_harm,
    is_closed,
    list_available,
    promise_of,
    usable_moves,
)
from oddsmith.lab.tables.book import (
    ABSENT,
    ACTOR,
    PRICE,
    PRICED,
    SCHEMER,
    SETUP,
    SETUP_MOVE,
    SPREADS,
    Book,
    find,
)

DAMAGE, RANDOM, TACTICAL, BEST = map(POLICIES.index, ("damage", "random", "tactical", "best"))
SENSIBLE, FOCUS, SPREAD = map(TARGETING.index, ("sensible", "focus", "spread"))
_NO_WORTH = -1e300


@inlined
def declare(
    book: Book, cast: Cast, board: Board, luck: Luck, clock: int, actors: int, foes: int
) -> None:
    """A move and a target for each of the actors, all chosen before any die is rolled."""
    side = clock & 1
    policy, targeting = cast.policies[side], cast.targeting[side]
    foe, attackers = board.foes[0], 0
    is_sensible, with_promise = targeting == SENSIBLE and foes > 1, policy != DAMAGE
    if is_sensible and actors:
        size_up(book, cast, board, side, foes, with_promise)
    if targeting == FOCUS and foes > 1:
        foe = _weakest(book, cast, board, 1 - side)
    for i in range(actors):
        actor = board.actors[i]
        if is_sensible:
            foe = best_foe(book, cast, board, luck, actor, actors, foes, with_promise)
        elif targeting == SPREAD:
            foe = board.foes[attackers % foes]
        elif targeting != FOCUS:
            foe = board.foes[pick(luck, foes)]
        move, target = cast.only_moves[actor], -1
        if cast.has_last_resorts:
            board.sums[IS_HELPLESS] = _is_helpless(book, cast, board, actor, foes)
        if move < 0 and policy == DAMAGE:
            move = _most_harmful(book, cast, board, actor, foe, foes)
        elif move < 0:
            move, target = _chosen(book, cast, board, luck, clock, actor, foe, foes)
        if cast.is_elaborate[move] or cast.has_last_resorts:
            move = _or_first_available(book, cast, board, actor, move)
        if cast.reaches[move] == FOE:
            attackers += 1
            target = foe if target < 0 else target
        elif target < 0:
            target = _weakest(book, cast, board, side) if cast.reaches[move] == ALLY else actor
        board.moves[i], board.targets[i], board.sums[IS_HELPLESS] = move, target, 0
        if is_sensible and cast.reaches[move] == FOE and i + 1 < actors:
            note_declared(book, cast, board, i, foes, with_promise)


@inlined
def _is_helpless(book: Book, cast: Cast, board: Board, actor: int, foes: int) -> bool:
    """Whether it has a last resort, and no other move that can harm a foe in play."""
    first, usable = usable_moves(cast, actor)
    if not cast.is_last_resort[cast.moves[first + usable - 1]]:
        return False
    unharmed = 0
    while unharmed < foes and not best_harm(book, cast, board, actor, board.foes[unharmed]):
        unharmed += 1
    return unharmed == foes


@helper
def _chosen(
    book: Book, cast: Cast, board: Board, luck: Luck, clock: int, actor: int, foe: int, foes: int
) -> tuple[int, int]:
    """A move, and its target if the policy has one in mind, or else -1."""
    policy = cast.policies[clock & 1]
    if policy == BEST:
        moment = moment_of(clock, MOVING)
        node = known_node(cast.advice.atlas, moment, board.states[0], board.states[1])
        if cast.advice.moves[node] >= 0:
            return cast.moves[usable_moves(cast, actor)[0] + cast.advice.moves[node]], -1
    count = list_available(book, cast, board, actor)
    if policy == RANDOM:
        return board.candidates[pick(luck, count)], -1
    return _tactics(book, cast, board, luck, actor, foe, foes, count)


@helper
def _or_first_available(book: Book, cast: Cast, board: Board, actor: int, move: int) -> int:
    if is_closed(book, cast, board, actor, move):
        list_available(book, cast, board, actor)
        move = board.candidates[0]
    return move


@inlined
def _most_harmful(book: Book, cast: Cast, board: Board, actor: int, foe: int, foes: int) -> int:
    first = cast.menus[MENU * actor]
    best, most = cast.moves[first], _NO_WORTH
    for i in range(first, cast.menus[MENU * actor + 1]):
        if not is_closed(book, cast, board, actor, cast.moves[i]):
            harm = _against(book, board, actor, foe, foes, cast.moves[i], False)
            if harm > most:
                best, most = cast.moves[i], harm
    return int(best)


@inlined
def _tactics(
    book: Book, cast: Cast, board: Board, luck: Luck, actor: int, foe: int, foes: int, count: int
) -> tuple[int, int]:
    worth, move, target, first_foe = _NO_WORTH, -1, -1, foe
    for i in range(-1, foes):
        other = first_foe if i < 0 else board.foes[i]
        its_worth, its_move, its_target = _worthiest(book, cast, board, actor, other, foes, count)
        if its_worth > worth or i < 0:
            worth, move, target, foe = its_worth, its_move, its_target, other
        if i < 0 and worth > 0:
            break
    if cast.schemers[actor] and (cast.is_attack[move] or not cast.is_elaborate[move]):
        me, them = seen(book, board, actor, SCHEMER), seen(book, board, foe, SCHEMER)
        row = find(book, SETUP, 0, me, them)
        pays = row and health_of(book, board, foe) > book.reals[row]
        if pays and pick(luck, 1 + SETUPS_PER_ATTACK):
            move = book.rows.cells[row + SETUP_MOVE]
            target = foe if cast.reaches[move] == FOE else actor
    return move, target


@inlined
def _worthiest(
    book: Book, cast: Cast, board: Board, actor: int, foe: int, foes: int, count: int
) -> tuple[float, int, int]:
    most, best = _NO_WORTH, board.candidates[0]
    best_target = foe if cast.reaches[best] == FOE else actor
    for i in range(count):
        move, price = board.candidates[i], 0.0
        is_elaborate, reach = cast.is_elaborate[move] != 0, cast.reaches[move]
        if is_elaborate:
            price = book.reals[find(book, PRICE, move, seen(book, board, actor, PRICED), 0)]
        elif not cast.is_attack[move]:
            continue
        low = foe if reach == FOE else actor
        high = low + 1
        if is_elaborate and reach == ALLY:
            low, high = places_of(cast, int(actor >= cast.first_b))
        for target in range(low, high):
            if board.states[target] & ABSENT:
                continue
            worth = 0.0
            if reach == FOE:
                worth = _against(book, board, actor, foe, foes, move, is_elaborate)
            elif is_elaborate:
                worth = promise_of(book, board, move, target)
            if worth - price > most:
                most, best, best_target = worth - price, move, target
    return most, best, best_target


@inlined
def _against(
    book: Book, board: Board, actor: int, foe: int, foes: int, move: int, with_promise: bool
) -> float:
    me, cells = seen(book, board, actor, ACTOR), book.rows.cells
    row = blow_row(book, board, move, me, foe)
    total: float = book.reals[row]
    if not cells[row + SPREADS]:
        return total + promise_of(book, board, move, foe) if with_promise else total
    total = 0.0
    for other in range(foes):
        row = blow_row(book, board, move, me, board.foes[other])
        if cells[row + SPREADS]:
            total += book.reals[row]
            total += promise_of(book, board, move, board.foes[other]) if with_promise else 0.0
    return total


@helper
def _weakest(book: Book, cast: Cast, board: Board, side: int) -> int:
    low, high = places_of(cast, side)
    weakest, least = low, 1e300
    for place in range(low, high):
        if not board.states[place] & ABSENT:
            health = health_of(book, board, place)
            if health < least:
                weakest, least = place, health
    return weakest
