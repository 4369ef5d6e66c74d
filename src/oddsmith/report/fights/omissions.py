"""What a verdict leaves out: all of it, and the part that could change the fight."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from oddsmith.engine.contract import Creature, Side
from oddsmith.engine.fight import Fighter
from oddsmith.engine.rules import Rules
from oddsmith.report.blocks import Block, Text
from oddsmith.studies.questions import Weighed
from oddsmith.words import counted

_MOST_CREATURES, _LONGEST = 12, 400
_A_FEW, _SHORT = 4, 140


class Omissions(NamedTuple):
    """What was left out. `not_counted` and `may_matter` have an entry for each such creature."""

    not_counted: list[str]
    may_matter: list[str]
    blocks: list[Block]
    small_print: str


def weighty_notes(rules: Rules, creature: Creature) -> list[str]:
    """What is not counted of a creature for sure, and could change a fight."""
    found = [each.text for each in creature.questions]
    found += (text for note in creature.not_counted for text in rules.game.may_matter(note))
    return list(dict.fromkeys([*found, *rules.game.left_out(creature, rules)]))


def omissions(
    rules: Rules, fighters: Iterable[Fighter], questions: Sequence[Weighed] = ()
) -> Omissions:
    """The blocks leave out the text of these questions, which a result tells of by themselves."""
    cast = {
        (f.side, f.creature.name or f.side.name, f.creature.not_counted): f.creature
        for f in fighters
    }
    weighty, told, flavour = [], [], 0
    for (side, name, notes), creature in cast.items():
        asked = [it.asked.question.text for it in questions if it.asked.owner.name == creature.name]
        others = [text for text in weighty_notes(rules, creature) if not _overlaps(text, asked)]
        weighty += [_entry(name, [*asked, *others])] if asked or others else []
        told += [(side, name, others)] if others else []
        flavour += sum(not _overlaps(note, [*asked, *others]) for note in notes)
    lines = _lines(told[:_MOST_CREATURES])
    if more := told[_MOST_CREATURES:]:
        lines.append(f"- And {counted(len(more), 'more creature')}.")
    summary = ["what is listed under the headline"] if lines else []
    summary += [f"{counted(flavour, 'note')} of flavour"] if flavour else []
    return Omissions(
        not_counted=sorted({_entry(name, notes) for _, name, notes in cast if notes}),
        may_matter=sorted(set(weighty)),
        blocks=[Text(line) for line in ("Not counted, and may matter:", *lines) if lines],
        small_print=f"Not counted: {', and '.join(summary) or 'nothing'}.",
    )


def _overlaps(text: str, others: Iterable[str]) -> bool:
    return any(text in other or other in text for other in others)


def _lines(weighty: Sequence[tuple[Side, str, list[str]]]) -> list[str]:
    """A line for each creature; or where many have a few words each, for each side."""
    if len(weighty) <= _A_FEW or any(len(cut_short(notes)) > _SHORT for _, _, notes in weighty):
        return [f"- {name}, side {side.name}: {cut_short(notes)}" for side, name, notes in weighty]
    entries = {
        side: [_entry(n, notes) for its, n, notes in weighty if its == side] for side in Side
    }
    return [f"- Side {side.name}: {', '.join(each)}." for side, each in entries.items() if each]


def _entry(name: str, notes: Sequence[str]) -> str:
    return f"{name} ({', '.join(note.rstrip('.') for note in notes)})"


def cut_short(notes: list[str]) -> str:
    shown: list[str] = []
    for note in notes:
        if shown and len("; ".join([*shown, note])) > _LONGEST:
            break
        shown.append(note.rstrip("."))
    more = len(notes) - len(shown)
    return "; ".join([*shown, f"and {more} more"] if more else shown) + "."
