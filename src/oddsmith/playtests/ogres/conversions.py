"""Dice-pool sheets for the table, and the game master's screen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from oddsmith.chance.enumerator import chance_of
from oddsmith.chance.rolled import SeededDice
from oddsmith.games.ogres.attempts import task_of
from oddsmith.games.ogres.character import CASTING, Attack, Character, Entry
from oddsmith.games.ogres.options import MODES
from oddsmith.games.ogres.rolls import Task
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.games.ogres.tasks import damage_in_words
from oddsmith.playtests.ogres.audit import ARMOR_CLASSES, BONUSES, LEVELS, Row, compared
from oddsmith.playtests.ogres.odds import Odds
from oddsmith.playtests.ogres.report import change_in_words, small_print
from oddsmith.report.blocks import Block, Chart, Sheet, Table, Text
from oddsmith.report.result import Fields, Result
from oddsmith.words import percent

USUAL_AC = 7

_Roll = tuple[str, str, Callable[[OgresRules], Task]]


@dataclass(frozen=True, kw_only=True, repr=False)
class Conversion(Result):
    """Each character's rolls, with their dice and their chance in every mode; and the screen."""

    characters: list[Fields]
    screen: list[str]
    method: str = "exact"


def conversion(
    characters: Sequence[Character], odds: Odds, ac: int, warnings: list[str]
) -> Conversion:
    modes = {mode: odds.under({"mode": mode}) for mode in MODES}
    pool = modes["pool"]
    blocks: list[Block] = []
    described, every_row, figures = [], [], []
    for character in characters:
        rows, rolls, table = [], [], []
        for name, total, task in _rolls(character, ac):
            row, booms = compared(pool, task, name), task(pool.rules).booms
            chances = {mode: each.success(task(each.rules)) for mode, each in modes.items()}
            dice = f"{row.dice}d{pool.rules.options.die}" + f", needs {booms}" * (booms > 1)
            shown = (percent(float(chance)) for chance in chances.values())
            table.append(
                (name + "*" * bool(row.rulings), total, dice if row.dice else "none", *shown)
            )
            rolls.append(Fields(name=name, dice=row.dice, booms=booms, **chances))
            figures.append((character.name, name, row.dice, booms, *chances.values()))
            rows.append(row)
        worst = min(rows, key=lambda row: row.gap)
        loss = f"Loses most: {change_in_words(worst)}." if worst.gap < 0 else "Loses nothing."
        blocks += [
            *_heading(character, pool.rules),
            Text(loss),
            Table(("Roll", "Sheet", "Dice", *map(str.title, MODES)), table),
            _chart(character.name, rows),
        ]
        described.append(Fields(name=character.name, rolls=rolls, loses_most=loss))
        every_row += rows
    screen = list(_screen(pool))
    blocks += [Text("Game master's screen", "heading"), *(Text(f"- {line}") for line in screen)]
    return Conversion(
        characters=described,
        screen=screen,
        warnings=warnings,
        _blocks=[*blocks, *small_print(every_row, pool.rules)],
        _sheet=Sheet(("character", "roll", "dice", "booms", *MODES), figures),
    )


def _rolls(character: Character, ac: int) -> Iterator[_Roll]:
    def listed(entry: Entry) -> _Roll:
        return entry.name, str(entry), lambda rules: task_of(rules, entry)

    def spell(casting: Entry, level: int) -> _Roll:
        return f"Level {level} spell", str(casting), lambda rules: rules.spell(casting.value, level)

    def aimed(attack: Attack) -> _Roll:
        name = f"{attack.name.title()} on AC {ac}"
        return name, f"{attack.bonus:+}", lambda rules: rules.attack(attack.bonus, ac)

    for entry in character.entries:
        if entry.name.lower() == CASTING:
            yield from (spell(entry, level) for level in LEVELS)
        else:
            yield listed(entry)
    yield from map(aimed, character.attacks)


def _heading(character: Character, rules: OgresRules) -> list[Block]:
    level = f", level {character.level}" * bool(character.level)
    hits = ", ".join(
        f"{each.name} {damage_in_words(rules, 1, each.damage)}" for each in character.attacks
    )
    return [
        Text(f"{character.name or 'Unnamed'}{level}", "heading"),
        Text(f"{character.vitality} Vitality, AC {character.ac}. Damage on one Boom: {hits}."),
    ]


def _chart(name: str, rows: Sequence[Row]) -> Chart:
    series = {
        "pool": [(row.subject, float(row.value)) for row in rows],
        "classic": [(row.subject, float(row.classic)) for row in rows],
    }
    return Chart(name, "Roll", "Chance of success", series, "ranking")


def _screen(odds: Odds) -> Iterator[str]:
    rules, options = odds.rules, odds.rules.options

    def steps(values: Sequence[int], form: str, result: Callable[[int], object]) -> str:
        runs = [(found, list(run)) for found, run in groupby(values, result)]
        return ", ".join(
            f"{form.format(run[0])}{f' to {form.format(run[-1])}' * (len(run) > 1)}: {found}"
            for found, run in runs
        )

    def told(rule: Callable[..., bool], *numbers: int) -> str:
        dice = SeededDice(0)
        rule(*numbers, dice)
        chance = percent(float(chance_of(lambda dice: rule(*numbers, dice))))
        return f"{dice.events[0].text.removeprefix('rolls ')} ({chance})"

    def damage(booms: int) -> str:
        return damage_in_words(rules, booms, 0)

    def by_ac(ac: int) -> str:
        return f"{rules.attack(100, ac).number - rules.attack(100, 0).number:+}"

    yield f"Roll d{options.die}s. Each {options.target} or more is a Boom. Most tasks need one."
    yield f"Dice by total bonus. {steps(BONUSES, '{:+}', lambda b: rules.check(b).number)}."
    yield f"Dice by percentage. {steps(range(1, 101), '{}', lambda p: rules.ability(p).number)}."
    yield f"A percentile penalty removes one die for each full {options.percent_per_die}%."
    yield f"Attack dice by the target's AC. {steps(ARMOR_CLASSES, '{}', by_ac)}."
    yield f"Damage by Booms, before the bonus. {steps(range(1, 7), '{}', damage)}."
    yield f"Booms by spell level. {steps(LEVELS, '{}', lambda n: rules.spell(100, n).booms)}."
    third = ", and on a double 1 a third d10: 1 to 5 is row 1" * (options.backfire_minimum == "on")
    when = options.backfire_on.replace("-b", " B")
    yield f"A spell backfires on {when} (our ruling). Roll 2d10{third}."
    yield f"The Rule of 2. {told(rules.rule_of_2)}."
    for out_of in (4, 6, 8, 12):
        yield f"A 1 in {out_of} chance. {told(rules.chance, 1, out_of)}."
