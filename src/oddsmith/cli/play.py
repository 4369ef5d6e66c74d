"""The `play` commands."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from typer import Argument, Option, Typer

import oddsmith
from oddsmith import files
from oddsmith.cli import common as c
from oddsmith.cli.progress import progress
from oddsmith.engine.rules import Rules
from oddsmith.errors import located
from oddsmith.report import scenes
from oddsmith.table import exchange, session
from oddsmith.table.actions import Action
from oddsmith.table.live import DiceInput
from oddsmith.table.playtest import remarks
from oddsmith.table.snapshot import look

app = Typer()
group = Typer(
    no_args_is_help=True, help="Run a live fight. Every step is saved, and can be undone."
)
app.add_typer(group, name="play")

Name = Annotated[str, Argument(help="The fight's name.")]
Who = Annotated[str, Argument(help="A creature in the fight.")]
Coded = Annotated[
    list[str] | None,
    Option("--rules", metavar="FILE.py", help="The fight's rules, if they are Python. Repeats."),
]
Out = Annotated[str | None, Argument(help="A file to write, in place of printing.")]


def coded(stack: list[str] | None) -> Rules | None:
    rules = c.named_rules(stack)
    return rules if isinstance(rules, Rules) else None


@dataclass
class Stepping(c.Printed):
    faces: c.Faces = None
    seed: c.Seed = None
    python: Coded = None

    def act(
        self, name: str, action: Action, invoke: bool = True, warnings: Sequence[str] = ()
    ) -> None:
        dice_input = DiceInput(self.faces, self.seed, otherwise=invoke)
        after = session.act(name, action, dice_input, coded(self.python))
        self.emit(scenes.scene(after, warnings, tell=after.has_changed))


@c.command(group)
def new(
    rules: c.Ruled,
    party: c.Carried,
    out: c.Printed,
    name: Name,
    sides: Annotated[
        list[str] | None,
        Argument(metavar="A... [vs B...]", help="Names, stat lines or files."),
    ] = None,
    first: c.First = None,
    roster: c.Roster = None,
    faces: c.Faces = None,
    seed: c.Seed = None,
) -> None:
    """Start a fight; or with no vs, a scene that has no foe yet."""
    from oddsmith.api.reading import gather

    a, b, chosen = party.sides(sides or [], rules)
    met = gather(a, b, **chosen, roster=roster, first=first, may_lack_foes=True)
    last = look(party.last) if party.last else None
    line_up = met.line_up(may_lack_foes=True)
    snapshot = session.start(name, met.rules, line_up, DiceInput(faces, seed), last)
    out.emit(scenes.scene(snapshot, met.warnings_at_the_table()))


@c.command(group)
def move(
    step: Stepping,
    name: Name,
    actor: Who,
    move: Annotated[str, Argument(help="One of its moves, by name or number.")],
    target: Annotated[str, Argument(help="Needed if there are several foes.")] = "",
    forget: Annotated[bool, Option("--forget", help="No effect is invoked.")] = False,
    impaired: Annotated[bool, Option("--impaired", help="The attack is impaired.")] = False,
    enhanced: Annotated[bool, Option("--enhanced", help="The attack is enhanced.")] = False,
    bonus: Annotated[int | None, Option(help="In O.G.R.E.S., a situational bonus.")] = None,
) -> None:
    """Make a creature's move."""
    called = {"impaired": impaired, "enhanced": enhanced}
    circumstances = tuple(word for word, given in called.items() if given)
    circumstances += () if bonus is None else (f"{bonus:+}",)
    step.act(name, Action("move", actor, move, target, circumstances), invoke=not forget)


@c.command(group)
def auto(
    step: Stepping,
    name: Name,
    side: Annotated[str, Option(help="a or b. By default both, to the end.")] = "",
    policy: Annotated[str, Option(help="tactical, damage or random.")] = "",
) -> None:
    """Have the lab play a side until the other is to move, as one step to undo."""
    step.act(name, Action("auto", "", policy, side))


@c.command(group)
def answer(
    out: c.Printed,
    name: Name,
    words: Annotated[
        list[str] | None, Argument(help="yes or no; or dice. With none, the rest are rolled.")
    ] = None,
    python: Coded = None,
) -> None:
    """Answer a question that was left open in the browser."""
    said = " ".join(words or []).lower()
    reply = {"yes": True, "no": False, "": None}.get(said, said)
    out.emit(scenes.scene(session.answer(name, "", reply, coded(python))))


@c.command(group)
def switch(step: Stepping, name: Name, actor: Who, incoming: Who) -> None:
    """Spend a move to trade places with one of the bench."""
    step.act(name, Action("switch", actor, target=incoming))


@c.command(group)
def flee(step: Stepping, name: Name, who: Who) -> None:
    """Spend a move on a save to get away."""
    step.act(name, Action("flee", who))


@c.command(group)
def hurt(
    step: Stepping, name: Name, who: Who, amount: Annotated[str, Argument(help="Like 5 or d6.")]
) -> None:
    """Deal a wound with no Armor, as a trap does: with its overflow and its save."""
    step.act(name, Action("hurt", who, amount))


@c.command(group)
def keep(
    out: c.Printed,
    name: Name,
    party: Annotated[
        str | None,
        Option("--as", metavar="PARTY", help="By default, the kept party that they came from."),
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Replace another thing of that name.")
    ] = False,
) -> None:
    """Keep side A's survivors in the library as they are, wounds and all."""
    from oddsmith.api.parties import keep_party

    out.emit(keep_party(name, party, replace=replace))


