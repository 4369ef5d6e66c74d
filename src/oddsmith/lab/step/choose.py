"""The policies of `engine.policies`, over tables."""

from oddsmith.engine.contract import Reach
from oddsmith.engine.options import TARGETING
from oddsmith.engine.policies import POLICIES, SETUPS_PER_ATTACK
from oddsmith.lab.kernels.source import helper, inlined
from oddsmith.lab.step.board import Board, blow_row, health_of, places_of, seen
from oddsmith.lab.step.cast import MENU, Cast
from oddsmith.lab.step.luck import Luck, pick
from oddsmith.lab.step.moments import MOVING, known_node, moment_of
from oddsmith.lab.tables.book import ABSENT, ACTOR, SCHEMER, SETUP, SETUP_MOVE, SPREADS, Book, find

DAMAGE, RANDOM, TACTICAL, BEST = map(POLICIES.index, ("damage", "random", "tactical", "best"))
FOCUS, SPREAD = map(TARGETING.index, ("focus", "spread"))
FOE, ALLY = int(Reach.FOE), int(Reach.ALLY)


@inlined
def declare(
    book: Book, cast: Cast, board: Board, luck: Luck, clock: int, actors: int, foes: int
) -> None:
    """A move and a target for each of the actors, all chosen before any die is rolled."""
    side = clock & 1
    policy, targeting = cast.policies[side], cast.targeting[side]
    foe, attackers = board.foes[0], 0
    if targeting == FOCUS and foes > 1:
        foe = _weakest(book, cast, board, 1 - side)
    for i in range(actors):
        actor = board.actors[i]
        if targeting == SPREAD:
            foe = board.foes[attackers % foes]
        elif targeting != FOCUS:
            foe = board.foes[pick(luck, foes)]
        move = cast.only_moves[actor]
        if move < 0:
            count = _candidates(book, cast, board, clock, actor, foe, foes)
            move = board.candidates[pick(luck, count)]
        board.moves[i], board.targets[i] = move, actor
        if cast.reaches[move] == FOE:
            board.targets[i] = foe
            attackers += 1
        elif cast.reaches[move] == ALLY and policy != TACTICAL:
            board.targets[i] = _weakest(book, cast, board, side)


@inlined
def usable_moves(cast: Cast, place: int) -> tuple[int, int]:
    """Where they start in `cast.moves`, and how many there are."""
    first = cast.menus[MENU * place + 1]
    return first, cast.menus[MENU * place + 2] - first


@inlined
def _candidates(
    book: Book, cast: Cast, board: Board, clock: int, actor: int, foe: int, foes: int
) -> int:
    """List the policy's equally likely moves, and return how many there are."""
    policy, found = cast.policies[clock & 1], board.candidates
    first, count = usable_moves(cast, actor)
    if policy == RANDOM:
        for i in range(count):
            found[i] = cast.moves[first + i]
        return count
    if policy == BEST:
        moment = moment_of(clock, MOVING)
        node = known_node(cast.advice.atlas, moment, board.states[0], board.states[1])
        advised = cast.advice.moves[node]
        if advised >= 0:
            found[0] = cast.moves[first + advised]
            return 1
    found[0] = _most_harmful(book, cast, board, actor, foe, foes)
    if policy != DAMAGE and count > first - cast.menus[MENU * actor]:
        me, them = seen(book, board, actor, SCHEMER), seen(book, board, foe, SCHEMER)
        row = find(book, SETUP, 0, me, them)
        if row and health_of(book, board, foe) > book.reals[row]:
            for i in range(SETUPS_PER_ATTACK):
                found[1 + i] = book.rows.cells[row + SETUP_MOVE]
            return 1 + SETUPS_PER_ATTACK
    return 1


@inlined
def _most_harmful(book: Book, cast: Cast, board: Board, actor: int, foe: int, foes: int) -> int:
    me, cells = seen(book, board, actor, ACTOR), book.rows.cells
    best, most = 0, -1e300
    for i in range(cast.menus[MENU * actor], cast.menus[MENU * actor + 1]):
        row = blow_row(book, board, cast.moves[i], me, foe)
        harm = book.reals[row]
        if cells[row + SPREADS]:
            harm = 0.0
            for other in range(foes):
                row = blow_row(book, board, cast.moves[i], me, board.foes[other])
                harm += book.reals[row] * cells[row + SPREADS]
        if harm > most:
            best, most = cast.moves[i], harm
    return best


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
