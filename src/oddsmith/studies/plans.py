"""Which fights a sweep asks: a list of them, or a round robin."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from oddsmith.engine.contract import Creature, Move
from oddsmith.engine.fight import Member, distinct_names
from oddsmith.engine.rules import Rules
from oddsmith.errors import within
from oddsmith.studies.bouts import Bout

MOST_ENTRANTS = 2000


class SweepPlan(NamedTuple):
    """A sweep's fights, made on demand as there may be millions. `cast` has all their sides."""

    rules: Sequence[Rules]
    size: int
    bout: Callable[[int], Bout]
    cast: Sequence[Sequence[Member]]

    def creatures(self) -> list[Creature]:
        return list(dict.fromkeys(member.creature for side in self.cast for member in side))

    def move_sets(self) -> Iterator[Sequence[Move]]:
        for creature in self.creatures():
            with suppress(Exception):  # a house rule's fault is told by the fight that it fails
                yield self.rules[-1].moves(creature)


def listed_plan(rules: Sequence[Rules], bouts: Sequence[Bout]) -> SweepPlan:
    return SweepPlan(
        rules, len(bouts), bouts.__getitem__, [side for bout in bouts for side in (bout.a, bout.b)]
    )


def entrants(members: Sequence[Member]) -> dict[str, list[Member]]:
    """The sides of a round robin, by name: teams if there are several, or else each creature."""
    teams: dict[str, list[Member]] = {}
    for member in members:
        teams.setdefault(member.team, []).append(member)
    if len(teams) > 1 and "" not in teams:
        within(len(teams), 2, MOST_ENTRANTS, "The number of teams in a round robin")
        return teams
    within(len(members), 2, MOST_ENTRANTS, "The number of creatures in a round robin")
    names = distinct_names([member.creature.counted_name or "Unnamed" for member in members])
    return {name: [member._replace(team="")] for name, member in zip(names, members, strict=True)}


def pair_at(number: int, entered: int) -> tuple[int, int]:
    """The pair of entrants with this number, in the order of `itertools.permutations`."""
    a, b = divmod(number, entered - 1)
    return a, b + (b >= a)


def round_robin(rules: Sequence[Rules], fields: Sequence[Sequence[list[Member]]]) -> SweepPlan:
    """Every ordered pair, under each set of rules with its own reading of the entrants."""
    entered = len(fields[0])
    pairs = entered * (entered - 1)

    def bout(number: int) -> Bout:
        which, pair = divmod(number, pairs)
        a, b = pair_at(pair, entered)
        return Bout(which, fields[which][a], fields[which][b])

    return SweepPlan(rules, pairs * len(rules), bout, [side for field in fields for side in field])
