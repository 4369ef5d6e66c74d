"""Turn what a user names into creatures: a stat line, a name, a file, and so many of it."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from oddsmith import files
from oddsmith.engine.fight import MOST_A_SIDE, Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import (
    OtherGameError,
    UnknownNameError,
    UnreadableError,
    located,
    of_kind,
    within,
)
from oddsmith.games.odd.signatures import is_odd
from oddsmith.rosters import dex, formats, library
from oddsmith.rosters.roster import Roster, head_count
from oddsmith.words import quoted, suggestion, tidy

Thing = files.PathLike
Things = Thing | Sequence[Thing | Member]

_SEVERAL = re.compile(
    r"(?:\d*d?\d+(?:-\d+)?|two|three|four|five|six|seven|eight|nine|ten) .*(?:s|men)"
    r"|.*(?:[ (][x×] ?\d+\)?|\(\d*d?\d+\))",
    re.I,
)
_A_NAME = re.compile(r"(?:\d+ ?[x×] ?)?\w[\w '’.:%♀♂-]{0,40}(?:\[.*\])?")
_NAMELESS = re.compile(r"\W*(?:\d++(?! ?[x×])|[A-Z]{2,3}:? ?\d)")
_FILE_NAME = re.compile(r"[^:(),]*\.[a-zA-Z]{2,8}|[.~]?/.*")


def each(things: Things | None) -> list[str]:
    return [os.fspath(thing) for thing in _listed(things) if not isinstance(thing, Member)]


def _listed(things: Things | None) -> list[Thing | Member]:
    several = things if isinstance(things, Sequence) and not isinstance(things, str) else [things]
    found = [] if things is None else list(several)
    return [of_kind(one, str | os.PathLike | Member, "a name, stat line or file") for one in found]


class Shelf:
    """Names are looked for in the user's rosters, then the starter roster, then the dex.

    Without `open_files`, as for a web request, no text is ever taken for a file's name.
    """

    def __init__(
        self, rules: Rules, rosters: Things | None = None, open_files: bool = True
    ) -> None:
        self.rules, self._open_files = rules, open_files
        self.warnings: list[str] = []
        self._rosters = [self._document(name, must_be_file=True) for name in each(rosters)]
        for roster in self._rosters:
            self.warnings += roster.problems

    def side(self, things: Things) -> list[Member]:
        """Creatures for a fight, which never starts on a file that was only partly read."""
        members: list[Member] = []
        for thing in _listed(things):
            if isinstance(thing, Member):
                count, found = 1, [self._of_this_game(thing)]
            else:
                count, roster = self.find(os.fspath(thing))
                found = roster.whole()
                if len(teams := {member.team for member in found} - {""}) > 1:
                    self.warnings.append(
                        f"All {len(teams)} teams of {roster.source} fight together. For just one, "
                        "give its name, and the file with --roster."
                    )
            within(len(members) + count * len(found), 0, MOST_A_SIDE, "The size of a side")
            for _ in range(count):
                members += found if isinstance(thing, Member) else _as_own_team(found, members)
        return members

    def typed_side(self, text: str) -> list[Member]:
        """A side typed into one box: a name or stat line on each line, or else one document."""
        lines = [line for line in text.splitlines() if line.strip()]
        is_stat_line = self.rules.game.is_stat_line
        named = [bool(_A_NAME.fullmatch(tidy(line))) and not is_stat_line(line) for line in lines]
        # A name with a nameless stat line below it is that line's heading.
        heads = any(
            name and _NAMELESS.match(below) for name, below in zip(named, lines[1:], strict=False)
        )
        listed = all(name or is_stat_line(line) for name, line in zip(named, lines, strict=True))
        plain = not any(line.startswith(("EVs", "IVs", "stats")) or '",' in line for line in lines)
        return self.side((lines or [""]) if listed and plain and not heads else [text])

    def encounter(self, thing: str) -> tuple[list[Member], list[Member]] | None:
        """Both sides, if this is an encounter. Its names may be its own creatures', never files."""
        if not formats.own_document(thing, self._open_files):
            return None
        roster = self._document(thing)
        roster.whole()
        if len(roster.sides) < 2:
            return None
        inner = Shelf(self.rules, open_files=False)
        inner._rosters, inner.warnings = [roster, *self._rosters], self.warnings
        with located(roster.source):
            return inner.side(roster.sides["a"]), inner.side(roster.sides["b"])

    def find(self, thing: str) -> tuple[int, Roster]:
        """How many are wanted, and of what."""
        is_document = self._is_file(thing) or "\n" in thing.strip()
        count, one = (1, thing) if is_document else head_count(thing)
        return count, self._one(one)

    def names(self) -> Iterable[str]:
        for roster in self._shelves():
            yield from roster.names()
        if is_odd(self.rules):
            yield from (species.name for species in dex.all_species().values())

    def _of_this_game(self, member: Member) -> Member:
        try:
            self.rules.moves(member.creature)
        except AttributeError:
            raise OtherGameError(
                f"{member.creature.name} is not for {self.rules.preset}."
            ) from None
        return member

    def _one(self, thing: str) -> Roster:
        name = tidy(thing)
        if not name:
            raise UnreadableError("A creature's name or stat line is empty.")
        if "\n" in thing.strip() or (self._is_file(thing) and "." in thing):
            sides = self.encounter(thing)
            return Roster(thing, [*sides[0], *sides[1]]) if sides else self._document(thing)
        if members := self._named(name):
            return Roster(name, members)
        if self._is_file(thing):
            return self._document(thing)
        if self.rules.game.is_stat_line(thing) or re.search(r"\d.*[,(]|\d \w|\w \d+,", name):
            roster = Roster(name)
            with located(quoted(name)):
                roster.add(self.rules.game.read(thing, self.rules))
            return roster
        if self._open_files and _FILE_NAME.fullmatch(name):
            return self._document(thing, must_be_file=True)
        if name.isdecimal():
            raise UnreadableError(f"{name} is no creature. For a head count, write {name}x.")
        near = suggestion(name, self.names()) or " Give a stat line, or a file with --roster."
        raise UnknownNameError(f"There is no creature called {quoted(name)}.{near}")

    def _named(self, name: str) -> list[Member]:
        for roster in self._shelves():
            if members := roster.named(name):
                return members
        species = dex.look_up(name, self.rules) if is_odd(self.rules) else None
        return [Member(species)] if species else []

    def _is_file(self, thing: str) -> bool:
        return self._open_files and files.exists(thing)

    def _document(self, thing: str, must_be_file: bool = False) -> Roster:
        if self._is_file(thing) or (must_be_file and self._open_files and "\n" not in thing):
            roster = formats.read_file(thing, self.rules)
        else:
            roster = formats.read_pasted(thing, self.rules)
        self.warnings += roster.warnings + roster.repeats()
        return roster

    def _shelves(self) -> Iterator[Roster]:
        yield from self._rosters
        yield library.starters(self.rules)
        if self.rules.game.name == "ogres":
            yield library.example_characters()


def _as_own_team(members: list[Member], others: list[Member]) -> list[Member]:
    """Two copies of a team are two trainers, each with a bench."""
    taken = {other.team for other in others} - {""}
    return [
        member._replace(team=f"{member.team} {len(taken) + 1}") if member.team in taken else member
        for member in members
    ]


def warnings_about(members: Iterable[Member], rules: Rules) -> list[str]:
    several = "is read as one creature. For several, start its name with a count such as 3x"
    return [
        f"{creature.name or 'A creature'} {warning}."
        for creature, _, _ in members
        for warning in (
            *([several] if _SEVERAL.fullmatch(creature.name) else []),
            *creature.warnings,
            *rules.warnings(creature),
        )
    ]
