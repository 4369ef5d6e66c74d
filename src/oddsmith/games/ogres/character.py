"""A character as totals: the same in every mode."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from oddsmith.engine.contract import Creature, Move
from oddsmith.errors import within
from oddsmith.games.abilities.conditions import Affliction
from oddsmith.games.abilities.riders import Rider
from oddsmith.games.abilities.traits import Trait
from oddsmith.games.damage import Damage
from oddsmith.games.ogres.vocabulary import ABILITIES, AGAINST_SPELLS, FIELDS
from oddsmith.words import fold, look_up

MOST_BONUS, MOST_PERCENT, MOST_AC, SPELL_LEVELS = 100, 500, 50, 9
MOST_LEVEL = 999
# On a sheet, an ability's bonus and its tier's are added.
MOST_SHEET_BONUS = MOST_BONUS // 2
CASTING = "casting"
# A creature has one save in a fight, by whichever of these names it is called for.
SAVES = ("save", "STR save", "DEX save", "WIL save")
_MAGIC_SAVE = "magicsave"
_SAVE_FIRST = re.compile(r"saves? (?:vs\.?|versus|against) (.+)", re.I)


@dataclass(frozen=True, kw_only=True)
class Attack(Move):
    bonus: int
    damage: int = 0
    times: int = 1


@dataclass(frozen=True, kw_only=True)
class Spell(Move):
    """A spell as a move. `percent` is its caster's, which the rule `moves` fills in.

    `rounded_off` is any part of a penalty that was too small to cost a die.
    """

    level: int
    damage: Damage | None = None
    riders: tuple[Rider, ...] = ()
    blast: bool = False
    uses: int = 0
    spent: int = 0
    percent: int = 0
    rounded_off: int = 0
    elaborate: bool = True


class Entry(NamedTuple):
    """A line of the sheet that can be rolled: a bonus, or a percentage."""

    name: str
    value: int
    percent: bool = False

    def __str__(self) -> str:
        return f"{self.value}%" if self.percent else f"{self.value:+}"


@dataclass(frozen=True, kw_only=True)
class Character(Creature):
    vitality: int
    ac: int
    attacks: tuple[Attack, ...]
    entries: tuple[Entry, ...] = ()
    level: int = 0
    spells: tuple[Spell, ...] = ()
    traits: tuple[Trait, ...] = ()

    @property
    def casting(self) -> int | None:
        percents = (each for each in self.entries if each.percent)
        return next((each.value for each in percents if _canonical(each.name) == CASTING), None)

    @property
    def saves(self) -> int:
        """Its bonus to saves: `saves`, or else its best named save, or else +0. This is ours."""
        bonuses = {each.name.lower(): each.value for each in self.entries if not each.percent}
        named = (bonus for name, bonus in bonuses.items() if name.endswith(" save"))
        return bonuses.get("saves", max(named, default=0))

    def entry(self, name: str) -> Entry:
        """A line of the sheet, by name or synonym. A save that is not listed uses `saves`."""
        entries = {entry.name: entry for entry in self.entries}
        for spelling in (str, str.casefold, fold, _canonical):
            for entry in self.entries:
                if spelling(entry.name) == spelling(name):
                    return entry
        if "saves" in entries and _canonical(name).endswith("save"):
            return entries["saves"]
        return look_up(name, entries, f"entry on {self.name or 'this'}'s sheet")


class Casting(NamedTuple):
    """How a spell roll went."""

    works: bool
    backfires: bool


class Parts(NamedTuple):
    """A character's state in a fight.

    `hindrance` is the boosts that its conditions take away, `spent` has the uses of each spell,
    and `menace` is its usual harm in a turn. While it can rise again, `rises_with` has the
    Vitality that it would stand with.

    `casting` lasts only from a spell's roll to the end of that move, so that one roll serves for
    every target of a blast.
    """

    vitality: int
    ac: int
    out: bool = False
    full_vitality: int = 0
    saves: int = 0
    menace: int = 0
    conditions: tuple[Affliction, ...] = ()
    hindrance: int = 0
    spent: tuple[tuple[str, int], ...] = ()
    casting: Casting | None = None
    traits: tuple[Trait, ...] = ()
    rises_with: tuple[int, ...] = ()
    has_entered: bool = True


def checked_bonus(bonus: int) -> int:
    return within(bonus, -MOST_BONUS, MOST_BONUS, "A bonus")


def checked_percent(percent: int) -> int:
    return within(percent, 0, MOST_PERCENT, "A percentage")


def _canonical(name: str) -> str:
    if FIELDS.get(fold(name)) == CASTING:
        return CASTING
    name = _SAVE_FIRST.sub(r"\1 save", name)
    if AGAINST_SPELLS.fullmatch(name):
        return _MAGIC_SAVE
    words = [ABILITIES.get(word, word) for word in name.lower().split() if word != "check"]
    return fold(" ".join(words))
