"""The commands `tune` and `goals`."""

from shlex import quote
from typing import Annotated

from typer import Argument, Option, Typer

import oddsmith
from oddsmith import files
from oddsmith.cli import common as c
from oddsmith.cli.sweeps import Shared
from oddsmith.errors import UnreadableError

app = Typer()


@c.command(app)
def tune(
    rules: c.Ruled,
    party: c.Carried,
    shared: Shared,
    out: c.Charted,
    sides: c.Sides,
    want: Annotated[
        str,
        Option(metavar="MEASURE=N", help="Like somebody_down=33%, win=1/2 or rounds=4."),
    ],
    hold: Annotated[
        list[str] | None,
        Option(metavar="WHAT", help="Keep this as it is: count, HP, Ogre or Ogre.die. Repeats."),
    ] = None,
    keep: Annotated[
        str | None, Option(metavar="NAME", help="Keep a proposal in the library, as an encounter.")
    ] = None,
    pick: Annotated[int, Option(metavar="N", help="The proposal to keep.")] = 1,
    first: c.First = None,
    policy: c.Policy = None,
    seed: Annotated[int, Option(help="For fights that are sampled.")] = 0,
    roster: c.Roster = None,
) -> None:
    """Change side B as little as possible, to get the fight that you want."""
    from oddsmith.api.design import keep_proposal

    a, b, chosen = party.sides(sides, rules)
    with shared.running() as running:
        how = {"first": first, "policy": policy, "seed": seed, "roster": roster, **chosen}
        result = oddsmith.tune(a, b, want=want, hold=hold or (), running=running, **how)
    kept = keep_proposal(result, keep, pick) if keep else None
    out.emit(result)
    if kept and not out.as_json:
        out.emit_text(
            "message", f"\n{kept} To play it: oddsmith play new NAME {quote(keep or '')}\n"
        )


@c.command(app)
def goals(
    rules: c.Ruled,
    shared: Shared,
    out: c.Charted,
    file: Annotated[str | None, Argument(metavar="FILE", help="The goals, as TOML.")] = None,
    mend: Annotated[
        bool, Option("--mend", help="Find the smallest change that meets them all.")
    ] = False,
    write: Annotated[
        str | None, Option(metavar="FILE", help="Save the mend as house rules.")
    ] = None,
    new: Annotated[bool, Option("--new", help="Write an example to edit.")] = False,
    seed: Annotated[int, Option(help="For fights that are sampled.")] = 0,
) -> None:
    """Test your goals for a set of rules, and mend the rules to meet them."""
    if new:
        from oddsmith.api.design import starter_goals

        if file and files.exists(file):
            raise UnreadableError(f"{file} is there already. Choose another name for the example.")
        out.emit_or_write("goals", starter_goals(rules.arguments()["rules"]), file)
        return
    if not file:
        raise UnreadableError("Name a goals file. For an example to edit: goals --new goals.toml")
    files.will_write(write)
    with shared.running() as running:
        how = {"seed": seed, "running": running, **rules.arguments()}
        result = oddsmith.goals(file, mend=mend or bool(write), **how)
    if write and result.mend:
        files.write(write, result.mend.house_rules)
    out.emit(result)
    if write and not out.as_json:
        out.emit_text("message", f"\nWrote {write}. Give it to any command with --rules.\n")
