"""A fight at one moment: frozen, so that every step makes a new one."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from oddsmith.engine.answers import with_guesses
from oddsmith.engine.contract import (
    Blow,
    Clock,
    Creature,
    HeadCount,
    Move,
    OpenQuestion,
    Parts,
    Side,
    Troop,
)
from oddsmith.engine.rules import Rules
from oddsmith.errors import LimitError, UnreadableError
from oddsmith.words import fold

MOST_A_SIDE = 200


Numbers = tuple[tuple[str, int | HeadCount], ...]


class Attendance(NamedTuple):
    """A question on who is met at one place of an `adventure`, which has the creatures `known`.

    `numbers` has, for each of its readings, the name and number of each creature that comes.
    """

    name: str
    adventure: str
    question: OpenQuestion
    numbers: tuple[Numbers, ...]
    known: tuple[str, ...]


class Member(NamedTuple):
    """A creature as it comes to a fight: on whose team, and with what wounds from the last.

    It has an `attendance` if its coming, or the number of it, is only our guess.
    """

    creature: Any
    team: str = ""
    carried: tuple[tuple[str, Hashable], ...] = ()
    attendance: Attendance | None = None


class Fighter(NamedTuple):
    name: str
    creature: Creature
    side: Side
    parts: Parts
    moves: tuple[Move, ...]
    nerve: float
    team: str = ""
    benched: bool = False
    marks: int = 0
    fled: bool = False

    @property
    def standing(self) -> bool:
        """Whether it is still in the fight, if only on the bench."""
        return not (self.parts.out or self.fled)

    @property
    def in_reserve(self) -> bool:
        return self.benched and self.standing

    @property
    def in_play(self) -> bool:
        return not (self.parts.out or self.benched or self.fled)


class Choice(NamedTuple):
    """Who does what to whom. Creatures are given by their place in the fight."""

    actor: int
    move: Move
    target: int


class Switch(NamedTuple):
    """Who spends its move to trade places with one of its bench."""

    actor: int
    incoming: int


class Pending(NamedTuple):
    actor: int
    target: int
    blow: Blow


class Fight(NamedTuple):
    """A fight at one moment. `clock` is None until it opens, and `waiting` have yet to move."""

    fighters: tuple[Fighter, ...]
    clock: Clock | None = None
    waiting: tuple[int, ...] = ()
    pending: tuple[Pending, ...] = ()
    round: int = 0
    winner: Side | None = None

    @property
    def is_duel(self) -> bool:
        return len(self.fighters) == 2 and not self.is_rolled

    @property
    def is_rolled(self) -> bool:
        """Whether who comes has still to be rolled."""
        return any(fighter.creature.is_rolled for fighter in self.fighters)

    def places(self, side: Side) -> list[int]:
        return [place for place, fighter in enumerate(self.fighters) if fighter.side == side]

    def in_play(self, side: Side) -> list[int]:
        return [place for place in self.places(side) if self.fighters[place].in_play]

    def bench_of(self, place: int) -> list[int]:
        """Those who could take a creature's place."""
        me = self.fighters[place]
        return [
            other
            for other, each in enumerate(self.fighters if me.team else ())
            if each.in_reserve and (each.side, each.team) == (me.side, me.team)
        ]

    def troop(self, side: Side) -> Troop:
        places = self.places(side)
        return Troop(len(places), sum(self.fighters[place].standing for place in places))

    def by_nerve(self, side: Side) -> list[int]:
        """The order in which a side's members lead it."""
        return sorted(self.places(side), key=lambda place: -self.fighters[place].nerve)

    def highest_blows(self) -> list[Pending]:
        """For each target in listed order, the first of its highest pending blows."""
        ranked = sorted(self.pending, key=lambda pending: (pending.target, -pending.blow.rank))
        highest: dict[int, Pending] = {}
        for pending in ranked:
            highest.setdefault(pending.target, pending)
        return list(highest.values())

    def with_fighter(self, place: int, **changes: Any) -> "Fight":
        changed = self.fighters[place]._replace(**changes)
        return self._replace(
            fighters=(*self.fighters[:place], changed, *self.fighters[place + 1 :])
        )


def enlist(rules: Rules, member: Member, side: Side, name: str) -> Fighter:
    creature = with_guesses(rules, rules.as_played(member.creature))
    parts = rules.start(creature, side)._replace(**dict(member.carried))
    moves = tuple(rules.moves(creature))
    if last := rules.last_resort(creature):
        moves += (replace(last, is_last_resort=True),)
    return Fighter(name, creature, side, parts, moves, rules.nerve(parts), member.team)


def line_up(
    rules: Rules, a: Sequence[Member], b: Sequence[Member], *, may_lack_foes: bool = False
) -> Fight:
    """An unopened fight, in which every creature has a name of its own and teams have a bench.

    A rolled head count has a place for each that may come.
    """
    fighters = []
    a, b = ([each for each in side for _ in range(each.creature.most)] for side in (a, b))
    wanted = [each.creature.name or "A" for each in a] + [each.creature.name or "B" for each in b]
    names = iter(distinct_names(wanted))
    for side, members in zip(Side, (a, b), strict=True):
        if side == Side.B and may_lack_foes and not members:
            break
        if len(members) > MOST_A_SIDE:
            raise LimitError(f"Side {side.name} has {len(members):,}; the limit is {MOST_A_SIDE}.")
        fielded: Counter[str] = Counter()
        for member in members:
            fighter = enlist(rules, member, side, next(names))
            fielded[member.team] += fighter.standing
            benched = bool(member.team) and fielded[member.team] > rules.options.active
            fighters.append(fighter._replace(benched=benched))
        if not fielded.total():
            raise UnreadableError(f"Side {side.name} has nobody standing. Give it a creature.")
    return Fight(tuple(fighters))


def distinct_names(wanted: Sequence[str]) -> list[str]:
    """The names, with numbers added to any that repeat."""
    times = Counter(map(fold, wanted))
    taken = set(times)
    last: Counter[str] = Counter()
    names = []
    for stem in wanted:
        name = stem
        while times[fold(stem)] > 1 and fold(name) in taken:
            last[fold(stem)] += 1
            name = f"{stem} {last[fold(stem)]}"
        taken.add(fold(name))
        names.append(name)
    return names
