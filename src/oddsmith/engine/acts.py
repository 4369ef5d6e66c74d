"""Call a game's rules on a creature's parts. The referee and the tables both go through here."""

from oddsmith.chance.dice import Dice
from oddsmith.engine.contract import Changes, Clock, Effect, Move, Parts, Shot, Side, Troop
from oddsmith.engine.rules import Rules
from oddsmith.errors import RuleError


def begin(rules: Rules, clock: Clock, me: Parts, dice: Dice) -> tuple[bool, Parts]:
    view = rules.view("begin", "me", me)
    may_act, changes = rules.begin(clock, view, dice)
    me = _changed(me, changes, view, "begin")
    return may_act and not me.out, me


def aim(rules: Rules, move: Move, actor: Parts, target: Parts) -> Shot:
    return rules.aim(move, rules.view("aim", "actor", actor), rules.view("aim", "target", target))


def land(rules: Rules, effects: tuple[Effect, ...], me: Parts, dice: Dice) -> tuple[Parts, int]:
    """The creature after each effect in turn, and the marks that it took."""
    marks = 0
    for rule, amount in effects:
        if me.out:
            break
        view = rules.view(rule, "me", me)
        changes = getattr(rules, rule)(view, amount, dice)
        me = _changed(me, changes, view, rule)
        marks += bool(changes.get("mark"))
    return me, marks


def close(rules: Rules, clock: Clock, troop: Troop, leader: Parts, dice: Dice) -> Clock | Side:
    return rules.close(clock, troop, rules.view("close", "leader", leader), dice)


def health(rules: Rules, me: Parts) -> float:
    return float(rules.health(rules.view("health", "me", me)))


def left(rules: Rules, me: Parts) -> dict[str, float]:
    return dict(rules.left(rules.view("left", "me", me)))


def _changed(me: Parts, changes: Changes, view: Parts, rule: str) -> Parts:
    if not isinstance(changes, dict):
        raise RuleError(f"The rule {rule} must return a dict of changed parts, not {changes!r}.")
    if not changes:
        return me
    values = list(me)
    for name, value in changes.items():
        if name in view._fields or name == "out":
            values[me._fields.index(name)] = value
        elif name != "mark":
            raise RuleError(
                f"The rule {rule} changes '{name}', which it did not declare. "
                f'Put @reads(me="{name}") above it.'
            )
    return me._make(values)
