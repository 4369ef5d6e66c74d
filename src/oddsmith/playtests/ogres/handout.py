"""The O.G.R.E.S. rules and characters in words, for players: the screen without its odds."""

from collections.abc import Iterator, Sequence

from oddsmith.chance.enumerator import outcomes
from oddsmith.engine.fight import Member, distinct_names
from oddsmith.games.ogres.character import Attack, Character, Spell
from oddsmith.games.ogres.rolls import Task
from oddsmith.games.ogres.rules.tasks import damage_as_a_die
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.playtests.handout import Sections, conditions, star
from oddsmith.playtests.ogres import screen
from oddsmith.playtests.ogres.audit import BONUSES
from oddsmith.playtests.ogres.roll_buttons import sheet_rolls
from oddsmith.report.blocks import Table
from oddsmith.words import counted

NAMES = {"pool": "O.G.R.E.S. dice pools"}
_FIRST = {"coin": "A coin decides which side goes", "a": "The party goes", "b": "The foes go"}


def rules_in_words(rules: OgresRules, members: Sequence[Member]) -> Sections:
    riders = [rider for each in members for it in each.creature.spells for rider in it.riders]
    is_a_pool = rules.options.mode == "pool"
    rows = rules.options.backfire_table.items()
    return {
        "Rolling": [*(_pools(rules) if is_a_pool else _without_pools(rules))],
        "Luck": [
            *screen.luck_lines(rules, with_odds=False),
            "; ".join(f"{row}: {text}" for row, text in rows),
        ],
        "Fights": [
            f"{_FIRST[rules.options.first]} first.{star(rules, 'first')} Damage comes off "
            "Vitality, and a creature at 0 is out.",
            f"A hit deals at least {min(outcomes(lambda dice: rules.damage(1, -100, dice)))}.*",
            *conditions(rules.conditions(), rules.options.conditions, riders),
        ],
    }


def characters_in_words(rules: OgresRules, members: Sequence[Member]) -> Sections:
    characters: list[Character] = list(dict.fromkeys(each.creature for each in members))
    names = distinct_names([each.name or "Unnamed" for each in characters])
    return {name: [*_character(rules, it)] for name, it in zip(names, characters, strict=True)}


def _pools(rules: OgresRules) -> Iterator[str | Table]:
    for line in screen.pool_lines(rules):
        yield from [line] if isinstance(line, str) else line.tables()


def _without_pools(rules: OgresRules) -> Iterator[str | Table]:
    examples = {
        "A check or save at +4": rules.check(4),
        "An ability at 40%": rules.ability(40),
        "A level 3 spell, for a 70% caster": rules.spell(70, 3),
        "An attack": rules.attack(4, 7),
    }
    for what, task in examples.items():
        yield f"{what}: {'; '.join(task.how)}.{'*' if task.rulings else ''}"
    if rules.check(0).kind == "d100":
        heads = "Bonus", "Percent"
        yield from screen.Scale("", heads, BONUSES, lambda it: rules.check(it).number).tables()


def _character(rules: OgresRules, character: Character) -> Iterator[str]:
    level = [f"level {character.level}"] if character.level else []
    scores = [f"{character.vitality} Vitality", f"AC {character.ac}", *level]
    yield ", ".join([*scores, *map(str, character.traits)]) + "."
    # An attack's own dice are those against AC 0, before an empty pool is given any.
    strict, checks = rules.with_options({"empty_pool": "fail"}), []
    with_effects = {each.name for each in character.spells}
    for roll in sheet_rolls(character, ac=0):
        if isinstance(roll.move, Attack):
            yield f"- {_attack(rules, roll.move, roll.task(strict))}"
        elif isinstance(roll.move, Spell) and roll.name in with_effects:
            does = rules.game.word_move(roll.move)
            yield f"- {roll.name.capitalize()}: {_dice(rules, roll.task(rules))}; {does}."
        else:
            checks.append(f"{roll.name} {_dice(rules, roll.task(rules))}")
    yield "; ".join(checks) + "." if checks else ""


def _attack(rules: OgresRules, attack: Attack, task: Task) -> str:
    to_hit = _dice(rules, task) if task.kind == "pool" else f"{attack.bonus:+}"
    damage = damage_as_a_die(rules, attack.damage) or f"base {attack.damage:+}"
    times = f", {attack.times} times a turn" if attack.times > 1 else ""
    return f"{attack.name.capitalize()}: {to_hit} before AC, damage {damage}{times}."


def _dice(rules: OgresRules, task: Task) -> str:
    if task.kind != "pool":
        return f"d20{task.number:+}" if task.kind == "d20" else f"{max(0, task.number)}%"
    needs = f" for {counted(task.booms, 'Boom')}" if task.booms > 1 else ""
    return f"{task.number}d{screen.pool_die(rules)}{needs}" if task.number else "no dice"
