"""Lines that only name creatures which we know: `Wolf`, `2x Poacher (hirelings)`, `3 Wolves`."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from oddsmith.engine.contract import HeadCount
from oddsmith.engine.fight import Member
from oddsmith.errors import OddsmithError, UnknownNameError, UnreadableError
from oddsmith.games.stat_lines import hide, split
from oddsmith.rosters.counts import (
    NUMBER,
    Counted,
    head_count,
    looks_counted,
    rolled_times,
    singulars,
    without_count,
)
from oddsmith.rosters.roster import Gravity, Roster
from oddsmith.rosters.text.blocks import Part
from oddsmith.rosters.text.lines import Kind, Line
from oddsmith.rosters.text.titles import heads_many, is_title
from oddsmith.words import fold, quoted

Find = Callable[[str], list[Member]]

_LONGEST = 300
_MOST_SUGGESTIONS = 10
_ASIDE = re.compile(r"(.+?) ?(?:\(([^()]*)\)|(?: [-–—#] |: )(.*))")
_PLUS = re.compile(r" \+ ?(?!\d*d\d|\d+\b(?! ?[A-Za-z]{2}))|\+ ?(?=[a-z]{2})")
_COUNTED = re.compile(r"(?:\d{0,2}d)?\d{1,30} ?[x×] ?[^\W\d][^.:(]{0,60}(?:\([^\d()]*\))?")


class Known:
    """Looks up the creatures that a text may name without describing them. This base knows none.

    With `own_first`, as in an adventure, a name means the text's own creature if it has one.
    """

    own_first = False

    def named(self, name: str) -> list[Member]:
        return []

    def suggestion(self, name: str) -> str:
        return " Names are looked up only in a file that is given by itself."


NOBODY = Known()


class Named(NamedTuple):
    members: list[Member]
    counted: Counted
    aside: str = ""


def with_additions(text: str) -> tuple[str, list[str]]:
    """Split `Wolf + fearless + regenerates 2` into the name and each thing that is added."""
    name, *more = split(text, _PLUS, hide(text, strict=False))
    return name, list(filter(None, more))


def named_in(text: str, find: Find) -> list[Named]:
    """The creatures of one name or a list of names; nothing unless every name is known."""
    text = text.strip(" ,;")
    if not text or len(text) > _LONGEST or text.endswith(":"):
        return []
    if one := _one(text, find):
        return [one]
    found = []
    several = re.split(r"(?: ?[,;&] (?:and )?| and )(?:an? )?", text)
    for each in several if several[1:] else ():
        if not (one := _one(each, find)):
            return []
        found.append(one)
    return found


def _one(text: str, find: Find) -> Named | None:
    if members := find(text):
        return Named(members, Counted(1, text))
    counted = head_count(text, certain=True)
    rolled, plural = rolled_times(counted.name)
    if plural != text:
        for name in (plural, *singulars(plural)):
            if members := find(name):
                return Named(with_head_count(members, rolled), counted)
    aside = _ASIDE.fullmatch(text)
    # Without a head count, "Wolf: it bites" is prose; with a score, it is a stat line.
    if not aside or re.search(r"\d ?[a-z]{2,3}\b|d\d|\w \d", aside[2] or aside[3] or "", re.I):
        return None
    found = _one(aside[1], find) if aside[2] or without_count(text) != text else None
    return found._replace(aside=aside[2] or aside[3]) if found else None


def with_head_count(members: list[Member], count: HeadCount | None) -> list[Member]:
    if count is None:
        return members
    if len(members) != 1 or members[0].creature.head_count:
        raise UnreadableError(f"A rolled head count such as {count}x is for one creature.")
    return [Member(replace(members[0].creature, head_count=count))]


def add_named(roster: Roster, place: str, found: Sequence[Named]) -> None:
    for members, (count, _, remark), aside in found:
        for member in members:
            roster.add(member.creature, notes=[aside], team=member.team, count=count)
        if remark:
            roster.warn(Gravity.DOUBT, place, remark)


class Names:
    """Finds the lines that name creatures, and looks them up: among the `described` first."""

    def __init__(self, known: Known, described: Roster | None, source: str) -> None:
        self._known, self._described, self._source = known, described or Roster(source), source
        self.lines: set[int] = set()
        self._unknown = 0

    def are_known(self, text: str) -> bool:
        try:
            return bool(named_in(text, self._named))
        except OddsmithError:
            return True  # the fault is told when it is looked up

    def find(self, parts: Sequence[Part]) -> None:
        """Note in `lines` which lines are names. A table of encounters must summon nobody."""
        lines = [part for part in parts if isinstance(part, Line)]
        for (is_list, _), run in groupby(
            enumerate(lines), lambda pair: (pair[1].is_item, pair[1].number - pair[0])
        ):
            together = [line for _, line in run]
            names = [line for line in together if self._is_name(line)]
            if is_list and self._known.own_first and 2 * len(names) >= len(together):
                # In a room, one mistyped creature must not hide the rest.
                names = [line for line in together if line in names or _is_like_a_name(line)]
            elif is_list and len(names) < len(together):
                names = [line for line in names if looks_counted(line.text)]
            labels = [line.number for line in together if line.text.endswith(":")]
            self.lines.update(
                line.number
                for line in names
                # Under "Loot:", 3x Torch is no mistyped creature.
                if not labels or line.number < labels[0] or self.are_known(line.text)
                if not self._is_unreadable(line.text)
            )

    def _is_unreadable(self, text: str) -> bool:
        """Whether it names one of the text's own creatures, whose fault is told already."""
        name = re.sub(rf"^{NUMBER}x? ", "", text, flags=re.I)
        return any(fold(each) in self._described.unreadable for each in (name, *singulars(name)))

    def _named(self, name: str) -> list[Member]:
        return self._described.named(name) or self._known.named(name)

    def _is_name(self, line: Line) -> bool:
        if line.kind in (Kind.HEADING, Kind.ROW) or line.bold:
            return False
        return self.are_known(line.text) or bool(_COUNTED.fullmatch(line.text) and not line.is_item)

    def looked_up(self, parts: Sequence[Roster | Line]) -> Iterator[Roster | Line]:
        """The parts, with each line that is a name replaced by its creatures."""
        own = Roster(self._source)
        own.members = [each for part in parts if isinstance(part, Roster) for each in part.members]
        free = {part.number: part for part in parts if isinstance(part, Line)}
        names = self.lines & free.keys()
        among_prose = any(line.text.endswith(".") for line in free.values())
        for part in parts:
            if isinstance(part, Line) and (part.number in names or _is_beside(part, names)):
                yield self._creatures(part, own, among_prose)
            else:
                yield part

    def _creatures(self, line: Line, own: Roster, among_prose: bool) -> Roster:
        roster = Roster(self._source)
        with roster.row(line.place):
            found = named_in(line.text, lambda name: own.named(name) or self._named(name))
            if not found:
                self._unknown += 1
                name = without_count(line.text.strip(" ,;"))
                near = self._known.suggestion(name) if self._unknown < _MOST_SUGGESTIONS else ""
                raise unknown(name, near)
            add_named(roster, line.place, found)
            names = [each.members[0].creature.name for each in found]
            if all(map(self._described.named, names)):
                return roster
            if any(map(own.named, names)):
                text = "comes on top of the one that the text describes"
                roster.warn(Gravity.DOUBT, line.place, f"{quoted(line.text)} {text}.")
            elif among_prose and not _COUNTED.fullmatch(line.text):
                text = "is taken for the creature of that name that Oddsmith knows"
                roster.warn(Gravity.DOUBT, line.place, f"{quoted(line.text)} {text}.")
        return roster


def unknown(name: str, suggestion: str) -> UnknownNameError:
    return UnknownNameError(f"There is no creature called {quoted(name)}.{suggestion}")


def _is_like_a_name(line: Line) -> bool:
    return looks_counted(line.text) or (line.text[0].isupper() and is_title(line))


def _is_beside(line: Line, names: set[int]) -> bool:
    """Whether this is a short line next to a name, and so one more name, though unknown."""
    touches = not names.isdisjoint((line.number - 1, line.number + 1))
    is_label = line.text.endswith(":") or line.bold or line.kind != Kind.TEXT
    return touches and not is_label and is_title(line) and not heads_many(line.text)
