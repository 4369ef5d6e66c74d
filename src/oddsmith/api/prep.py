"""Prepare an adventure: a party to start from, what may kill it, and how its night goes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from oddsmith import files, registry
from oddsmith.api.reading import Answers, idle_circumstances, resolving, with_first
from oddsmith.chance.rolled import SeededDice
from oddsmith.engine.fight import Member, line_up
from oddsmith.engine.roll_line_up import turned_up
from oddsmith.errors import LimitError, UnreadableError, of_kind, within
from oddsmith.lab.judge import Method
from oddsmith.lab.night import Night
from oddsmith.lab.simulator.sampler import Progress
from oddsmith.registry import Options, RulesLike
from oddsmith.report.company import company
from oddsmith.report.fights import nights, threats
from oddsmith.report.listings import Creatures, creatures
from oddsmith.rosters.meetings import Meeting
from oddsmith.rosters.random_party import USUAL_PARTY, recruits
from oddsmith.rosters.resolve import Resolver, Things, each, listed_things
from oddsmith.rosters.roster import Roster
from oddsmith.rosters.text.reader import PASTED
from oddsmith.studies.threats import judge_all
from oddsmith.words import one_of, some_of

MOST_MEETINGS, MOST_ENCOUNTERS = 5000, 50
# For a ranking, and for a night whose every character must be rolled up.
_WIDE_MARGIN = 0.01
_STATES_FOR_A_DUEL = 200_000
_MOST_IN_A_TITLE, _LONGEST_TITLE = 3, 40


def roll_up(
    count: int = USUAL_PARTY,
    *,
    seed: int | None = None,
    rules: RulesLike = None,
    options: Options = None,
) -> Creatures:
    """First-level characters. Give `str` of the result as a party."""
    found = registry.find_rules(rules, options)
    plain = recruits(found, of_kind(count, int, "a number of characters"))
    return creatures(turned_up(found, plain, SeededDice(seed)), found, [])


def prep(
    adventure: Things,
    party: Things,
    *,
    rules: RulesLike = None,
    options: Options = None,
    roster: Things | None = None,
    first: str | None = None,
    policy: str | None = None,
    fights: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
    answers: Answers = None,
) -> threats.Prep:
    """Rank everything in a file, a folder or pasted text against the party, deadliest first.

    `progress` is called with the number judged and the number in all.
    """
    method = Method((policy, policy), fights, seed, progress=progress)
    read = partial(_ranking, party, each(adventure), method)
    options = with_first(options, first)
    return resolving([party, adventure], rules, options, roster, read, answers=answers)


def delve(
    party: Things,
    encounters: Sequence[Things],
    *,
    rest: str = "short",
    rules: RulesLike = None,
    options: Options = None,
    roster: Things | None = None,
    first: str | None = None,
    policy: str | None = None,
    fights: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
    answers: Answers = None,
) -> nights.Delve:
    """Play encounters in order, carrying wounds, casualties and spent uses between them.

    Each encounter is a name, stat line or file, or a list of them. An adventure stands for each of
    its rooms that has foes, in order. `rest` is `short` or `none`.
    `fights` is the number of nights to play.
    """
    of_kind(encounters, list | tuple, "a list of encounters")
    within(len(encounters), 1, MOST_ENCOUNTERS, "The number of encounters")
    method = Method((policy, policy), fights, seed, progress=progress)

    def read(resolver: Resolver) -> nights.Delve:
        heroes = resolver.side(party)
        stops = [stop for things in encounters for stop in _stops(resolver, things)]
        if len(stops) > MOST_ENCOUNTERS:
            raise LimitError(
                f"That is {len(stops)} encounters, and a night has {MOST_ENCOUNTERS} at most. "
                "Name the rooms to go through."
            )
        rooms, foes = [room for room, _ in stops], [members for _, members in stops]
        resolver.answers.keep_given()
        is_rolled = any(hero.creature.is_rolled_up for hero in heroes)
        how = replace(method, margin=_WIDE_MARGIN) if is_rolled else method
        night = Night(resolver.rules, heroes, foes, one_of(rest, ("short", "none"), "rest"), how)
        night.play()
        everyone = [member for side in (heroes, *foes) for member in side]
        warnings = [*resolver.warnings(everyone), *idle_circumstances(night.rules, [everyone])]
        way = some_of([room or company(members) for room, members in stops], _MOST_IN_A_TITLE)
        title = f"A night for {company(heroes)}: {way}, under {night.rules.title}"
        return nights.delve(night, heroes, foes, warnings, rooms)._titled(title)

    options = with_first(options, first)
    return resolving([party, *encounters], rules, options, roster, read, answers=answers)


def _ranking(
    heroes: Things, adventure: Sequence[str], method: Method, resolver: Resolver
) -> threats.Prep:
    party = resolver.side(heroes)
    # A fault in the party is told at once, and not for each of its fights.
    line_up(resolver.rules, party, party)
    books = [_book(resolver, thing) for thing in adventure]
    met = [each for book in books for each in resolver.meetings(book) if each.members]
    fights = threats.to_be_judged(met)
    if not books:
        raise UnreadableError("Name an adventure: a file, a folder or some creatures.")
    if len(fights) > MOST_MEETINGS:
        raise LimitError(
            f"The adventure has {len(fights):,} creatures and rooms; "
            f"the limit is {MOST_MEETINGS:,}. Prepare it in parts."
        )
    resolver.answers.keep_given()
    seed = method.settled_seed()
    quick = Method(method.policies, method.fights, seed, _WIDE_MARGIN, _STATES_FOR_A_DUEL)
    quick = replace(quick, value_openings=False)
    judged = judge_all(resolver.rules, party, fights, quick, method.progress)
    unread = [str(problem) for book in books for problem in book.problems]
    everyone = [*party, *(member for book in books for member in book.members)]
    warnings = [*resolver.warnings(everyone), *idle_circumstances(resolver.rules, [everyone])]
    title = some_of([_title(book) for book in books], _MOST_IN_A_TITLE)
    threat_of = dict(zip(fights, judged, strict=True))
    return threats.prep(title, resolver.rules, party, met, threat_of, unread, seed, warnings)


def _title(book: Roster) -> str:
    if book.title or book.source == PASTED:
        return book.title or PASTED.capitalize()
    if files.exists(book.source):
        return PurePath(book.source).stem
    return company(book.members) if len(book.source) > _LONGEST_TITLE else book.source.strip("'")


def _book(resolver: Resolver, thing: str) -> Roster:
    """Of a whole encounter, only side B."""
    if sides := resolver.encounter(thing):
        book = Roster(thing if files.exists(thing) or "\n" not in thing else PASTED, sides[1])
        room = Meeting(_title(book), True, tuple(book.foes_among(book.members)))
        return replace(book, meetings=[room] if room.foes[1:] else [])
    count, book = resolver.adventure_in(thing)
    return replace(book, members=book.members * count, meetings=book.meetings if count == 1 else [])


def _stops(resolver: Resolver, things: Things) -> list[tuple[str, Sequence[Member]]]:
    """The foes of each encounter that these stand for, after the name of any room."""
    if len(listed_things(things)) != 1 or not each(things):
        return [("", resolver.side(things))]
    (thing,) = each(things)
    if sides := resolver.encounter(thing):
        return [("", sides[1])]
    count, book = resolver.adventure_in(thing)
    if count > 1 or not book.is_an_adventure:
        return [(book.room, resolver.side_of(count, book))]
    met = [each for each in resolver.meetings(book) if each.members]
    if not (rooms := [each for each in met if each.room]):
        resolver.warn(f"{book.source} has no rooms, so each of its creatures is met in turn.")
    elif others := [company(each.members) for each in met if not each.room]:
        resolver.warn(f"In no room, and so not met: {some_of(others, _MOST_IN_A_TITLE)}.")
    return [(each.room, each.members) for each in rooms or met]
