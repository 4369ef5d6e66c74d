"""What was found in one file or text, and what was not."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from oddsmith.engine.contract import Creature
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import AnyCreature
from oddsmith.errors import (
    LimitError,
    OddsmithError,
    OtherGameError,
    UnknownNameError,
    UnreadableError,
)
from oddsmith.rosters.counts import rolled_times
from oddsmith.rosters.meetings import Foes, Meeting
from oddsmith.words import fold, some_of, tidy

MOST_CREATURES, MOST_IN_AN_ADVENTURE = 100_000, 5000
LONGEST_NAME = 200
_SHOWN = 5


class Gravity(IntEnum):
    """The order in which warnings are shown."""

    UNREAD = 0  # a creature is missing
    DOUBT = 1  # there may be a creature too many or too few
    ASSUMED = 2  # a creature may fight with the wrong numbers
    ASIDE = 3


class Caution(NamedTuple):
    gravity: Gravity
    text: str


class Unused(NamedTuple):
    source: str
    line: int
    text: str


def with_name(creature: AnyCreature, name: str, notes: Sequence[str]) -> AnyCreature:
    """The creature with more notes, and any new name, which may start with a rolled head count."""
    head_count, name = rolled_times(tidy(name or creature.name))
    if head_count:
        creature = replace(creature, head_count=head_count)
    if len(name) > LONGEST_NAME:
        raise UnreadableError(f"A name may have {LONGEST_NAME} characters at most.")
    notes = tuple(dict.fromkeys([*creature.not_counted, *filter(None, map(tidy, notes))]))
    return replace(creature, name=name, not_counted=notes)


@dataclass
class Roster:
    """`problems` has an error for each creature that could not be read.

    An adventure also has a `title` and `meetings`, and its `members` are its bestiary.
    """

    source: str
    members: list[Member] = field(default_factory=list)
    problems: list[OddsmithError] = field(default_factory=list)
    unreadable: dict[str, OddsmithError] = field(default_factory=dict)
    cautions: list[Caution] = field(default_factory=list)
    unused: list[Unused] = field(default_factory=list)
    title: str = ""
    meetings: list[Meeting] = field(default_factory=list)
    is_an_adventure: bool = False
    # The room that its members are in, if it was asked for by that name.
    room: str = ""
    # An encounter's sides: creatures, or names still to be looked up.
    sides: dict[str, list[Member | str]] = field(default_factory=dict)

    def add(
        self,
        creature: Creature,
        name: str = "",
        notes: Sequence[str] = (),
        team: str = "",
        count: int = 1,
    ) -> None:
        self.members += [Member(with_name(creature, name, notes), team)] * count

    def warn(self, gravity: Gravity, place: str, text: str) -> None:
        self.cautions.append(Caution(gravity, self._placed(place, text)))

    @contextmanager
    def row(self, place: str, *names: str) -> Iterator[None]:
        """Read one creature. If that fails, the failure is noted and the next can be read."""
        self.check_size()
        try:
            yield
        except OddsmithError as error:
            self.problems.append(type(error)(self._placed(place, str(error))))
            self.unreadable |= {fold(tidy(name)): self.problems[-1] for name in names if name}

    def include(self, other: "Roster") -> None:
        self.members += other.members
        if other.meetings:
            vars(self).pop("_kinds", None)
            self.meetings += (self._as_its_own(each, other) for each in other.meetings)
        self.problems += other.problems
        self.unreadable.update(other.unreadable)
        self.cautions += other.cautions
        self.unused += other.unused
        self.check_size()

    def _as_its_own(self, meeting: Meeting, other: "Roster") -> Meeting:
        def renumbered(foes: Foes) -> Foes:
            one = other.one(foes.name, foes.which)
            return foes._replace(which=self._which(one)) if one else foes

        best, *others = (tuple(map(renumbered, it)) for it in (meeting.foes, *meeting.others))
        return meeting._replace(foes=best, others=tuple(others))

    def foes_among(self, members: Sequence[Member]) -> Iterator[Foes]:
        """Some of its members by name and number. A team is one name."""
        # A head count puts in the very same member again.
        for _, together in groupby(members, lambda member: member.team or id(member)):
            first, *copies = together
            number = str(first.creature.head_count or 1 + len(copies))
            if first.team:
                yield Foes(first.team)
            else:
                yield Foes(first.creature.name, number, self._which(first))

    def one(self, name: str, which: int) -> Member | None:
        """One of a creature, where unlike ones may share the name."""
        kinds = self._kinds.get(fold(name))
        return Member(kinds[min(which, len(kinds) - 1)]) if kinds else None

    def _which(self, member: Member) -> int:
        return self._kinds[fold(member.creature.name)].index(just_one(member.creature))

    def whole(self) -> list[Member]:
        """The members, provided that nothing was left unread."""
        if len(self.problems) == 1:
            raise self.problems[0]
        if self.problems:
            more = len(self.problems) - _SHOWN
            rest = [f"... and {more:,} more rows."] if more > 0 else []
            kind = OtherGameError if self.is_for_another_game else UnreadableError
            raise kind("\n".join([*map(str, self.problems[:_SHOWN]), *rest]))
        return self.members

    @property
    def has_rooms(self) -> bool:
        """Whether anybody is in a room."""
        return any(each.is_a_room and each.foes for each in self.meetings)

    @property
    def is_for_another_game(self) -> bool:
        return all(isinstance(each, OtherGameError | UnknownNameError) for each in self.problems)

    def named(self, name: str) -> list[Member]:
        """The first creature of that name, or else the team."""
        key = fold(name)
        found = self._index.get(key, [])
        if key in self.unreadable and (not found or found[0].team):
            raise UnreadableError(str(self.unreadable[key]))
        return found

    def count_of(self, name: str) -> str:
        """The head count that was written for the first creature of that name."""
        return self._counts.get(fold(name), "1")

    def names(self) -> list[str]:
        return [name for each in self.members for name in (each.creature.name, each.team) if name]

    def warnings(self) -> list[Caution]:
        unread = [Caution(Gravity.UNREAD, str(problem)) for problem in self.problems]
        return [*unread, *self.cautions, *self._repeats()]

    def _repeats(self) -> list[Caution]:
        distinct = dict.fromkeys((each.creature, each.team) for each in self.members)
        counts = Counter((fold(creature.name), team) for creature, team in distinct)
        names = [
            self._index[key][0].creature.name for (key, _), n in counts.items() if key and n > 1
        ]
        if not names:
            return []
        shown = some_of(names, _SHOWN)
        text = f"{self.source} repeats the name {shown}. A repeated name means the first."
        return [Caution(Gravity.ASIDE, text)]

    def _placed(self, place: str, text: str) -> str:
        if text.startswith((f"{self.source}, ", f"{self.source} is", f"{self.source}: ")):
            return text
        if text.startswith("line "):
            return f"{self.source}, {text}"
        return f"{self.source}, {place}: {text}" if place else f"{self.source}: {text}"

    def check_size(self, more: int = 0) -> None:
        """Refuse a roster that is past the limit, or would be with so many more."""
        if len(self.members) + len(self.problems) + more > MOST_CREATURES:
            raise LimitError(f"{self.source} has over {MOST_CREATURES:,} creatures. Split it up.")

    @cached_property
    def _counts(self) -> dict[str, str]:
        # A head count puts in the very same member again.
        copies = Counter(map(id, self.members))
        return {
            fold(each.creature.name): str(each.creature.head_count or copies[id(each)])
            for each in reversed(self.members)
        }

    @cached_property
    def _index(self) -> dict[str, list[Member]]:
        index: dict[str, list[Member]] = {}
        for member in self.members:
            if member.team:
                index.setdefault(fold(member.team), []).append(member)
        for member in reversed(self.members):
            one = just_one(member.creature)
            index[fold(one.name)] = [member._replace(creature=one, team="")]
        return index

    @cached_property
    def _kinds(self) -> dict[str, list[Creature]]:
        kinds: dict[str, list[Creature]] = {}
        distinct = {id(member): member.creature for member in self.members}.values()
        for creature in dict.fromkeys(map(just_one, distinct)):
            kinds.setdefault(fold(creature.name), []).append(creature)
        return kinds


def just_one(creature: Creature) -> Creature:
    """The creature without any rolled head count."""
    return replace(creature, head_count=None) if creature.head_count else creature
