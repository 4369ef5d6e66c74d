"""The commands `prep`, `delve` and `roll-up`."""

from dataclasses import dataclass
from typing import Annotated

from typer import Argument, Option, Typer

import oddsmith
from oddsmith.cli import common as c
from oddsmith.cli.answering import Answering
from oddsmith.cli.progress import progress
from oddsmith.errors import UnreadableError
from oddsmith.report.result import Result

app = Typer()


@dataclass
class Nights(c.Judged):
    fights: Annotated[int | None, Option("--fights", help="Sample this many nights.")] = None


@c.command(app)
def prep(
    rules: c.Ruled,
    judged: c.Judged,
    answering: Answering,
    out: c.Charted,
    adventure: Annotated[list[str], Argument(help="Files or folders, or creatures by name.")],
    party: Annotated[
        list[str] | None,
        Option("--party", metavar="THING", help="Who plays. Repeats. A random party by default."),
    ] = None,
) -> None:
    """Rank everything in an adventure against a party, deadliest first."""
    things, how = c.split(adventure, ())[0], rules.arguments() | judged.arguments()

    def ranking(answers: dict[str, str]) -> Result:
        with progress("creatures and rooms") as advance:
            heroes = party or "random party"
            return oddsmith.prep(things, heroes, **how, progress=advance, answers=answers)

    answering.emit(out, how["rules"], ranking)


@c.command(app)
def delve(
    rules: c.Ruled,
    judged: Nights,
    answering: Answering,
    out: c.Charted,
    sides: Annotated[
        list[str], Argument(metavar="A... vs B... then C...", help="The party, then its foes.")
    ],
    rest: Annotated[str, Option(help="Between encounters: short or none.")] = "short",
) -> None:
    """Play encounters in order, and say whether the party gets through the night."""
    party, foes = c.sides(sides)
    encounters = c.split(foes or [], ("then",))
    if not all(encounters):
        raise UnreadableError(
            "Give the party, vs, and encounters with then between them: "
            "party.txt vs 3x Wolf then Bridge Troll."
        )
    how = rules.arguments() | judged.arguments()

    def night(answers: dict[str, str]) -> Result:
        with progress("nights") as advance:
            return oddsmith.delve(
                party, encounters, rest=rest, **how, progress=advance, answers=answers
            )

    answering.emit(out, how["rules"], night)


@c.command(app, "roll-up")
def roll_up(
    rules: c.Ruled,
    out: c.Printed,
    count: Annotated[int, Argument(help="How many characters.")] = 4,
    seed: c.Seed = None,
) -> None:
    """Roll up a party of first-level characters."""
    out.emit(oddsmith.roll_up(count, seed=seed, **rules.arguments()))
