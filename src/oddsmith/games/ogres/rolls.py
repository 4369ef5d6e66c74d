"""What is to be rolled: a task, or an attack or spell that has been aimed."""

from dataclasses import dataclass
from typing import NamedTuple

from oddsmith.engine import contract
from oddsmith.games.damage import Damage
from oddsmith.games.ogres.character import Casting


class Task(NamedTuple):
    """A `pool` of `number` dice, a `d20` plus `number`, or a `d100` at or under `number`.

    `how` explains the number. `rulings` names those of ours that it rests on. `asked` has the rule
    that made it, and that rule's numbers, so that it can be made again in classic.
    """

    kind: str
    number: int
    booms: int = 1
    how: tuple[str, ...] = ()
    rulings: tuple[str, ...] = ()
    asked: tuple[str, tuple[int, ...]] | None = None

    def succeeds(self, booms: int) -> bool:
        return booms >= self.booms

    def noting(self, *how: str, ruling: str = "") -> "Task":
        rulings = (*self.rulings, ruling) if ruling else self.rulings
        return self._replace(how=(*how, *self.how), rulings=rulings)


@dataclass(frozen=True, kw_only=True)
class Shot(contract.Shot):
    task: Task
    damage: int
    times: int
    # What each hit sets off.
    when_struck: contract.Blow


@dataclass(frozen=True, kw_only=True)
class SpellShot(contract.Shot):
    """An aimed spell. `rolled` is how its roll went, if that was made for an earlier target."""

    task: Task
    rolled: Casting | None
    damage: Damage | None
    on_target: tuple[contract.Effect, ...]
    when_struck: contract.Blow
