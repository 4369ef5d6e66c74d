"""The first screen of a report: yes or no by the designer's goals, why, and what to change."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from oddsmith.engine.rules import Rules
from oddsmith.front import front
from oddsmith.report.blocks import Block, Text, notes
from oddsmith.report.design import goals
from oddsmith.report.result import Fields
from oddsmith.studies.goals.mending import Assessment, Mend
from oddsmith.words import counted, listed, quoted


class Answer(NamedTuple):
    """The blocks that open a report, and the same as its JSON has them."""

    blocks: list[Block]
    fields: Fields


def answer(found: Assessment, evidence: Sequence[Block], are_the_posts: bool) -> Answer:
    """`evidence` is the few findings behind it. The goals `are_the_posts`, or else the user's."""
    met = sum(each.is_met for each in found.before)
    is_sound, aims = met == len(found.before), counted(len(found.before), "aim")
    whose = f"the post's {aims}" if are_the_posts else f"your {aims}"
    lead = f"Yes: they meet {whose}." if is_sound else f"No: they meet {met} of {whose}."
    advice = [] if is_sound or not found.mend else list(_advice(found.rules, found.mend))
    whole = goals.goals(found)
    blocks: list[Block] = [
        Text(f"Do these rules do what they set out to? {lead}", "lead"),
        *evidence,
        *(Text(line, "plain" if at else "lead") for at, line in enumerate(advice)),
        goals.table(found),
        *notes(
            ("How near is near enough is our ruling. " if are_the_posts else "")
            + goals.method(found)
        ),
    ]
    return Answer(blocks, Fields(text=lead, met=is_sound, goals=whole.goals, mend=whole.mend))


def _advice(rules: Rules, mend: Mend) -> Iterator[str]:
    if not mend.changes:
        yield "We have no change to recommend: none that was tried does better."
        return
    unmet = [quoted(each.goal.name, 80) for each in mend.after if not each.is_met]
    meets = f"meets all but {listed(unmet)}" if unmet else "meets them all"
    yield f"We recommend this change, which {meets}:"
    for name, value in mend.changes.items():
        meaning = rules.option(name.partition(".")[0]).meaning.partition(". ")[0].removesuffix(".")
        setting = front().in_a_file(name, value)
        yield f"- {meaning}. Set {setting}; it is {rules.value_of(name)} now."
