"""Turn what a user names into creatures: a stat line, a name, a file, and so many of it."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache

from oddsmith import files, registry
from oddsmith.engine.answers import with_guesses
from oddsmith.engine.contract import Creature, Game
from oddsmith.engine.fight import MOST_A_SIDE, Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import (
    OddsmithError,
    OtherGameError,
    UnknownNameError,
    UnreadableError,
    located,
    of_kind,
    within,
)
from oddsmith.front import Command, front, hint
from oddsmith.rosters.counts import rolled_times, times
from oddsmith.rosters.formats import sources
from oddsmith.rosters.lookup import Lookup
from oddsmith.rosters.roster import Caution, Gravity, Roster
from oddsmith.rosters.text.blocks import Entry
from oddsmith.rosters.text.lines import rendered
from oddsmith.rosters.text.names import unknown, with_additions, with_head_count
from oddsmith.rosters.text.reader import PASTED, read_text
from oddsmith.rosters.text.stat_blocks import read_entry
from oddsmith.words import listed, quoted, tidy

Thing = files.PathLike
Things = Thing | Sequence[Thing | Member]

_FILE_NAME = re.compile(r"[^:(),]*\.[a-zA-Z]{2,8}|[.~]?/.*")
_MEANT_AS_A_STAT_LINE = re.compile(r"\d[^,(]{0,80}[,(]|\d \w|\w \d+,")


def each(things: Things | None) -> list[str]:
    return [os.fspath(thing) for thing in listed_things(things) if not isinstance(thing, Member)]


def listed_things(things: Things | None) -> list[Thing | Member]:
    several = things if isinstance(things, Sequence) and not isinstance(things, str) else [things]
    found = [] if things is None else list(several)
    return [of_kind(one, str | os.PathLike | Member, "a name, stat line or file") for one in found]


def may_be_a_name(thing: str, open_files: bool = True) -> bool:
    """Unlike several lines, or a file with a dot in its name."""
    return "\n" not in thing.strip() and not (open_files and "." in thing and files.exists(thing))


class Resolver(Lookup):
    """Without `open_files`, and always in the browser, no text is ever taken for a file's name.

    Creatures that are wanted `as_written`, to be kept or printed, have their notes left unread.
    """

    def __init__(
        self,
        rules: Rules,
        rosters: Things | None = None,
        open_files: bool = True,
        as_written: bool = False,
        answers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(rules, answers)
        self._open_files, self._as_written = open_files and front().opens_files, as_written
        for name in each(rosters):
            with self._telling_its_game(name):
                self._rosters.append(self._roster(name))
            self._cautions += self._rosters[-1].warnings()

    def _roster(self, name: str) -> Roster:
        is_a_name = may_be_a_name(name, self._open_files) and not self._is_file(name)
        kept = self._library.roster(name, self.rules) if is_a_name else None
        return kept or self._document(name, must_be_file=True)

    def side(self, things: Things) -> list[Member]:
        """Creatures for a fight, which never starts on a file that was only partly read."""
        members: list[Member] = []
        # The copies that a head count made are checked only once.
        checked = cache(lambda member: self._as_wanted([self._of_this_game(member)]))
        for thing in listed_things(things):
            if isinstance(thing, Member):
                members += checked(thing)
                within(len(members), 0, MOST_A_SIDE, "The size of a side")
            else:
                members = self.side_of(*self.find(os.fspath(thing)), members)
        return members

    def side_of(self, count: int, roster: Roster, others: Sequence[Member] = ()) -> list[Member]:
        """So many of what has been found, after any `others` on their side."""
        members, found = list(others), self._as_one_side(roster)
        if len(teams := {member.team for member in found} - {""}) > 1:
            text = f"All {len(teams)} teams of {roster.source} fight together"
            self.warn(f"{text}. For just one, give it alone, or name it from a roster.")
        within(len(members) + count * len(found), 0, MOST_A_SIDE, "The size of a side")
        for _ in range(count):
            members += as_own_team(found, members)
        return members

    def _as_one_side(self, roster: Roster) -> list[Member]:
        """Its creatures; in the numbers that its text gives, if all are met at one place."""
        members = roster.whole()
        if self._as_written or not roster.meetings:
            return members
        only, *others = [each for each in self.meetings(roster) if each.members]
        if not others and len(only.members) >= len(members):
            return list(only.members)
        if sum(bool(each.room) for each in (only, *others)) > 1:
            way = hint(" To go through it room by room, use {}.", Command("delve"))
            self.warn(f"{roster.source} has rooms, but here its creatures fight all at once.{way}")
        return members

    def adventure_in(self, thing: str) -> tuple[int, Roster]:
        """As `find`; but a text that names its own creatures says only where they are met."""
        self.own_first = True
        try:
            return self.find(thing)
        finally:
            self.own_first = False

    def encounter(self, thing: str) -> tuple[list[Member], list[Member]] | None:
        """Both sides, if this is an encounter. Its names may be its own creatures', never files."""
        if not sources.own_document(thing, self._open_files):
            return self._kept_encounter(thing)
        roster = self._document(thing)
        roster.whole()
        if len(roster.sides) < 2:
            return None
        inner = Resolver(self.rules, open_files=False, as_written=self._as_written)
        inner._library, inner.answers = self._library, self.answers
        inner._rosters, inner._cautions = [roster, *self._rosters], self._cautions
        with located(roster.source):
            return inner.side(roster.sides["a"]), inner.side(roster.sides["b"])

    def _kept_encounter(self, thing: str) -> tuple[list[Member], list[Member]] | None:
        if not may_be_a_name(thing, self._open_files) or self._in_a_roster(thing):
            return None
        a, b = self._library.sides(thing, self.rules)
        return (self._as_wanted(a), self._as_wanted(b)) if b else None

    def find(self, thing: str) -> tuple[int, Roster]:
        """How many are wanted, and of what."""
        if self._is_file(thing) or "\n" in thing.strip():
            count, rolled, one = 1, None, thing
        else:
            count, one, _ = times(thing.strip())
            rolled, one = rolled_times(one)
        with self._telling_its_game(one):
            roster = self._one(one)
        members = with_head_count(self._as_wanted(roster.members), rolled)
        roster = replace(roster, members=members, meetings=[] if rolled else roster.meetings)
        self._cautions += roster.warnings()
        return count, roster

    def warnings(self, members: Iterable[Member]) -> list[str]:
        """About all that has been read, and these creatures, gravest first."""
        bearers: dict[str, dict[str, None]] = {}
        for creature in {id(each.creature): each.creature for each in members}.values():
            for warning in (
                *creature.warnings,
                *self.rules.warnings(with_guesses(self.rules, creature)),
            ):
                bearers.setdefault(warning, {})[creature.name or "A creature"] = None
        assumed = []
        for warning, (first, *others) in bearers.items():
            likewise = f" The same goes for {listed(others)}." if others else ""
            assumed.append(Caution(Gravity.ASSUMED, f"{first} {_ended(warning)}{likewise}"))
        unopened = [Caution(Gravity.UNREAD, self._library.fault)] if self._library.fault else []
        cautions = sorted(
            [*unopened, *self._cautions, *assumed], key=lambda caution: caution.gravity
        )
        return list(
            dict.fromkeys(
                re.sub(f"^{PASTED}", PASTED.capitalize(), caution.text) for caution in cautions
            )
        )

    def _as_wanted(self, members: Sequence[Member]) -> list[Member]:
        return list(members) if self._as_written else self.with_notes_read(members)

    def _of_this_game(self, member: Member) -> Member:
        try:
            self.rules.moves(member.creature)
        except AttributeError:
            raise OtherGameError(
                f"{member.creature.name} is not for {self.rules.preset}."
            ) from None
        return member._replace(creature=self._under_these_rules(member.creature))

    def _under_these_rules(self, creature: Creature) -> Creature:
        """One from an earlier fight may have a condition or a tag that only its rules knew."""
        if not self.rules.game.abilities(creature):
            return creature
        line = self.rules.game.write(creature)
        again: Creature = self.rules.game.read(line, self.rules)
        if self.rules.game.write(again) == line:
            return creature
        notes = (*creature.not_counted, *again.not_counted)
        return replace(again, name=creature.name, not_counted=notes)

    @contextmanager
    def _telling_its_game(self, thing: str) -> Iterator[None]:
        """What fails only because it is for another of our games is refused as that."""
        try:
            yield
        except (OtherGameError, UnknownNameError):
            if not (game := self._other_game_for(thing)):
                raise
            what = PASTED.capitalize() if "\n" in thing.strip() else quoted(thing)
            raise OtherGameError(
                f"{what} is for other rules. Choose {listed(game.preset_names, 'or')} for it. "
                f"It cannot be mixed with creatures for {self.rules.preset}."
            ) from None

    def _other_game_for(self, thing: str) -> Game | None:
        # A pipe can be read only once.
        open_files = self._open_files and (files.is_plain_file(thing) or files.is_folder(thing))
        for game in registry.built_in():
            if game.name != self.rules.game.name:
                resolver = Resolver(registry.preset(game.preset_names[0]), open_files=open_files)
                with suppress(OddsmithError):
                    if resolver._one(thing).whole():
                        return game
        return None

    def _one(self, thing: str) -> Roster:
        name = tidy(thing)
        if not name:
            raise UnreadableError("A creature's name or stat line is empty.")
        if not may_be_a_name(thing, self._open_files):
            if sides := self.encounter(thing):
                return Roster(thing, [*sides[0], *sides[1]])
            return self._document(thing)
        if not self._is_file(thing) and (kept := self._library.adventure(name, self.rules)):
            return kept
        # A roster's room comes after its creatures, and before any others of that name.
        rosters = filter(None, [self.adventure, *self._rosters])
        if not any(each.named(name) for each in rosters) and (room := self.room(name)):
            return Roster(name, list(room.members), room=room.room)
        if members := self.named(name):
            self._warn_of_count(name)
            return Roster(name, members)
        if self._is_file(thing) or (self._open_files and _FILE_NAME.fullmatch(name)):
            return self._document(thing, must_be_file=True)
        if not self.rules.game.is_stat_line(name) and (members := self._in_any_adventure(name)):
            return Roster(name, members)
        return self._with_additions(thing) or self._one_line(thing)

    def _with_additions(self, text: str) -> Roster | None:
        """`NAME + ability`, where NAME may be anything that names creatures."""
        name, more = with_additions(text)
        if not more or self.rules.game.is_stat_line(name) or not self._is_file(name):
            return None
        roster = self._one(name)
        return replace(roster, members=self.added_to(roster.members, more))

    def _one_line(self, text: str) -> Roster:
        roster = read_text(files.with_plain_lines(text), quoted(text), self.rules, self)
        if not roster.members and not roster.problems:
            if (name := tidy(text)).isdecimal():
                raise UnreadableError(f"{name} is no creature. For a head count, write {name}x.")
            if not _MEANT_AS_A_STAT_LINE.search(name) or re.fullmatch(r"\d+ [^\d,]+", name):
                base, _ = with_additions(name)
                raise unknown(base, self.suggestion(base))
            roster = read_entry(Entry("", rendered(text)), quoted(text), self.rules)
        roster.whole()
        return roster

    def _warn_of_count(self, name: str) -> None:
        roster = self._in_a_roster(name)
        if roster and (count := roster.count_of(name)) != "1":
            advice = f"The name means one, so for all of them write {count}x {name}"
            self.warn(f"{roster.source} has {count} of {name}. {advice}.")

    def _is_file(self, thing: str) -> bool:
        return self._open_files and files.exists(thing)

    def _document(self, thing: str, must_be_file: bool = False) -> Roster:
        if self._is_file(thing) or (must_be_file and self._open_files and "\n" not in thing):
            return sources.read_file(thing, self.rules, self)
        return sources.read_pasted(thing, self.rules, self)


def _ended(sentence: str) -> str:
    return sentence if sentence.endswith((".", "?")) else f"{sentence}."


def as_own_team(members: list[Member], others: list[Member]) -> list[Member]:
    """Two copies of a team are two trainers, each with a bench."""
    taken = {other.team for other in others} - {""}
    return [
        member._replace(team=f"{member.team} {len(taken) + 1}") if member.team in taken else member
        for member in members
    ]
