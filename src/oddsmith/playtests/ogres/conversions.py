"""Dice-pool sheets to print, with the game master's screen after them."""

from collections.abc import Sequence
from dataclasses import dataclass

from oddsmith.games.ogres.character import Character
from oddsmith.games.ogres.options import MODES
from oddsmith.games.ogres.rules.tasks import damage_in_words
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.playtests.ogres.audit import AuditRow, compared
from oddsmith.playtests.ogres.findings import change_in_words, small_print
from oddsmith.playtests.ogres.odds import TaskChances
from oddsmith.playtests.ogres.roll_buttons import sheet_rolls
from oddsmith.playtests.ogres.screen import pool_die, screen_lines
from oddsmith.report.blocks import Block, Chart, Figures, Table, Text
from oddsmith.report.result import Fields, Result
from oddsmith.words import listed, percent

USUAL_AC = 7


@dataclass(frozen=True, kw_only=True, repr=False)
class Conversion(Result):
    """Each character's rolls, with their dice and their chance in every mode; and the screen."""

    characters: list[Fields]
    screen: list[str]
    method: str = "exact"


def conversion(
    characters: Sequence[Character], odds: TaskChances, ac: int, warnings: list[str]
) -> Conversion:
    modes = {mode: odds.under({"mode": mode}) for mode in MODES}
    pool = modes["pool"]
    die = pool_die(pool.rules)
    blocks: list[Block] = []
    described, every_row, figures = [], [], []
    for character in characters:
        rows, rolls, table = [], [], []
        for name, total, task, *_ in sheet_rolls(character, ac):
            row, booms = compared(pool, task, name), task(pool.rules).booms
            chances = {mode: each.success(task(each.rules)) for mode, each in modes.items()}
            dice = f"{row.dice}d{die}"
            if booms > 1:
                dice += f", needs {booms}"
            starred = f"{name}*" if row.rulings else name
            shown = (percent(float(chance)) for chance in chances.values())
            table.append((starred, total, dice if row.dice else "none", *shown))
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
    screen = screen_lines(pool.rules)
    blocks += [Text("Game master's screen", "heading"), *(Text(f"- {line}") for line in screen)]
    return Conversion(
        characters=described,
        screen=screen,
        warnings=warnings,
        _title=f"Dice pools for {listed(it.name or 'Unnamed' for it in characters)}",
        _blocks=[*blocks, *small_print(every_row, pool.rules)],
        _sheet=Figures(("character", "roll", "dice", "booms", *MODES), figures),
    )


def _heading(character: Character, rules: OgresRules) -> list[Block]:
    level = f", level {character.level}" if character.level else ""
    hits = ", ".join(
        f"{each.name} {damage_in_words(rules, 1, each.damage)}" for each in character.attacks
    )
    return [
        Text(f"{character.name or 'Unnamed'}{level}", "heading"),
        Text(f"{character.vitality} Vitality, AC {character.ac}. Damage on one Boom: {hits}."),
    ]


def _chart(name: str, rows: Sequence[AuditRow]) -> Chart:
    series = {
        "pool": [(row.subject, float(row.value)) for row in rows],
        "classic": [(row.subject, float(row.classic)) for row in rows],
    }
    return Chart(name, "Roll", "Chance of success", series, "ranking")
