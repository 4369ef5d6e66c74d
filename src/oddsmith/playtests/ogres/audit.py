"""Set the O.G.R.E.S. rules in force beside classic, task by task."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from oddsmith.chance.enumerator import chance_of, outcomes
from oddsmith.games.ogres.character import SPELL_LEVELS
from oddsmith.games.ogres.rolls import Task
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.playtests.ogres.odds import Odds

BONUSES = range(19)
PERCENTS = range(5, 101, 5)
CASTERS = (40, 70, 100)
LEVELS = range(1, SPELL_LEVELS + 1)
ATTACK_BONUSES = (0, 4, 8, 12)
ARMOR_CLASSES = range(9, -4, -1)


class Row(NamedTuple):
    """`at` and `series` place the row on a chart. `subject` is how a sentence names it."""

    subject: str
    at: int
    series: str
    dice: int | None
    value: Fraction
    classic: Fraction
    rulings: tuple[str, ...] = ()

    @property
    def gap(self) -> Fraction:
        return self.value - self.classic


class Section(NamedTuple):
    title: str
    axis: str
    rows: list[Row]
    is_chance: bool = True

    @property
    def worst(self) -> Row:
        return max(self.rows, key=lambda row: abs(row.gap))

    @property
    def worst_gap(self) -> Fraction:
        return abs(self.worst.gap)


def audit(odds: Odds, bonuses: Iterable[int] = BONUSES) -> dict[str, Section]:
    return {
        "checks": checks(odds, bonuses),
        "abilities": abilities(odds),
        "spells": spells(odds),
        "attacks": attacks(odds),
        "damage": damage(odds),
        "backfire": backfire(odds),
        "rule_of_2": rule_of_2(odds),
    }


def compared(
    odds: Odds,
    task: Callable[[OgresRules], Task],
    subject: str,
    at: int = 0,
    series: str = "",
    measure: Callable[[Odds, Task], Fraction] = Odds.success,
) -> Row:
    ours, theirs = task(odds.rules), task(odds.classic.rules)
    dice = ours.number if ours.kind == "pool" else None
    values = measure(odds, ours), measure(odds.classic, theirs)
    return Row(
        subject, at, series, dice, *values, tuple(dict.fromkeys(ours.rulings + theirs.rulings))
    )


def checks(odds: Odds, bonuses: Iterable[int] = BONUSES) -> Section:
    def row(bonus: int) -> Row:
        return compared(odds, lambda rules: rules.check(bonus), f"a check at {bonus:+}", bonus)

    return Section("Checks and saves", "Total bonus", list(map(row, bonuses)))


def abilities(odds: Odds) -> Section:
    def row(percent: int) -> Row:
        return compared(
            odds, lambda rules: rules.ability(percent), f"a {percent}% ability", percent
        )

    return Section("Percentile abilities", "Percentage", list(map(row, PERCENTS)))


def spells(odds: Odds, levels: Iterable[int] = LEVELS) -> Section:
    def row(percent: int, level: int) -> Row:
        caster = f"{percent}% caster"
        subject = f"a {caster}'s level {level} spell"
        return compared(odds, lambda rules: rules.spell(percent, level), subject, level, caster)

    return Section("Spells", "Spell level", [row(*each) for each in product(CASTERS, levels)])


def attacks(odds: Odds) -> Section:
    return Section("Attacks: chance to hit", "Target's AC", _attack_rows(odds, Odds.success))


def damage(odds: Odds) -> Section:
    rows = _attack_rows(odds, Odds.mean_damage)
    return Section("Attacks: mean damage", "Target's AC", rows, is_chance=False)


def _attack_rows(odds: Odds, measure: Callable[[Odds, Task], Fraction]) -> list[Row]:
    def row(bonus: int, ac: int) -> Row:
        subject, series = f"an attack at {bonus:+} on AC {ac}", f"attack {bonus:+}"
        return compared(odds, lambda rules: rules.attack(bonus, ac), subject, ac, series, measure)

    return [row(*each) for each in product(ATTACK_BONUSES, ARMOR_CLASSES)]


def backfire(odds: Odds) -> Section:
    ours, theirs = outcomes(odds.rules.backfire), outcomes(odds.classic.rules.backfire)
    third_die = odds.rules.options.backfire_minimum == "on"
    rows = [
        Row(
            f"backfire row {row}",
            row,
            "",
            None,
            ours.get(row, Fraction()),
            theirs.get(row, Fraction()),
            ("a third die of 5 giving row 1",) if third_die and row <= 2 else (),
        )
        for row in sorted({*ours, *theirs})
    ]
    return Section("Backfire", "Row of the table", rows)


def rule_of_2(odds: Odds) -> Section:
    chances = chance_of(odds.rules.rule_of_2), chance_of(odds.classic.rules.rule_of_2)
    ruling = f"taking {odds.rules.options.rule_of_2} of the post's three Rules of 2"
    return Section("The Rule of 2", "", [Row("the Rule of 2", 0, "", None, *chances, (ruling,))])
