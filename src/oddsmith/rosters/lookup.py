"""What a name means: a creature of the user's rosters, their library, the starters or the dex."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from oddsmith.engine.contract import Creature
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.front import front
from oddsmith.games.odd.dex.facts import all_species
from oddsmith.games.odd.signatures import is_odd
from oddsmith.rosters import bundled, random_party
from oddsmith.rosters.library.answers import Answers
from oddsmith.rosters.library.lookup import Library
from oddsmith.rosters.odd import dex
from oddsmith.rosters.roster import Caution, Gravity, Roster
from oddsmith.rosters.text.names import Known, with_additions
from oddsmith.words import suggestion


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
            for text in abilities:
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
        members = self._built_in(name, self._bundled())
        if members and (why := self._library.why_not(name, self.rules)):
            self.warn(f"The {name} here is Oddsmith's own. {why}")
        return members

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
