"""The commands `fight`, `attack`, `show`, `dex` and `rules`."""

from typing import Annotated

from typer import Argument, Option, Typer

import oddsmith
from oddsmith import files
from oddsmith.cli import common as c
from oddsmith.cli.answering import Answering, Replying
from oddsmith.cli.progress import progress
from oddsmith.errors import OddsmithError
from oddsmith.report.result import Result

app = Typer()


@c.command(app)
def fight(
    rules: c.Ruled,
    party: c.Carried,
    judged: c.Judged,
    answering: Answering,
    out: c.Charted,
    sides: c.Sides,
    policy_a: Annotated[str | None, Option(help="The policy of side A alone.")] = None,
    policy_b: Annotated[str | None, Option(help="The policy of side B alone.")] = None,
    story: Annotated[bool, Option("--story", help="Also narrate one fight, die by die.")] = False,
    faces: c.Faces = None,
) -> None:
    """Say who wins a fight, and what to play."""
    a, b, chosen = party.sides(sides, rules)
    how = chosen | judged.arguments()
    how["policy"] = policy_a or judged.policy, policy_b or judged.policy
    how |= {"story": story, "faces": faces}

    def verdict(answers: dict[str, str]) -> Result:
        with progress("fights") as advance:
            return oddsmith.fight(a, b, **how, progress=advance, answers=answers)

    answering.emit(out, chosen["rules"], verdict)


@c.command(app)
def attack(
    rules: c.Ruled,
    dice: c.Rolling,
    out: c.Charted,
    die: Annotated[str, Argument(help="The damage, such as d6, d8+d8 or 2d4.")],
    boost: Annotated[int, Option(help="The net boost, such as 2 or -1.")] = 0,
    threshold: Annotated[int, Option(help="An accuracy or evasion result already recorded.")] = 0,
    accuracy: Annotated[int, Option(help="Steps of lowered accuracy, not yet rolled.")] = 0,
    evasion: Annotated[int, Option(help="Steps of raised evasion, not yet rolled.")] = 0,
    armor: Annotated[int, Option(help="The target's Armor.")] = 0,
) -> None:
    """Give the odds of one attack, or roll it."""
    result = oddsmith.attack(
        die,
        boost=boost,
        threshold=threshold,
        accuracy=accuracy,
        evasion=evasion,
        armor=armor,
        **dice.arguments(),
        **rules.arguments(),
    )
    out.emit(result)


@c.command(app)
def show(
    rules: c.Ruled,
    answering: Replying,
    out: c.Printed,
    things: Annotated[list[str] | None, Argument(help="Names, stat lines or files.")] = None,
    roster: c.Roster = None,
    toml: Annotated[
        bool, Option("--toml", help="Print them as a roster or encounter file.")
    ] = False,
    markdown: Annotated[
        bool, Option("--markdown", help="Print them as stat blocks in Markdown.")
    ] = False,
    html: Annotated[
        str | None, Option(metavar="FILE", help="Save them as a page of stat blocks to print.")
    ] = None,
) -> None:
    """Print creatures exactly as they are understood."""
    a, b = c.sides(things) if things else ([], None)
    if toml and (markdown or html):
        raise OddsmithError("--toml cannot go with --markdown or --html. Ask for one at a time.")
    if answering.replies and (toml or markdown or html):
        raise OddsmithError("--answer cannot go with --toml, --markdown or --html. Give it first.")
    if markdown or html:
        # Made here, it refuses a bad name for the page before anything is read.
        page = c.Charted(out.as_json, html=html)
        blocks = oddsmith.stat_blocks(a, b or [], roster=roster, **rules.arguments())
        if markdown and not out.as_json:
            if html:
                blocks.save_html(html)
            out.emit_text("markdown", blocks.markdown, blocks.warnings)
        else:
            page.emit(blocks)
    elif toml:
        from oddsmith.api.reading import to_toml

        text, warnings = to_toml(a, b, roster=roster, **rules.arguments())
        out.emit_text("toml", text, warnings)
    else:
        answers = answering.answers()
        out.emit(oddsmith.show(a, b or [], roster=roster, answers=answers, **rules.arguments()))


@c.command(app)
def dex(
    rules: c.Ruled,
    out: c.Printed,
    words: Annotated[list[str] | None, Argument(help="Parts of a name, or types.")] = None,
    everything: Annotated[bool, Option("--all", help="List every match.")] = False,
    toml: Annotated[
        bool, Option("--toml", help="Print every matching species as a roster.")
    ] = False,
) -> None:
    """Search the species and moves of the video games."""
    limit = None if everything or toml else 20
    found = oddsmith.dex(" ".join(words or []), limit=limit, **rules.arguments())
    if toml:
        from oddsmith.api.reading import to_toml

        # The brackets ask for the dex's species, even where a starter has the same name.
        out.emit_text(
            "toml", to_toml([f"{each.name}[]" for each in found.creatures], **rules.arguments())[0]
        )
    else:
        out.emit(found)


@c.command(app, "rules")
def rulebook(
    rules: c.Ruled,
    out: c.Printed,
    file: Annotated[str | None, Argument(help="With --new, a file to write.")] = None,
    new: Annotated[bool, Option("--new", help="Write a house-rules file to start from.")] = False,
    code: Annotated[bool, Option("--code", help="List the rules that Python can replace.")] = False,
) -> None:
    """List every option, with its default, meaning and standing."""
    from oddsmith.registry import find_rules
    from oddsmith.report.house_rules_file import starter_file
    from oddsmith.report.listings import replaceable

    chosen = rules.arguments()
    if not new:
        book = oddsmith.rules(chosen["rules"] or file, options=chosen["options"])
        out.emit(replaceable(book) if code else book)
    elif file and files.exists(file):
        raise OddsmithError(f"{file} already exists. Choose another name.")
    else:
        out.emit_or_write("toml", starter_file(find_rules(**chosen)), file)
