"""The policies of `lab.policies`, over tables."""

from typing import NamedTuple

from oddsmith.engine.contract import Reach
from oddsmith.engine.options import TARGETING
from oddsmith.engine.policies import POLICIES, SETUPS_PER_ATTACK
from oddsmith.lab.kernels.running import Array, inlined
from oddsmith.lab.tables.book import (
    ADVICE,
    FLAG,
    SCHEMER,
    SETUP,
    TABLES,
    Book,
    blow_row,
    find,
    health_of,
)

DAMAGE, RANDOM, TACTICAL, BEST = map(POLICIES.index, ("damage", "random", "tactical", "best"))
FOCUS, SPREAD = map(TARGETING.index, ("focus", "spread"))
FOE, ALLY = int(Reach.FOE), int(Reach.ALLY)
MENU = 3


class Cast(NamedTuple):
    """The line-up and the moment to start from. Side A's places come first."""

    states: Array
    first_b: int
    teams: Array
    active: int  # 0 if nobody is on a bench
    leaders: Array
    # For each place, MENU offsets into `moves`: its attacks, its usable moves, and their end.
    menus: Array
    moves: Array
    reaches: Array
    policies: Array
    targeting: Array
    clock: int  # negative until the fight has opened
    waiting: Array
    pending_ranks: Array
    pending_landings: Array


@inlined
def candidates(
    book: Book,
    cast: Cast,
    policy: int,
    clock: int,
    states: Array,
    actor: int,
    foe: int,
    foes: Array,
    foe_count: int,
    found: Array,
) -> int:
    """Put the policy's equally likely moves in `found`, and return how many there are."""
    menu = MENU * actor
    if policy == RANDOM:
        count: int = cast.menus[menu + 2] - cast.menus[menu + 1]
        for i in range(count):
            found[i] = cast.moves[cast.menus[menu + 1] + i]
        return count
    if policy == BEST:
        found[0] = book.cells[find(book, ADVICE + TABLES * clock, states[0], states[1]) + FLAG]
        return 1
    me, most = states[actor], -1.0
    for i in range(cast.menus[menu], cast.menus[menu + 1]):
        row = blow_row(book, cast.moves[i], me, states[foe])
        harm = book.reals[row]
        if book.cells[row + FLAG]:
            harm = 0.0
            for other in range(foe_count):
                row = blow_row(book, cast.moves[i], me, states[foes[other]])
                harm += book.reals[row] * book.cells[row + FLAG]
        if harm > most:
            found[0], most = cast.moves[i], harm
    if policy == TACTICAL and cast.menus[menu + 2] - cast.menus[menu + 1] > 1:
        mask = book.masks[SCHEMER]
        row = find(book, SETUP, me & mask, states[foe] & mask)
        if row and health_of(book, states[foe]) > book.reals[row]:
            for i in range(SETUPS_PER_ATTACK):
                found[1 + i] = book.cells[row + FLAG]
            return 1 + SETUPS_PER_ATTACK
    return 1


@inlined
def only_move(cast: Cast, policy: int, actor: int) -> int:
    """The move of a creature whose policy leaves it no choice, or -1."""
    menu = MENU * actor + (policy != DAMAGE)
    first = cast.menus[menu]
    move: int = cast.moves[first]
    return move if cast.menus[menu + 1] == first + 1 else -1
