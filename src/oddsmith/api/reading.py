"""Turn what a user names into rules and creatures."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from oddsmith import registry
from oddsmith.catalogue import ADVENTURE, HOUSE_RULES
from oddsmith.engine.answers import guesses_played
from oddsmith.engine.fight import Attendance, Fight, Member, line_up
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError, OtherGameError, UnknownNameError, UnreadableError
from oddsmith.front import Argument, hint
from oddsmith.registry import Options, RulesLike
from oddsmith.report.listings import Creatures, Rulebook, creatures, rulebook
from oddsmith.report.rooms import with_rooms
from oddsmith.rosters.adventure import Met, attendance
from oddsmith.rosters.counts import rolled_times, times
from oddsmith.rosters.formats import own_toml, sources
from oddsmith.rosters.library.lookup import Library
from oddsmith.rosters.resolve import Resolver, Thing, Things, each, listed_things, may_be_a_name
from oddsmith.rosters.roster import LONGEST_NAME, Roster, Unused
from oddsmith.rosters.text.names import with_additions
from oddsmith.words import quoted, suggestion

T = TypeVar("T")
# Replies to open questions, by the names that a result gives those, such as "Ghost Q1".
Answers = Mapping[str, str] | None
# How a creature is read may depend on the rules, so a sweep over rules can be given a function.
SideLike = Things | Callable[[Rules], Things]


class Encounter(NamedTuple):
    rules: Rules
    a: list[Member]
    b: list[Member]
    warnings: list[str]

    def line_up(self, may_lack_foes: bool = False) -> Fight:
        return line_up(self.rules, self.a, self.b, may_lack_foes=may_lack_foes)

    def warnings_at_the_table(self) -> list[str]:
        """A live fight asks no questions, so it tells of the guesses that it plays."""
        return [*guesses_played(each.creature for each in self.a + self.b), *self.warnings]


def gather(
    a: SideLike,
    b: SideLike | None,
    rules: RulesLike,
    options: Options,
    roster: Things | None,
    first: str | None = None,
    as_written: bool = False,
    answers: Answers = None,
    may_lack_foes: bool = False,
) -> Encounter:
    """Read the rules and both sides; or with no `b`, the encounter that `a` holds or names."""

    def read(resolver: Resolver) -> Encounter:
        found = resolver.rules
        ours = a(found) if callable(a) else a
        theirs = b(found) if callable(b) else b
        if theirs is not None:
            sides = resolver.side(ours), resolver.side(theirs)
        elif len(each(ours)) == 1 and (encounter := resolver.encounter(each(ours)[0])):
            sides = encounter
        elif may_lack_foes:
            sides = resolver.side(ours), []
        else:
            resolver.side(ours)  # an encounter with a fault in it is told so
            raise UnreadableError(
                "A fight needs two sides with vs between them, or a file that holds an encounter."
            )
        resolver.answers.keep_given()
        warnings = [*resolver.warnings([*sides[0], *sides[1]]), *_lacking_code(found)]
        return Encounter(found, *sides, [*warnings, *idle_circumstances(found, sides)])

    named = [side for side in (a, b) if not callable(side)]
    return resolving(named, rules, with_first(options, first), roster, read, as_written, answers)


def _lacking_code(rules: Rules) -> list[str]:
    """An encounter keeps the options of a coded rule, but never the code."""
    known = set(map(rules.key_of, rules.known_options))
    return [
        f"The option {key} does nothing without its coded rule."
        + hint(" Give that with {}.", Argument("coded"))
        for key in rules.settings
        if key not in known
    ]


def idle_circumstances(rules: Rules, sides: Iterable[Sequence[Member]]) -> list[str]:
    """A warning for each circumstance that was given, but that nobody here has an ability for."""
    creatures = {id(each.creature): each.creature for side in sides for each in side}.values()
    named = {word for each in creatures for word in rules.game.depends_on(each)}
    return [
        f"Nobody here has an ability for {quoted(word)}, so giving it changes nothing."
        + (suggestion(word, named) if named else "")
        for word in getattr(rules.options, "given", ())
        if word not in named
    ]


def with_first(options: Options, first: str | None) -> Options:
    return {**registry.settings_of(options), **({"first": first} if first else {})}


def gather_roster(
    things: Things, rules: RulesLike, options: Options, roster: Things | None
) -> Encounter:
    """Read any number of creatures, as side A. With none named: the roster, or the starters."""
    named = listed_things(things) or listed_things(roster)

    def read(resolver: Resolver) -> Encounter:
        members = every_member(resolver, named or resolver.rules.game.starters)
        return Encounter(resolver.rules, members, [], resolver.warnings(members))

    return resolving([named], rules, options, roster, read)


def every_member(resolver: Resolver, things: Iterable[Thing | Member]) -> list[Member]:
    """Every creature that these name, even if they are too many for a side."""
    members: list[Member] = []
    for thing in things:
        if isinstance(thing, Member):
            members += resolver.side([thing])
        else:
            count, roster = resolver.find(os.fspath(thing))
            members += roster.whole() * count
    return members


def is_encounter(things: Things) -> bool:
    if len(named := each(things)) != 1:
        return False
    if found := sources.own_document(named[0]):
        return {"a", "b"} <= found[0].keys()
    row = Library().row(named[0]) if may_be_a_name(named[0]) else None
    return row is not None and row.kind == "encounter"


def with_declared(
    rules: RulesLike, options: Options, things: list[str]
) -> tuple[RulesLike, Options]:
    """The rules and options that an encounter or a file of ours names, unless the user does."""
    library = Library()
    for thing in things:
        preset, settings = _declared(thing, library)
        if preset or settings:
            theirs = registry.find_rules(rules).settings if rules else {}
            kept = {key: value for key, value in settings.items() if key not in theirs}
            return rules or preset, {**kept, **registry.settings_of(options)}
    return rules or _of_another_game(things, library), options


def _declared(thing: str, library: Library) -> tuple[str | None, Mapping[str, object]]:
    if found := sources.own_document(thing):
        return own_toml.declared_rules(*found)
    row = library.row(thing) if may_be_a_name(thing) else None
    entry = library.entry(thing) if row and row.kind in ("encounter", ADVENTURE) else None
    return (entry.rules, entry.options) if entry else (None, {})


def _of_another_game(things: list[str], library: Library) -> str | None:
    """If the library has all of them for one game, no starter of the usual game comes first."""
    games = set()
    for thing in things:
        is_short = len(thing) < 2 * LONGEST_NAME and may_be_a_name(thing)
        name = with_additions(rolled_times(times(thing).name)[1])[0] if is_short else ""
        if not (name and (row := library.row(name))) or row.kind == HOUSE_RULES:
            return None
        games.add(row.game)
    if len(games) != 1 or registry.usual().game.name in games:
        return None
    return next((game.preset_names[0] for game in registry.games() if game.name in games), None)


def in_whichever_game(rules: RulesLike, options: Options, read: Callable[[Rules], T]) -> T:
    """Call `read` with the rules; with none named, those of the first game that can read it."""
    try:
        return read(registry.find_rules(rules, options))
    except (OtherGameError, UnknownNameError):
        others = (it for it in registry.built_in() if it is not registry.usual().game)
        for game in others if rules is None else ():
            with suppress(OtherGameError, UnknownNameError):
                return read(registry.find_rules(game.preset_names[0], options))
        raise


def resolving(
    things: Iterable[Things | None],
    rules: RulesLike,
    options: Options,
    roster: Things | None,
    read: Callable[[Resolver], T],
    as_written: bool = False,
    answers: Answers = None,
) -> T:
    """Call `read` with a resolver, under the rules that are named or else suit these things."""
    texts = [text for some in (*things, roster) for text in each(some)]
    return in_whichever_game(
        *with_declared(rules, options, texts),
        lambda found: read(Resolver(found, roster, as_written=as_written, answers=answers)),
    )


def rules_suiting(texts: Sequence[str]) -> Rules:
    """The rules that these texts name, or can be read under.

    If they cannot all be read, as while one is being typed, the first that can decides.
    """

    def read(some: Sequence[str], resolver: Resolver) -> Rules:
        for text in some:
            resolver.find(text)
        return resolver.rules

    for some in (list(texts), *([text] for text in texts)):
        with suppress(OddsmithError):
            return resolving(some, None, None, None, partial(read, some))
    return registry.usual()


def show(
    *things: Things,
    rules: RulesLike = None,
    options: Options = None,
    roster: Things | None = None,
    answers: Answers = None,
) -> Creatures:
    """Creatures exactly as they were understood. Rows that cannot be read become warnings.

    With nothing named, it shows the roster, or else the starter roster.
    """
    named = [one for several in things for one in each(several)] or each(roster)

    def read(resolver: Resolver) -> Creatures:
        shown = shown_from(resolver, named or resolver.rules.game.starters)
        resolver.answers.keep_given()
        return shown

    return resolving([named], rules, options, roster, read, answers=answers)


def shown_from(resolver: Resolver, things: Iterable[str]) -> Creatures:
    found = list(map(resolver.find, things))
    meetings = [each for _, roster in found for each in told_meetings(resolver, roster)]
    members, unused = _together(found)
    shown = creatures(members, resolver.rules, resolver.warnings(members), unused)
    return with_rooms(shown, resolver.rules, meetings)


def told_meetings(resolver: Resolver, roster: Roster) -> list[tuple[Met, Attendance]]:
    """The meetings that say more than the list of creatures does, each with its question."""
    if not (roster.meetings or roster.is_an_adventure):
        return []
    as_listed = {(foes,) for foes in roster.foes_among(roster.members)}
    return [
        (each, attendance(roster, each.meeting))
        for each in resolver.meetings(roster)
        if each.room
        or each.meeting.is_answered
        or each.meeting.others
        or each.meeting.foes not in as_listed
    ]


def all_found(resolver: Resolver, things: Iterable[str]) -> tuple[list[Member], list[Unused]]:
    return _together(list(map(resolver.find, things)))


def _together(found: Sequence[tuple[int, Roster]]) -> tuple[list[Member], list[Unused]]:
    members = [member for count, roster in found for member in roster.members * count]
    return members, [line for _, roster in found for line in roster.unused]


def to_toml(
    a: Things,
    b: Things | None = None,
    *,
    rules: RulesLike = None,
    options: Options = None,
    roster: Things | None = None,
) -> tuple[str, list[str]]:
    """A roster, or an encounter, in our own format; and any warnings."""
    if b or is_encounter(a):
        met = gather(a, b, rules, options, roster)
    else:
        met = gather_roster(a, rules, options, roster)
    lists = {"a": met.a, "b": met.b} if met.b else {"creatures": met.a}
    coded = ["Rules written in Python are not saved in it."] if met.rules.replaced else []
    return own_toml.as_toml(met.rules, lists, name_rules=bool(met.b)), met.warnings + coded


def rules(name: RulesLike = None, *, options: Options = None) -> Rulebook:
    """Every option of a preset or house-rules file, with its default, meaning and standing."""
    return rulebook(registry.find_rules(name, options), registry.names())
