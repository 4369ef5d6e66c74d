"""Look names up in the user's library. One that cannot be opened is a warning, and has no names."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from oddsmith import catalogue
from oddsmith.catalogue import (
    ADVENTURE,
    ANSWERS,
    HOUSE_RULES,
    Label,
    SpoiledEntryError,
    StoredEntry,
)
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError, located
from oddsmith.front import Argument, hint
from oddsmith.rosters.roster import LONGEST_NAME, Roster
from oddsmith.words import fold

if TYPE_CHECKING:
    from oddsmith.rosters.library.entries import Kept

T = TypeVar("T")
Sides = tuple[list[Member], list[Member]]

# Every line of a document may be a name. Past this many, one list of the names is cheaper.
_ONE_BY_ONE = 200


class Library:
    """It remembers what it has found, so that one command sees one version of each entry."""

    def __init__(self) -> None:
        self.fault = ""
        self._rows: dict[str, StoredEntry | None] = {}
        self._sides: dict[tuple[str, Rules], Sides] = {}
        self._rosters: dict[tuple[str, Rules], Roster] = {}

    def row(self, name: str) -> StoredEntry | None:
        if len(name) > 2 * LONGEST_NAME:
            return None
        if (key := fold(name)) not in self._rows:
            if len(self._rows) > _ONE_BY_ONE and key not in self._labels:
                return None
            self._rows[key] = self._unless_faulty(lambda: catalogue.find(name))
        return self._rows[key]

    def entry(self, name: str) -> "Kept | None":
        if not (row := self.row(name)):
            return None
        from oddsmith.rosters.library.entries import from_row

        return from_row(row)

    def sides(self, name: str, rules: Rules) -> Sides:
        """Both are empty if this game has no such entry. Only an encounter has a second."""
        row = self.row(name)
        if not row or not _is_for(row, rules):
            return [], []
        if (row.name, rules) not in self._sides and (entry := self.entry(name)):
            with located(f"{row.name}, in your library"):
                self._sides[row.name, rules] = entry.sides(rules)
        a, b = self._sides[row.name, rules]
        return list(a), list(b)

    def roster(self, name: str, rules: Rules) -> Roster | None:
        """The creatures of an entry for this game, with any rooms."""
        row = self.row(name)
        if not row or not _is_for(row, rules):
            return None
        if (row.name, rules) not in self._rosters and (entry := self.entry(name)):
            with located(f"{row.name}, in your library"):
                self._rosters[row.name, rules] = entry.roster(rules)
        return self._rosters[row.name, rules]

    def adventure(self, name: str, rules: Rules) -> Roster | None:
        row = self.row(name)
        return self.roster(name, rules) if row and row.kind == ADVENTURE else None

    def adventures(self, rules: Rules) -> Iterator[Roster]:
        """Each that is for this game and is not damaged."""
        for name in self.names(rules, ADVENTURE):
            with suppress(OddsmithError):
                yield from filter(None, [self.roster(name, rules)])

    def names(self, rules: Rules | None, kind: str = "") -> list[str]:
        labels = (label for label in self._labels.values() if kind in ("", label.kind))
        return [label.name for label in labels if _is_for(label, rules)]

    def why_not(self, name: str, rules: Rules) -> str:
        """A sentence, if the library has this name but it is no creature of these rules."""
        row = self.row(name)
        if not row or _is_for(row, rules) or row.kind == ANSWERS:
            return ""
        if row.kind == HOUSE_RULES:
            way = hint(" Give it with {}.", Argument("rules"))
            return f"In your library, {row.name} is house rules.{way}"
        return f"In your library, {row.name} is for other rules. Choose {row.game} for it."

    @cached_property
    def _labels(self) -> dict[str, Label]:
        return {fold(label.name): label for label in self._unless_faulty(catalogue.labels) or ()}

    def _unless_faulty(self, read: Callable[[], T]) -> T | None:
        try:
            return None if self.fault else read()
        except SpoiledEntryError:
            raise  # a starter must not stand in for the creature that was meant
        except OddsmithError as error:
            self.fault = str(error)
            return None


def _is_for(label: Label | StoredEntry, rules: Rules | None) -> bool:
    """With no rules, any game will do."""
    has_creatures = label.kind not in (HOUSE_RULES, ANSWERS)
    return has_creatures and (rules is None or label.game == rules.game.name)
