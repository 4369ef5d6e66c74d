"""Call a game's rules on a creature's parts. The referee and the tables both go through here."""

from collections.abc import Callable, Collection
from typing import TypeVar

from oddsmith.chance.dice import Dice
from oddsmith.engine.contract import (
    IF_FELLED,
    Blow,
    Changes,
    Clock,
    Effect,
    Move,
    Parts,
    Shot,
    Side,
    Trigger,
    Troop,
)
from oddsmith.engine.rules import Rules
from oddsmith.errors import RuleError

Effects = tuple[Effect, ...]
F = TypeVar("F", bound=Callable[..., Changes])


def owed_by_the_fallen(rule: F) -> F:
    """Mark an effect of `pay` that lands even on a user who has gone out during its own move."""
    rule.__dict__["is_owed"] = True
    return rule


def open_fight(rules: Rules, ambushing: Collection[Side], dice: Dice) -> Clock:
    """The first turn. It is that of the only side with an ambush, unless `first` has been set."""
    is_left_to_us = "first" in rules.known_options and "first" not in rules.settings
    if len(ambushing) != 1 or not is_left_to_us:
        return rules.open_fight(dice)
    (side,) = ambushing
    dice.announce(f"gives side {side.name} the first turn, for its ambush")
    return rules.with_options({"first": side.letter}).open_fight(dice)


def ambushes(rules: Rules, me: Parts) -> bool:
    return bool(rules.ambushes(rules.view("ambushes", "me", me)))


def triggered(rules: Rules, when: Trigger, me: Parts) -> Blow:
    return rules.triggered(when, rules.view("triggered", "me", me))


def begin(rules: Rules, clock: Clock, me: Parts, dice: Dice) -> tuple[bool, Parts]:
    view = rules.view("begin", "me", me)
    may_act, changes = rules.begin(clock, view, dice)
    changes = _changed_parts(changes, view, "begin")
    me = me._replace(**changes) if changes else me
    return may_act and not me.out, me


def aim(rules: Rules, move: Move, actor: Parts, target: Parts) -> Shot:
    return rules.aim(move, rules.view("aim", "actor", actor), rules.view("aim", "target", target))


def land(rules: Rules, effects: Effects, me: Parts, dice: Dice) -> tuple[Parts, int]:
    """The creature after each effect in turn, and the marks that it took."""
    marks = 0
    effects = _owed(rules, effects) if me.out else still_due(effects, False, False)
    while effects:
        view = rules.view(effects[0].rule, "me", me)
        changes, marked, avoided = land_one(rules, effects[0], view, dice)
        after = me._replace(**changes) if changes else me
        effects = still_due(effects[1 + avoided :], me.out, after.out)
        me, marks = after, marks + marked
    return me, marks


def land_one(rules: Rules, effect: Effect, view: Parts, dice: Dice) -> tuple[Changes, int, int]:
    """Land one effect on a creature, as its rule sees it.

    Gives the parts that change, the new marks, and how many later effects it avoids.
    """
    changes = getattr(rules, effect.rule)(view, effect.amount, dice)
    parts = _changed_parts(changes, view, effect.rule)
    return parts, 1 if changes.get("mark") else 0, changes.get("avoid", 0)


def still_due(effects: Effects, was_out: bool, is_out: bool) -> Effects:
    """What is left to land of these effects, after one that may have put the creature out."""
    if is_out and not was_out:
        return effects[effects.index(IF_FELLED) :] if IF_FELLED in effects else ()
    return () if not is_out and effects[:1] == (IF_FELLED,) else effects


def as_turn_starts(rules: Rules, me: Parts) -> Effects:
    return tuple(rules.as_turn_starts(rules.view("as_turn_starts", "me", me)))


def keeps_turn(rules: Rules, me: Parts, dice: Dice) -> bool:
    return bool(rules.keeps_turn(rules.view("keeps_turn", "me", me), dice))


def as_turn_ends(rules: Rules, me: Parts) -> Effects:
    return tuple(rules.as_turn_ends(rules.view("as_turn_ends", "me", me)))


def available(rules: Rules, move: Move, me: Parts) -> bool:
    return not move.elaborate or bool(rules.available(move, rules.view("available", "me", me)))


def pay(rules: Rules, move: Move, me: Parts, harm: int) -> Effects:
    cost = tuple(rules.pay(move, rules.view("pay", "me", me), harm)) if move.elaborate else ()
    return _owed(rules, cost) if me.out else cost


def _owed(rules: Rules, effects: Effects) -> Effects:
    return tuple(it for it in effects if hasattr(rules.originals.get(it.rule), "is_owed"))


def promise(rules: Rules, move: Move, target: Parts) -> float:
    if not move.elaborate:
        return 0.0
    return float(rules.promise(move, rules.view("promise", "target", target)))


def price(rules: Rules, move: Move, me: Parts) -> float:
    return float(rules.price(move, rules.view("price", "me", me))) if move.elaborate else 0.0


def withdraw(rules: Rules, me: Parts) -> Parts:
    """A creature's parts once it has gone to the bench. The rule may read them all."""
    return me._replace(**rules.withdraw(me))


def is_dead(rules: Rules, me: Parts) -> bool:
    return bool(me.out and rules.counts_as_dead(rules.view("counts_as_dead", "me", me)))


def is_dying(rules: Rules, me: Parts) -> bool:
    return bool(me.out and rules.is_deadly and rules.is_dying(rules.view("is_dying", "me", me)))


def is_wounded(rules: Rules, me: Parts) -> bool:
    return bool(rules.is_wounded(rules.view("is_wounded", "me", me)))


def gets_away(rules: Rules, me: Parts, dice: Dice) -> bool:
    return bool(rules.gets_away(rules.view("gets_away", "me", me), dice))


def nerve(rules: Rules, me: Parts) -> float:
    return float(rules.nerve(rules.view("nerve", "me", me)))


def close(rules: Rules, clock: Clock, troop: Troop, leader: Parts, dice: Dice) -> Clock | Side:
    return rules.close(clock, troop, rules.view("close", "leader", leader), dice)


def health(rules: Rules, me: Parts) -> float:
    return float(rules.health(rules.view("health", "me", me)))


def left(rules: Rules, me: Parts) -> dict[str, float]:
    return dict(rules.left(rules.view("left", "me", me)))


def _changed_parts(changes: Changes, view: Parts, rule: str) -> Changes:
    if not isinstance(changes, dict):
        raise RuleError(f"The rule {rule} must return a dict of changed parts, not {changes!r}.")
    parts = {}
    for name, value in changes.items():
        if name in view._fields or name == "out":
            parts[name] = value
        elif name not in ("mark", "avoid"):
            raise RuleError(
                f"The rule {rule} changes '{name}', which it did not declare. "
                f'Put @reads(me="{name}") above it.'
            )
    return parts
