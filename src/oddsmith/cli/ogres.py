"""The `ogres` commands."""

from typing import Annotated, Any

from typer import Argument, Option, Typer

import oddsmith
from oddsmith import files
from oddsmith.cli import common as c
from oddsmith.engine.options import whole

app = Typer()
group = Typer(no_args_is_help=True, help="Odds, rolls, sheets and audits for O.G.R.E.S.")
app.add_typer(group, name="ogres")


def _percentage(text: str | int) -> int:
    return whole(str(text).removesuffix("%"), -(10**6), 10**6, "A percentage")


Bonus = Annotated[int | None, Option(help="The total bonus; with a sheet, a bonus on top.")]
Percent = Annotated[int | None, Option(help="The percentage.", parser=_percentage, metavar="N")]
Sheet = Annotated[str | None, Option(metavar="FILE", help="A character sheet.")]
Entry = Annotated[str | None, Argument(help="An entry on the sheet, such as Stealth or melee.")]


@c.command(group)
def check(
    rules: c.Ruled,
    dice: c.Rolling,
    out: c.Charted,
    entry: Entry = None,
    sheet: Sheet = None,
    bonus: Bonus = None,
    percent: Percent = None,
    penalty: Annotated[
        int, Option(help="A percentile penalty.", parser=_percentage, metavar="N")
    ] = 0,
    booms: Annotated[int, Option(help="The Booms needed.")] = 1,
) -> None:
    """A check, save or percentile ability."""
    task: dict[str, Any] = {"bonus": bonus, "percent": percent, "penalty": penalty, "booms": booms}
    out.emit(
        oddsmith.ogres.check(entry, sheet=sheet, **(task | dice.arguments() | rules.arguments()))
    )


@c.command(group)
def cast(
    rules: c.Ruled,
    dice: c.Rolling,
    out: c.Charted,
    level: Annotated[int, Option(help="The spell's level.")],
    percent: Percent = None,
    sheet: Sheet = None,
) -> None:
    """Cast a spell."""
    how = dice.arguments() | rules.arguments()
    out.emit(oddsmith.ogres.cast(level=level, percent=percent, sheet=sheet, **how))


@c.command(group)
def attack(
    rules: c.Ruled,
    dice: c.Rolling,
    out: c.Charted,
    ac: Annotated[int, Option(help="The target's AC, which descends.")],
    entry: Entry = None,
    sheet: Sheet = None,
    bonus: Bonus = None,
    damage_bonus: Annotated[int, Option(help="The damage bonus.")] = 0,
) -> None:
    """One attack, and its damage."""
    how = dice.arguments() | rules.arguments()
    out.emit(
        oddsmith.ogres.attack(
            entry, ac=ac, sheet=sheet, bonus=bonus, damage_bonus=damage_bonus, **how
        )
    )


@c.command(group)
def backfire(rules: c.Ruled, dice: c.Rolling, out: c.Charted) -> None:
    """The row of the backfire table."""
    out.emit(oddsmith.ogres.backfire(**dice.arguments(), **rules.arguments()))


@c.command(group, "rule-of-2")
def rule_of_2(rules: c.Ruled, dice: c.Rolling, out: c.Charted) -> None:
    """The Rule of 2."""
    out.emit(oddsmith.ogres.rule_of_2(**dice.arguments(), **rules.arguments()))


@c.command(group)
def chance(rules: c.Ruled, dice: c.Rolling, out: c.Charted, x: int, y: int) -> None:
    """An X in Y chance."""
    out.emit(oddsmith.ogres.chance(x, y, **dice.arguments(), **rules.arguments()))


@c.command(group)
def convert(
    rules: c.Ruled,
    out: c.Charted,
    sheets: Annotated[list[str] | None, Argument(help="Sheets, or folders of them.")] = None,
    ac: Annotated[int, Option(help="The AC that attacks are shown against.")] = 7,
) -> None:
    """Print dice-pool sheets and a game master's screen."""
    out.emit(oddsmith.ogres.convert(sheets or [], ac=ac, **rules.arguments()))


@c.command(group)
def sheet(out: c.Printed) -> None:
    """Print an example character sheet to fill in."""
    out.emit_text("sheet", oddsmith.ogres.example_sheet())


@c.command(group)
def audit(
    rules: c.Ruled,
    out: c.Charted,
    against: Annotated[
        list[str] | None, Option(help="Rules to show as before, if not the post's. Repeats.")
    ] = None,
) -> None:
    """Set the pools beside classic, and say where they differ."""
    out.emit(oddsmith.ogres.audit(**rules.arguments(), against=c.named_rules(against)))


@c.command(group)
def calibrate(
    rules: c.Ruled,
    out: c.Charted,
    die: Annotated[int | None, Option(help="Search with this die only.")] = None,
    min_bonus: Annotated[int, Option(help="The lowest bonus to fit.")] = 0,
    max_bonus: Annotated[int, Option(help="The highest bonus to fit.")] = 18,
    max_dice: Annotated[int, Option(help="The largest pool.")] = 40,
    table: Annotated[bool, Option("--table", help="Use the dice_by_bonus table.")] = False,
    write: Annotated[str | None, Option(metavar="FILE", help="Save it as house rules.")] = None,
) -> None:
    """Find the simple pool rule that is closest to classic."""
    files.will_write(write)
    chosen = rules.arguments()
    result = oddsmith.ogres.calibrate(
        die=die, min_bonus=min_bonus, max_bonus=max_bonus, max_dice=max_dice, table=table, **chosen
    )
    if write:
        files.write(write, result.house_rules)
    out.emit(result)
