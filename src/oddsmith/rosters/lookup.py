"""What a name means: a creature of the user's rosters, their library, the starters or the dex."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from oddsmith.engine.contract import Creature
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import UnreadableError
from oddsmith.front import front
from oddsmith.games.odd.dex.facts import all_species
from oddsmith.games.odd.signatures import is_odd
from oddsmith.rosters import bundled, random_party
from oddsmith.rosters.adventure import Met, by_themselves, met, room_named
from oddsmith.rosters.library.answers import Answers
from oddsmith.rosters.library.lookup import Library
from oddsmith.rosters.meetings import Meeting
from oddsmith.rosters.odd import dex
from oddsmith.rosters.roster import LONGEST_NAME, Caution, Gravity, Roster
from oddsmith.rosters.text.names import Known, with_additions
from oddsmith.words import listed, suggestion

# Between a creature or a room and the kept adventure that has it.
WITHIN = " in "


class Lookup(Known):
    """Finds creatures by name under one set of rules, and gathers the warnings on the way."""

    # Its creatures come before any others of the same name.
    adventure: Roster | None = None

    def __init__(self, rules: Rules, answers: Mapping[str, str] | None = None) -> None:
        self.rules = rules
        self._library = Library()
        self.answers = Answers(rules, self._library, answers)
        self._rosters: list[Roster] = []
        self._cautions: list[Caution] = []

    def warn(self, text: str) -> None:
        self._cautions.append(Caution(Gravity.DOUBT, text))

    def own_names(self) -> Iterable[str]:
        """Every name but the dex's."""
        for roster in self._rosters:
            yield from roster.names()
            yield from (each.name for each in roster.meetings if each.is_a_room and each.foes)
        yield from self._library.names(self.rules)
        for roster in self._bundled():
            yield from roster.names()

    def named(self, name: str) -> list[Member]:
        """By its name, or as `NAME + ability`."""
        if members := self._exactly(name):
            return members
        name, more = with_additions(name)
        return self.added_to(self._exactly(name), more) if more else []

    def added_to(self, members: Sequence[Member], abilities: Sequence[str]) -> list[Member]:
        add = self.rules.game.add_abilities
        if not add:
            return []

        def able(creature: Creature) -> Creature:
            read: Creature = self.rules.game.read_notes(creature, self.rules)
            refused = []
            for text in abilities:
                try:
                    read = add(read, text, self.rules)
                except UnreadableError:
                    refused.append(text)
            # One may need another that comes after it, as a spell needs a casting percentage.
            for text in refused:
                read = add(read, text, self.rules)
            return read

        return _changed(members, able)

    def with_notes_read(self, members: Sequence[Member]) -> list[Member]:
        """The members with what their notes and any answers say, unless abilities are off."""

        def read(creature: Creature) -> Creature:
            noted = self.rules.game.read_notes(creature, self.rules)
            return self.rules.as_played(self.answers.settled(noted))

        return _changed(members, read)

    def _exactly(self, name: str) -> list[Member]:
        if name.endswith("[]"):
            return self._built_in(name, ())
        if self.adventure and (members := self.adventure.named(name)):
            return members
        if roster := self._in_a_roster(name):
            return roster.named(name)
        a, b = self._library.sides(name, self.rules)
        if a:
            return a + b
        if WITHIN in name and (members := self._in_the_adventure_named(name)):
            return members
        # Reading the starters takes as long as solving a small duel.
        is_no_name = "," in name and self.rules.game.is_stat_line(name)
        members = self._built_in(name, () if is_no_name else self._bundled())
        if members and (why := self._library.why_not(name, self.rules)):
            self.warn(f"The {name} here is Oddsmith's own. {why}")
        return members

    def meetings(self, roster: Roster) -> list[Met]:
        """All that is met in a roster: in its rooms, empty or not, and then by itself."""
        settled = self.answers.settled_meetings(roster, self.named)
        return [*(self._met(roster, each) for each in settled), *by_themselves(roster, settled)]

    def room(self, name: str, rosters: Iterable[Roster] = ()) -> Met | None:
        """The room of this name, in these rosters or else in those that the user has given."""
        for roster in rosters or filter(None, [self.adventure, *self._rosters]):
            if found := room_named(roster, name):
                settled = self.answers.settled_meetings(roster, self.named)
                room = self._met(roster, settled[roster.meetings.index(found)])
                if not room.members:
                    raise UnreadableError(f"Nobody is in {room.room}, so far as we can read.")
                return room
        return None

    def _met(self, roster: Roster, meeting: Meeting) -> Met:
        found = met(roster, meeting, lambda name: self.with_notes_read(self.named(name)))
        if found.missing and found.room:
            self.warn(
                f"{found.room} is judged without {listed(found.missing)}, for want of scores."
            )
        return found

    def _creature_or_room(self, name: str, adventure: Roster) -> list[Member]:
        room = None if adventure.named(name) else self.room(name, [adventure])
        return list(room.members) if room else adventure.named(name)

    def _in_the_adventure_named(self, name: str) -> list[Member]:
        """For `Miller in Mill` or `Yard in Mill`, where Mill is a kept adventure or party."""
        for found in re.finditer(WITHIN, name[: 2 * LONGEST_NAME]):
            if adventure := self._library.roster(name[found.end() :], self.rules):
                return self._creature_or_room(name[: found.start()], adventure)
        return []

    def _in_any_adventure(self, name: str) -> list[Member]:
        """A creature or a room of the one kept adventure that has this name."""
        name, more = with_additions(name)
        having = [
            each
            for each in self._library.adventures(self.rules)
            if each.named(name) or (not name.isdecimal() and room_named(each, name))
        ]
        if having[1:]:
            ways = listed((f"{name}{WITHIN}{each.source}" for each in having), "or")
            raise UnreadableError(f"Several of your adventures have {name}. Write {ways}.")
        members = self._creature_or_room(name, having[0]) if having else []
        return self.added_to(members, more) if more else members

    def _in_a_roster(self, name: str) -> Roster | None:
        return next((each for each in self._rosters if each.named(name)), None)

    def _built_in(self, name: str, rosters: Iterable[Roster]) -> list[Member]:
        for roster in rosters:
            if members := roster.named(name):
                return members
        species = dex.look_up(name, self.rules) if is_odd(self.rules) else None
        return [Member(species)] if species else random_party.look_up(name, self.rules)

    def suggestion(self, name: str) -> str:
        if why := self._library.why_not(name, self.rules) or self._library.fault:
            return f" {why}"
        where = "a roster that has it" if front().opens_files else "keep it in your library"
        advice = f" Give its stat line, or {where}."
        names = list(self.own_names())
        if is_odd(self.rules) and dex.knows_bare_names(self.rules):
            names += (each.name for each in all_species().values())
        elif is_odd(self.rules) and dex.find_species(name):
            return f"{advice} For the Pokémon, write {name}[]."
        return suggestion(name, names) or advice

    def _bundled(self) -> Iterator[Roster]:
        yield bundled.starters(self.rules)
        if self.rules.game.name == "ogres":
            yield bundled.example_characters()


def _changed(members: Sequence[Member], change: Callable[[Creature], Creature]) -> list[Member]:
    """The copies that a head count made stay one and the same."""
    distinct = {id(member): member for member in members}
    changed = {key: each._replace(creature=change(each.creature)) for key, each in distinct.items()}
    return [changed[id(member)] for member in members]
