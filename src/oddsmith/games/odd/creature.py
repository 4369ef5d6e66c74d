"""Creatures of the Odd family, their moves, and their parts in a fight."""

from dataclasses import dataclass
from typing import NamedTuple

from oddsmith.engine import contract
from oddsmith.engine.contract import Reach
from oddsmith.errors import UnreadableError
from oddsmith.games.odd.damage import Damage, die


class Shift(NamedTuple):
    """A change to `attack`, `defense`, `accuracy` or `evasion`, and whom it lands on."""

    stat: str
    by: int
    onto: Reach


@dataclass(frozen=True, kw_only=True)
class Move(contract.Move):
    damage: Damage | None = None
    type: str = ""
    shifts: tuple[Shift, ...] = ()
    blast: bool = False
    ignores_armor: bool = False
    enhanced: bool = False
    impaired: bool = False


def new_move(
    name: str,
    damage: Damage | None = None,
    type: str = "",
    shifts: tuple[Shift, ...] = (),
    **flags: bool,
) -> Move:
    """A move whose reach follows from what it does."""
    reached = {shift.onto for shift in shifts} | ({Reach.FOE} if damage else set())
    if {Reach.FOE, Reach.ALLY} <= reached:
        raise UnreadableError(f"The move {name} reaches both a foe and an ally. Make it two moves.")
    reach = min(reached - {Reach.SELF}, default=Reach.SELF)
    return Move(
        name=name,
        damage=damage,
        type=type,
        shifts=shifts,
        reach=reach,
        attack=bool(damage),
        **flags,
    )


UNARMED = new_move("unarmed", die(4))
USUAL_SCORE = 10


@dataclass(frozen=True, kw_only=True)
class Creature(contract.Creature):
    hp: int
    armor: int = 0
    strength: int = USUAL_SCORE
    dex: int = USUAL_SCORE
    wil: int = USUAL_SCORE
    types: tuple[str, ...] = ()
    moves: tuple[Move, ...] = ()
    detachment: bool = False


class Parts(NamedTuple):
    """`accuracy` and `evasion` are the recorded results, 0 for none."""

    hp: int
    strength: int
    dex: int
    wil: int
    armor: int
    types: tuple[str, ...]
    detachment: bool
    player: bool
    full_strength: int
    out: bool = False
    attack: int = 0
    defense: int = 0
    accuracy: int = 0
    accuracy_steps: int = 0
    evasion: int = 0
    evasion_steps: int = 0
