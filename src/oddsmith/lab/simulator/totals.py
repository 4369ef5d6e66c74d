"""Running totals of how fights ended, in one array, so that those of several threads add up."""

from typing import NamedTuple

import numpy as np

from oddsmith.engine.fates import abandon
from oddsmith.lab.kernels.source import Array, inlined
from oddsmith.lab.tables.book import A_WON, AWAY, B_WON, DEAD, FLED, OUT
from oddsmith.lab.tally import Cost, Tally

# How a fight may end with no winner. Every ending is counted at `totals[-ending]`.
STALEMATE, UNFINISHED = -4, -5
# Other indexes. WHOLE (nobody down) has one for each side; from DOWN, a creature has EACH.
FIGHTS, ROUNDS, WHOLE, ROUTED = 0, 6, 7, 9
SOME_DIED, ALL_DIED, DEATHS, ESCAPED, DOWN, MARKS, DIED, CAME = range(10, 18)
EACH = 4


inlined(abandon)


class LineUp(NamedTuple):
    """One fight's starting states, at `starts[first:]`. Only their flags are read here."""

    starts: Array
    first: int
    first_b: int
    size: int


def new_totals(size: int) -> Array:
    return np.zeros(DOWN + EACH * size, np.int64)


@inlined
def add_fight(
    totals: Array, line: LineUp, end: int, rounds: int, states: Array, marks: Array
) -> None:
    """Count a fight that has ended. Those whom it leaves to die are marked dead in `states`."""
    if end == A_WON:
        abandon(states, line.first_b, line.size)
    elif end == B_WON:
        abandon(states, 0, line.first_b)
    _add_cost(totals, line, end, states)
    totals[FIGHTS] += 1
    totals[-end] += 1
    totals[ROUNDS] += rounds if end >= B_WON else 0
    a_stands = _add_side(totals, line, 0, 0, line.first_b, states, marks)
    b_stands = _add_side(totals, line, 1, line.first_b, line.size, states, marks)
    totals[ROUTED] += (end == A_WON and b_stands) or (end == B_WON and a_stands)


@inlined
def _add_cost(totals: Array, line: LineUp, end: int, states: Array) -> None:
    deaths = living = fled = 0
    for place in range(line.first_b):
        is_new = not line.starts[line.first + place] & DEAD
        deaths += is_new and states[place] & (DEAD | AWAY) == DEAD
        living += not states[place] & (DEAD | AWAY)
        fled |= states[place] & FLED
    totals[SOME_DIED] += deaths > 0
    totals[ALL_DIED] += not living
    totals[DEATHS] += deaths
    totals[ESCAPED] += end == B_WON and fled != 0


@inlined
def _add_side(
    totals: Array, line: LineUp, side: int, low: int, high: int, states: Array, marks: Array
) -> bool:
    """Add one side's casualties to the totals, and return whether any of it still stands."""
    changed, shared = 0, OUT
    for place in range(low, high):
        changed |= 0 if states[place] & FLED else states[place] ^ line.starts[line.first + place]
        shared &= states[place]
        totals[CAME + EACH * place] += not states[place] & AWAY
        totals[DOWN + EACH * place] += states[place] & (OUT | AWAY | FLED) == OUT
        totals[DIED + EACH * place] += states[place] & (DEAD | AWAY) == DEAD
        totals[MARKS + EACH * place] += marks[place]
    totals[WHOLE + side] += not changed & OUT
    return not shared


def tally_of(totals: Array) -> Tally:
    means = (totals / totals[FIGHTS]).tolist()
    ended = int(totals[-A_WON] + totals[-B_WON])
    came = np.maximum(totals[CAME::EACH], 1)
    down, dead, marks = ((totals[first::EACH] / came).tolist() for first in (DOWN, DIED, MARKS))
    return Tally(
        win=means[-A_WON],
        loss=means[-B_WON],
        stalemate=means[-STALEMATE],
        unfinished=means[-UNFINISHED],
        cost=Cost(*means[SOME_DIED : ESCAPED + 1]),
        routed=means[ROUTED],
        rounds=int(totals[ROUNDS]) / ended if ended else None,
        down=down,
        dead=dead,
        marks=marks,
        comes=means[CAME::EACH],
        nobody_down=(means[WHOLE], means[WHOLE + 1]),
        fights=int(totals[FIGHTS]),
    )
