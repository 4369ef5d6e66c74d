"""Rolls that a player asks for by name, from a character's sheet."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from oddsmith.chance.dice import Dice
from oddsmith.engine.contract import Meant
from oddsmith.engine.fight import Fighter
from oddsmith.errors import IllegalMoveError, UnreadableError, within
from oddsmith.games.ogres.character import (
    CASTING,
    MOST_AC,
    SPELL_LEVELS,
    Attack,
    Character,
    Entry,
    Parts,
    Spell,
)
from oddsmith.games.ogres.rolls import Task
from oddsmith.games.ogres.rules.backfires import roll_backfire
from oddsmith.games.ogres.rules.casting import cast, task_to_cast
from oddsmith.games.ogres.rules.tasks import ask_for, classic_of, strike, try_task
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.games.ogres.text.spellbook import every_spell
from oddsmith.words import fold, listed, look_up, plain_dashes, quoted, tidy

MOST_IN_A_CHANCE = 1_000_000

_TERMS = re.compile(r" ?(?:([-+]\d{1,2})%?)?(?:,? (\d) booms?)?", re.I)
_BONUS_LAST = re.compile(r"(.+?)(?<! ac) ([-+]\d{1,2})%?", re.I)


def task_of(
    rules: OgresRules, entry: Entry, modifier: int = 0, booms: int = 1, penalty: int = 0
) -> Task:
    """The roll for a line of a sheet. A modifier joins the total, unless it is a % penalty."""
    if entry.percent:
        percent = entry.value + max(modifier, 0)
        return ask_for(rules, "ability", percent, penalty + max(-modifier, 0), booms)
    return ask_for(rules, "check", entry.value + modifier, booms)


def spell_task(rules: OgresRules, spell: Spell, modifier: int = 0) -> Task:
    spell = rules.adjust(spell, f"{modifier:+}") if modifier else spell
    return task_to_cast(rules, spell)


def attack_task(rules: OgresRules, attack: Attack, ac: int, modifier: int = 0) -> Task:
    attack = rules.adjust(attack, f"{modifier:+}") if modifier else attack
    return ask_for(rules, "attack", attack.bonus, ac)


def any_spell(level: int, percent: int) -> Spell:
    """A spell that is only its roll."""
    return Spell(name=f"Level {level} spell", level=level, percent=percent)


def attempt(
    rules: OgresRules, creature: Character, me: Parts | None, task: str, dice: Dice
) -> bool:
    """A roll such as `stealth -20`, `+4`, `40%`, `spell 3`, `melee on AC 7` or `rule of 2`."""
    typed = plain_dashes(tidy(task))
    if own := _own_entry(creature, typed):
        return _check(rules, *own, dice, typed)
    text, bonus = _without_bonus(typed.lower())
    if luck := _luck_asked(rules, text):
        if bonus:
            raise UnreadableError(f"{quoted(text)} takes no bonus. Leave out {bonus:+}.")
        kind = "Rule of 2" if fold(text) == "ruleof2" else '"X in y" chance'
        return dice.attempt(kind, luck, _luck_asked(classic_of(rules), text))
    if aimed := re.fullmatch(r"(.+) on ac ?([-+]?\d{1,3})", text):
        _refuse_a_percentage(typed, "An attack")
        return _attack(rules, creature, aimed[1], int(aimed[2]), bonus, dice)
    named = _spell_named(every_spell(creature), text)
    if level := named.level if named else _level_asked(text):
        spell = any_spell(level, creature.entry(CASTING).value)
        _, casting = cast(rules, spell_task(rules, spell, bonus), dice)
        if casting.backfires:
            roll_backfire(rules, dice)
        return casting.works
    found = re.fullmatch(rf"(?:(\d{{1,3}})%|(.*?)){_TERMS.pattern}", typed.lower())
    if not found or not any(found.groups()[:3]):
        raise UnreadableError("Name a roll, such as Strength, stealth -20, +4, 40% or spell 3.")
    entry = creature.entry(found[2]) if found[2] else Entry("", int(found[1] or 0), bool(found[1]))
    return _check(rules, entry, found[3], found[4], dice, typed)


def checks(creature: Character) -> dict[str, str]:
    return {entry.name: f"{entry.name} {entry}" for entry in creature.entries}


def spell_meant(caster: Fighter, task: str, has_turn: bool, dice: Dice) -> Meant | None:
    """The spell that a roll at the table means, by its name or by a level that only it has."""
    typed = plain_dashes(tidy(task))
    if not isinstance(caster.creature, Character) or _own_entry(caster.creature, typed):
        return None
    spells = [each for each in caster.moves if isinstance(each, Spell)]
    for what, target, bonus in _readings(typed):
        bonuses = (f"{bonus:+}",) if bonus else ()
        if named := _spell_named(spells, what):
            return Meant(named, target, bonuses)
        if level := _level_asked(what):
            fitting = [each for each in spells if each.level == level]
            if len(fitting) == 1 and (target or has_turn):
                return Meant(fitting[0], target, bonuses)
            why = _why_no_spell(caster.name, fitting)
            if target:
                raise IllegalMoveError(f"No spell is cast on {target}, as {why}.")
            dice.say(f"only rolls, with no effect on the fight, as {why}")
            break
    return None


def _readings(typed: str) -> Iterator[tuple[str, str, int]]:
    """Each way to part `dart +10 on Ghoul` into what, on whom and a bonus. Whole names first."""
    cuts = [(len(typed), len(typed)), *(on.span() for on in re.finditer(r"(?i) on ", typed))]
    for start, end in cuts:
        what, target = typed[:start].lower(), typed[end:]
        (bare_what, early), (bare_target, late) = _without_bonus(what), _without_bonus(target)
        yield what, bare_target, late
        yield bare_what, bare_target, early + late


def _without_bonus(text: str) -> tuple[str, int]:
    """`melee +2` is `melee` and 2."""
    found = _BONUS_LAST.fullmatch(text)
    return (found[1], int(found[2])) if found else (text, 0)


def _why_no_spell(caster: str, fitting: Sequence[Spell]) -> str:
    if fitting[1:]:
        return f"that level could mean {listed((each.name for each in fitting), 'or')}"
    return f"it is not {caster}'s turn" if fitting else f"{caster} has no spell of that level"


def _spell_named(spells: Iterable[Spell], text: str) -> Spell | None:
    names = {fold(spell.name): spell for spell in spells}
    return names.get(fold(text)) or names.get(fold(re.sub(r"^(?:spell|cast) ", "", text)))


def _level_asked(text: str) -> int:
    """0 if the text is no spell's level."""
    found = re.fullmatch(r"(?:spell|cast|level)(?: level)? ?(\d{1,3})(?: spell)?", text)
    return within(int(found[1]), 1, SPELL_LEVELS, "A spell's level") if found else 0


