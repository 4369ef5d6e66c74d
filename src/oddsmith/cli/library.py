"""The `library` commands."""

from typing import Annotated

from typer import Argument, Option, Typer

import oddsmith
from oddsmith import files
from oddsmith.cli import common as c

app = Typer()
group = Typer(
    no_args_is_help=True,
    help="Keep creatures, parties, encounters, adventures and house rules, to use by name.",
)
app.add_typer(group, name="library")

Replace = Annotated[bool, Option("--replace", help="Replace whatever has the same name.")]


@c.command(group)
def add(
    rules: c.Ruled,
    out: c.Printed,
    things: Annotated[
        list[str], Argument(help="Names, stat lines or files; or two sides, with vs between.")
    ],
    name: Annotated[
        str | None,
        Option("--as", metavar="NAME", help="Keep them together, under this name."),
    ] = None,
    to: Annotated[
        str | None,
        Option(
            metavar="NAME", help="Put them in a kept party or adventure, or correct them there."
        ),
    ] = None,
    replace: Replace = False,
    roster: c.Roster = None,
) -> None:
    """Keep creatures, a party, an encounter, an adventure or house rules."""
    a, b = c.sides(things)
    how = {"replace": replace, "roster": roster, **rules.arguments()}
    out.emit(oddsmith.library.add(a, b, name=name, to=to, **how))


@c.command(group)
def rest(
    out: c.Printed,
    name: Annotated[str, Argument(help="A party or a character in the library.")],
    week: Annotated[bool, Option("--week", help="A week, which restores scores and uses.")] = False,
) -> None:
    """Give a party a short rest, which restores HP."""
    out.emit(oddsmith.library.rest(name, week=week))


@c.command(group, "list")
def list_entries(out: c.Printed) -> None:
    """List what is kept. `oddsmith show NAME` prints one in full."""
    out.emit(oddsmith.library.entries())


@c.command(group)
def remove(
    out: c.Printed, names: Annotated[list[str], Argument(help="Names in the library.")]
) -> None:
    """Take entries out of the library."""
    out.emit(oddsmith.library.remove(*names))


@c.command(group)
def export(
    out: c.Printed,
    file: Annotated[str | None, Argument(help="A file to write, in place of printing.")] = None,
) -> None:
    """Write the whole library as JSON."""
    files.will_write(file)
    exported = oddsmith.library.export(file)
    if file or out.as_json:
        out.emit(exported)
    else:
        out.emit_text("", oddsmith.library.as_text(exported), exported.warnings)


@c.command(group, "import")
def import_library(
    out: c.Printed,
    file: Annotated[str, Argument(help="A file from export.")],
    replace: Replace = False,
) -> None:
    """Add all that an export holds."""
    out.emit(oddsmith.library.import_(file, replace=replace))