@c.command(group)
def test(
    step: Stepping,
    name: Name,
    who: Who,
    roll: Annotated[list[str], Argument(help="DEX; or in O.G.R.E.S., 'stealth -20' or spell 3.")],
) -> None:
    """Roll a save, a check or a spell."""
    step.act(name, Action("test", who, " ".join(roll)))


@c.command(group, "set")
def set_stats(
    step: Stepping,
    name: Name,
    who: Who,
    stats: Annotated[list[str], Argument(help="Like hp=3, hp-=2, poisoned=yes or potion=1.")],
) -> None:
    """Set or change any stat, a condition, or a move's uses."""
    step.act(name, Action("set", who, " ".join(stats)))


@c.command(group)
def note(
    step: Stepping, name: Name, who: Who, text: Annotated[list[str] | None, Argument()] = None
) -> None:
    """Note a condition in your own words. With no words, clear the notes."""
    step.act(name, Action("note", who, " ".join(text or [])))


@c.command(group)
def add(
    step: Stepping,
    name: Name,
    side: Annotated[str, Argument(help="a or b.")],
    things: Annotated[list[str], Argument(help="Names, stat lines or files.")],
    roster: c.Roster = None,
) -> None:
    """Bring creatures into the fight."""
    from oddsmith.api.play import arrivals

    text, warnings = arrivals(name, c.sides(things)[0], roster)
    step.act(name, Action("add", "", text, side), warnings=warnings)


@c.command(group)
def remove(step: Stepping, name: Name, who: Who) -> None:
    """Take a creature out of the fight altogether."""
    step.act(name, Action("remove", who))


@c.command(group)
def skip(step: Stepping, name: Name, who: Who = "") -> None:
    """Skip a creature's move, or the rest of the turn."""
    step.act(name, Action("skip", who))


@c.command(group)
def turn(step: Stepping, name: Name, who: Who) -> None:
    """Let a creature move next, whoever's turn it is."""
    step.act(name, Action("turn", who))


@c.command(group)
def undo(out: c.Printed, name: Name, steps: Annotated[int, Argument()] = 1) -> None:
    """Go back one step, or several."""
    out.emit(scenes.scene(session.undo(name, steps), tell=False))


@c.command(group)
def redo(out: c.Printed, name: Name) -> None:
    """Make again the step that was last undone."""
    out.emit(scenes.scene(session.redo(name), tell=False))


@c.command(group)
def show(out: c.Printed, name: Name) -> None:
    """Show the fight now."""
    out.emit(scenes.scene(look(name), tell=False))


@c.command(group)
def odds(
    out: c.Charted,
    name: Name,
    policy: c.Policy = None,
    fights: c.Fights = None,
    seed: c.Seed = None,
    python: Coded = None,
) -> None:
    """Give the odds from here, and the best move."""
    from oddsmith.api.play import odds_from_here

    with progress("fights") as advance:
        verdict = odds_from_here(
            name, coded(python), policy=policy, fights=fights, seed=seed, progress=advance
        )
    out.emit(verdict)


@c.command(group)
def prompt(name: Name, python: Coded = None) -> None:
    """Play at a prompt, with completion and reminders."""
    from oddsmith.cli.prompt import Prompt

    Prompt(name, coded(python)).run()


@c.command(group, "list")
def list_fights(out: c.Printed) -> None:
    """List the saved fights."""
    from oddsmith.api.play import saved_fights

    out.emit(saved_fights())


@c.command(group)
def delete(out: c.Printed, name: Name) -> None:
    """Delete a fight for good."""
    session.delete(name)
    out.emit_text("message", f"Deleted {name}.\n")


@c.command(group)
def log(out: c.Printed, name: Name, file: Out = None) -> None:
    """Write the fight out as a readable log."""
    out.emit_or_write("log", scenes.log(look(name, story=-1)), file)


@c.command(group)
def results(
    out: c.Charted,
    names: Annotated[
        list[str] | None, Argument(help="Fights and scenes. By default, all that are saved.")
    ] = None,
    python: Coded = None,
) -> None:
    """Sum the rolls of a playtest, beside what was expected of them."""
    out.emit(oddsmith.results(*names or (), rules=coded(python)))


@c.command(group)
def remark(
    out: c.Printed,
    name: Name,
    text: Annotated[list[str] | None, Argument(help="What they thought of the rules.")] = None,
    by: Annotated[str, Option(help="Who said it.")] = "",
    remove: Annotated[int | None, Option(metavar="N", help="Remove the Nth remark.")] = None,
) -> None:
    """Add a player's remark to the results."""
    after = session.arrange(name, remarks.change(" ".join(text or []), by, remove))
    told = (f"{n}. {it.by}: {it.text}\n" for n, it in enumerate(after.desk.remarks, 1))
    out.emit_text("remarks", "".join(told) or "No remark is left.\n")


@c.command(group)
def export(out: c.Printed, name: Name, file: Out = None) -> None:
    """Write the fight as JSON, every step included."""
    # It is one JSON object with or without --json.
    (out if file else c.Printed()).emit_or_write(
        "", json.dumps(exchange.exported(name)) + "\n", file
    )


@c.command(group, "import")
def import_fight(
    out: c.Printed,
    file: Annotated[str, Argument(help="A file from export.")],
    name: Annotated[str | None, Argument(help="A new name for it.")] = None,
) -> None:
    """Bring in an exported fight."""
    text = files.read_text(file, exchange.LARGEST_EXPORT)
    with located(file):
        snapshot = exchange.imported(text, name)
    out.emit(scenes.scene(snapshot, tell=False))
