"""The `sweep` commands."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any

from typer import Argument, Option, Typer

import oddsmith
from oddsmith.cli import common as c
from oddsmith.cli.progress import progress
from oddsmith.errors import UnreadableError, located

app = Typer()
group = Typer(no_args_is_help=True, help="Ask many fights at once. A stopped sweep resumes.")
app.add_typer(group, name="sweep")

_RESUME = "Stopped. Run the same command again to resume."
Entrants = Annotated[list[str] | None, Argument(help="Files or names; by default, the starters.")]


@dataclass
class Shared:
    workers: Annotated[int | None, Option(help="Local processes. By default, one a core.")] = None
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run it on Dask.")] = None
    fresh: Annotated[bool, Option("--fresh", help="Ignore saved results.")] = False

    @contextmanager
    def running(self, if_stopped: str = _RESUME) -> Iterator[Any]:
        with progress("fights", if_stopped) as advance:
            yield oddsmith.sweep.Running(self.workers, self.scheduler, self.fresh, advance)


@dataclass
class Swept(Shared):
    first: c.First = None
    policy: c.Policy = None
    fights: c.Fights = None
    seed: Annotated[int, Option(help="For fights that are sampled.")] = 0
    roster: c.Roster = None

    @contextmanager
    def arguments(self, chosen: dict[str, Any]) -> Iterator[dict[str, Any]]:
        if self.first:
            chosen["options"]["first"] = self.first
        how = {
            "policy": self.policy,
            "fights": self.fights,
            "seed": self.seed,
            "roster": self.roster,
        }
        with self.running() as running:
            yield {**chosen, **how, "running": running}


@c.command(group, "round-robin")
def round_robin(rules: c.Ruled, swept: Swept, out: c.Charted, things: Entrants = None) -> None:
    """Fight every pair of a roster, and rank it."""
    with swept.arguments(rules.arguments()) as how:
        result = oddsmith.sweep.round_robin(things or [], **how)
    out.emit(result)


@c.command(group)
def vary(
    rules: c.Ruled,
    party: c.Carried,
    swept: Swept,
    out: c.Charted,
    sides: c.Sides,
    dials: Annotated[
        list[str],
        Option(
            "--vary",
            help="Like Wolf.count=1..8, a.hp=2..10:2, Wolf.damage=d6,d8, "
            "b.ability=fearless, Zubat.level=5..20:5 or boosts=pool,step. Repeats.",
        ),
    ],
    until: Annotated[str | None, Option(help="Find where A loses this often, as in 25%.")] = None,
) -> None:
    """Vary a head count, a stat, a damage die, an ability, a level or an option."""
    from oddsmith.registry import read_settings

    a, b, chosen = party.sides(sides, rules)
    values = {dial: str(value) for dial, value in read_settings(dials).items()}
    with swept.arguments(chosen) as how:
        result = oddsmith.sweep.vary(a, b, values, until=_share(until) if until else None, **how)
    out.emit(result)


@c.command(group)
def compare(
    rules: c.Ruled,
    swept: Swept,
    out: c.Charted,
    things: Annotated[
        list[str] | None, Argument(help="A... vs B... [then C...], or a roster.")
    ] = None,
    against: Annotated[
        list[str] | None, Option(help="The old rules; repeats. By default, the preset.")
    ] = None,
) -> None:
    """Set two sets of rules side by side, on the same fights."""
    a, b = c.sides(things) if things else ([], None)
    first, *then = c.split(b or [], ("then",))
    if b and not all([first, *then]):
        raise UnreadableError("Put foes on each side of then: Poacher vs Wolf then 2x Footpad.")
    with swept.arguments(rules.arguments()) as how:
        result = oddsmith.sweep.compare(
            a, first or None, then=then, against=c.named_rules(against), **how
        )
    out.emit(result)


def _share(text: str) -> float:
    from oddsmith.api.design import OF_A_FIGHT

    with located("--until"):
        return OF_A_FIGHT["loss"].read(text)