def _own_entry(creature: Character, typed: str) -> tuple[Entry, str | None, str | None] | None:
    """An entry's own name wins, though it looks like a modifier (Pick-2) or another roll."""
    for spelling in (str, str.lower):
        for entry in sorted(creature.entries, key=lambda entry: -len(entry.name)):
            name, asked = spelling(plain_dashes(entry.name)), spelling(typed)
            if asked.startswith(name) and (terms := _TERMS.fullmatch(asked, len(name))):
                return entry, terms[1], terms[2]
    return None


def _luck_asked(rules: OgresRules, text: str) -> Callable[[Dice], bool] | None:
    if odds := re.fullmatch(r"(\d{1,9}) in (\d{1,9})", text):
        out_of = within(int(odds[2]), 1, MOST_IN_A_CHANCE, "The second number")
        return partial(rules.chance, within(int(odds[1]), 0, out_of, "The first number"), out_of)
    return rules.rule_of_2 if fold(text) == "ruleof2" else None


def _attack(
    rules: OgresRules, creature: Character, name: str, ac: int, bonus: int, dice: Dice
) -> bool:
    name, more = _without_bonus(name)
    move = look_up(name, {each.name: each for each in creature.attacks}, "attack")
    task = attack_task(rules, move, within(ac, -MOST_AC, MOST_AC, "AC"), bonus + more)
    booms, damage = strike(rules, task, move.damage, dice)
    dice.say(f"deals {damage}")
    return task.succeeds(booms)


def _refuse_a_percentage(typed: str, roll: str) -> None:
    if found := re.search(r"[-+]\d+%", typed):
        raise UnreadableError(
            f"{roll} takes a bonus such as -2, and not the percentage {found[0]}."
        )


def _check(
    rules: OgresRules, entry: Entry, modifier: str | None, booms: str | None, dice: Dice, typed: str
) -> bool:
    if not entry.percent:
        _refuse_a_percentage(typed, entry.name or "That roll")
    wanted = task_of(rules, entry, int(modifier or 0), max(1, int(booms or 1)))
    if wanted.kind == "pool" and not wanted.number:
        dice.say(f"has nothing to roll: {'; '.join(wanted.how)}")
    return wanted.succeeds(try_task(rules, wanted, dice))
