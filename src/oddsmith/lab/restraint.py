"""Find the moves that a tactical side does better without, so that none makes it weaker.

The policy `tactical` weighs a move by rules of thumb, which can be wrong for a given fight. So each
move that a creature can do without is left out in turn, and short trials say which way is better.
"""

from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from typing import NamedTuple

from oddsmith.engine import acts
from oddsmith.engine.chances import chances_of
from oddsmith.engine.contract import Move, Reach, Side
from oddsmith.engine.fight import Fight, Fighter
from oddsmith.engine.rules import Rules
from oddsmith.engine.tactics.policies import best_harm, plain_tricks, usable
from oddsmith.lab.tally import Tally

# A side with more such moves than this tries only leaving several out at once.
_MOST_TRIED_ALONE = 6
_MOST_CHANGES = 4
# A smaller gain is not worth setting a move aside for.
_LEAST_GAIN = 0.02
# Doing worse by some measure than with no such moves at all counts this many times over.
_SETBACK = 2


class Unused(NamedTuple):
    """A move that the creatures of this name and side leave unused."""

    side: Side
    owner: str
    move: Move


_Some = frozenset[Unused]


def unused_moves(
    rules: Rules, fight: Fight, sides: Collection[Side], play: Callable[[Fight], Tally]
) -> list[Unused]:
    """The moves that these sides should not use. `play` gives a line-up's odds, from one seed."""
    trial = cache(lambda unused: play(without(fight, unused)))
    choices = {side: _ways_to_hold_back(rules, fight, side) for side in sides}
    unused: _Some = frozenset()
    # The first side chooses again, in case the second has held something back.
    for side in (*choices, *list(choices)[:-1]):
        if choices[side]:
            unused = _best_for(side, choices[side], unused, trial)
    listed = dict.fromkeys(_its(each, move) for each in fight.fighters for move in each.moves)
    return [each for each in listed if each in unused]


def without(fight: Fight, unused: Collection[Unused]) -> Fight:
    """The fight with these moves taken from their owners."""

    def disarmed(fighter: Fighter) -> Fighter:
        kept = (move for move in fighter.moves if _its(fighter, move) not in unused)
        return fighter._replace(moves=tuple(kept))

    return fight._replace(fighters=tuple(map(disarmed, fight.fighters)))


def without_needless_last_resorts(rules: Rules, duel: Fight) -> Fight:
    """A duel less the last resort of any who has an unlimited move that harms its foe."""
    for side in Side:
        me, foe = duel.fighters[side], duel.fighters[side.other]
        steady = tuple(move for move in me.moves if not rules.count_uses(move, me.parts)[1])
        can_harm = partial(best_harm, chances_of(rules), me._replace(moves=steady))
        if me.moves[-1].is_last_resort and can_harm(foe.parts):
            duel = duel.with_fighter(side, moves=me.moves[:-1])
    return duel


def _best_for(
    side: Side, choices: list[_Some], unused: _Some, trial: Callable[[_Some], Tally]
) -> _Some:
    """Make the one change that helps a side most, again and again while any does."""
    bare = unused.union(*choices)

    def fortune(some: _Some) -> float:
        both = zip(_measures(side, trial(some)), _measures(side, trial(bare)), strict=True)
        return sum(min(now - plain, _SETBACK * (now - plain)) for now, plain in both)

    for _ in range(_MOST_CHANGES):
        # One poor move may only stand in for another, so all are also left out at once.
        changed = [unused - each if each <= unused else unused | each for each in choices]
        best = max([*changed, bare], key=fortune)
        if fortune(best) - fortune(unused) <= _LEAST_GAIN:
            break
        unused = best
    return unused


def _measures(side: Side, tally: Tally) -> tuple[float, ...]:
    """How well a side does: it wins, and it fells somebody. Side A also minds its own losses."""
    unscathed = tally.nobody_down
    if side == Side.B:
        return tally.loss, -unscathed[Side.A]
    return tally.win, -unscathed[Side.B], unscathed[Side.A] / 2


def _ways_to_hold_back(rules: Rules, fight: Fight, side: Side) -> list[_Some]:
    ours = (each for each in fight.fighters if each.side == side and each.standing)
    spare = list(dict.fromkeys(some for each in ours for some in _spare_moves(rules, each)))
    if len(spare) <= _MOST_TRIED_ALONE:
        return spare
    every = frozenset[Unused]().union(*spare)
    harmless = frozenset(each for each in every if not each.move.attack)
    return [some for some in (harmless, every - harmless) if some]


def _spare_moves(rules: Rules, fighter: Fighter) -> Iterator[_Some]:
    """All but its plain attacks on one foe. It always keeps an attack with no limit on its uses.

    Its plain status moves go together, since the tables weigh them in one row.
    """

    def is_plain(move: Move) -> bool:
        return not (move.elaborate or acts.aim(rules, move, fighter.parts, fighter.parts).spreads)

    moves = [move for move in usable(fighter.moves) if not move.is_last_resort]
    tricks = plain_tricks(moves)
    attacks = (move for move in moves if move.attack and move.reach == Reach.FOE)
    steady = [move for move in attacks if not rules.count_uses(move, fighter.parts)[1]]
    if (kept := max(steady, key=is_plain, default=None)) is None:
        return
    for move in moves:
        if not (move == kept or move in tricks or is_plain(move)):
            yield frozenset([_its(fighter, move)])
    if tricks:
        yield frozenset(_its(fighter, move) for move in tricks)


def _its(fighter: Fighter, move: Move) -> Unused:
    return Unused(fighter.side, fighter.creature.name, move)
