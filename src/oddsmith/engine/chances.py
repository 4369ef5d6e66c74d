"""Each step of a turn, enumerated once for the parts that it reads and then remembered."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable
from functools import lru_cache, partial
from itertools import compress
from operator import ne
from typing import Any, NamedTuple, TypeVar

from oddsmith.chance.dice import Dice, T
from oddsmith.chance.enumerator import weights
from oddsmith.engine import acts
from oddsmith.engine.acts import Effects
from oddsmith.engine.contract import Blow, Clock, Effect, Move, Parts, Shot, Side, Trigger, Troop
from oddsmith.engine.rules import Rules

V = TypeVar("V")
Listed = list[tuple[T, float]]
Difference = tuple[tuple[int, Hashable], ...]

_MOST_REMEMBERED = 300_000


class Prospect(NamedTuple):
    """What one blow of a move may come to against a target. `harm` is the mean of them all."""

    blows: Listed[Blow]
    harm: float
    spreads: bool
    # Whether only the highest of such blows on a target lands.
    competes: bool


class Chances:
    """The outcomes of a game's rules, kept as differences so that like creatures share them."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._known: dict[Hashable, Any] = {}

    def openings(self, ambushing: Collection[Side] = ()) -> Listed[Clock]:
        return _listed(partial(acts.open_fight, self.rules, ambushing))

    def beginnings(self, clock: Clock, me: Parts) -> Listed[tuple[bool, Difference]]:
        def begun(dice: Dice) -> tuple[bool, Difference]:
            may_act, after = acts.begin(self.rules, clock, me, dice)
            return may_act, _difference(me, after)

        key = ("begin", clock, self.rules.view("begin", "me", me))
        return self._remembered(key, lambda: _listed(begun))

    def begins_idly(self, clock: Clock, me: Parts) -> bool:
        """Whether a creature is sure to get its turn, unchanged."""
        return self.beginnings(clock, me) == [((True, ()), 1.0)]

    def prospect(self, move: Move, actor: Parts, target: Parts) -> Prospect:
        view = self.rules.view

        def aimed() -> Prospect:
            shot = acts.aim(self.rules, move, actor, target)
            one = self._remembered(shot, lambda: self._rolled(shot))
            return one if move.blows == 1 else one._replace(harm=move.blows * one.harm)

        key = (move, view("aim", "actor", actor), view("aim", "target", target))
        return self._remembered(key, aimed)

    def keepings(self, me: Parts) -> Listed[bool]:
        key = ("keeps_turn", self.rules.view("keeps_turn", "me", me))
        return self._remembered(key, lambda: _listed(partial(acts.keeps_turn, self.rules, me)))

    def escapes(self, me: Parts) -> Listed[bool]:
        key = ("gets_away", self.rules.view("gets_away", "me", me))
        return self._remembered(key, lambda: _listed(partial(acts.gets_away, self.rules, me)))

    def may_keep_turn(self, me: Parts) -> bool:
        return any(keeps for keeps, _ in self.keepings(me))

    def needs_upkeep(self, me: Parts) -> bool:
        """Whether anything happens to a creature as its turn starts or ends."""
        effects = acts.as_turn_starts(self.rules, me) + acts.as_turn_ends(self.rules, me)
        return bool(effects) or self.keepings(me) != [(True, 1.0)] or self.has_triggers(me)

    def has_triggers(self, me: Parts) -> bool:
        return any(acts.triggered(self.rules, when, me) != Blow() for when in Trigger)

    def landings(self, effect: Effect, me: Parts) -> Listed[tuple[Difference, int, int]]:
        """An effect's outcomes, each with its marks and how many later effects it avoids."""

        def landed(dice: Dice) -> tuple[Difference, int, int]:
            changes, marks, avoided = acts.land_one(self.rules, effect, view, dice)
            placed = zip(map(me._fields.index, changes), changes.values(), strict=True)
            return tuple(sorted([it for it in placed if me[it[0]] != it[1]])), marks, avoided

        view = self.rules.view(effect.rule, "me", me)
        return self._remembered((effect, me.out, view), lambda: _listed(landed))

    def withdrawal(self, me: Parts) -> Difference:
        return _difference(me, acts.withdraw(self.rules, me))

    def closings(self, clock: Clock, troop: Troop, leader: Parts) -> Listed[Clock | Side]:
        def closed(dice: Dice) -> Clock | Side:
            return acts.close(self.rules, clock, troop, leader, dice)

        key = ("close", clock, troop, self.rules.view("close", "leader", leader))
        return self._remembered(key, lambda: _listed(closed))

    def after(self, effects: Effects, me: Parts) -> Listed[Parts]:
        return self._after(() if me.out else acts.still_due(effects, False, False), me)

    def _after(self, effects: Effects, me: Parts) -> Listed[Parts]:
        if not effects:
            return [(me, 1.0)]
        found: dict[Parts, float] = defaultdict(float)
        for (change, _, avoided), chance in self.landings(effects[0], me):
            now = altered(me, change)
            rest = acts.still_due(effects[1 + avoided :], me.out, now.out)
            for last, share in self._after(rest, now):
                found[last] += chance * share
        return list(found.items())

    def _rolled(self, shot: Shot) -> Prospect:
        ways, total = weights(lambda dice: self.rules.roll(shot, dice))
        # One division of whole numbers, so that equal means tie exactly.
        harm = sum(blow.harm * count for blow, count in ways.items()) / total + shot.later_harm
        blows = [(blow, count / total) for blow, count in ways.items()]
        return Prospect(blows, harm, shot.spreads, any(blow.rank for blow in ways))

    def _remembered(self, key: Hashable, work_out: Callable[[], V]) -> V:
        known: V | None = self._known.get(key)
        if known is None:
            if len(self._known) > _MOST_REMEMBERED:
                self._known.clear()
            known = self._known[key] = work_out()
        return known


@lru_cache(maxsize=4)
def chances_of(rules: Rules) -> Chances:
    return Chances(rules)


def altered(me: Parts, difference: Difference) -> Parts:
    values = list(me)
    for place, value in difference:
        values[place] = value
    return me._make(values)


def _difference(before: Parts, after: Parts) -> Difference:
    return tuple(compress(enumerate(after), map(ne, after, before)))


def _listed(rule: Callable[[Dice], T]) -> Listed[T]:
    ways, total = weights(rule)
    return [(result, count / total) for result, count in ways.items()]
