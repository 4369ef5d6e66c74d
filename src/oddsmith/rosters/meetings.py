"""Who is met where in an adventure, by name and number."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from oddsmith.engine.contract import HeadCount
from oddsmith.rosters.counts import checked, rolled_times

NOBODY = "nobody"


class Foes(NamedTuple):
    """So many of a creature, as digits or dice. `which` tells apart unlike ones of one name."""

    name: str
    number: str = "1"
    which: int = 0

    def __str__(self) -> str:
        return self.name if self.number == "1" else f"{self.number}x {self.name}"

    @property
    def heads(self) -> int | HeadCount:
        return rolled_times(f"{self.number}x one")[0] or checked(int(self.number))


LineUp = tuple[Foes, ...]


class Meeting(NamedTuple):
    """A room and who is in it, which may be nobody; or some who are met outside any room.

    If the `text` leaves a doubt, `foes` is the best guess and `others` are the other readings.
    """

    name: str
    is_a_room: bool
    foes: LineUp
    place: str = ""
    others: tuple[LineUp, ...] = ()
    text: str = ""
    is_answered: bool = False


def in_words(foes: Iterable[Foes]) -> str:
    """A line-up as it is stored and offered. A name may have a comma in it."""
    return "; ".join(map(str, foes))


def from_words(words: str) -> LineUp:
    found = (re.fullmatch(r"(?:([\dd+-]+)x )?(.+)", each) for each in words.split("; "))
    return tuple(Foes(each[2], each[1] or "1") for each in found if each)
