"""Creatures of the Odd family, their moves, and their parts in a fight."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from oddsmith.engine import contract
from oddsmith.engine.contract import Reach
from oddsmith.errors import UnreadableError
from oddsmith.games.abilities.conditions import Affliction
from oddsmith.games.abilities.effects import Recoil
from oddsmith.games.abilities.riders import Rider
from oddsmith.games.abilities.traits import Trait
from oddsmith.games.damage import Damage, die

# Each score, and the part that holds it.
SCORES = {"STR": "strength", "DEX": "dex", "WIL": "wil"}
SAVES = tuple(f"{score} save" for score in SCORES)


@dataclass(frozen=True, kw_only=True)
class Move(contract.Move):
    damage: Damage | None = None
    type: str = ""
    blast: bool = False
    ignores_armor: bool = False
    enhanced: bool = False
    impaired: bool = False
    flat: int = 0
    tags: tuple[str, ...] = ()
    # All that it does besides its damage, as written.
    riders: tuple[Rider, ...] = ()
    uses: int = 0
    # The uses that it has spent before any fight begins.
    spent: int = 0
    # The name of such a move, like Iron Head, implies no kind.
    is_from_the_dex: bool = False
    # If there is one, the creature has the move only where that is given.
    circumstance: str = ""

    @property
    def is_an_ability(self) -> bool:
        """Whether it does more than the post's moves do: roll a die, and shift stages."""
        is_special = bool(self.flat or self.uses or self.circumstance)
        return is_special or not all(each.sure_shift for each in self.riders)


def new_move(
    name: str,
    damage: Damage | None = None,
    type: str = "",
    *,
    riders: tuple[Rider, ...] = (),
    tags: tuple[str, ...] = (),
    flat: int = 0,
    uses: int = 0,
    **flags: bool,
) -> Move:
    """A move whose reach follows from what it does."""
    wounds = bool(damage or flat)
    reached = {rider.onto for rider in riders}
    reached |= {Reach.FOE} if wounds else set()
    if {Reach.FOE, Reach.ALLY} <= reached:
        raise UnreadableError(f"The move {name} reaches both a foe and an ally. Make it two moves.")
    reach = min(reached - {Reach.SELF}, default=Reach.SELF)
    attack = wounds or any(rider.deals_damage for rider in riders)
    for rider in riders:
        if rider.does.follows_damage and not (wounds and rider.onto == Reach.SELF):
            raise UnreadableError(
                f"For {rider.does} on its user, {name} needs a damage die or flat damage."
            )
    if not attack and any(rider.critical for rider in riders):
        raise UnreadableError(f"{name} deals no damage, so nothing of it can be critical.")
    if any(rider.critical and rider.onto != Reach.FOE for rider in riders):
        raise UnreadableError(f"What is critical in {name} must be something that befalls its foe.")
    may_spread = attack or flags.get("blast")
    costs_once = may_spread and any(rider.onto != reach for rider in riders)
    return Move(
        name=name,
        damage=damage,
        type=type,
        reach=reach,
        attack=attack,
        riders=riders,
        tags=tags,
        flat=flat,
        uses=uses,
        circumstance="",
        elaborate=bool(uses or costs_once) or not all(rider.sure_shift for rider in riders),
        **flags,
    )


def with_riders(move: Move, riders: tuple[Rider, ...]) -> Move:
    """The move with other riders, and with whatever follows from those."""
    made = new_move(
        move.name, move.damage, riders=riders, flat=move.flat, uses=move.uses, blast=move.blast
    )
    return replace(
        move, riders=riders, reach=made.reach, attack=made.attack, elaborate=made.elaborate
    )


UNARMED = new_move("unarmed", die(4))
STRUGGLE = new_move("Struggle", die(4), riders=(Rider(Recoil(), Reach.SELF),))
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
    traits: tuple[Trait, ...] = ()
    # As in the video games, or 0 if it has none.
    level: int = 0

    @property
    def is_a_crowd(self) -> bool:
        return self.detachment


class Parts(NamedTuple):
    """A creature's state in a fight. `accuracy` and `evasion` are recorded results, or 0.

    One who is out is `spared` if it was not by a wound. `hindrance` is the boosts that its
    conditions take away, `spent` has the uses of each move, and `menace` is its usual blow. While
    it can rise again, `rises_with` has the HP and STR that it would stand with.
    """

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
    full_hp: int = 0
    full_dex: int = 0
    full_wil: int = 0
    traits: tuple[Trait, ...] = ()
    conditions: tuple[Affliction, ...] = ()
    hindrance: int = 0
    spent: tuple[tuple[str, int], ...] = ()
    spared: bool = False
    menace: int = 0
    armor_lost: int = 0
    rises_with: tuple[int, ...] = ()
    has_entered: bool = True
    level: int = 0
