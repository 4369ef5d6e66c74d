"""The first screen of a report: yes or no by the designer's goals, why, and what to change."""

import re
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


def answer(
    found: Assessment, evidence: Sequence[str], are_the_posts: bool, unmended: str = ""
) -> Answer:
    """`evidence` is the few findings behind it, and `unmended` any that the mend leaves standing.

    The goals `are_the_posts`, or else the user's.
    """
    met = sum(each.is_met for each in found.before)
    is_sound, aims = met == len(found.before), counted(len(found.before), "aim")
    whose = f"the post's {aims}" if are_the_posts else f"your {aims}"
    verdict, share = ("Yes", "") if is_sound else ("No", f"{met} of ")
    lead = f"{verdict}: these rules meet {share}{whose}."
    advice = [] if is_sound or not found.mend else list(_advice(found.rules, found.mend))
    whole = goals.goals(found)
    rulings = ["How near to an aim is near enough is our ruling."] if are_the_posts else []
    blocks: list[Block] = [
        Text(lead, "lead"),
        *(Text(f"- {line}") for line in evidence),
        *(Text(line, "plain" if at else "lead") for at, line in enumerate(advice)),
        *([Text(unmended)] if unmended else []),
        goals.table(found),
        *notes(" ".join([*rulings, goals.method(found)])),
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
        gist = re.split("[.:;]", rules.option(name.partition(".")[0]).meaning)[0]
        was = f" (was {rules.value_of(name)})" if isinstance(value, int) else ""
        yield f"- {gist}: set {front().in_a_file(name, value)}{was}."
