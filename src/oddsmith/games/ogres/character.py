"""A character as totals: the same in every mode."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from oddsmith.chance.dice import Dice
from oddsmith.engine.contract import Creature, Move
from oddsmith.engine.rules import Rules
from oddsmith.errors import UnreadableError, within
from oddsmith.games.ogres.tasks import Task
from oddsmith.words import fold, look_up, plain_dashes

MOST_BONUS, MOST_PERCENT, MOST_AC, SPELL_LEVELS = 100, 500, 50, 9
CASTING = "casting"
# The Wasted Lands has its own words for four abilities.
SYNONYMS = {
    "agility": "dexterity",
    "toughness": "constitution",
    "wits": "wisdom",
    "persona": "charisma",
    "str": "strength",
    "dex": "dexterity",
    "con": "constitution",
    "int": "intelligence",
    "wis": "wisdom",
    "cha": "charisma",
}


@dataclass(frozen=True, kw_only=True)
class Attack(Move):
    bonus: int
    damage: int = 0
    times: int = 1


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

    def entry(self, name: str) -> Entry:
        """By its name or a synonym. A save that the sheet does not list uses its `saves`."""
        entries = {entry.name: entry for entry in self.entries}
        for entry in self.entries:
            if _canonical(entry.name) == _canonical(name):
                return entry
        if "saves" in entries and fold(name).endswith("save"):
            return entries["saves"]
        return look_up(name, entries, f"entry on {self.name or 'this'}'s sheet")


def checked_bonus(bonus: int) -> int:
    return within(bonus, -MOST_BONUS, MOST_BONUS, "A bonus")


def checked_percent(percent: int) -> int:
    return within(percent, 0, MOST_PERCENT, "A percentage")


def _canonical(name: str) -> str:
    words = [SYNONYMS.get(word, word) for word in name.lower().split() if word != "check"]
    return fold(" ".join(words))


def task_of(rules: Rules, entry: Entry, modifier: int = 0, booms: int = 1) -> Task:
    """A modifier joins the total before it becomes dice, unless it is a percentile penalty."""
    if entry.percent:
        task: Task = rules.ability(entry.value + max(modifier, 0), max(-modifier, 0), booms)
    else:
        task = rules.check(entry.value + modifier, booms)
    return task


def attempt(rules: Rules, creature: Character, me: object, task: str, dice: Dice) -> bool:
    """A roll such as `stealth -20`, `+4`, `40%`, `spell 3`, `melee on AC 7` or `rule of 2`."""
    text = plain_dashes(task).strip().lower()
    if fold(text) == "ruleof2":
        return bool(rules.rule_of_2(dice))
    if aimed := re.fullmatch(r"(.+) on ac ?(-?\d{1,3})", text):
        move = look_up(aimed[1], {each.name: each for each in creature.attacks}, "attack")
        attack = rules.attack(move.bonus, within(int(aimed[2]), -MOST_AC, MOST_AC, "AC"))
        damage = rules.damage(rules.roll_task(attack, dice), move.damage, dice)
        dice.say(f"deals {damage}")
        return bool(damage)
    if cast := re.fullmatch(r"(?:spell|cast|level)(?: level)? ?(\d{1,3})(?: spell)?", text):
        level = within(int(cast[1]), 1, SPELL_LEVELS, "A spell's level")
        spell = rules.spell(creature.entry(CASTING).value, level)
        booms = rules.roll_task(spell, dice)
        if rules.backfires(spell, booms):
            row = rules.backfire(dice)
            dice.say(f"suffers a backfire: {backfire_row(rules, row)}")
        return bool(booms >= spell.booms)
    found = re.fullmatch(r"(?:(\d{1,3})%|(.*?)) ?(?:([-+]\d{1,2})%?)?(?:,? (\d) booms?)?", text)
    if not found or not any(found.groups()[:3]):
        raise UnreadableError("Name a roll, such as Strength, stealth -20, +4, 40% or spell 3.")
    entry = creature.entry(found[2]) if found[2] else Entry("", int(found[1] or 0), bool(found[1]))
    wanted = task_of(rules, entry, int(found[3] or 0), max(1, int(found[4] or 1)))
    if wanted.kind == "pool" and not wanted.number:
        dice.say(f"has nothing to roll: {'; '.join(wanted.how)}")
    return bool(rules.roll_task(wanted, dice) >= wanted.booms)


def backfire_row(rules: Rules, row: int) -> str:
    text = rules.options.backfire_table.get(row)
    return f"row {row}, {text}" if text else f"row {row}"
