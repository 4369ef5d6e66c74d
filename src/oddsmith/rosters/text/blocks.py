"""Blocks: the runs of lines that one reader takes, and the creatures that it finds in them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from oddsmith.rosters.roster import Roster
from oddsmith.rosters.text.lines import Line


@dataclass
class Entry:
    """A stat line that the game has yet to read, since the lines around it may add to it.

    `line` is set if it stands in running text, where it takes notes from the lines below.
    """

    place: str
    stats: str
    name: str = ""
    notes: list[str] = field(default_factory=list)
    team: str = ""
    count: int = 1
    line: Line | None = None
    # A head count in front of nameless scores, which goes with the title.
    number: str = ""
    title: Line | None = None
    # Its scores are in brackets after its name, in the course of a sentence.
    is_in_a_sentence: bool = False
    introduction: list[str] = field(default_factory=list)
    # What `show` printed under it: its notes, and the sentences that are already counted.
    remarks: list[str] = field(default_factory=list)
    readings: list[tuple[str, str]] = field(default_factory=list)


def described(name: str, text: str) -> str:
    """A note on an item or an attack, with any critical damage tied to it by name."""
    before, *critical = re.split(r"\bcritical damage ?: ?", text, maxsplit=1, flags=re.I)
    said = [": ".join(filter(None, [name, before.strip()]))] if before.strip() else []
    tied = (
        f"Critical damage ({name}): {each}" if name else f"Critical damage: {each}"
        for each in critical
    )
    return ". ".join([*(each.rstrip(".") if critical else each for each in said), *tied])


Part = Entry | Roster | Line


def line_of(part: Part) -> Line | None:
    """The line that a part starts on, if it stands in running text."""
    return part.line if isinstance(part, Entry) else part if isinstance(part, Line) else None


class Block(NamedTuple):
    """What a reader found in some lines. `end` is the index of the line after them."""

    end: int
    found: Sequence[Part] = ()


# Given the index of a line, the block that starts there, if it is of the reader's kind.
Reader = Callable[[int], Block | None]
