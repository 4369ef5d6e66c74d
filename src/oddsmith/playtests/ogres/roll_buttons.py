"""The rolls that a sheet offers; and as buttons, what came of each with its Booms marked."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from oddsmith.chance.dice import Dice
from oddsmith.chance.loaded import after_faces
from oddsmith.chance.rolled import SeededDice
from oddsmith.games.ogres.character import CASTING, Attack, Character, Spell
from oddsmith.games.ogres.rolls import Task
from oddsmith.games.ogres.rules.attempts import any_spell, attack_task, spell_task, task_of
from oddsmith.games.ogres.rules.backfires import backfire_row
from oddsmith.games.ogres.rules.casting import cast
from oddsmith.games.ogres.rules.tasks import strike
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.games.ogres.text.spellbook import every_spell
from oddsmith.games.ogres.text.stat_lines import written_attack
from oddsmith.playtests.ogres.audit import LEVELS
from oddsmith.words import counted


class RollSettings(NamedTuple):
    """What the game master says about the next roll.

    `modifier` is for a roll with a bonus, such as an attack, and `percent` for a skill or a spell.
    """

    modifier: int
    percent: int
    ac: int
    booms: int
    chance: tuple[int, int]


class RolledButton(NamedTuple):
    """What came of pressing a button. Each of `dice` is a face, and whether it is a Boom."""

    outcome: str
    dice: list[tuple[int, bool]]
    how: str = ""


class RollButton(NamedTuple):
    """One roll of a sheet. Its `key` outlasts settings; it `spends` those for one roll only."""

    key: str
    name: str
    dice: str
    make: Callable[[SeededDice], list[RolledButton]]
    spends: tuple[str, ...] = ()

    def thrown(self) -> list[RolledButton]:
        return self.make(SeededDice())


def rolls_of(rules: OgresRules, character: Character, terms: RollSettings) -> Iterator[RollButton]:
    with_modifier, with_percent = (
        sheet_rolls(character, terms.ac, bonus, terms.booms, every_level=True)
        for bonus in (terms.modifier, terms.percent)
    )
    for one, other in zip(with_modifier, with_percent, strict=True):
        roll, bonus = (other, "percent") if one.is_a_percentage else (one, "modifier")
        name, task, move = roll.name, roll.task(rules), roll.move
        key = written_attack(move) if isinstance(move, Attack) else f"{name} {roll.total}"
        dice = _dice(task)
        if isinstance(move, Attack):
            times = f", {move.times} times" if move.times > 1 else ""
            yield RollButton(key, name, dice + times, partial(_attack, rules, task, move), (bonus,))
        elif move:
            yield RollButton(key, name, dice, partial(_cast, rules, task), (bonus,))
        else:
            yield RollButton(key, name, dice, partial(_check, rules, task), (bonus, "booms"))


def luck_rolls(rules: OgresRules, terms: RollSettings) -> Iterator[RollButton]:
    chance = partial(rules.chance, *terms.chance)
    yield RollButton("rule of 2", "Rule of 2", "", partial(_luck, rules.rule_of_2))
    yield RollButton("chance", "{} in {}".format(*terms.chance), "", partial(_luck, chance))
    yield RollButton("backfire", "Backfire", "", lambda dice: [_backfire(rules, dice)])


def _dice(task: Task) -> str:
    if task.kind == "pool":
        dice = counted(task.number, "die", "dice")
        return f"{dice}, {task.booms} Booms" if task.booms > 1 else dice
    return f"d20{task.number:+}" if task.kind == "d20" else f"{task.number}%"


def _check(rules: OgresRules, task: Task, dice: SeededDice) -> list[RolledButton]:
    return [_throw(rules, task, rules.roll_task(task, dice), dice.faces)]


def _cast(rules: OgresRules, task: Task, dice: SeededDice) -> list[RolledButton]:
    booms, casting = cast(rules, task, dice)
    throw = _throw(rules, task, booms, dice.faces)
    return [throw, _backfire(rules, dice)] if casting.backfires else [throw]


def _attack(rules: OgresRules, task: Task, attack: Attack, dice: SeededDice) -> list[RolledButton]:
    throws = []
    for _ in range(attack.times):
        first = len(dice.faces)
        booms, damage = strike(rules, task, attack.damage, dice)
        throw = _throw(rules, task, booms, dice.faces[first:])
        throws.append(
            throw._replace(outcome=f"{throw.outcome}: {damage} damage") if damage else throw
        )
    return throws


def _luck(rule: Callable[[Dice], bool], dice: SeededDice) -> list[RolledButton]:
    outcome = "Success" if rule(dice) else "Failure"
    how = "; ".join(event.text for event in dice.events)
    return [RolledButton(outcome, [(face, False) for face in dice.faces], how)]


def _backfire(rules: OgresRules, dice: SeededDice) -> RolledButton:
    first = len(dice.faces)
    row = backfire_row(rules, rules.backfire(dice))
    return RolledButton(f"Backfire: {row}", [(face, False) for face in dice.faces[first:]])


def _throw(rules: OgresRules, task: Task, booms: int, faces: list[int]) -> RolledButton:
    outcome, is_a_pool = "Success" if task.succeeds(booms) else "Failure", task.kind == "pool"
    if is_a_pool:
        outcome += f", with {counted(booms, 'Boom')} of {task.booms} needed"
    one_die = partial(rules.roll_task, task._replace(number=1))
    marked = [
        (face, is_a_pool and at < task.number and min(after_faces(one_die, [face]).results) > 0)
        for at, face in enumerate(faces)
    ]
    return RolledButton(outcome, marked, "; ".join(task.how))


class SheetRoll(NamedTuple):
    """One roll on a sheet. `total` is as the sheet writes it. A check has no `move`."""

    name: str
    total: str
    task: Callable[[OgresRules], Task]
    move: Attack | Spell | None = None
    is_a_percentage: bool = False


def sheet_rolls(
    character: Character, ac: int, modifier: int = 0, booms: int = 1, every_level: bool = False
) -> Iterator[SheetRoll]:
    """Each check, spell and attack of a sheet. A caster with no spells has one of `every_level`."""
    casting = None if character.casting is None else character.entry(CASTING)
    for entry in character.entries:
        if entry != casting:
            check = partial(task_of, entry=entry, modifier=modifier, booms=booms)
            yield SheetRoll(entry.name, str(entry), check, None, entry.percent)
            continue
        own = [replace(each, percent=entry.value) for each in every_spell(character)]
        levels = LEVELS if every_level or not own else ()
        for spell in (*own, *(any_spell(level, entry.value) for level in levels)):
            task = partial(spell_task, spell=spell, modifier=modifier)
            yield SheetRoll(spell.name, str(entry), task, spell, True)
    for attack in character.attacks:
        task = partial(attack_task, attack=attack, ac=ac, modifier=modifier)
        yield SheetRoll(f"{attack.name.title()} on AC {ac}", f"{attack.bonus:+}", task, attack)
