"""An aimed move: the dice that it will roll, and what they must beat."""

from dataclasses import dataclass
from typing import NamedTuple

from oddsmith.chance.dice import Role
from oddsmith.engine import contract
from oddsmith.engine.contract import Effect
from oddsmith.games.damage import Damage


class Pool(NamedTuple):
    """The damage is rolled `times` times, and the highest or the lowest is kept."""

    damage: Damage
    times: int = 1
    keep_highest: bool = True

    def __str__(self) -> str:
        if self.times == 1:
            return str(self.damage)
        plain = str(self.damage)[1:].isdigit()
        dice = f"{self.times}{self.damage}" if plain else f"{self.damage} {self.times} times"
        return f"{dice}, keep {'highest' if self.keep_highest else 'lowest'}"


class Threshold(NamedTuple):
    """A recorded result, or the sides of a die to roll afresh. A chain has one for each die."""

    effect: str
    on: Role
    result: int
    die: int


@dataclass(frozen=True, kw_only=True)
class Shot(contract.Shot):
    """`pool` is None for a move that deals no damage."""

    pool: Pool | None = None
    # Its boosts in words; and as each reason with its size.
    why: str = ""
    boosts: tuple[tuple[str, int], ...] = ()
    immune: bool = False
    thresholds: tuple[Threshold, ...] = ()
    armor: int = 0
    on_target: tuple[Effect, ...] = ()
    on_actor: tuple[Effect, ...] = ()
    backlash: tuple[Effect, ...] = ()
    # The effects that cannot touch this target, in words.
    spared: tuple[str, ...] = ()
