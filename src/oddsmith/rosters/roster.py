"""What a reader found in one file or text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property

from oddsmith.engine.contract import Creature
from oddsmith.engine.fight import MOST_A_SIDE, Member
from oddsmith.errors import LimitError, OddsmithError, OtherGameError, UnreadableError, within
from oddsmith.words import fold, listed, tidy

MOST_CREATURES = 100_000
LONGEST_NAME = 200
_SHOWN = 5
_MANY = re.compile(r"\s*(\d{1,30}) ?(?:[xX](?:\s+|(?=[A-Z][a-z]))|×\s*)(\S.*)", re.S)


def head_count(text: str) -> tuple[int, str]:
    """`3x Wolf` is 3 and Wolf."""
    many = _MANY.fullmatch(text)
    return (within(int(many[1]), 1, MOST_A_SIDE, "A head count"), many[2]) if many else (1, text)


@dataclass
class Roster:
    """`problems` has a message for each row that could not be read."""

    source: str
    members: list[Member] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    # An encounter's sides: creatures, or names still to be looked up.
    sides: dict[str, list[Member | str]] = field(default_factory=dict)
    for_another_game: bool = True

    def add(
        self,
        creature: Creature,
        name: str = "",
        notes: Sequence[str] = (),
        team: str = "",
        count: int = 1,
    ) -> None:
        name = tidy(name or creature.name)
        if len(name) > LONGEST_NAME:
            raise UnreadableError(f"A name may have {LONGEST_NAME} characters at most.")
        notes = tuple(dict.fromkeys([*creature.not_counted, *filter(None, map(tidy, notes))]))
        self.members += [Member(replace(creature, name=name, not_counted=notes), team)] * count

    @contextmanager
    def row(self, place: str, *names: str) -> Iterator[None]:
        """Read one row. If it fails, the failure is noted and the next can be read."""
        if len(self.members) + len(self.problems) >= MOST_CREATURES:
            raise LimitError(f"{self.source} has over {MOST_CREATURES:,} creatures. Split it up.")
        try:
            yield
        except OddsmithError as error:
            self.problems.append(f"{self.source}, {place}: {error}")
            self.unreadable |= {fold(tidy(name)): self.problems[-1] for name in names if name}
            self.for_another_game &= isinstance(error, OtherGameError)

    def include(self, other: "Roster") -> None:
        self.members += other.members
        self.problems += other.problems
        self.unreadable.update(other.unreadable)
        self.warnings += other.warnings
        self.for_another_game &= other.for_another_game

    def whole(self) -> list[Member]:
        """The members, provided that nothing was left unread."""
        if self.problems:
            more = len(self.problems) - _SHOWN
            rest = [f"... and {more:,} more rows."] if more > 0 else []
            raise UnreadableError("\n".join(self.problems[:_SHOWN] + rest))
        return self.members

    def named(self, name: str) -> list[Member]:
        """The first creature of that name, or else the team."""
        key = fold(name)
        found = self._index.get(key, [])
        if key in self.unreadable and (not found or found[0].team):
            raise UnreadableError(self.unreadable[key])
        return found

    def names(self) -> list[str]:
        return [name for each in self.members for name in (each.creature.name, each.team) if name]

    def repeats(self) -> list[str]:
        # A `count` puts in the very same member again, which is no repeat.
        distinct = {id(member): member for member in self.members}.values()
        counts = Counter((fold(each.creature.name), each.team) for each in distinct)
        names = [
            self._index[key][0].creature.name for (key, _), n in counts.items() if key and n > 1
        ]
        if not names:
            return []
        shown = listed([*names[:_SHOWN], "others"] if len(names) > _SHOWN else names)
        return [f"{self.source} repeats the name {shown}. A repeated name means the first."]

    @cached_property
    def _index(self) -> dict[str, list[Member]]:
        index: dict[str, list[Member]] = {}
        for member in self.members:
            if member.team:
                index.setdefault(fold(member.team), []).append(member)
        for member in reversed(self.members):
            index[fold(member.creature.name)] = [member._replace(team="")]
        return index
