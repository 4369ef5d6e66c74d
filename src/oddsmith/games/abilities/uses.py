"""Moves that can be made only so often."""

from collections.abc import Iterable
from typing import Protocol

from oddsmith.chance.dice import Dice
from oddsmith.engine.acts import owed_by_the_fallen
from oddsmith.engine.contract import Changes, Effect, Parts, reads
from oddsmith.games.abilities.signatures import AbilityRules

# What the rules of thumb charge for a use, so that it is kept where another move does as well.
A_USE = 0.1


class Limited(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def uses(self) -> int:
        """How often the move can be made, or 0 if there is no limit."""

    @property
    def spent(self) -> int:
        """The uses that its stat line has as spent already."""


def spent_by(moves: Iterable[Limited]) -> tuple[tuple[str, int], ...]:
    """The part `spent`, as a fight begins."""
    return tuple(sorted({move.name: move.spent for move in moves if move.spent}.items()))


def spent_of(move: Limited, me: Parts) -> int:
    return move.uses - uses_left(move, me)


def uses_left(move: Limited, me: Parts) -> int:
    spent: int = dict(me.spent).get(move.name, 0)
    return max(0, move.uses - spent)


def spending(move: Limited) -> tuple[Effect, ...]:
    """The effect that spends a use. It must come before recoil, after which nothing may land."""
    return (Effect("spend", move.name),) if move.uses else ()


@reads(me="spent")
def available(rules: AbilityRules, move: Limited, me: Parts) -> bool:
    """Whether a move can be made: it is unlimited, or has a use left."""
    return not move.uses or uses_left(move, me) > 0


@owed_by_the_fallen
@reads(me="spent")
def spend(rules: AbilityRules, me: Parts, move: str, dice: Dice) -> Changes:
    """Count one more use of a move."""
    spent = dict(me.spent)
    spent[move] = spent.get(move, 0) + 1
    dice.say(f"spends a use of {move}")
    return {"spent": tuple(sorted(spent.items()))}
