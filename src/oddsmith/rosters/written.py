"""A creature as a name, a stat line and notes, which is how it is stored and printed; and back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from oddsmith.engine.contract import Creature
from oddsmith.engine.fight import MOST_A_SIDE, Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError
from oddsmith.front import Command, hint
from oddsmith.rosters.roster import with_name

# What `show` prints around a stat line, so that its output reads back the same.
TEAM, NO_TEAM = "Team: ", "On no team"
NOT_COUNTED, FLAVOUR, COUNTED_AS = "Not counted: ", "Flavour: ", "Counted as "
IN_DOUBT, QUESTION = "In doubt: ", "Question "
ROOMS = "Who is met, and where:"


def runs(members: Sequence[Member]) -> Iterator[tuple[Member, int]]:
    """Each creature with its head count, which is never more than can be read."""
    for member, copies in groupby(members):
        if member.creature.is_rolled_up:
            raise OddsmithError(
                "A random party has no scores to write."
                + hint(" Roll one up first, with {}.", Command("roll-up"))
            )
        for left in range(len(list(copies)), 0, -MOST_A_SIDE):
            yield member, min(left, MOST_A_SIDE)


def read_back(rules: Rules, counted_name: str, stats: str, notes: Sequence[str]) -> Creature:
    """The notes keep their order, ahead of anything in the line that these rules do not count."""
    creature: Creature = rules.game.read(stats, rules)
    every_note = [*notes, *creature.not_counted]
    return with_name(replace(creature, not_counted=()), counted_name, every_note)
