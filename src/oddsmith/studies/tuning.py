"""Find small changes to side B that bring one measure of a fight to a target."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from math import log
from typing import NamedTuple

from oddsmith.engine.contract import Creature, Knob
from oddsmith.engine.fight import MOST_A_SIDE, Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError, UnreadableError, within
from oddsmith.rosters.odd.dex import at_level
from oddsmith.studies.bouts import Bout, Outcome
from oddsmith.studies.dials import with_count
from oddsmith.studies.judging import AFRESH, LOOKS, Judging
from oddsmith.studies.measures import Measure, able_to_give, figure
from oddsmith.studies.search import Bounds, Miss, Search
from oddsmith.words import fold, one_of

MOST_KINDS, PROPOSALS = 6, 3
# How near the target a proposal must come: in points of a share, or as a part of a number.
_NEAR_A_SHARE, _NEAR_A_NUMBER = 0.03, 0.05
# The search aims nearer than that, so that its winners hold up on the fresh seed.
_AIM = 0.75
_LEVELS = (*range(1, 20), *range(20, 50, 2), *range(50, 101, 5))
_MOST_PAIRED, _PAIRED_AT_ONCE = 32, 4
COUNT, LEVEL = "count", "level"


class Turn(NamedTuple):
    """A new value for one knob of one kind of creature on side B, by its place among the kinds."""

    kind: int
    knob: str
    value: int


Change = tuple[Turn, ...]


class Proposal(NamedTuple):
    """Side B after some `turns`, each with its creature and knob, and how the fight then goes."""

    turns: Sequence[tuple[Creature, Knob, int]]
    b: list[Member]
    outcome: Outcome


class Tuned(NamedTuple):
    """The fight as it is, and the proposals; or if there are none, the `nearest` that was found."""

    before: Outcome
    proposals: list[Proposal]
    nearest: Proposal | None
    tried: int

    @property
    def offered(self) -> list[Proposal]:
        return [self.nearest] if self.nearest else self.proposals


def tolerance(measure: Measure, target: float) -> float:
    return _NEAR_A_SHARE if measure.is_a_share else max(_NEAR_A_SHARE, _NEAR_A_NUMBER * target)


def knobs_of(rules: Rules, a: Sequence[Member], b: Sequence[Member]) -> list[dict[str, Knob]]:
    """For each kind of creature on side B, all that could be changed about it, by name."""
    kinds = list(dict.fromkeys(b))
    within(len(kinds), 1, MOST_KINDS, "The number of different creatures on the side to tune")
    if any(each.creature.is_rolled_up for each in kinds):
        raise UnreadableError("A random party has no scores to tune. Make it side A.")

    def own(member: Member) -> Iterator[Knob]:
        creature, now = member.creature, b.count(member)
        if not (creature.head_count or member.team):
            most = min(max(12, 2 * now, 4 * len(a)), (MOST_A_SIDE - len(b)) // 2 + now)
            yield Knob(COUNT, now, range(1, most + 1), "{} of them", lambda it, count: it)
        with suppress(OddsmithError):
            if level := getattr(creature, "level", 0):
                at_level(creature, str(level), rules)
                yield Knob(LEVEL, level, _LEVELS, "level {}", partial(_at_level, rules))
        yield from rules.game.knobs(creature, rules)

    return [{knob.name: knob for knob in own(member)} for member in kinds]


def _at_level(rules: Rules, creature: Creature, level: int) -> Creature:
    return at_level(creature, str(level), rules)


class Tuner:
    """`held` names what must not change: a knob, a creature, or `creature.knob`."""

    def __init__(
        self, rules: Rules, a: Sequence[Member], b: Sequence[Member], held: Collection[str]
    ) -> None:
        self._rules, self._a, self._b = rules, a, b
        self._kinds = list(dict.fromkeys(b))
        every = {
            (kind, name): knob
            for kind, knobs in enumerate(knobs_of(rules, a, b))
            for name, knob in knobs.items()
        }
        names = {key: self._names_of(*key) for key in every}
        known = [name for some in names.values() for name in some if name]
        fixed = {fold(one_of(each, known, "thing to hold")) for each in held}
        self._knobs = {
            key: it for key, it in every.items() if fixed.isdisjoint(map(fold, names[key]))
        }
        if not self._knobs:
            raise UnreadableError(
                "Everything is held, so there is nothing to tune. Free one thing."
            )

    def tune(self, measure: Measure, target: float, judging: Judging) -> Tuned:
        def outcomes(changes: Sequence[Change], look: int) -> list[Outcome]:
            sides = (self._changed(change) for change in changes)
            bouts = (Bout(0, self._a, b, weighs_questions=look == AFRESH) for b in sides)
            fights = [(self._rules, able_to_give(measure, bout)) for bout in bouts]
            return judging.outcomes(fights, look)

        def judge(changes: Sequence[Change], look: int) -> Iterator[Miss]:
            near = tolerance(measure, target) * (1 if look == AFRESH else _AIM)
            for change, outcome in zip(changes, outcomes(changes, look), strict=True):
                miss = Bounds(target - near, target + near).miss(*figure(measure, outcome))
                yield miss._replace(cost=self._size(change))

        def proposal(change: Change) -> Proposal:
            turns = [
                (self._kinds[kind].creature, self._knobs[kind, knob], value)
                for kind, knob, value in change
            ]
            return Proposal(turns, self._changed(change), *outcomes([change], AFRESH))

        search = Search(judge, LOOKS, lambda changes: judge(changes, AFRESH))
        found: list[Change] = [()]
        if next(judge([()], AFRESH)).by:
            found = search.smallest(self._tiers(search), PROPOSALS)
        nearest = None if found else search.nearest()
        if nearest is not None and not search.misses[nearest].by:
            found, nearest = [nearest], None
        return Tuned(
            proposal(()).outcome,
            list(map(proposal, found)),
            None if nearest is None else proposal(nearest),
            len(search.misses),
        )

    def _tiers(self, search: Search[Change]) -> Iterator[list[Change]]:
        """One knob; then two, starting from where the coarser knob came nearest by itself."""
        yield search.crossings([line for key in self._knobs for line in self._lines((), key)])
        misses = {change: miss.by for change, miss in search.misses.items()}
        now = misses.pop(())
        # A start is some of the way there, or past it. Those that fall short come first.
        starts = [it for it, by in misses.items() if by and by / now < 1]
        starts.sort(key=lambda it: (misses[it] / now < 0, abs(misses[it])))
        telling = {it[0][:2] for it, by in misses.items() if by != now}
        pairs = [
            (start, key)
            for start in starts
            for key in self._knobs
            if key in telling and self._is_finer(key, start[0][:2])
        ]
        offered: set[tuple[tuple[int, str], ...]] = set()
        for first in range(0, min(len(pairs), _MOST_PAIRED), _PAIRED_AT_ONCE):
            some = pairs[first : first + _PAIRED_AT_ONCE]
            found = search.crossings([line for pair in some for line in self._lines(*pair)])
            met = [it for it in found if not search.misses[it].by and misses.get(it[1:]) != 0]
            # So that proposals differ, each two knobs give only their smallest.
            by_knobs = {
                tuple(turn[:2] for turn in each): each
                for each in sorted(met, key=self._size, reverse=True)
            }
            yield [each for knobs, each in by_knobs.items() if knobs not in offered]
            offered.update(by_knobs)

    def _is_finer(self, key: tuple[int, str], other: tuple[int, str]) -> bool:
        """Whether this knob has more steps than the other, and can be turned after it."""
        steps = [(len(self._knobs[each].values), each) for each in (key, other)]
        is_undone = key[0] == other[0] and LEVEL in (key[1], other[1])
        return steps[0] > steps[1] and not (is_undone and COUNT not in (key[1], other[1]))

    def _lines(self, start: Change, key: tuple[int, str]) -> Iterator[list[Change]]:
        """From a start, each step of a knob upwards, and each step downwards."""
        knob = self._knobs[key]
        up = [value for value in knob.values if value > knob.now]
        down = [value for value in reversed(knob.values) if value < knob.now]
        for values in filter(None, (up, down)):
            yield [start, *((*start, Turn(*key, value)) for value in values)]

    def _changed(self, change: Change) -> list[Member]:
        side = list(self._b)
        for kind, member in enumerate(self._kinds):
            turns, creature = [turn for turn in change if turn.kind == kind], member.creature
            for _, knob, value in turns:
                creature = self._knobs[kind, knob].turn(creature, value)
            turned = member._replace(creature=creature, attendance=None) if turns else member
            side = [turned if each == member else each for each in side]
            for count in (turn.value for turn in turns if turn.knob == COUNT):
                side = with_count(side, [turned], str(count))
        return side

    def _size(self, change: Change) -> float:
        """The more a number is multiplied or divided by, the larger the change."""

        def size(turn: Turn) -> float:
            knob = self._knobs[turn.kind, turn.knob]
            lowest = min(knob.now, *knob.values)
            shift = 0 if lowest > 0 else 3 - lowest
            return abs(log((turn.value + shift) / (knob.now + shift)))

        return sum(map(size, change))

    def _names_of(self, kind: int, knob: str) -> tuple[str, ...]:
        name = self._kinds[kind].creature.name
        return (knob, name, f"{name}.{knob}") if name else (knob,)
