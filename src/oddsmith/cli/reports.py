"""The `report` commands, and `handout`."""

from typing import Annotated

from typer import Argument, Option, Typer

import oddsmith
from oddsmith import files
from oddsmith.cli import common as c
from oddsmith.cli.sweeps import Entrants, Shared
from oddsmith.report.blocks import Text, at_a_glance
from oddsmith.report.output.saving import check_folder, check_names
from oddsmith.report.result import Result

app = Typer()
group = Typer(no_args_is_help=True, help="Write a playtest as one web page that needs no network.")
app.add_typer(group, name="report")

Page = Annotated[str, Option("--out", "--output", "-o", metavar="FILE", help="The page to write.")]
Charts = Annotated[
    str | None, Option("--charts", metavar="FOLDER", help="Also save each chart there, as a .png.")
]


@c.command(app)
def handout(
    rules: c.Ruled,
    out: c.Printed,
    sheets: Annotated[
        list[str] | None, Argument(help="Characters: sheets, names, stat lines or files.")
    ] = None,
    roster: c.Roster = None,
    html: Annotated[str | None, Option(metavar="FILE", help="Save it as a page to print.")] = None,
) -> None:
    """Write the rules in force and each character's dice, as one page for a playtest group."""
    check_names(None, None, html)
    files.will_write(html)
    characters = c.split(sheets or [], ())[0]
    result = oddsmith.handout(characters, roster=roster, **rules.arguments())
    if html:
        result.save_html(html)
    out.emit(result)


@c.command(group)
def ogres(
    rules: c.Ruled,
    out: c.Printed,
    sides: Annotated[
        list[str] | None,
        Argument(metavar="[A... [vs B... then C...]]", help="Your own party, and its foes."),
    ] = None,
    party: Annotated[
        list[str] | None, Option("--party", "--roster", metavar="THING", help="One of the party.")
    ] = None,
    page: Page = "ogres-report.html",
    charts: Charts = None,
    nights: Annotated[int | None, Option(help="Play the party's night this many times.")] = None,
    seed: c.Seed = None,
) -> None:
    """The playtest of O.G.R.E.S. dice pools."""
    _check(page, charts)
    heroes, foes = c.sides([*(party or []), *(sides or [])]) if party or sides else ([], None)
    encounters = c.split(foes, ("then",)) if foes else []
    result = oddsmith.ogres.playtest(
        heroes, encounters, nights=nights, seed=seed, **rules.arguments()
    )
    _publish(result, page, charts, out)


@c.command(group)
def oddish(
    rules: c.Ruled,
    shared: Shared,
    out: c.Printed,
    things: Entrants = None,
    roster: c.Roster = None,
    goals: Annotated[
        str | None, Option(metavar="FILE", help="Your own goals, in place of the post's aims.")
    ] = None,
    page: Page = "oddish-report.html",
    charts: Charts = None,
) -> None:
    """The playtest of Into the Oddish, for any roster."""
    _check(page, charts)
    with shared.running("Stopped. No page was written.") as running:
        named = [*(things or []), *(roster or [])]
        result = oddsmith.sweep.playtest(named, goals=goals, running=running, **rules.arguments())
    _publish(result, page, charts, out)


def _check(page: str, charts: str | None) -> None:
    check_names(None, page)
    files.will_write(page)
    if charts:
        check_folder(charts)


def _publish(result: Result, page: str, charts: str | None, out: c.Printed) -> None:
    result.save_html(page)
    if charts:
        result.save_charts(charts)
    if out.as_json:
        out.emit(result)
    else:
        blocks, _, _ = at_a_glance(result._blocks)
        done = Text(f"Wrote {page}, which has every finding and its chart.", "lead")
        out.emit(Result(warnings=result.warnings, _blocks=[*blocks, done]))
