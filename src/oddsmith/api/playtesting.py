"""A playtest kit: one page out to the players, and one page back to the designer."""

from oddsmith import registry
from oddsmith.api.reading import resolving
from oddsmith.engine.contract import Side
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError, within
from oddsmith.front import Command, hint
from oddsmith.games.odd.signatures import is_odd
from oddsmith.games.ogres.signatures import is_ogres
from oddsmith.playtests import handout as handouts
from oddsmith.playtests.handout import Handout
from oddsmith.playtests.oddish import handout as oddish
from oddsmith.playtests.ogres import handout as ogres
from oddsmith.registry import Options, RulesLike
from oddsmith.report.play_results import PlayResults, play_results
from oddsmith.rosters.resolve import Resolver, Things, listed_things
from oddsmith.table import journal
from oddsmith.table.playtest.rolls import played
from oddsmith.table.snapshot import look, playable
from oddsmith.words import fold

MOST_CHARACTERS = 24


def handout(
    *characters: Things,
    rules: RulesLike = None,
    options: Options = None,
    roster: Things | None = None,
) -> Handout:
    """The rules in force and these characters' dice, for one printed page. It gives no odds."""
    things = [one for some in characters for one in listed_things(some)]

    def read(resolver: Resolver) -> Handout:
        found, members = resolver.rules, resolver.side(things) if things else []
        within(len(set(members)), 0, MOST_CHARACTERS, "The number of characters")
        if any(each.creature.is_rolled_up for each in members):
            way = hint(" Roll one with {}, and give that.", Command("roll-up"))
            raise OddsmithError(f"A random party has no scores to print.{way}")
        if is_odd(found):
            game = oddish.NAMES[found.preset]
            words = (
                oddish.rules_in_words(found, members),
                oddish.characters_in_words(found, members),
            )
        elif is_ogres(found):
            game = ogres.NAMES.get(found.options.mode, f"O.G.R.E.S., {found.options.mode}")
            words = ogres.rules_in_words(found, members), ogres.characters_in_words(found, members)
        else:
            games = ", ".join(name for it in registry.built_in() for name in it.preset_names)
            raise OddsmithError(f"There is no handout for {found.preset}, only for {games}.")
        return handouts.handout(found, game, *words, resolver.warnings(members))

    return resolving([things], rules, options, roster, read)


def page_for(fight: str) -> str:
    """The handout for a saved fight's rules and its party, as a page to print."""
    snapshot = playable(look(fight), None)
    fighters = (it for it in snapshot.live.fight.fighters if it.side == Side.A)
    party = [Member(each.creature, each.team) for each in fighters]
    return handout(party, rules=snapshot.rules)._page()


def results(*fights: str, rules: Rules | None = None) -> PlayResults:
    """Sum the rolls of these saved fights and scenes; or with none named, of all that are saved.

    `rules` in Python are needed only for steps that were saved before rolls were counted.
    """
    if fights:
        return play_results([played(it, rules) for it in {fold(n): n for n in fights}.values()], [])
    found, unopened = [], []
    for key in journal.keys():  # noqa: SIM118
        try:
            found.append(played(key, rules))
        except OddsmithError as error:
            unopened.append(f"Left out: {error}")
    if not (found or unopened):
        raise OddsmithError("No fight is saved yet, so there is nothing to sum.")
    return play_results(found, unopened)
