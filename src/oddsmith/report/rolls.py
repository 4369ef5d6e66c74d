"""A roll, with every die."""

from collections.abc import Sequence
from dataclasses import dataclass

from oddsmith.notation.parser import Expression
from oddsmith.notation.reading import in_words, shown
from oddsmith.notation.roller import Die, Thrown
from oddsmith.notation.tree import Value
from oddsmith.report.blocks import Block, Sheet, Text
from oddsmith.report.result import Fields, Result


@dataclass(frozen=True, kw_only=True, repr=False)
class Roll(Result):
    """`total` and `dice` are those of the first roll. `totals` has each, if it was rolled again."""

    total: Value
    totals: list[Value]
    reading: str
    comment: str
    dice: list[Fields]
    method: str = "rolled"


def roll_result(expression: Expression, rolls: Sequence[tuple[Value, list[Thrown]]]) -> Roll:
    reading = in_words(expression.tree)
    about = f"  ({expression.comment})" if expression.comment else ""
    blocks: list[Block] = []
    for total, thrown in rolls:
        blocks.append(Text(f"{expression.text} = {shown(total)}{about}", "lead"))
        blocks += (Text(f"{each.node.text}: {_dice(each)}") for each in thrown)
    totals = [int(total) if total == int(total) else total for total, _ in rolls]
    return Roll(
        total=totals[0],
        totals=totals,
        reading=reading,
        comment=expression.comment,
        dice=[
            Fields(
                of=each.node.text,
                value=die.value,
                faces=die.faces,
                dropped=die.dropped,
                rerolled=bool(die.rerolled),
                exploded=die.exploded,
            )
            for each in rolls[0][1]
            for die in each.dice
        ],
        _blocks=[*blocks, Text(f"Read as: {reading}.", "note")],
        _sheet=Sheet(("roll", "total"), list(enumerate(totals, 1))),
    )


def _dice(thrown: Thrown) -> str:
    def told(die: Die) -> str:
        lost, kept = die.faces[: die.rerolled], die.faces[die.rerolled :]
        notes = [f"rerolled from {' then '.join(map(shown, lost))}"] if lost else []
        if kept != [die.value]:
            notes.append(f"rolled {'+'.join(map(shown, kept))}")
        if die.exploded:
            notes.append("exploded")
        if die.dropped:
            notes.append("dropped")
        if thrown.node.scores and die.worth:
            notes.append(f"counts {shown(die.worth)}")
        return f"{shown(die.value)} ({', '.join(notes)})" if notes else shown(die.value)

    return ", ".join(map(told, thrown.dice)) or "no dice"
