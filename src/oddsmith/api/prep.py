"""Prepare an adventure: a party to start from, what may kill it, and how its night goes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from oddsmith import registry
from oddsmith.api.reading import Answers, idle_circumstances, resolving, with_first
from oddsmith.chance.rolled import SeededDice
from oddsmith.engine.fight import Member, line_up
from oddsmith.engine.roll_line_up import turned_up
from oddsmith.errors import LimitError, UnreadableError, of_kind, within
from oddsmith.lab.judge import Method
from oddsmith.lab.night import Night
from oddsmith.lab.simulator.sampler import Progress
from oddsmith.registry import Options, RulesLike
from oddsmith.report.fights import nights, threats
from oddsmith.report.listings import Creatures, creatures
from oddsmith.rosters.random_party import USUAL_PARTY, recruits
from oddsmith.rosters.resolve import Resolver, Things, each
from oddsmith.rosters.roster import Room, Roster
from oddsmith.rosters.text.rooms import meetings
from oddsmith.studies.threats import judge_all
from oddsmith.words import listed, one_of

MOST_MEETINGS, MOST_ENCOUNTERS = 5000, 50
# For a ranking, and for a night whose every character must be rolled up.
_WIDE_MARGIN = 0.01
_STATES_FOR_A_DUEL = 200_000
_MOST_IN_A_TITLE = 3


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

    Each encounter is a name, stat line or file, or a list of them. `rest` is `short` or `none`.
    `fights` is the number of nights to play.
    """
    of_kind(encounters, list | tuple, "a list of encounters")
    within(len(encounters), 1, MOST_ENCOUNTERS, "The number of encounters")
    method = Method((policy, policy), fights, seed, progress=progress)

    def read(resolver: Resolver) -> nights.Delve:
        heroes, foes = resolver.side(party), [_foes(resolver, things) for things in encounters]
        resolver.answers.keep_given()
        is_rolled = any(hero.creature.is_rolled_up for hero in heroes)
        how = replace(method, margin=_WIDE_MARGIN) if is_rolled else method
        night = Night(resolver.rules, heroes, foes, one_of(rest, ("short", "none"), "rest"), how)
        night.play()
        everyone = [member for side in (heroes, *foes) for member in side]
        warnings = [*resolver.warnings(everyone), *idle_circumstances(night.rules, [everyone])]
        return nights.delve(night, heroes, foes, warnings)

    options = with_first(options, first)
    return resolving([party, *encounters], rules, options, roster, read, answers=answers)


def _ranking(
    heroes: Things, adventure: Sequence[str], method: Method, resolver: Resolver
) -> threats.Prep:
    party = resolver.side(heroes)
    # A fault in the party is told at once, and not for each of its fights.
    line_up(resolver.rules, party, party)
    resolver.own_first = True
    books = [_book(resolver, thing) for thing in adventure]
    met = list(dict.fromkeys(one for book in books for one in meetings(book)))
    if not books:
        raise UnreadableError("Name an adventure: a file, a folder or some creatures.")
    if len(met) > MOST_MEETINGS:
        raise LimitError(
            f"The adventure has {len(met):,} creatures and rooms; "
            f"the limit is {MOST_MEETINGS:,}. Prepare it in parts."
        )
    resolver.answers.keep_given()
    seed = method.settled_seed()
    quick = Method(method.policies, method.fights, seed, _WIDE_MARGIN, _STATES_FOR_A_DUEL)
    quick = replace(quick, value_openings=False)
    judged = judge_all(resolver.rules, party, [one.members for one in met], quick, method.progress)
    unread = [str(problem) for book in books for problem in book.problems]
    everyone = [*party, *(member for book in books for member in book.members)]
    warnings = [*resolver.warnings(everyone), *idle_circumstances(resolver.rules, [everyone])]
    title = listed(PurePath(book.source).stem for book in books[:_MOST_IN_A_TITLE])
    pairs = list(zip(met, judged, strict=True))
    return threats.prep(f"Prep: {title}", resolver.rules, party, pairs, unread, seed, warnings)


def _book(resolver: Resolver, thing: str) -> Roster:
    """Of a whole encounter, only side B."""
    if sides := resolver.encounter(thing):
        return Roster(thing, sides[1], rooms=[Room(PurePath(thing).stem, range(len(sides[1])))])
    count, book = resolver.find(thing)
    return replace(book, members=book.members * count)


def _foes(resolver: Resolver, things: Things) -> list[Member]:
    """Of a whole encounter, only side B."""
    sides = resolver.encounter(each(things)[0]) if len(each(things)) == 1 else None
    return sides[1] if sides else resolver.side(things)
