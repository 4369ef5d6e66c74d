"""Find the moves that a tactical side does better without, so that none makes it weaker.

The policy `tactical` weighs a move by rules of thumb, which can be wrong for a given fight. So each
move that a creature can do without is left out in turn, and short trials say which way is better.
"""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from oddsmith.engine.contract import Move, Reach, Side
from oddsmith.engine.fight import Fight, Fighter
from oddsmith.engine.policies import usable
from oddsmith.engine.rules import Rules
from oddsmith.lab.tally import Tally

# A side with more such moves than this tries only leaving several out at once.
_MOST_TRIED_ALONE = 6
# A smaller gain in `_fortune` is not worth setting a move aside for.
_LEAST_GAIN = 0.02


class Unused(NamedTuple):
    """A move that the creatures of this name and side leave unused."""

    side: Side
    owner: str
    move: Move


def unused_moves(
    rules: Rules, fight: Fight, sides: Collection[Side], play: Callable[[Fight], Tally]
) -> list[Unused]:
    """The moves that these sides should not use. `play` gives a line-up's odds, from one seed."""
    trials = [(side, some) for side in sides for some in _ways_to_hold_back(rules, fight, side)]
    unused: list[Unused] = []
    fortune = _fortune(play(fight)) if trials else 0.0
    for side, some in trials:
        if more := [each for each in some if each not in unused]:
            tried = _fortune(play(without(fight, [*unused, *more])))
            if (fortune - tried if side == Side.B else tried - fortune) > _LEAST_GAIN:
                unused, fortune = [*unused, *more], tried
    return unused


def without(fight: Fight, unused: Collection[Unused]) -> Fight:
    """The fight with these moves taken from their owners."""

    def disarmed(fighter: Fighter) -> Fighter:
        kept = (move for move in fighter.moves if _its(fighter, move) not in unused)
        return fighter._replace(moves=tuple(kept))

    return fight._replace(fighters=tuple(map(disarmed, fight.fighters)))


def _fortune(tally: Tally) -> float:
    """How well side A does. Where it always wins, what counts is whether it loses anybody."""
    return tally.win - tally.loss + tally.nobody_down[Side.A]


def _ways_to_hold_back(rules: Rules, fight: Fight, side: Side) -> Iterator[list[Unused]]:
    ours = (each for each in fight.fighters if each.side == side and each.standing)
    spare = list(dict.fromkeys(_its(it, move) for it in ours for move in _spare_moves(rules, it)))
    if len(spare) <= _MOST_TRIED_ALONE:
        yield from ([each] for each in spare)
    elif harmless := [each for each in spare if not each.move.attack]:
        yield harmless
    # One poor move may only stand in for another.
    if spare[1:]:
        yield spare


def _spare_moves(rules: Rules, fighter: Fighter) -> list[Move]:
    """Its elaborate moves, except that it always keeps an attack with no limit on its uses."""
    moves = usable(fighter.moves)
    attacks = (move for move in moves if move.attack and move.reach == Reach.FOE)
    steady = [move for move in attacks if not rules.count_uses(move, fighter.parts)[1]]
    kept = min(steady, key=lambda move: move.elaborate, default=None)
    return [move for move in moves if move.elaborate and move != kept] if kept else []


def _its(fighter: Fighter, move: Move) -> Unused:
    return Unused(fighter.side, fighter.creature.name, move)
